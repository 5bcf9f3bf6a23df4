/* The text of the user's source, for names and for quoting in faults. */
#pragma once

#include "ascendc/compiler/places.h"
#include "sim/base/text.h"

/* The frame's line, trimmed; empty if the file cannot be read. */
ShortText source_line(const Frame *frame);

/* True if the frame points at the start of this word. */
bool source_has_word(const Frame *frame, const char *word);

/* An argument, counted from 0, of the call that the frame points at; empty if there is none. */
ShortText source_argument(const Frame *frame, int index);
