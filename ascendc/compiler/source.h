/* The text of the user's source, for names and for quoting in faults. */
#pragma once

#include "ascendc/compiler/places.h"
#include "sim/base/text.h"

/* The frame's line, trimmed; empty if the file cannot be read. */
ShortText source_line(const Frame *frame);

/* The rest of the frame's line, from its column on; or from the word before that, which may be a
 * macro that expands to nothing. */
ShortText source_from(const Frame *frame, bool with_word_before);

/* An argument, counted from 0, of the call that the frame points at; empty if there is none. */
ShortText source_argument(const Frame *frame, int index);

/* The name before the last `=` ahead of the frame's column; empty if there is none. */
ShortText source_assigned(const Frame *frame);
