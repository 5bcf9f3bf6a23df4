/* The options that choose the chip, how it is simulated, and how much of that is kept. */
#include <string.h>

#include "analysis/run/options/option.h"

#define L2_CHOICES "cold|warm"
#define STORE_CHOICES "lane|masked"
#define LOAD_CHOICES "ub|tail|direct|none"
#define SYNC_CHOICES "on|off"
#define TRACE_CHOICES "none|tiles|instructions"

SETTER(set_chip) {
    (void)name;
    return chip_load(&request->chip, text, error);
}

/* The change is made later, as the chip may be named after it. */
SETTER(set_chip_change) {
    ChipChange change;
    const char *value = option_split_pair(name, text, change.key, error);
    if (!value)
        return false;
    if (snprintf(change.value, sizeof change.value, "%s", value) >= (int)sizeof change.value)
        return aiv_refuse(error, "--%s %s: the value is too long", name, change.key);
    int index = 0;
    while (index < request->chip_change_count &&
           strcmp(request->chip_changes[index].key, change.key) != 0)
        index++;
    if (index == MAX_CHIP_CHANGES)
        return aiv_refuse(error, "--%s may be given %d times; for more, write a chip file", name,
                          MAX_CHIP_CHANGES);
    request->chip_change_count += index == request->chip_change_count;
    request->chip_changes[index] = change;
    return true;
}

static bool choose_switch(const char *name, const char *choices, int on, const char *text,
                          Switch *choice, AivError *error) {
    int position = 0;
    if (!option_choose(name, choices, text, &position, error))
        return false;
    *choice = position == on ? SWITCH_ON : SWITCH_OFF;
    return true;
}

SETTER(set_l2) {
    return choose_switch(name, L2_CHOICES, 1, text, &request->warm_l2, error);
}

SETTER(set_simt_stores) {
    return choose_switch(name, STORE_CHOICES, 1, text, &request->masked_simt_stores, error);
}

SETTER(set_auto_sync) {
    return option_needs_operator(request, name, error) &&
           choose_switch(name, SYNC_CHOICES, 0, text, &request->auto_sync, error);
}

SETTER(set_tiling_load) {
    int position = request->tiling_load;
    bool ok = option_needs_operator(request, name, error) &&
              option_choose(name, LOAD_CHOICES, text, &position, error);
    request->tiling_load = position;
    return ok;
}

SETTER(set_trace) {
    int position = request->trace;
    bool ok = option_choose(name, TRACE_CHOICES, text, &position, error);
    request->trace = position;
    return ok;
}

SETTER(set_max_trace_rows) {
    return text_integer_within(option_dashed(name).text, text, 1, INT64_MAX,
                               &request->max_trace_rows, error);
}

SETTER(set_max_instructions) {
    return text_integer_within(option_dashed(name).text, text, 1, INT64_MAX,
                               &request->max_instructions, error);
}

SETTER(set_timeout) {
    return text_real_within(option_dashed(name).text, text, 0.01, 1e9, &request->timeout_seconds,
                            error);
}

SETTER(set_first_launch) {
    (void)name, (void)text, (void)error;
    request->first_launch = SWITCH_ON;
    return true;
}

SETTER(set_release_reserves) {
    (void)name, (void)text, (void)error;
    request->release_reserves = SWITCH_ON;
    return true;
}

SETTER(set_keep_going) {
    (void)name, (void)text, (void)error;
    return request->keep_going = true;
}

SETTER(set_every_warp) {
    (void)name, (void)text, (void)error;
    return request->every_warp = true;
}

SETTER(set_timing_only) {
    (void)name, (void)text, (void)error;
    return request->timing_only = true;
}

const Option chip_options[] = {
    {"chip", "NAME|FILE.ini",
     "A part that `aivsim chips` lists, 950, 910b, a chip file or a CANN platform file", set_chip},
    {"chip-set", "KEY=VALUE", "Change one parameter of the chip", set_chip_change},
    {0},
};

const Option simulation_options[] = {
    {"l2", L2_CHOICES, "Whether the inputs start in L2. Default cold", set_l2},
    {"first-launch", NULL, "Time a process's first launch of the kernel, not a repeat",
     set_first_launch},
    {"simt-stores", STORE_CHOICES,
     "How a conditional SIMT store to UB is compiled; masked needs 32-byte alignment",
     set_simt_stores},
    {"tiling-load", LOAD_CHOICES, "How the kernel fetches its tiling record. Default ub",
     set_tiling_load},
    {"auto-sync", SYNC_CHOICES, "The compiler's automatic synchronisation", set_auto_sync},
    {"release-reserves", NULL, "950: give the kernel the UB of the VF stack and the library",
     set_release_reserves},
    {"every-warp", NULL, "Time and check SIMT calls thread by thread, with no short cut",
     set_every_warp},
    {"keep-going", NULL, "Record a fault and carry on", set_keep_going},
    {"max-instructions", "N", "Past this many, the kernel is taken to spin. Default 2 billion",
     set_max_instructions},
    {"timeout", "SECONDS", "The same for an operator's C that makes no call. Default 10",
     set_timeout},
    {0},
};

const Option timing_only_options[] = {
    {"timing-only", NULL, "The same cycles, no values", set_timing_only},
    {0},
};

const Option trace_options[] = {
    {"trace", TRACE_CHOICES, "How much to store besides the run and its faults", set_trace},
    {"max-trace-rows", "N", "Past this many, a trace keeps less detail. Default 20 million",
     set_max_trace_rows},
    {0},
};
