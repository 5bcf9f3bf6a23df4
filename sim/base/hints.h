/* Hints to the compiler. None changes a result. */
#pragma once

/* The paths that lead to a call of such a function are kept out of the way of the others. */
#define RARE __attribute__((cold))

/* For the uncommon half of a function, whose common half then needs few registers. */
#define APART __attribute__((noinline))
