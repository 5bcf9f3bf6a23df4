#include "cli/help.h"

#include "cli/terminal.h"

enum { HELP_COLUMN = 30 };

const char program_description[] =
    "aivsim runs Ascend vector-core kernels with no card and no CANN. One run gives the kernel's "
    "values, its time and its faults, and stores them in SQLite.";

const char *const exit_status_meanings[] = {
    [AIV_OK] = "Done; warnings are allowed",
    [AIV_KERNEL_FAILED] = "The simulated kernel had an error or gave a wrong result",
    [AIV_REFUSED] = "The request was refused",
    [AIV_HOST_FAILED] = "The host failed: disk, memory, a locked or damaged database",
};

static void print_heading(const char *heading) {
    printf("\n%s%s:%s\n", style(BOLD), heading, style(PLAIN));
}

/* `used` columns of the line have been printed. */
static void print_beside(int used, const char *text) {
    if (used + 2 > HELP_COLUMN) {
        putchar('\n');
        used = 0;
    }
    printf("%*s", HELP_COLUMN - used, "");
    print_wrapped(HELP_COLUMN, text);
}

static void print_example(const Example *example) {
    printf("  %saivsim %s%s\n      ", style(CYAN), example->arguments, style(PLAIN));
    print_wrapped(6, example->purpose);
}

static const char *operands_of(const Command *command) {
    return command->operands ? command->operands : "";
}

void print_program_help(void) {
    print_wrapped(0, program_description);
    print_heading("Usage");
    puts("  aivsim COMMAND [OPTION]...\n  aivsim COMMAND --help\n  aivsim --version");
    print_heading("Commands");
    for (const Command *const *command = commands; *command; command++)
        print_beside(printf("  %s %s", (*command)->name, operands_of(*command)),
                     (*command)->summary);
    print_heading("Examples");
    const Command *const first_steps[] = {&run_command, &sweep_command, &query_command,
                                          &explain_command};
    for (int i = 0; i < COUNT_OF(first_steps); i++)
        print_example(&first_steps[i]->examples[0]);
    print_heading("Exit status");
    for (int status = 0; status < COUNT_OF(exit_status_meanings); status++)
        printf("  %d  %s\n", status, exit_status_meanings[status]);
}

void print_command_help(const Command *command) {
    print_wrapped(0, command->summary);
    print_heading("Usage");
    const char *operands = operands_of(command);
    printf("  aivsim %s %s%s[OPTION]...\n", command->name, operands, *operands ? " " : "");
    if (command->description) {
        putchar('\n');
        print_wrapped(0, command->description);
    }
    print_heading("Options");
    const Option *options[MAX_OPTIONS];
    for (int i = 0, count = command_options(command, options); i < count; i++)
        print_beside(printf("  %s %s", option_dashed(options[i]->name).text,
                            options[i]->value ? options[i]->value : ""),
                     options[i]->help);
    print_heading("Examples");
    for (int i = 0; i < COUNT_OF(command->examples) && command->examples[i].arguments; i++)
        print_example(&command->examples[i]);
}
