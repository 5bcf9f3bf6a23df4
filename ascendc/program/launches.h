/* The one piece of syntax that Clang lacks. Each line keeps its number.
 *
 *     kernel<T><<<blocks, 0, stream>>>(x, y)
 *     kernel<T>(x, y), ::aivsim::launch(blocks, 0, stream)
 */
#pragma once

#include <aivsim/types.h>

/* The text with each launch rewritten, for the caller to free; or NULL, with an error that starts
 * with the line's number. It adds their number to *count. */
char *launches_rewrite(const char *text, int *count, AivError *error);
