#include "toolchain/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"

enum { MOST_AT_ONCE = 16 };

bool program_find(const char *name, Path *path) {
    if (strchr(name, '/')) {
        snprintf(path->text, sizeof path->text, "%s", name);
        return access(name, X_OK) == 0;
    }
    const char *folders = getenv("PATH");
    for (const char *from = folders ? folders : "/usr/bin:/bin"; *from;) {
        int length = (int)strcspn(from, ":");
        snprintf(path->text, sizeof path->text, "%.*s/%s", length, from, name);
        if (length > 0 && access(path->text, X_OK) == 0)
            return true;
        from += length + (from[length] == ':');
    }
    return false;
}

uint64_t program_hash(uint64_t hash, const char *name) {
    Path path;
    struct stat status;
    if (!program_find(name, &path) || stat(path.text, &status) != 0)
        return hash;
    const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return hash_bytes(hash, facts, sizeof facts);
}

typedef struct Running {
    const char *name;
    pid_t id;
    int output;
} Running;

static bool start(const Words *command, Running *running, AivError *error) {
    if (command->failed)
        return error_memory(error);
    *running = (Running){command->items[0], 0, memfd_create("output", MFD_CLOEXEC)};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    int cause = posix_spawn_file_actions_adddup2(&actions, running->output, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, running->output, STDERR_FILENO);
    if (!cause)
        cause = posix_spawnp(&running->id, running->name, &actions, &attributes, command->items,
                             environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (!cause)
        return true;
    close(running->output);
    return error_host(error, "cannot run the compiler '%s': %s", running->name, strerror(cause));
}

static bool finish(const Running *running, int log, bool *succeeded, AivError *error) {
    int status = 0;
    bool ok = TEMP_FAILURE_RETRY(waitpid(running->id, &status, 0)) >= 0;
    off_t from = 0;
    while (sendfile(log, running->output, &from, INT_MAX) > 0) {
    }
    close(running->output);
    *succeeded = *succeeded && status == 0;
    if (ok && !WIFSIGNALED(status))
        return true;
    return error_host(error, "the compiler '%s' ran out of memory, crashed or was killed",
                      running->name);
}

bool programs_run(const Words *commands, int count, const char *log, bool *succeeded,
                  AivError *error) {
    int file = open(log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return error_file(error, "write", log);
    lseek(file, 0, SEEK_END);
    cpu_set_t processors;
    int width = sched_getaffinity(0, sizeof processors, &processors) == 0
                    ? (int)aiv_min(CPU_COUNT(&processors), MOST_AT_ONCE)
                    : 1;
    Running running[MOST_AT_ONCE] = {0};
    bool ok = *succeeded = true;
    for (int started = 0, finished = 0;; finished++) {
        while (ok && *succeeded && started < count && started - finished < width)
            started += ok = start(&commands[started], &running[started % MOST_AT_ONCE], error);
        if (finished == started)
            break;
        ok = finish(&running[finished % MOST_AT_ONCE], file, succeeded, error) && ok;
    }
    close(file);
    return ok;
}
