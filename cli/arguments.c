#include "cli/arguments.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/run/shell.h"
#include "cli/program.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

enum { FOUND_OPERAND = 1, FOUND_OPTION = 256 };

const Command *command_find(const char *name, AivError *error) {
    Nearest nearest = {.word = name};
    for (const Command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        nearest_consider(&nearest, (*command)->name);
    }
    aiv_refuse(error, "there is no command '%s'%s", name,
               *nearest.name ? nearest_hint(&nearest).text : "; `aivsim --help` lists them");
    return NULL;
}

/* The option that "--name", "--name=value" or "-Dvalue" spells in full; or NULL, with the nearest
 * noted. */
static const Option *find_option(const Command *command, const char *typed, Nearest *nearest) {
    const Option *options[MAX_OPTIONS];
    size_t length = typed[0] == '-' && isupper((unsigned char)typed[1]) ? 2 : strcspn(typed, "=");
    for (int i = 0, count = command_options(command, options); i < count; i++) {
        ShortText name = option_dashed(options[i]->name);
        if (strlen(name.text) == length && strncmp(name.text, typed, length) == 0)
            return options[i];
        if (nearest)
            nearest_consider(nearest, name.text);
    }
    return NULL;
}

/* What the vendor's tools call our options. */
static const char *const synonyms[][2] = {{"--soc", "--chip"},
                                          {"--soc_version", "--chip"},
                                          {"--soc-version", "--chip"},
                                          {"--blocks", "--cores"},
                                          {"--block-dim", "--cores"}};

static bool refuse_option(const Command *command, const char *typed, AivError *error) {
    ShortText name = text_short("%.*s", (int)strcspn(typed, "="), typed);
    for (int i = 0; i < COUNT_OF(synonyms); i++)
        if (strcmp(name.text, synonyms[i][0]) == 0 && find_option(command, synonyms[i][1], NULL))
            return aiv_refuse(error, "%s does not take %s; did you mean '%s'?", command->name,
                              name.text, synonyms[i][1]);
    Nearest nearest = {.word = name.text};
    find_option(command, typed, &nearest);
    for (const Command *const *other = commands; *other && !*nearest.name; other++)
        if (find_option(*other, typed, NULL))
            return aiv_refuse(error, "%s does not take %s, which is an option of %s", command->name,
                              name.text, (*other)->name);
    return aiv_refuse(error, "%s does not take %s%s", command->name, name.text,
                      *nearest.name ? nearest_hint(&nearest).text : "; --help lists its options");
}

/* `found` is what getopt_long() made of the argument `typed`. */
static bool take_option(Invocation *call, const char *typed, int found, AivError *error) {
    const Option *option = find_option(call->command, strcmp(typed, "-h") ? typed : "--help", NULL);
    if (!option)
        return refuse_option(call->command, typed, error);
    if (!option->value && found == '?')
        return aiv_refuse(error, "--%s takes no value", option->name);
    if (option->value && ((found != FOUND_OPTION && found != *option->name) || !*optarg ||
                          (!strchr(typed, '=') && find_option(call->command, optarg, NULL))))
        return aiv_refuse(error, "%s needs a value: %s %s", option_dashed(option->name).text,
                          option_dashed(option->name).text, option->value);
    return ARRAY_PUSH(&call->options, (GivenOption){option, option->value ? optarg : NULL}) ||
           error_memory(error);
}

/* SQL from a file often does. No option's name has a space or a line break. */
static bool starts_with_comment(const char *typed) {
    return text_after_prefix(typed, "--") && strcspn(typed, " \n") < strcspn(typed, "=") &&
           strchr(typed, '\n');
}

static bool read_arguments(Invocation *call, int argc, char **argv, AivError *error) {
    const Option *options[MAX_OPTIONS];
    struct option table[MAX_OPTIONS + 1] = {0};
    for (int i = 0, count = command_options(call->command, options); i < count; i++)
        table[i] =
            (struct option){options[i]->name, options[i]->value ? required_argument : no_argument,
                            NULL, FOUND_OPTION};
    for (int at = optind, found; (found = getopt_long(argc, argv, "-:hI:D:", table, NULL)) != -1;
         at = optind) {
        if (found == FOUND_OPERAND || starts_with_comment(argv[at]))
            call->operands[call->operand_count++] = argv[at];
        else if (!take_option(call, argv[at], found, error))
            return false;
    }
    while (optind < argc)
        call->operands[call->operand_count++] = argv[optind++];
    return true;
}

static bool pass_arguments(Invocation *call, int argc, char **argv, AivError *error) {
    for (int i = 1; i < argc; i++) {
        bool universal =
            !strcmp(argv[i], "--help") || !strcmp(argv[i], "-h") || !strcmp(argv[i], "--json");
        if (!universal)
            call->operands[call->operand_count++] = argv[i];
        else if (!take_option(call, argv[i], FOUND_OPTION, error))
            return false;
    }
    return true;
}

static bool check_operands(const Invocation *call, AivError *error) {
    const Command *command = call->command;
    if (call->operand_count < command->min_operands)
        return aiv_refuse(error, "%s needs %s, as in: aivsim %s", command->name, command->operands,
                          command->examples[0].arguments);
    if (call->operand_count > command->max_operands &&
        !(command == &run_command && program_is_target(call)))
        return aiv_refuse(error, "unexpected argument '%s': %s takes %s",
                          call->operands[command->max_operands], command->name,
                          command->max_operands ? command->operands : "only options");
    return true;
}

static bool record_command_line(Invocation *call, int argc, char **argv, AivError *error) {
    size_t bytes = 0;
    FILE *line = open_memstream(&call->command_line, &bytes);
    if (!line)
        return error_memory(error);
    fputs("aivsim", line);
    for (int i = 1; i < argc; i++) {
        fputc(' ', line);
        print_shell_word(line, argv[i]);
    }
    return (fclose(line) == 0 && call->command_line) || error_memory(error);
}

bool arguments_parse(Invocation *call, int argc, char **argv, AivError *error) {
    call->command = command_find(argv[1], error);
    if (!call->command)
        return false;
    call->operands = calloc(argc, sizeof *call->operands);
    if (!call->operands)
        return error_memory(error);
    return (call->command->reads_own_options ? pass_arguments : read_arguments)(call, argc - 1,
                                                                                argv + 1, error) &&
           (option_given(call, "help") || check_operands(call, error)) &&
           record_command_line(call, argc, argv, error);
}

void invocation_free(Invocation *call) {
    free(call->options.items);
    free(call->operands);
    free(call->command_line);
    free(call->diagnostics);
    json_free(call->json);
}
