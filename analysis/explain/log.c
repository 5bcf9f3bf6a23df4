#include "analysis/explain/log.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/explain/catalog.h"
#include "analysis/explain/numbers.h"
#include "analysis/explain/unwrap.h"
#include "analysis/explain/words.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

enum { HOST_CODE_DIGITS = 6, NEAR_BYTES = 48 };

/* The cores that fail in one launch share a serial number. */
typedef struct Incident {
    int64_t serial, pc;
} Incident;

#define NO_INCIDENT ((Incident){NOWHERE, NOWHERE})

typedef struct Record {
    Place place;
    size_t first;  /* its first finding */
    bool extended; /* its second line has been seen */
    bool of_950;   /* whose first line has the whole code */
    Code zero;     /* how it said that no bit is set; or empty */
    int64_t pc_start;
    Incident incident;
} Record;

typedef struct Scan {
    Diagnosis *diagnosis;
    const char *text;
    Place next; /* what has been read of the coming record, before its core id */
    int64_t next_serial;
    Record record;
    Incident explained; /* of the latest record that had a code */
} Scan;

static void begin_record(Scan *scan) {
    scan->record = (Record){NO_PLACE, scan->diagnosis->findings.count, .pc_start = NOWHERE,
                            .incident = NO_INCIDENT};
}

static void add_half_record(Scan *scan) {
    const Record *record = &scan->record;
    const Incident *own = &record->incident, *other = &scan->explained;
    diagnosis_add_half(scan->diagnosis, record->zero, record->place);
    if (own->serial != NOWHERE && own->pc != NOWHERE && own->serial == other->serial &&
        own->pc == other->pc)
        diagnosis_note(scan->diagnosis,
                       "A record that is cut short has the serial number and pc of the one before "
                       "it, so its core most likely met the same error.");
    else
        diagnosis_note(scan->diagnosis,
                       "A record lacks its `errcode:(...)` line. On 910B only that "
                       "line has the whole code, so 0 may hide another error.");
}

static void end_record(Scan *scan) {
    Diagnosis *diagnosis = scan->diagnosis;
    const Record *record = &scan->record;
    if (diagnosis->findings.count > record->first)
        scan->explained = record->incident;
    else if (record->zero.text[0] && (record->extended || record->of_950))
        diagnosis_add(diagnosis, record->zero, record->place);
    else if (record->zero.text[0])
        add_half_record(scan);
    for (size_t i = record->first; i < diagnosis->findings.count; i++)
        diagnosis->findings.items[i].place = record->place;
    begin_record(scan);
}

/* A number that no comma follows may have been cut short. */
static int64_t whole_number(const char *text) {
    Numbers numbers = numbers_read(text, "");
    bool whole = numbers.count == 1 && (*numbers.end == ',' || *numbers.end == ')');
    return whole && numbers.values[0] <= INT64_MAX ? (int64_t)numbers.values[0] : NOWHERE;
}

/* Keeps a last number that may have been cut short only if it is a code as it stands. */
static void drop_cut_number(Scan *scan, Numbers *numbers) {
    if (numbers->count == 0 || *numbers->end == ',' || *numbers->end == ')')
        return;
    int last = numbers->count - 1;
    uint64_t value = numbers->values[last];
    Code code = numbers_are_words(numbers) ? code_of_bits(last, value) : code_of_number(value);
    if (value == 0 || !catalog_find(code.text))
        numbers->count--;
    else if (numbers_are_words(numbers))
        diagnosis_note(scan->diagnosis,
                       "The log breaks off at %#" PRIx64 ". If digits were lost "
                       "there, the error is another one.",
                       value);
}

/* Returns how many numbers the field has. */
static int add_codes(Scan *scan, Numbers numbers) {
    bool words = numbers_are_words(&numbers);
    drop_cut_number(scan, &numbers);
    for (int i = 0; i < numbers.count; i++) {
        if (words)
            diagnosis_add_word(scan->diagnosis, i, numbers.values[i], scan->record.place);
        else if (numbers.values[i] > 0 && numbers.values[i] < CODES_OF_950)
            diagnosis_add(scan->diagnosis, code_of_number(numbers.values[i]), scan->record.place);
    }
    return numbers.count;
}

static bool is_near_before(const Scan *scan, const char *at, const char *words) {
    for (int64_t back = aiv_min(at - scan->text, NEAR_BYTES); back > 0; back--)
        if (text_after_prefix(at - back, words))
            return true;
    return false;
}

/* A core's code follows its id or its kind, has the dump or the kernel after it, or is all that was
 * given. */
static bool is_of_a_core(const Scan *scan, const char *value, const char *end) {
    bool alone = value == text_after_prefix(scan->text, "errorcode=") &&
                 strncmp(end, ",dumpinfo", strlen(end) - (strcmp(end, ".") == 0)) == 0;
    return alone || text_after_prefix(end, ",dumpinfo") ||
           text_after_prefix(end, ",faultkernel_name") || is_near_before(scan, value, "coreidis") ||
           is_near_before(scan, value, "aivecerror") || is_near_before(scan, value, "aicoreerror");
}

static void on_error_code(Scan *scan, const char *value) {
    Numbers numbers = numbers_read(value, ",");
    if (!is_of_a_core(scan, value, numbers.end))
        return;
    if (scan->record.extended)
        end_record(scan);
    if (add_codes(scan, numbers) == 1 && numbers.values[0] == 0 &&
        scan->record.place.core != NOWHERE)
        scan->record.zero = code_of_number(0);
}

static void on_errcode(Scan *scan, const char *value) {
    if (scan->record.extended)
        end_record(scan);
    Numbers numbers = numbers_read(value, ",");
    add_codes(scan, numbers);
    scan->record.extended = *numbers.end == ')';
    if (scan->record.extended && numbers.count > 0 && numbers.values[0] == 0)
        scan->record.zero = numbers_are_words(&numbers) ? code_of_bits(0, 0) : code_of_number(0);
}

/* "VEC_ERROR 340", as people and aivsim itself write it. */
static void on_vec_error(Scan *scan, const char *value) {
    add_codes(scan, numbers_read(value + strspn(value, ":=("), ","));
}

static void on_core(Scan *scan, const char *value) {
    end_record(scan);
    scan->record.place = scan->next;
    scan->record.place.core = whole_number(value);
    scan->record.incident.serial = scan->next_serial;
    scan->next = NO_PLACE;
    scan->next_serial = NOWHERE;
}

static void on_serial(Scan *scan, const char *value) {
    Numbers numbers = numbers_read(value, "");
    scan->next_serial = numbers.count == 1 ? (int64_t)(numbers.values[0] & INT64_MAX) : NOWHERE;
}

static void on_system_controller(Scan *scan, const char *value) {
    (void)value;
    scan->record.of_950 = true;
}

static void on_chip(Scan *scan, const char *value) {
    scan->next = NO_PLACE;
    scan->next.chip_id = whole_number(value);
}

static void on_die(Scan *scan, const char *value) {
    scan->next.die_id = whole_number(value);
}

static void on_device(Scan *scan, const char *value) {
    if (whole_number(value) != NOWHERE)
        diagnosis_note(scan->diagnosis, "A log that says device(N) is from a chip older than 910B. "
                                        "Its bits are read here as the 910B's, and may differ.");
}

/* The kind of core comes last before the core id: "aicore error exception, core id is 3". */
static void on_aicore(Scan *scan, const char *value) {
    scan->next.cube_core =
        text_after_prefix(value, ",coreid") || text_after_prefix(value, "exception,coreid");
}

static void on_pc_start(Scan *scan, const char *value) {
    scan->record.pc_start = whole_number(value);
}

static void on_pc(Scan *scan, const char *value) {
    int64_t pc = scan->record.incident.pc = whole_number(value);
    if (scan->record.pc_start > 0 && pc >= scan->record.pc_start)
        scan->record.place.kernel_offset = pc - scan->record.pc_start;
}

static void on_block(Scan *scan, const char *value) {
    scan->record.place.block = whole_number(value);
}

static void on_kernel(Scan *scan, const char *value) {
    char *kernel = scan->diagnosis->kernel;
    const char *comma = memchr(value, ',', strnlen(value, sizeof scan->diagnosis->kernel));
    if (!kernel[0] && comma)
        memcpy(kernel, value, (size_t)(comma - value));
}

static void on_return_code(Scan *scan, const char *value) {
    Numbers numbers = numbers_read(value, "");
    uint64_t code = numbers.any_hex ? catalog_host_code(numbers.values[0]) : 0;
    if (code) {
        end_record(scan);
        diagnosis_add(scan->diagnosis, code_of_number(code), NO_PLACE);
        end_record(scan);
    }
}

/* The names as they are once unwrapped. */
static const struct {
    const char *name;
    void (*read)(Scan *scan, const char *value);
} fields[] = {
    {"chipid:", on_chip},          {"dieid:", on_die},
    {"fromdevice(", on_device},    {"aicoreerror", on_aicore},
    {"serialnumberis", on_serial}, {"coreidis", on_core},
    {"errorcode=", on_error_code}, {"pcstart:", on_pc_start},
    {"current:", on_pc},           {",scerrorinfo", on_system_controller},
    {"errcode:(", on_errcode},     {",blk:", on_block},
    {".blk:", on_block},           {"faultkernel_name=", on_kernel},
    {"retcode=", on_return_code},  {"vec_error", on_vec_error},
};

static void scan_fields(Diagnosis *diagnosis, const char *text) {
    Scan scan = {diagnosis, text, NO_PLACE, NOWHERE, .explained = NO_INCIDENT};
    begin_record(&scan);
    for (const char *at = text; *at; at++)
        for (int i = 0, letter = tolower((unsigned char)*at); i < COUNT_OF(fields); i++)
            if (letter == fields[i].name[0] && text_after_prefix(at, fields[i].name))
                fields[i].read(&scan, at + strlen(fields[i].name));
    end_record(&scan);
}

/* Frameworks word these in many ways, so any number counts but hex and a time stamp's fraction.
 * Only its start is compared, since unwrapping may have joined it to the next. */
static void scan_host_codes(Diagnosis *diagnosis, const char *text) {
    for (const char *at = text; (at = strpbrk(at, "0123456789"));) {
        bool hex = text_after_prefix(at, "0x");
        size_t length = strspn(at, hex ? "0123456789abcdefxABCDEFX" : "0123456789");
        if (!hex && length >= HOST_CODE_DIGITS && (at == text || at[-1] != '.')) {
            Code code = {""};
            memcpy(code.text, at, HOST_CODE_DIGITS);
            if (catalog_find(code.text))
                diagnosis_add(diagnosis, code, NO_PLACE);
        }
        at += length;
    }
}

bool log_scan(Diagnosis *diagnosis, const char *text, AivError *error) {
    static const char *const kept[] = {"device(",           "chipId",    "core id",
                                       "error code",        "errcode",   "retCode",
                                       "fault kernel_name", "VEC_ERROR", NULL};
    char *unwrapped = log_unwrap(text, kept);
    if (!unwrapped)
        return error_memory(error);
    scan_fields(diagnosis, unwrapped);
    scan_host_codes(diagnosis, unwrapped);
    words_scan(diagnosis, text, unwrapped);
    bool foreign_code = strcasestr(unwrapped, "errorcode=");
    free(unwrapped);
    if (diagnosis->findings.count > 0 || diagnosis->out_of_memory)
        return true;
    if (strcasestr(text, "VEC_ERROR"))
        return aiv_refuse(error, "VEC_ERROR is a word for any exception of a vector core, not a "
                                 "code; find `errcode:(...)` in the device log and explain that");
    if (foreign_code)
        return aiv_refuse(error,
                          "no error code found that is a core's: other components print `error "
                          "code=` too, and a core's record has `core id is` before it");
    if (catalog_is_heading(text))
        return aiv_refuse(error,
                          "%s heads any inner error, and is no code; explain the message that "
                          "follows it, or the whole log",
                          text);
    return aiv_refuse(error, "no error code found; give a code such as 340, 507035 or 0x800, or a "
                             "log with `errcode:(...)` or `error code =` in it");
}
