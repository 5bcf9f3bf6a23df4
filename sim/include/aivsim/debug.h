/* Looking into a kernel as it runs. What it prints comes out when the run is over, in the order of
 * simulated time. Printing takes a device far longer than it does here. */
#pragma once

#include <aivsim/kernel.h>

#ifdef __cplusplus
extern "C" {
#endif

AIV_API void aiv_print(AivCall at, const char *text);

/* DumpTensor: waits for all pipes, and prints elements of UB or GM. */
AIV_API void aiv_dump(AivCall at, AivTensor tensor, uint32_t label, int64_t count);

/* The time since the task began, in the ticks of a clock of that frequency; with 0, in cycles. */
AIV_API int64_t aiv_read_clock(AivCall at, int64_t megahertz);

#ifdef __cplusplus
}
#endif
