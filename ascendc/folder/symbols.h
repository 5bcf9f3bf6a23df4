/* Finds the files that define what a link lacks, by their text, so that of a neighbour or a --with
 * tree only what is called gets compiled. The linker has the last word.
 */
#pragma once

#include "ascendc/folder/sources.h"

/* Adds the names of a linker's "undefined reference to `optiling::Tile(int)'", as optiling::Tile.
 */
void symbols_missing(const char *messages, Words *names);

/* For each name, adds the first candidate that seems to define it and is not among `tried`. */
void symbols_find_files(const Words *names, const Words *candidates, const Words *tried,
                        Words *files);

/* For when that finds none: adds the first candidate that defines one of the names under an alias
 * of its class, which the candidate's own header gives. */
void symbols_find_by_alias(const Words *names, const Words *candidates, const Words *tried,
                           const Words *includes, Words *files);
