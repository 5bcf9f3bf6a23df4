#include "sim/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool aiv_refuse(AivError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = AIV_REFUSED;
    return false;
}

bool error_host(AivError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = AIV_HOST_FAILED;
    return false;
}

bool error_memory(AivError *error) {
    return error_host(error, "out of memory");
}

bool error_file(AivError *error, const char *verb, const char *path) {
    int cause = errno;
    bool unreadable = cause == EACCES && strcmp(verb, "read") == 0;
    error_host(error, "cannot %s %s: %s", verb, path, strerror(cause));
    if (unreadable || cause == ENOENT || cause == ENOTDIR || cause == EISDIR ||
        cause == ENAMETOOLONG || cause == ELOOP)
        error->status = AIV_REFUSED;
    return false;
}

bool error_prefix(AivError *error, const char *format, ...) {
    AivError inner = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    size_t used = strlen(error->message), room = sizeof error->message - used;
    snprintf(error->message + used, room, "%.*s", (int)room - 1, inner.message);
    return false;
}
