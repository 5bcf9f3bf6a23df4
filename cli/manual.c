/* The man page, in roff, from the same tables as the help. */
#include "cli/help.h"

static const char *const variables[][2] = {
    {"AIVSIM_CLANG", "The Clang that compiles Ascend C"},
    {"CC", "The compiler of an operator given as FILE.c. Default cc"},
    {"PYTHON", "The Python that runs goldens, which needs NumPy. Default python3"},
    {"AIVSIM_CACHE", "Where compiled code is kept. Default $XDG_CACHE_HOME/aivsim, or else "
                     "~/.cache/aivsim, or with no home a folder in $TMPDIR"},
    {"AIVSIM_CACHE_MIB", "The size of that cache. Default 512"},
    {"AIVSIM", "Where the Python module, and a program that `aivsim cc` built, find aivsim"},
    {"AIVSIM_DB", "The database of a program's launches"},
    {"AIVSIM_ZERO_MEMORY", "If 1, the memory that a program allocates starts as zeros"},
    {"NO_COLOR", "If set, a terminal gets no colour"},
};

/* Prints text so that roff takes none of it for markup. Each line break starts a paragraph. */
static void print_text(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        switch (*text) {
        case '\\': fputs("\\e", stdout); break;
        case '-': fputs("\\-", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '`': fputs("\\(ga", stdout); break;
        case '\n': fputs(text[1] == '\n' ? "" : "\n.PP\n\\&", stdout); break;
        default: putchar(*text); break;
        }
    }
}

/* Prints a macro, and then a line of text. */
static void print_under(const char *macro, const char *text) {
    puts(macro);
    print_text(text);
    putchar('\n');
}

/* `prefix` and `name` are bold, and `value`, which may be NULL, is italic. */
static void print_entry(const char *prefix, const char *name, const char *value, const char *text) {
    fputs(".TP\n\\fB", stdout);
    print_text(prefix);
    print_text(name);
    fputs("\\fR \\fI", stdout);
    print_text(value ? value : "");
    print_under("\\fR", text);
}

static void print_command(const Command *command) {
    printf(".SS \"aivsim %s %s\"\n", command->name, command->operands ? command->operands : "");
    print_text(command->summary);
    puts(".");
    if (command->description)
        print_under(".PP", command->description);
    const Option *options[MAX_OPTIONS];
    for (int i = 0, count = command_options(command, options); i < count; i++)
        print_entry(options[i]->name[1] ? "--" : "-", options[i]->name, options[i]->value,
                    options[i]->help);
    print_under(".PP", "Examples:");
    for (int i = 0; i < COUNT_OF(command->examples) && command->examples[i].arguments; i++)
        print_entry("aivsim ", command->examples[i].arguments, NULL, command->examples[i].purpose);
}

void print_manual(void) {
    puts(".TH AIVSIM 1 \"\" \"aivsim " AIVSIM_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
         ".SH NAME\naivsim \\- cycle-approximate simulator of Ascend vector cores\n"
         ".SH SYNOPSIS\n\\fBaivsim\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR]...");
    print_under(".SH DESCRIPTION", program_description);
    puts(".SH COMMANDS");
    for (const Command *const *command = commands; *command; command++)
        print_command(*command);
    puts(".SH \"EXIT STATUS\"");
    for (AivStatus status = AIV_OK; status <= AIV_HOST_FAILED; status++)
        print_entry("", (char[]){(char)('0' + status), '\0'}, NULL, exit_status_meanings[status]);
    puts(".SH ENVIRONMENT");
    for (int i = 0; i < COUNT_OF(variables); i++)
        print_entry("", variables[i][0], NULL, variables[i][1]);
    print_under(".SH \"SEE ALSO\"", "The manual is in share/doc/aivsim, and the examples are in "
                                    "share/aivsim/examples, under the installation's prefix.");
}
