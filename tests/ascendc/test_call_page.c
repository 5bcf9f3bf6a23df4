/* docs/calls.md ends with the functions and macros that the device headers declare for each chip.
 * They are read from the preprocessor's output. `ascendc_call_page --refresh` rewrites the list. */
#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ascendc/clang.h"
#include "sim/base/text.h"
#include "tests/support/program.h"
#include "toolchain/programs.h"

#define DEVICE SOURCE_DIR "/ascendc/include/device/"

static const char page_path[] = SOURCE_DIR "/docs/calls.md";
static const char mark[] = "<!-- `ascendc_call_page --refresh` writes the rest. -->\n";
static const AivArch arches[] = {AIV_ARCH_910B, AIV_ARCH_950};
static bool refreshing;

typedef struct Call {
    char header[64], name[96];
    unsigned chips; /* a bit for each of `arches` */
} Call;

static ARRAY(Call) calls;

/* A namespace or a class. */
typedef struct Scope {
    ShortText name;
    bool is_class, hidden;
} Scope;

typedef struct Scanner {
    const char *at;
    ShortText token, header; /* the second is empty outside the device headers */
    unsigned chip;
    Scope scopes[16];
    int depth;
} Scanner;

static bool starts(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_one_of(const char *word, const char *spaced) {
    return strstr(spaced, text_short(" %s ", word).text);
}

static void note(const Scanner *s, const char *prefix, const char *name) {
    Call call = {.chips = s->chip};
    snprintf(call.header, sizeof call.header, "%.60s", s->header.text);
    snprintf(call.name, sizeof call.name, "%.40s%.54s", prefix, name);
    if (*call.header && !text_has_suffix(call.header, "/cube.h") &&
        !text_after_prefix(name, "aiv") && !text_has_suffix(name, "_"))
        assert_true(ARRAY_PUSH(&calls, call));
}

static void forget(const Scanner *s, const char *name) {
    for (size_t i = calls.count; i-- > 0;)
        if (calls.items[i].chips == s->chip && strcmp(calls.items[i].name, name) == 0)
            calls.items[i] = calls.items[--calls.count];
}

/* A line marker, or the start or the end of a macro. */
static void take_directive(Scanner *s) {
    char name[96], next, path[PATH_MAX], line[PATH_MAX];
    size_t length = strcspn(s->at, "\n");
    snprintf(line, sizeof line, "%.*s", (int)length, s->at);
    s->at += length;
    if (sscanf(line, "# %*d \"%4095[^\"]", path) == 1)
        s->header = text_short("%s", text_after_prefix(path, DEVICE) ?: "");
    else if (sscanf(line, "#define %95[A-Za-z0-9_]%c", name, &next) == 2 && next == '(' &&
             *name != '_')
        note(s, "", name);
    else if (*s->header.text && sscanf(line, "#undef %95s", name) == 1)
        forget(s, name);
}

/* A word, a literal or one sign. False at the end. */
static bool advance(Scanner *s) {
    while (s->at += strspn(s->at, " \n\t"), *s->at == '#')
        take_directive(s);
    const char *start = s->at;
    if (*start == '"' || *start == '\'')
        for (s->at++; *s->at != *start; s->at++)
            s->at += *s->at == '\\';
    else if (isalnum((unsigned char)*start) || *start == '_')
        while (isalnum((unsigned char)s->at[1]) || s->at[1] == '_' ||
               (s->at[1] == '\'' && isdigit((unsigned char)*start)))
            s->at++;
    s->at += *start != '\0';
    s->token = text_short("%.*s", (int)(s->at - start), start);
    return *start;
}

static bool is(const Scanner *s, const char *token) {
    return strcmp(s->token.text, token) == 0;
}

static void skip_brackets(Scanner *s) {
    for (int depth = 1; depth > 0 && advance(s);)
        depth += (is(s, "(") || is(s, "{")) - (is(s, ")") || is(s, "}"));
}

/* A class shows only its capitalised members. One of our own shows them through those made of it.
 */
static void note_function(const Scanner *s, const char *name) {
    ShortText prefix = {""};
    bool ours = false, member = false;
    for (const Scope *scope = s->scopes; scope < s->scopes + s->depth; scope++) {
        const char *own = text_after_prefix(scope->name.text, "AscendC::") ?: scope->name.text;
        ours |= starts(own, "aivsim");
        member = scope->is_class;
        if (scope->hidden || (member && (!isupper((unsigned char)*name) || strcmp(own, name) == 0)))
            return;
        if (!ours && *own && strcmp(own, "AscendC") != 0)
            prefix = text_short("%s%s::", prefix.text, own);
    }
    if (member || !ours)
        note(s, prefix.text, name);
}

static void open_namespace(Scanner *s) {
    Scope scope = {0};
    while (advance(s) && !is(s, "{") && !is(s, ";"))
        if (is(s, "("))
            skip_brackets(s);
        else
            scope.name = text_short("%s%s", scope.name.text, s->token.text);
    if (is(s, "{"))
        s->scopes[s->depth++] = scope;
}

/* From its first token to its `;`, to the end of its body, or into the class that it opens. */
static void take_declaration(Scanner *s) {
    Scope opened = {0};
    ShortText before = {""}, function = {""};
    bool settled = false, available = true;
    for (int angles = 0; !is(s, ";") && !is(s, "{"); before = s->token, advance(s)) {
        angles += settled ? 0 : is(s, "<") - is(s, ">");
        if (is(s, "(")) {
            const char *start = s->at;
            skip_brackets(s);
            available &= !starts(start, "(unavailable");
            if (!settled && angles == 0 &&
                !is_one_of(before.text, " __attribute__ decltype alignas "))
                function = before, settled = true;
        } else if (angles == 0 && !settled) {
            settled = is_one_of(s->token.text, " = ~ operator using typedef enum static_assert ");
            if (is_one_of(before.text, " class struct union "))
                opened = (Scope){s->token, true, strcmp(before.text, "class") == 0};
        }
    }
    if (available && (isalpha((unsigned char)*function.text) || *function.text == '_'))
        note_function(s, function.text);
    if (is(s, "{") && opened.is_class && !settled)
        s->scopes[s->depth++] = opened;
    else if (is(s, "{"))
        skip_brackets(s);
}

static void scan(const char *text, unsigned chip) {
    for (Scanner s = {text, .chip = chip}; advance(&s);) {
        if (!*s.header.text)
            continue;
        assert_true(s.depth < COUNT_OF(s.scopes));
        if (is(&s, "namespace") || (is(&s, "extern") && starts(s.at, " \"C\" {"))) {
            bool linkage = is(&s, "extern");
            open_namespace(&s);
            if (linkage)
                s.scopes[s.depth - 1] = (Scope){0};
        } else if (is(&s, "}")) {
            assert_true(s.depth-- > 0);
        } else if (is_one_of(s.token.text, " public private protected ")) {
            s.scopes[s.depth - 1].hidden = !is(&s, "public");
            advance(&s);
        } else if (!is_one_of(s.token.text, " inline , ")) {
            take_declaration(&s);
        }
    }
}

static const char *preprocessed(AivArch arch) {
    Clang clang = {0};
    Words command = {0};
    AivError error;
    glob_t headers;
    bool succeeded;
    assert_true(clang_open(&clang, &error));
    assert_int_equal(glob(DEVICE "{kernel_operator,*_api/*}.h", GLOB_BRACE, NULL, &headers), 0);
    words_add_all(&command, &clang.compiler);
    WORDS_ADD(&command, "-std=c++17", "-E", "-dD", "-w", "-xc++", "/dev/null", "-oall.ii",
              "-I" DEVICE, "-I" SOURCE_DIR "/ascendc/include/common",
              "-I" SOURCE_DIR "/sim/include");
    words_add(&command, "-D__NPU_ARCH__=%d", arch);
    for (size_t i = 0; i < headers.gl_pathc; i++)
        WORDS_ADD(&command, "-include", headers.gl_pathv[i]);
    assert_true(programs_run(&command, 1, "log", &succeeded, &error));
    if (!succeeded)
        fail_msg("%s", read_file("log", NULL));
    globfree(&headers);
    words_free(&command);
    clang_close(&clang);
    return read_file("all.ii", NULL);
}

static int by_header_and_name(const void *a, const void *b) {
    const Call *x = a, *y = b;
    return strcmp(x->header, y->header) ?: strcmp(x->name, y->name);
}

static void merge_calls(void) {
    qsort(calls.items, calls.count, sizeof *calls.items, by_header_and_name);
    size_t last = 0;
    for (size_t i = 1; i < calls.count; i++)
        if (by_header_and_name(&calls.items[last], &calls.items[i]) == 0)
            calls.items[last].chips |= calls.items[i].chips;
        else
            calls.items[++last] = calls.items[i];
    calls.count = last + 1;
}

/* The first sentence of the header's comment. */
static void print_subject(FILE *out, const char *header) {
    const char *at = read_file(path_in(DEVICE, header).text, NULL) + strlen("/* ");
    for (; !(*at == '.' && isspace((unsigned char)at[1])); at++)
        if (starts(at, "\n *"))
            at += 2;
        else
            fputc(*at, out);
}

static void print_family(FILE *out, const Call *first, const Call *end) {
    static const char *const labels[] = {[1] = "910B only: ", [2] = "950 only: ", [3] = ""};
    fputs("| ", out);
    print_subject(out, first->header);
    fputs(" |", out);
    for (unsigned chips = 3, parts = 0; chips > 0; chips--) {
        int listed = 0;
        for (const Call *call = first; call < end; call++)
            if (call->chips == chips &&
                !(starts(call->name, "asc_") && text_has_suffix(call->name, "_sync") &&
                  strlen(call->name) > strlen("asc_sync"))) {
                if (listed++ == 0)
                    fprintf(out, "%s%s", parts++ ? "<br>" : " ", labels[chips]);
                fprintf(out, "%s`%s`", listed > 1 ? " " : "", call->name);
            }
    }
    fputs(" |\n", out);
}

static void the_page_has_every_call(void **state) {
    for (int i = 0; i < COUNT_OF(arches); i++)
        scan(preprocessed(arches[i]), 1U << i);
    merge_calls();
    const char *page = read_file(page_path, NULL);
    assert_contains(page, mark);
    char *wanted;
    size_t bytes;
    FILE *out = open_memstream(&wanted, &bytes);
    fprintf(out, "%.*s%s\n| Family | Calls |\n|---|---|\n", (int)(strstr(page, mark) - page), page,
            mark);
    for (const Call *first = calls.items, *end = first; first < calls.items + calls.count;
         first = end) {
        while (end < calls.items + calls.count && strcmp(end->header, first->header) == 0)
            end++;
        print_family(out, first, end);
    }
    assert_int_equal(fclose(out), 0);
    if (refreshing)
        write_file(page_path, wanted);
    else if (strcmp(page, wanted) != 0)
        fail_msg("%s is out of date; run this test with --refresh", page_path);
    assert_contains(wanted, "`TQueBind::EnQue`");
    assert_null(strstr(wanted, "`Mmad`"));
    free(wanted);
    free(calls.items);
}

int main(int argc, char **argv) {
    refreshing = argc > 1 && strcmp(argv[1], "--refresh") == 0;
    const struct CMUnitTest tests[] = {program_test(the_page_has_every_call)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
