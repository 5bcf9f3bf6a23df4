/* Command lines that are stored or shown for a user to paste. */
#pragma once

#include <stdio.h>

/* Prints a word, quoted if a shell would otherwise change it. */
void print_shell_word(FILE *to, const char *word);
