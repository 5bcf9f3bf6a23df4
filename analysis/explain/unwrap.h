/* Undoes what terminals, mail and job schedulers do to a log's lines. */
#pragma once

/* Returns the text without white space, colour codes, or the prefix that a line shares with its
 * neighbour ("> ", "[rank3]: ", a time stamp), so that a word reads the same wherever it was
 * wrapped. A prefix never reaches into one of `fields`, which ends with NULL.
 *
 * The caller frees the result. NULL if memory runs out. */
char *log_unwrap(const char *text, const char *const *fields);
