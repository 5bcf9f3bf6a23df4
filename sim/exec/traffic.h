/* The time that GM traffic takes: each core's links, and the L2 and HBM that all cores share.
 *
 * Each of those serves requests in the order that they arrive. A long transfer is posted a few
 * kilobytes at a time, so transfers in flight take turns and contention emerges. No data moves
 * here.
 *
 * Left out: the network on chip, HBM's banks and channels, and the two dies of a 950. */
#pragma once

#include "sim/exec/exec.h"

enum { L2_LINE_BYTES = 512, L2_SECTOR_BYTES = 128 };

/* Requests that a core sends together, in one direction. Start with {.write = ...}. */
typedef struct Traffic {
    bool write;
    bool bypass_l2;          /* a miss does not take a place in L2 */
    int64_t unaligned_bytes; /* of `bytes`, those of DMA bursts that straddle their sectors */
    int64_t bytes;           /* the rest is added up by traffic_add() */
    int64_t requests;        /* one for each line */
    int64_t sector_bytes;
    int64_t turn_ticks; /* the longest wait behind other requests for the same line */
    int64_t hbm_read_bytes, hbm_write_bytes;
    int64_t fill;          /* its number among the traffic that brings lines into L2; or 0 */
    int64_t early_hits;    /* on lines that other traffic is still bringing */
    int64_t arrival_cycle; /* of the last of those */
} Traffic;

/* Adds a range of a tensor, and looks it up in L2. What lies outside the tensor is left out. */
void traffic_add(Exec *exec, Traffic *traffic, int32_t tensor, int64_t offset, int64_t bytes);

/* Queues the turns that atomics take at the sector of an offset. Their bytes are added apart. */
void traffic_add_atomics(Exec *exec, Traffic *traffic, int32_t tensor, int64_t offset, int turns,
                         bool posted);

typedef struct TrafficTimes {
    int64_t sent_cycle;   /* the core's link is free again */
    int64_t served_cycle; /* and so are L2 and HBM: the traffic is done, but for the latency */
    int64_t done_cycle;   /* the last byte, or its acknowledgement, has arrived */
} TrafficTimes;

/* How long the slowest of some reads takes at present, once they have been served. */
int64_t traffic_read_latency_cycles(const Exec *exec, bool from_hbm, int64_t requests);

/* Sends the requests at exec->now, and adds their bytes to the instruction's. */
TrafficTimes traffic_post(Exec *exec, const Traffic *traffic);
