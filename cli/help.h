/* The help, the man page and completion, all made from the tables of commands and options. */
#pragma once

#include "cli/command.h"

extern const char program_description[];
extern const char *const exit_status_meanings[AIV_HOST_FAILED + 1];

void print_program_help(void);
void print_command_help(const Command *command);
void print_manual(void);

/* `words` follow the program's name, and the last is being typed. Prints what it could become, one
 * word a line, and then "FILE" if the name of a file fits as well. */
void print_completions(char **words, int count);
