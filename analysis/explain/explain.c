#include "analysis/explain/explain.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/explain/catalog.h"
#include "analysis/explain/log.h"
#include "analysis/explain/numbers.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

enum { MAX_LOG_BYTES = 256 << 20 };

static int known_bits(int word, uint64_t bits) {
    int count = 0;
    for (; bits; bits &= bits - 1)
        count += catalog_find(code_of_bits(word, bits & -bits).text) != NULL;
    return count;
}

/* A word without its position is taken to be the one in which most of its bits mean something. */
static bool add_lone_word(Diagnosis *diagnosis, uint64_t bits, AivError *error) {
    int best = 0;
    for (int word = 1; word < CODE_WORDS; word++)
        if (known_bits(word, bits) > known_bits(best, bits))
            best = word;
    if (known_bits(best, bits) == 0)
        return aiv_refuse(error,
                          "unknown error code %#" PRIx64 "; on 910B, give all three words of "
                          "`errcode:(...)`",
                          bits);
    diagnosis_add_word(diagnosis, best, bits, NO_PLACE);
    diagnosis_note(diagnosis,
                   "The 910B prints three words, and %#" PRIx64 " is read here as %s. In "
                   "another position it is another error.",
                   bits, code_of_bits(best, bits).text);
    return true;
}

static bool add_typed_codes(Diagnosis *diagnosis, const Numbers *numbers, AivError *error) {
    if (numbers->count > 1 && numbers_are_words(numbers)) {
        for (int word = 0; word < numbers->count; word++)
            diagnosis_add_word(diagnosis, word, numbers->values[word], NO_PLACE);
        if (diagnosis->findings.count == 0)
            diagnosis_add(diagnosis, code_of_bits(0, 0), NO_PLACE);
        return true;
    }
    for (int i = 0; i < numbers->count; i++) {
        uint64_t value = numbers->values[i];
        if (numbers->any_hex && value && !catalog_host_code(value)) {
            if (!add_lone_word(diagnosis, value, error))
                return false;
            continue;
        }
        Code code = code_of_number(numbers->any_hex ? catalog_host_code(value) : value);
        if (value >= CODES_OF_950 && !catalog_find(code.text))
            return aiv_refuse(error,
                              "unknown error code %s; the 950's are below %d, and the "
                              "host's are like 507035",
                              code.text, CODES_OF_950);
        diagnosis_add(diagnosis, code, NO_PLACE);
    }
    return true;
}

bool explain_text(Diagnosis *diagnosis, const char *text, AivError *error) {
    static const char separators[] = "(), \t\r\n";
    Code typed = code_of_text(text);
    for (char *letter = typed.text; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    text = catalog_is_identifier(typed.text) ? typed.text : catalog_code_of_symbol(text) ?: text;
    Numbers numbers = numbers_read(text + strspn(text, separators), separators);
    bool only_codes = numbers.count > 0 && !numbers.end[strspn(numbers.end, separators)];
    return (only_codes ? add_typed_codes(diagnosis, &numbers, error)
                       : log_scan(diagnosis, text, error)) &&
           diagnosis_finish(diagnosis, error);
}

static bool names_file(const char *argument) {
    bool like_path = strpbrk(argument, "/.") && !strpbrk(argument, " \n:=");
    return like_path || strcmp(argument, "-") == 0 || access(argument, F_OK) == 0;
}

bool explain_argument(Diagnosis *diagnosis, const char *argument, AivError *error) {
    if (catalog_find(argument) || !names_file(argument))
        return explain_text(diagnosis, argument, error);
    size_t bytes, kept = 0;
    char *text = text_read_bytes(argument, MAX_LOG_BYTES, &bytes, error);
    if (!text)
        return false;
    for (size_t i = 0; i < bytes; i++) /* a crash can leave runs of NULs in a log */
        if (text[i])
            text[kept++] = text[i];
    text[kept] = '\0';
    bool found = explain_text(diagnosis, text, error) ||
                 error_prefix(error, "%s: ", strcmp(argument, "-") ? argument : "standard input");
    free(text);
    return found;
}
