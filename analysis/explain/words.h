/* Errors that a log gives with no number: in the runtime's words, or by an identifier such as
 * EI0002. Wording changes between releases, so words count only where no number says the same. */
#pragma once

#include "analysis/explain/diagnosis.h"

/* Call it once the numbers have been added. `unwrapped` is `text` after unwrap(). */
void words_scan(Diagnosis *diagnosis, const char *text, const char *unwrapped);
