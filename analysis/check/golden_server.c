#include "analysis/check/golden_server.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "analysis/check/golden.h"
#include "sim/base/error.h"

static void become_server(void *socket, Watch *watch, FILE *to_parent) {
    (void)watch, (void)to_parent;
    dup2(*(int *)socket, STDIN_FILENO);
    golden_exec_python("serve");
}

bool golden_servers_start(GoldenServers *servers, Request *request, int count, AivError *error) {
    int ends[2];
    if (!request_golden(request, &(Path){""}))
        return true;
    if (!ARRAY_RESERVE(&servers->pythons, (size_t)count))
        return error_memory(error);
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return error_host(error, "cannot connect to Python: %s", strerror(errno));
    request->golden_socket = servers->socket = ends[0];
    bool ok = true;
    while (ok && (int)servers->pythons.count < count)
        ok = worker_start(&servers->pythons.items[servers->pythons.count++], become_server,
                          &ends[1], 0, error);
    close(ends[1]);
    return ok;
}

void golden_servers_stop(GoldenServers *servers) {
    for (size_t i = 0; i < servers->pythons.count; i++)
        worker_free(&servers->pythons.items[i]);
    free(servers->pythons.items);
    if (servers->socket)
        close(servers->socket);
    *servers = (GoldenServers){0};
}

bool golden_servers_send(int socket, const int files[GOLDEN_FILES], double timeout_seconds) {
    ShortText seconds = text_short("%g", timeout_seconds);
    _Alignas(struct cmsghdr) char room[CMSG_SPACE(GOLDEN_FILES * sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){seconds.text, strlen(seconds.text)},
                             .msg_iovlen = 1,
                             .msg_control = room,
                             .msg_controllen = sizeof room};
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    *rights = (struct cmsghdr){CMSG_LEN(GOLDEN_FILES * sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), files, GOLDEN_FILES * sizeof(int));
    return sendmsg(socket, &message, MSG_NOSIGNAL) > 0;
}
