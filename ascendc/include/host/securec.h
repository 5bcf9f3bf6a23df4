/* The C library's functions with a bound on the destination. What does not fit is an error. */
#pragma once

#include "aivsim_host/layout.h"

#include <cerrno>

using errno_t = int;
#define EOK 0

inline errno_t memset_s(void *to, size_t room, int value, size_t bytes) {
    if (!to)
        return EINVAL;
    std::memset(to, value, std::min(room, bytes));
    return room == 0 || bytes > room ? ERANGE : EOK;
}

inline errno_t memmove_s(void *to, size_t room, const void *from, size_t bytes) {
    if (!to || !from)
        return EINVAL;
    if (room == 0 || bytes > room)
        return ERANGE;
    std::memmove(to, from, bytes);
    return EOK;
}

inline errno_t memcpy_s(void *to, size_t room, const void *from, size_t bytes) {
    return memmove_s(to, room, from, bytes);
}

/* A structure that is copied into the record gives its fields their names. */
template <class T, class = std::enable_if_t<std::is_class_v<T> && std::is_trivially_copyable_v<T>>>
errno_t memcpy_s(void *to, size_t room, const T *from, size_t bytes) {
    aivsim::Placed<T>(to);
    return memmove_s(to, room, from, bytes);
}

inline errno_t strncpy_s(char *to, size_t room, const char *from, size_t most) {
    size_t length = from ? strnlen(from, most) : 0;
    errno_t status = length < room ? memmove_s(to, room, from, length) : ERANGE;
    if (to && room > 0)
        to[status == EOK ? length : 0] = '\0';
    return status;
}

inline errno_t strcpy_s(char *to, size_t room, const char *from) {
    return strncpy_s(to, room, from, room);
}

inline errno_t strcat_s(char *to, size_t room, const char *from) {
    size_t length = to ? strnlen(to, room) : 0;
    return strcpy_s(to + length, room - length, from);
}

/* These return the length written, or -1. */
inline int vsnprintf_s(char *to, size_t room, size_t most, const char *format, va_list arguments) {
    room = std::min(room, most + 1);
    int length = std::vsnprintf(to, room, format, arguments);
    return length >= 0 && size_t(length) < room ? length : -1;
}

inline int snprintf_s(char *to, size_t room, size_t most, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf_s(to, room, most, format, arguments);
    va_end(arguments);
    return length;
}

template <class... T> int sprintf_s(char *to, size_t room, const char *format, T... arguments) {
    return snprintf_s(to, room, room - 1, format, arguments...);
}
