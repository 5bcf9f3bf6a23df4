#include "analysis/explain/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "analysis/explain/catalog.h"
#include "sim/base/text.h"

/* A few telling words of each message, as they are once unwrapped. */
static const struct {
    const char *words, *code;
} phrases[] = {
    {"VECtoaccessUBisnotaligned", "340"},
    {"VECtoaccessUBisoutofbounds", "341"},
    {"SIMTaccessesaninvalidGM", "334"},
    {"non-atomicinstructionaddressisnotaligned", "80"},
    {"MTE3toreadL1/UBisoutofbounds", "81"},
    {"MTE3towriteL1/UBisoutofbounds", "82"},
    {"MTEinstructionaccessesaninvalidGM", "95"},
    {"scalartouseisunaligned", "263"},
    {"bytheVECinstructionisnotaligned", "(0, 0x800, 0)"},
    {"read/writeUBisoutofbounds", "(0x4000000000000000, 0, 0)"},
    {"MTEinstructionisnotaligned", "(0, 0x10000, 0)"},
    {"MTEinstructiontoreadon-chip", "(0x100000000, 0, 0)"},
    {"MTEinstructiontowriteon-chip", "(0x200000000, 0, 0)"},
    {"MTEaccessesaninvalidGM", "(0x800000, 0, 0)"},
    {"scalarexceeds48bits", "(0, 0x4000, 0)"},
    {"scalarinstructionaccessesaninvalidGM", "(0, 0x8000, 0)"},

    {"vectorcoreexception", "507035"},
    {"vectorcoretimeout", "507034"},
    {"vectorcoretrapexception", "507036"},
    {"vectorcoretrapreadoverflow", "507044"},
    {"vectorcoretrapwriteoverflow", "507045"},
    {"aicoreexception", "507015"},
    {"aicoretimeout", "507014"},
    {"aicoretasktimeout", "507014"},
    {"aicoretrapexception", "507016"},
    {"fftsplusexception", "507049"},
    {"fftsplustaskexception", "507049"},
    {"fftsplustimeout", "507048"},
    {"fftsplustasktimeout", "507048"},
    {"fftsplustrapexception", "507050"},
    {"fftsplustasktrapexception", "507050"},
    {"aicputimeout", "507017"},
    {"aicpuexception", "507018"},
    {"streamsynctimeout", "507046"},
    {"streamsynchronizetimeout", "507046"},
    {"eventsynctimeout", "507047"},
    {"sdmacopyerror", "507013"},
    {"hbmMulti-bitECCerror", "507054"},

    {"Notifyrecordfromremoterank", "EI0002"},
    {"hcclfftsplustimeout", "EI0002"},
    {"stucknotifywait", "EI0002"},
};

/* Whether a finding already says as much. Of those that were `numbered`, any code of a core makes
 * all words for one needless. */
static bool is_said(const Diagnosis *diagnosis, size_t numbered, const char *code) {
    const KnownError *known = catalog_find(code);
    for (size_t i = 0; i < diagnosis->findings.count; i++) {
        const Finding *other = &diagnosis->findings.items[i];
        if (other->instead)
            continue;
        if (catalog_find(other->code.text) == known && !catalog_is_mere_wait(other->code.text))
            return true;
        if (strcmp(other->code.text, code) == 0 || (i < numbered && !catalog_is_host_code(code) &&
                                                    !catalog_is_host_code(other->code.text)))
            return true;
    }
    return false;
}

/* "aicore timeout=500" and "aicore timeout: 500" give a setting. */
static bool has_phrase(const char *text, const char *words) {
    for (const char *at = text; (at = strcasestr(at, words));) {
        at += strlen(words);
        if (*at != '=' && !(*at == ':' && isdigit((unsigned char)at[1])))
            return true;
    }
    return false;
}

static void scan_phrases(Diagnosis *diagnosis, const char *unwrapped) {
    size_t numbered = diagnosis->findings.count;
    for (int i = 0; i < COUNT_OF(phrases); i++) {
        const char *code = phrases[i].code;
        if (!has_phrase(unwrapped, phrases[i].words) || is_said(diagnosis, numbered, code))
            continue;
        diagnosis_add(diagnosis, code_of_text(code), NO_PLACE);
        diagnosis_note(diagnosis, "The log does not print %s, but has the runtime's words for it.",
                       code);
    }
}

static void scan_identifiers(Diagnosis *diagnosis, const char *text) {
    for (const char *at = text; (at = strchr(at, 'E')); at++) {
        if ((at > text && (isalnum((unsigned char)at[-1]) || at[-1] == '_')) ||
            strnlen(at, IDENTIFIER_BYTES) < IDENTIFIER_BYTES ||
            isalnum((unsigned char)at[IDENTIFIER_BYTES]))
            continue;
        Code code = {""};
        memcpy(code.text, at, IDENTIFIER_BYTES);
        if (catalog_is_identifier(code.text) && !catalog_is_heading(code.text))
            diagnosis_add(diagnosis, code, NO_PLACE);
    }
}

/* The report of a time-out names its kernel at the end of a line. */
static void find_stuck_kernel(Diagnosis *diagnosis, const char *text) {
    static const char field[] = "kernel_name=";
    const char *report = strstr(text, "timeout dfx"), *name = report ? strstr(report, field) : NULL;
    if (diagnosis->kernel[0] || !name)
        return;
    name += strlen(field);
    size_t length = strcspn(name, ", \t\r\n[");
    length -= length > 0 && name[length - 1] == '.';
    if (length < sizeof diagnosis->kernel)
        memcpy(diagnosis->kernel, name, length);
}

void words_scan(Diagnosis *diagnosis, const char *text, const char *unwrapped) {
    scan_identifiers(diagnosis, text);
    scan_phrases(diagnosis, unwrapped);
    find_stuck_kernel(diagnosis, text);
}
