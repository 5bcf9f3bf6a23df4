#include "analysis/check/golden.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/check/golden_server.h"
#include "analysis/run/host_memory.h"
#include "sim/base/error.h"
#include "sim/base/resource.h"
#include "sim/data/shape.h"

enum {
    TENSOR_ALIGN_BYTES = 64,
    MAX_REPLY_BYTES = 1 << 16,
    SURELY_FITS_BYTES = 4 << 20,       /* asking the host would take longer than the golden */
    BYTES_FOR_EACH_TIMEOUT = 32 << 20, /* a golden gets --timeout once more for each */
    COPIES_IN_PYTHON = 3               /* of the tensors: the file, its arrays, and what it makes */
};

extern const Resource golden_runner[];

static const char *python(void) {
    const char *named = getenv("PYTHON");
    return named && *named ? named : "python3";
}

static int64_t bytes_of(const GoldenTensor *tensor) {
    return shape_bytes(&tensor->type.shape, tensor->type.dtype);
}

static int64_t lay_out(Golden *golden) {
    int64_t bytes = 0;
    for (Side side = SIDE_INPUT; side <= SIDE_OUTPUT; side++)
        for (size_t i = 0; i < golden->tensors[side].count; i++) {
            GoldenTensor *tensor = &golden->tensors[side].items[i];
            tensor->offset = bytes;
            if (side <= golden->task)
                bytes +=
                    aiv_align_up(aiv_min(bytes_of(tensor), MAX_TENSOR_BYTES), TENSOR_ALIGN_BYTES);
        }
    return bytes + TENSOR_ALIGN_BYTES;
}

static bool share_inputs(Golden *golden, int64_t bytes, AivError *error) {
    MemoryRoom room = bytes > SURELY_FITS_BYTES ? host_memory_room() : (MemoryRoom){INT64_MAX};
    if (bytes > room.bytes / COPIES_IN_PYTHON)
        return aiv_refuse(error, "its tensors take %s, too much for the %s that %s leaves",
                          text_bytes(bytes).text, text_bytes(room.bytes).text, room.limit);
    golden->data_file = memfd_create("tensors", 0);
    if (golden->data_file < 0 || ftruncate(golden->data_file, bytes) != 0)
        return error_host(error, "cannot share the tensors with Python: %s", strerror(errno));
    golden->data =
        mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, golden->data_file, 0);
    if (golden->data == MAP_FAILED)
        return error_memory(error);
    for (size_t i = 0; i < golden->tensors[SIDE_INPUT].count; i++) {
        const GoldenTensor *input = &golden->tensors[SIDE_INPUT].items[i];
        contents_read(input->contents, 0, bytes_of(input), golden->data + input->offset);
    }
    return true;
}

void golden_exec_python(const char *argument) {
    execlp(python(), python(), "-B", "-c", golden_runner->text, argument, (char *)NULL);
}

/* NULL on failure. */
static FILE *write_job(const Golden *golden, int reply_file) {
    FILE *job = fdopen(memfd_create("job", MFD_CLOEXEC), "w");
    if (job) {
        golden_print_job(golden, reply_file, job);
        rewind(job);
    }
    return job;
}

/* Python's time counts as an operator's does: while it computes or sleeps. */
static void become_python(void *context, Watch *watch, FILE *to_parent) {
    FILE *job = write_job(context, fileno(to_parent));
    if (job) {
        dup2(fileno(job), STDIN_FILENO);
        fcntl(fileno(to_parent), F_SETFD, 0);
        watch->stage = STAGE_REFERENCE;
        golden_exec_python(NULL);
    }
    fprintf(to_parent, "failed cannot run %s: %s; name a Python that has NumPy in PYTHON", python(),
            strerror(errno));
}

static bool start_python(Golden *golden, AivError *error) {
    return worker_start(&golden->worker, become_python, golden, golden->timeout_seconds, error);
}

static bool hand_to_server(Golden *golden) {
    int ends[2];
    if (!golden->request->golden_socket || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    FILE *job = write_job(golden, ends[1]);
    bool sent = job && golden_servers_send(golden->request->golden_socket,
                                           (int[]){fileno(job), golden->data_file, ends[1]},
                                           golden->timeout_seconds);
    if (job)
        fclose(job);
    close(ends[1]);
    golden->served = sent ? fdopen(ends[0], "r") : NULL;
    if (!golden->served)
        close(ends[0]);
    return golden->served != NULL;
}

bool golden_start(Golden *golden, AivError *error) {
    int64_t bytes = lay_out(golden), timeouts = 1 + bytes / BYTES_FOR_EACH_TIMEOUT;
    golden->timeout_seconds = golden->request->timeout_seconds * (double)timeouts;
    return (share_inputs(golden, bytes, error) &&
            (hand_to_server(golden) || start_python(golden, error))) ||
           error_prefix(error, "%s: ", golden->script);
}

/* Leaves the reply in the worker's place for it. */
static bool await_reply(Golden *golden, AivError *error) {
    Worker *worker = &golden->worker;
    if (!golden->served)
        return worker_wait(worker, error);
    if (!ARRAY_RESERVE(&worker->received, MAX_REPLY_BYTES))
        return error_memory(error);
    worker->received.count = fread(worker->received.items, 1, MAX_REPLY_BYTES, golden->served);
    fclose(golden->served);
    if (worker->received.count > 0)
        return true;
    worker_free(worker);
    return start_python(golden, error) && worker_wait(worker, error);
}

static GoldenEnd take_results(Golden *golden, const char *written) {
    for (size_t i = 0; i < golden->tensors[golden->task].count && written[i]; i++) {
        GoldenTensor *tensor = &golden->tensors[golden->task].items[i];
        tensor->result = written[i] == 'y' ? golden->data + tensor->offset : NULL;
    }
    return GOLDEN_DONE;
}

static void explain_silence(const Worker *worker, AivError *error) {
    int status = worker->wait_status;
    if (worker->timed_out)
        aiv_refuse(error, "it did not finish in %g s (--timeout)", worker->timeout_seconds);
    else if (WIFEXITED(status))
        aiv_refuse(error, "%s ended with status %d, and no result", python(), WEXITSTATUS(status));
    else
        aiv_refuse(error, "%s crashed: %s", python(), strsignal(WTERMSIG(status)));
}

static GoldenEnd read_reply(Golden *golden, AivError *error) {
    Worker *worker = &golden->worker;
    if (!await_reply(golden, error) ||
        !(ARRAY_PUSH(&worker->received, '\0') || error_memory(error)))
        return GOLDEN_FAILED;
    const char *reply = worker->received.items, *text;
    if ((text = text_after_prefix(reply, "done ")))
        return take_results(golden, text);
    if ((text = text_after_prefix(reply, "differs "))) {
        aiv_refuse(error, "%s", text);
        return GOLDEN_DIFFERS;
    }
    if ((text = text_after_prefix(reply, "failed ")))
        aiv_refuse(error, "%s", text);
    else
        explain_silence(worker, error);
    return GOLDEN_FAILED;
}

GoldenEnd golden_finish(Golden *golden, AivError *error) {
    GoldenEnd end = read_reply(golden, error);
    worker_free(&golden->worker);
    close(golden->data_file);
    if (end != GOLDEN_DONE)
        error_prefix(error, "%s: ", golden->script);
    return end;
}
