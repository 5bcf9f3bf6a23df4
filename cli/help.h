/* The help, made from the tables of commands and options. */
#pragma once

#include "cli/command.h"

void print_program_help(void);
void print_command_help(const Command *command);
