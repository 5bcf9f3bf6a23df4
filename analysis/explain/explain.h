/* Finds the error codes in what a user gives: codes alone, a symbol, or a device log. */
#pragma once

#include "analysis/explain/diagnosis.h"

/* Refuses a text with no code in it. Free the diagnosis in either case. */
bool explain_text(Diagnosis *diagnosis, const char *text, AivError *error);

/* `argument` is the text itself, a file that holds it, or "-" for standard input. */
bool explain_argument(Diagnosis *diagnosis, const char *argument, AivError *error);
