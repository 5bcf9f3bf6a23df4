/* A compiler's command line is not like the other commands', so this one reads its own. */
#include <stdlib.h>
#include <string.h>

#include "ascendc/program/build.h"
#include "cli/command.h"
#include "sim/base/error.h"
#include "sim/base/output_file.h"
#include "traces/store.h"

enum { MAX_OBJECT_BYTES = 1 << 30 };

typedef enum Use {
    USE_OUTPUT,
    USE_CHIP,
    USE_ARCH,
    USE_SIMT,
    USE_DEFER,
    USE_SHARED,
    USE_NO_LINK,
    USE_FOLDER,
    USE_FORCED,
    USE_DEFINE,
    USE_OPTIMISE,
    USE_RULE, /* a make rule is wanted */
    USE_RULE_FILE,
    USE_RULE_TARGET,
    USE_LANGUAGE,
    USE_LINK,
    USE_VENDORS_LIBRARY,
    USE_NONE, /* warnings are off, lines are always kept, and code is position-independent */
} Use;

typedef enum Spelling {
    SPELT_ALONE,
    SPELT_AS_PREFIX,
    SPELT_WITH_VALUE /* joined to it, or the next word */
} Spelling;

/* The first that fits. */
static const struct Flag {
    const char *name;
    Spelling spelling;
    Use use;
} flags[] = {
    {"-o", SPELT_WITH_VALUE, USE_OUTPUT},
    {"--chip", SPELT_WITH_VALUE, USE_CHIP},
    {"--npu-arch", SPELT_WITH_VALUE, USE_ARCH},
    {"--enable-simt", SPELT_ALONE, USE_SIMT},
    {"-dc", SPELT_ALONE, USE_DEFER},
    {"-shared", SPELT_ALONE, USE_SHARED},
    {"-c", SPELT_ALONE, USE_NO_LINK},
    {"-I", SPELT_WITH_VALUE, USE_FOLDER},
    {"-isystem", SPELT_WITH_VALUE, USE_FOLDER},
    {"-iquote", SPELT_WITH_VALUE, USE_FOLDER},
    {"-include", SPELT_WITH_VALUE, USE_FORCED},
    {"-D", SPELT_WITH_VALUE, USE_DEFINE},
    {"-U", SPELT_WITH_VALUE, USE_DEFINE},
    {"-O", SPELT_AS_PREFIX, USE_OPTIMISE},
    {"-MD", SPELT_ALONE, USE_RULE},
    {"-MMD", SPELT_ALONE, USE_RULE},
    {"-MP", SPELT_ALONE, USE_NONE},
    {"-MF", SPELT_WITH_VALUE, USE_RULE_FILE},
    {"-MT", SPELT_WITH_VALUE, USE_RULE_TARGET},
    {"-MQ", SPELT_WITH_VALUE, USE_RULE_TARGET},
    {"-std=", SPELT_AS_PREFIX, USE_LANGUAGE},
    {"-lascendcl", SPELT_ALONE, USE_VENDORS_LIBRARY},
    {"-lacl_rt", SPELT_ALONE, USE_VENDORS_LIBRARY},
    {"-lruntime", SPELT_ALONE, USE_VENDORS_LIBRARY},
    {"-lascendc_runtime", SPELT_ALONE, USE_VENDORS_LIBRARY},
    {"-ltiling_api", SPELT_ALONE, USE_VENDORS_LIBRARY},
    {"-lplatform", SPELT_ALONE, USE_VENDORS_LIBRARY},
    {"-lregister", SPELT_ALONE, USE_VENDORS_LIBRARY},
    {"-l", SPELT_WITH_VALUE, USE_LINK},
    {"-L", SPELT_WITH_VALUE, USE_LINK},
    {"-Wl,", SPELT_AS_PREFIX, USE_LINK},
    {"-fuse-ld=", SPELT_AS_PREFIX, USE_LINK},
    {"-static", SPELT_AS_PREFIX, USE_LINK},
    {"-rdynamic", SPELT_ALONE, USE_LINK},
    {"-pie", SPELT_ALONE, USE_LINK},
    {"-no-pie", SPELT_ALONE, USE_LINK},
    {"-s", SPELT_ALONE, USE_LINK},
    {"-x", SPELT_WITH_VALUE, USE_NONE},
    {"-pthread", SPELT_ALONE, USE_NONE},
    {"-pipe", SPELT_ALONE, USE_NONE},
    {"-pedantic", SPELT_AS_PREFIX, USE_NONE},
    {"-w", SPELT_ALONE, USE_NONE},
    {"-W", SPELT_AS_PREFIX, USE_NONE},
    {"-g", SPELT_AS_PREFIX, USE_NONE},
    {"-fPI", SPELT_AS_PREFIX, USE_NONE},
    {"-fpi", SPELT_AS_PREFIX, USE_NONE},
    {"-fstack-protector", SPELT_AS_PREFIX, USE_NONE},
    {"-fdiagnostics", SPELT_AS_PREFIX, USE_NONE},
    {"-f", SPELT_AS_PREFIX, USE_LANGUAGE},
    {"-m", SPELT_AS_PREFIX, USE_LANGUAGE},
};

typedef struct Order {
    ProgramBuild build;
    ARRAY(const char *) sources;
    ARRAY(size_t) places; /* of each source among the link words */
    const char *output, *rule_file, *rule_target;
    ChipFamily named; /* by --npu-arch */
    bool links, wants_rule;
} Order;

/* ---- Reading the command line ---- */

static const struct Flag *find_flag(const char *word) {
    for (const struct Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        size_t length = strlen(flag->name);
        bool whole = flag->spelling == SPELT_ALONE || flag->name[1] == '-';
        if (strncmp(word, flag->name, length) == 0 &&
            (!whole || !word[length] ||
             (word[length] == '=' && flag->spelling == SPELT_WITH_VALUE)))
            return flag;
    }
    return NULL;
}

static bool take_arch(Order *order, const char *arch, AivError *error) {
    const char *number = text_after_prefix(arch, "dav-");
    if (!number || !chip_family_of(strtol(number, NULL, 10), "", &order->named))
        return aiv_refuse(error,
                          "--npu-arch must be dav- and an architecture that `aivsim chips` lists, "
                          "such as dav-2201, not '%s'",
                          arch);
    order->build.chip = order->build.chip ?: order->named.name;
    return true;
}

static bool take_flag(Order *order, const struct Flag *flag, const char *value, AivError *error) {
    ProgramBuild *build = &order->build;
    Words *words = NULL;
    switch (flag->use) {
    case USE_OUTPUT: order->output = value; break;
    case USE_CHIP: build->chip = value; break;
    case USE_SIMT: build->pure_simt = true; break;
    case USE_ARCH: return take_arch(order, value, error);
    case USE_DEFER: build->defers_kernels = true; break;
    case USE_SHARED: build->is_shared = true; break;
    case USE_NO_LINK: order->links = false; break;
    case USE_FOLDER: words_add(&build->folders, "%s", value); break;
    case USE_FORCED: words_add(&build->forced, "%s", value); break;
    case USE_DEFINE: /* the C++ library reads those of its own */
        words = *value == '_' || !strcmp(value, "NDEBUG") ? &build->language_flags : &build->flags;
        break;
    case USE_OPTIMISE: build->optimises = strcmp(value, "0") != 0; break;
    case USE_RULE: order->wants_rule = true; break;
    case USE_RULE_FILE: order->rule_file = value; break;
    case USE_RULE_TARGET: order->rule_target = value; break;
    case USE_LANGUAGE:
        if (text_after_prefix(value, "sanitize") || text_after_prefix(value, "lto"))
            return aiv_refuse(error, "cc does not take -f%s", value);
        /* Our headers need C++17, which takes all that the older ones do. */
        if (!text_has_suffix(value, "++11") && !text_has_suffix(value, "++14"))
            words = &build->language_flags;
        break;
    case USE_LINK: words = &build->link_words; break;
    case USE_VENDORS_LIBRARY: /* our runtime stands in for it */
    case USE_NONE: break;
    }
    if (words)
        words_add(words, "%s%s", flag->name, value);
    return true;
}

static bool take_file(Order *order, const char *path, AivError *error) {
    bool is_source = program_is_cpp(path) || text_has_suffix(path, ".c");
    bool ok = !is_source || (ARRAY_PUSH(&order->sources, path) &&
                             ARRAY_PUSH(&order->places, order->build.link_words.count));
    words_add(&order->build.link_words, "%s%s", *path == '@' ? "./" : "", path);
    return (ok && !order->build.link_words.failed) || error_memory(error);
}

static bool read_order(Order *order, char *const *words, AivError *error) {
    for (const char *word; (word = *words++);) {
        const struct Flag *flag = *word == '-' ? find_flag(word) : NULL;
        if (*word == '-' && !flag)
            return aiv_refuse(error, "cc does not take %s; --help lists what it does", word);
        const char *value = flag ? word + strlen(flag->name) : NULL;
        if (flag && flag->spelling == SPELT_WITH_VALUE)
            value = !*value ? *words++ : value + (*value == '=' && word[1] == '-');
        if (flag && !value)
            return aiv_refuse(error, "%s needs a value", word);
        if (!(flag ? take_flag(order, flag, value, error) : take_file(order, word, error)))
            return false;
    }
    if (!order->links && order->output && order->sources.count > 1)
        return aiv_refuse(error, "-c with -o takes one file, not %zu", order->sources.count);
    for (size_t i = 0; order->output && i < order->sources.count; i++)
        if (strcmp(order->output, order->sources.items[i]) == 0)
            return aiv_refuse(error, "-o %s would replace the source", order->output);
    return (order->links ? order->build.link_words.count : order->sources.count) > 0 ||
           aiv_refuse(error, "cc needs a file, as in: aivsim cc add.asc -o add");
}

/* ---- Building ---- */

static Path with_suffix(const char *path, const char *suffix) {
    Path result;
    const char *dot = strrchr(basename(path), '.');
    snprintf(result.text, PATH_MAX, "%.*s%s", (int)(dot ? dot - path : (int)strlen(path)), path,
             suffix);
    return result;
}

static void put_make_word(FILE *out, const char *word) {
    for (; *word; word++)
        fprintf(out, "%s%c", *word == '$' ? "$" : strchr(" #", *word) ? "\\" : "", *word);
}

static bool write_rule(const Order *order, const char *object, AivError *error) {
    OutputFile file;
    if (!output_file_open(&file, order->rule_file ?: with_suffix(object, ".d").text, error))
        return false;
    put_make_word(file.stream, order->rule_target ?: object);
    fputc(':', file.stream);
    for (size_t i = 0; i < order->build.read.count; i++) {
        fputs(" \\\n  ", file.stream);
        put_make_word(file.stream, order->build.read.items[i]);
    }
    fputc('\n', file.stream);
    return output_file_commit(&file, error);
}

static bool write_object(const Order *order, const char *source, const Path *object,
                         AivError *error) {
    Path own = with_suffix(basename(source), ".o");
    const char *output = order->output ?: own.text;
    size_t bytes = 0;
    char *content = text_read_bytes(object->text, MAX_OBJECT_BYTES, &bytes, error);
    bool ok = content && output_file_save(output, content, bytes, error);
    free(content);
    return ok && (!order->wants_rule || write_rule(order, output, error));
}

static bool compile(Order *order, size_t index, AivError *error) {
    Path object;
    if (!program_compile(&order->build, order->sources.items[index], &object, error))
        return false;
    if (!order->links)
        return write_object(order, order->sources.items[index], &object, error);
    char **word = &order->build.link_words.items[order->places.items[index]];
    char *copy = strdup(object.text);
    if (!copy)
        return error_memory(error);
    free(*word);
    *word = copy;
    return true;
}

static bool run(Invocation *call, AivError *error) {
    Order order = {.links = true};
    Chip chip = {0};
    Path program;
    bool ok =
        read_order(&order, call->operands, error) && chip_load(&chip, order.build.chip, error);
    order.build.family = chip.family;
    ok = ok &&
         program_build_open(&order.build, order.sources.items, (int)order.sources.count, error);
    for (size_t i = 0; ok && i < order.sources.count; i++)
        ok = compile(&order, i, error);
    if (order.links)
        order.output = order.output ?: "a.out";
    ok = ok && (!order.links || program_link(&order.build, order.output, &program, error));
    if (ok && call->json) {
        json_begin_object(call->json, NULL);
        json_text(call->json, "output", order.output);
        json_text(call->json, "chip", chip.name);
        json_end(call->json);
    }
    keep_diagnostics(call, order.build.messages);
    program_build_free(&order.build);
    free(order.sources.items);
    free(order.places.items);
    return ok;
}

static const Option own[] = {
    {"chip", "NAME|FILE.ini", "The chip that the program is built for, and runs on"},
    {"enable-simt", NULL, "Every kernel is a pure SIMT kernel"},
    {"npu-arch", "dav-NUMBER",
     "The usual chip of an architecture: 910b for dav-2201, 950 for dav-3510"},
    {0},
};

const Command cc_command = {
    .name = "cc",
    .operands = "FILE... -o PROGRAM",
    .min_operands = 1,
    .max_operands = MANY_OPERANDS,
    .reads_own_options = true,
    .summary = "Build an Ascend C program whose launches are simulated",
    .description =
        "The files are FILE.asc, FILE.cpp, FILE.c, objects and libraries. It takes a compiler's "
        "-c, "
        "-o, -I, -isystem, -include, -D, -U, -O, -g, -std, -f, -m, -W, -MD, -L, -l and -Wl. "
        "Running "
        "the program simulates each launch, reports it on standard error, and stores it in "
        "$AIVSIM_DB or " DEFAULT_DATABASE ".",
    .options = {own},
    .examples = {{"cc examples/ascendc/row_sums.asc -o row_sums", "Build a program"},
                 {"cc --chip 910b test_add.cpp add.cpp -lgtest -lgtest_main -o test_add",
                  "Build a kernel's unit test"}},
    .run = run,
};
