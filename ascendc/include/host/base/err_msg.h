/* The framework's log, for a library with logging macros of its own. Only errors are kept: the
 * first that a failing call logs is the cause of its refusal. */
#pragma once

#include "../aivsim_host/library.h"

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3

extern "C" {

__attribute__((used)) inline int32_t CheckLogLevel(int32_t, int32_t level) {
    return level == DLOG_ERROR;
}

/* The text starts with its own place, as "[FILE:LINE]". */
__attribute__((used)) inline void DlogRecord(int32_t, int32_t level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (level == DLOG_ERROR)
        aivsim::LogError(nullptr, 0, format, arguments);
    va_end(arguments);
}
}

#define REPORT_INNER_ERR_MSG(code, ...) ::aivsim::LogErrorf(__FILE__, __LINE__, __VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(code, ...) ::aivsim::LogErrorf(__FILE__, __LINE__, "%s", code)

/* A library's table of wordings for those codes. Its log has the same message in full. */
#define REG_FORMAT_ERROR_MSG(table, bytes) static_assert(true)
