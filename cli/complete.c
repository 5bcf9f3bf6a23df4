/* Completion of a command line for packaging/completion.bash, from the same tables as the help. */
#include <ctype.h>
#include <string.h>

#include "analysis/query/query.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "ops/ops.h"

static void offer(const char *typed, const char *word) {
    if (text_after_prefix(word, typed))
        puts(word);
}

static void offer_commands(const char *typed) {
    for (const Command *const *command = commands; *command; command++)
        offer(typed, (*command)->name);
}

static void offer_chips(const char *typed) {
    ChipPart part;
    for (int i = 0; chip_part(i, &part); i++) {
        offer(typed, part.name);
        char *rest = part.short_names;
        for (char *name; (name = strtok_r(rest, " ", &rest));)
            offer(typed, name);
    }
}

static void offer_variants(const char *typed, char **words, int count) {
    for (int i = 0; i < count; i++) {
        const AivOperator *op = builtin_operator(words[i]);
        for (int j = 0; op && j < COUNT_OF(op->variants) && op->variants[j]; j++)
            offer(typed, op->variants[j]);
    }
}

/* `form` is a value or an operand as the help shows it. Returns whether a file fits. */
static bool offer_form(const char *typed, const char *form) {
    bool takes_operator = strstr(form, "TARGET") || strcmp(form, "OP") == 0;
    for (const AivOperator *const *op = builtin_operators; takes_operator && *op; op++)
        offer(typed, (*op)->name);
    for (const Resource *query = named_queries; strstr(form, "SQL") && query->name; query++)
        offer(typed, query_name(query).text);
    if (strstr(form, "NAME|FILE.ini"))
        offer_chips(typed);
    for (const char *rest = form; islower((unsigned char)*rest);) {
        int length = strcspn(rest, "|");
        offer(typed, text_short("%.*s", length, rest).text);
        rest += length + (rest[length] == '|');
    }
    return takes_operator || strstr(form, "FILE") || strstr(form, "PATH") || strstr(form, "LOG") ||
           strstr(form, ".db");
}

static bool offer_value(const char *typed, const Option *option, char **words, int count) {
    if (strcmp(option->name, "variant") == 0)
        offer_variants(typed, words, count);
    for (AivDtype dtype = 0; strcmp(option->name, "dtype") == 0 && dtype < AIV_DTYPE_COUNT; dtype++)
        offer(typed, aiv_dtype_name(dtype));
    return offer_form(typed, option->value);
}

static bool offer_argument(const Command *command, char **words, int count) {
    const char *typed = words[count - 1], *before = words[count - 2];
    if (count > 2 && strcmp(before, "=") == 0) /* bash makes it a word of its own */
        before = words[count - 3];
    const Option *options[MAX_OPTIONS];
    int option_count = command_options(command, options);
    for (int i = 0; i < option_count; i++)
        if (options[i]->value && strcmp(before, option_dashed(options[i]->name).text) == 0)
            return offer_value(typed, options[i], words, count);
    if (*typed != '-' && command->operands)
        return offer_form(typed, command->operands);
    for (int i = 0; i < option_count; i++)
        offer(typed, option_dashed(options[i]->name).text);
    return false;
}

void print_completions(char **words, int count) {
    AivError ignored;
    const Command *command = count > 1 ? command_find(words[0], &ignored) : NULL;
    if (count == 1) {
        offer(words[0], "--help");
        offer(words[0], "--version");
        offer_commands(words[0]);
    } else if (count == 2 && strcmp(words[0], "help") == 0) {
        offer_commands(words[1]);
    } else if (command && offer_argument(command, words, count)) {
        puts("FILE");
    }
}
