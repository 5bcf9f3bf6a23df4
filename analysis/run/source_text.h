/* The text of a target's source files, to store with its runs. */
#pragma once

#include "traces/source_files.h"

/* The context is the Target. A file that has changed since it was compiled is not given. */
SourceReader source_text_read;
