/* The program's end of the connection to its device. */
#include "runtime.h"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REFUSED = 2, HOST_FAILED = 3, MOST_WORDS = 16 };

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static AivsimDevice device;
static bool has_socket, greeted;
static pid_t own_device, owner; /* the aivsim that this program started; and this program */

_Noreturn static void give_up(int status) {
    fflush(NULL);
    _exit(status);
}

/* Returns its exit status, once it has stored and printed all. */
static int stop_device(void) {
    int status = 0;
    shutdown(device.socket, SHUT_WR);
    if (own_device)
        TEMP_FAILURE_RETRY(waitpid(own_device, &status, 0));
    return WIFEXITED(status) ? WEXITSTATUS(status) : HOST_FAILED;
}

/* A test that never asks for the device's error must not pass with a fault. */
static void finish(int status, void *unused) {
    (void)unused;
    if (!own_device || getpid() != owner)
        return;
    fflush(NULL);
    int verdict = stop_device();
    if (status == 0 && (verdict > 1 || (verdict == 1 && !device.fault_returned)))
        give_up(verdict);
}

/* Before the program's own constructors, so that finish() comes after its destructors. */
__attribute__((constructor(101))) static void begin(void) {
    const char *given = getenv(AIVSIM_DEVICE_VARIABLE);
    // NOLINTNEXTLINE(cert-err34-c): aivsim wrote them
    has_socket = given && sscanf(given, "%d,%d", &device.socket, &device.memory) == 2 &&
                 fcntl(device.socket, F_SETFD, FD_CLOEXEC) == 0 &&
                 fcntl(device.memory, F_SETFD, FD_CLOEXEC) == 0;
    if (has_socket) /* so that its last words survive a crash */
        setvbuf(stdout, NULL, _IOLBF, 0);
    unsetenv(AIVSIM_DEVICE_VARIABLE);
    on_exit(finish, NULL);
}

static void start_device(void) {
    const char *named = getenv("AIVSIM"), *words[MOST_WORDS] = {0};
    int count = 1, ends[2];
    for (; aivsim_device_command[count]; count++)
        words[count] = aivsim_device_command[count];
    const char *builder = aivsim_device_command[0];
    words[0] = named && *named ? named : access(builder, X_OK) ? "aivsim" : builder;
    words[count] = program_invocation_name;

    device.memory = memfd_create("aivsim GM", 0);
    bool ok = device.memory >= 0 && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 &&
              fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0;
    int cause = errno;
    if (ok) {
        char descriptors[32];
        snprintf(descriptors, sizeof descriptors, "%d,%d", ends[1], device.memory);
        setenv(AIVSIM_PROGRAM_VARIABLE, descriptors, true);
        cause = posix_spawnp(&own_device, words[0], NULL, NULL, (char **)words, environ);
        unsetenv(AIVSIM_PROGRAM_VARIABLE);
    }
    if (!ok || cause) {
        fprintf(stderr, "aivsim: error: cannot start %s as the device: %s; name it in AIVSIM\n",
                words[0], strerror(cause));
        give_up(HOST_FAILED);
    }
    close(ends[1]);
    fcntl(device.memory, F_SETFD, FD_CLOEXEC);
    device.socket = ends[0];
    owner = getpid();
}

/* The device has said why. */
_Noreturn static void lose_device(void) {
    give_up(stop_device() ?: HOST_FAILED);
}

void aivsim_tell(const void *data, size_t bytes) {
    if (!aivsim_send(device.socket, data, bytes))
        lose_device();
}

void aivsim_hear(void *data, size_t bytes) {
    if (!aivsim_receive(device.socket, data, bytes))
        lose_device();
}

AivsimDevice *aivsim_hold(void) {
    pthread_mutex_lock(&lock);
    if (greeted)
        return &device;
    greeted = true;
    if (!has_socket)
        start_device();
    aivsim_tell(&(AivsimRequest){AIVSIM_HELLO, AIVSIM_MESSAGES_VERSION}, sizeof(AivsimRequest));
    aivsim_hear(&device.chip, sizeof device.chip);
    device.chip.platform.name = device.chip.name;
    device.chip.platform.family = device.chip.family;
    return &device;
}

void aivsim_let_go(AivsimDevice **held) {
    (void)held;
    pthread_mutex_unlock(&lock);
}

void aivsim_refuse(const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    aivsim_hold();
    fflush(NULL);
    aivsim_tell(&(AivsimRequest){AIVSIM_REFUSE, 0, (int64_t)strlen(text)}, sizeof(AivsimRequest));
    aivsim_tell(text, strlen(text));
    stop_device();
    give_up(REFUSED);
}
