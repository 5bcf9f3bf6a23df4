/* The host's time, for watchdogs and progress lines. No result depends on it. */
#pragma once

#include <time.h>

/* 0 if the clock cannot be read. */
static inline double seconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline double clock_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}
