#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/simd/tape_text.h"

typedef struct TapeParser {
    SimdTape *tape;
    const char *at, *word_start;
    char word[MAX_NAME_BYTES];
    int line;
    int depth;
    AivError *error;
} TapeParser;

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static bool in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '-';
}

/* Goes past spaces and a comment, but not past the end of the line. */
static char peek(TapeParser *p) {
    p->at += strspn(p->at, " \t");
    if (*p->at == '#' || (p->at[0] == '/' && p->at[1] == '/'))
        p->at += strcspn(p->at, "\r\n");
    return *p->at;
}

static void skip_empty_lines(TapeParser *p) {
    for (; is_line_end(peek(p)); p->at++)
        p->line += *p->at == '\n' || p->at[1] != '\n';
}

static bool accept(TapeParser *p, char symbol) {
    if (peek(p) != symbol)
        return false;
    p->at++;
    return true;
}

static bool expect(TapeParser *p, char symbol) {
    if (accept(p, symbol))
        return true;
    p->word_start = p->at;
    return aiv_refuse(p->error, "expected '%c'", symbol);
}

static bool take_word(TapeParser *p, const char *what) {
    size_t length = 0;
    peek(p);
    p->word_start = p->at;
    for (; in_word(*p->at) && length < sizeof p->word - 1; p->at++)
        p->word[length++] = *p->at;
    p->word[length] = '\0';
    if (in_word(*p->at))
        return aiv_refuse(p->error, "a word may have at most %zu characters", length);
    return length > 0 || aiv_refuse(p->error, "expected %s", what);
}

static int find_word(const TapeParser *p, const char *const *words, int count) {
    while (count-- > 0 && strcasecmp(p->word, words[count]) != 0) {
    }
    return count;
}

static int find_parameter(const TapeParser *p) {
    int index = p->tape->parameter_count;
    while (index-- > 0 && strcmp(p->word, p->tape->parameters[index]) != 0) {
    }
    return index;
}

/* Of the entry that is being read, which is the last. */
static bool parse_number(TapeParser *p, TapeNumber number, int level) {
    uint32_t entry = (uint32_t)p->tape->entries.count - 1;
    uint64_t *to = &p->tape->entries.items[entry].numbers.of[number][level];
    if (!take_word(p, "a number or a parameter"))
        return false;
    int parameter = find_parameter(p);
    if (parameter >= 0)
        return ARRAY_PUSH(&p->tape->bindings, (TapeBinding){entry, (uint8_t)number, (uint8_t)level,
                                                            (uint16_t)parameter}) ||
               error_memory(p->error);
    return text_parse_unsigned(p->word, to) || text_parse_integer(p->word, (int64_t *)to) ||
           aiv_refuse(p->error, "'%s' is neither a whole number nor a parameter", p->word);
}

static bool parse_steps(TapeParser *p, const SimdOp *op, TapeNumber number) {
    if (number == TAPE_ADDRESS && !tape_has_number(op, number))
        return aiv_refuse(p->error, "%s has no address", simd_info(op)->name);
    for (int level = 0; level == 0 ? expect(p, '=') : accept(p, ':'); level++) {
        if (level > p->depth)
            return aiv_refuse(p->error, "there are more steps than loops around it");
        if (!parse_number(p, number, level))
            return false;
    }
    return p->error->status == AIV_OK;
}

static bool parse_register(TapeParser *p, SimdOp *op, AivSimdOperand operand) {
    int64_t number = 0;
    if (!strchr(simd_info(op)->operands, TAPE_OPERAND_LETTERS[operand]))
        return aiv_refuse(p->error, "%s has no operand %s", simd_info(op)->name, p->word);
    if (!expect(p, '=') || !take_word(p, "a register"))
        return false;
    if (tolower((unsigned char)*p->word) != 'r' || !text_parse_integer(p->word + 1, &number) ||
        number < 1 || number > TAPE_MAX_REGISTERS)
        return aiv_refuse(p->error, "expected a register from r1 to r%d", TAPE_MAX_REGISTERS);
    op->registers[operand] = (uint16_t)number;
    op->form.pairs |= (uint8_t)(accept(p, '+') << operand);
    p->tape->register_count = (int)aiv_max(p->tape->register_count, number + 1);
    return true;
}

static bool parse_type(TapeParser *p, uint8_t *type) {
    AivDtype dtype = 0;
    if (!take_word(p, "a type") || !dtype_parse(p->word, &dtype, p->error))
        return false;
    *type = (uint8_t)dtype;
    return true;
}

static bool parse_byte(TapeParser *p, const char *what, uint8_t *to) {
    int64_t value = 0;
    if (!expect(p, '=') || !take_word(p, "a number") ||
        !text_integer_within(what, p->word, 0, UINT8_MAX, &value, p->error))
        return false;
    *to = (uint8_t)value;
    return true;
}

static bool parse_field(TapeParser *p, SimdOp *op) {
    if (!take_word(p, "an operand, or the end of the line"))
        return false;
    int operand = find_word(p, tape_operand_words, AIV_SIMD_OPERAND_COUNT);
    int flag = find_word(p, tape_flag_words, TAPE_FLAGS),
        number = find_word(p, tape_number_words, 2);
    if (operand >= 0)
        return parse_register(p, op, (AivSimdOperand)operand);
    if (number >= 0)
        return parse_steps(p, op, (TapeNumber)number);
    if (flag >= 0) {
        op->form.flags |= (uint8_t)(1 << flag);
        return true;
    }
    if (strcasecmp(p->word, "from") == 0)
        return expect(p, '=') && parse_type(p, &op->form.from);
    if (strcasecmp(p->word, "mode") == 0)
        return parse_byte(p, "mode", &op->form.mode);
    if (strcasecmp(p->word, "part") == 0)
        return parse_byte(p, "part", &op->form.part);
    return aiv_refuse(p->error, "a register operation has no '%s'", p->word);
}

static bool parse_code(TapeParser *p, SimdOp *op) {
    Nearest nearest = {.word = p->word};
    for (op->form.code = 0; op->form.code < AIV_SIMD_CODE_COUNT; op->form.code++)
        if (strcasecmp(p->word, simd_info(op)->name) == 0)
            return true;
    for (int code = 0; code < AIV_SIMD_CODE_COUNT; code++)
        nearest_consider(&nearest, simd_table[code].name);
    return aiv_refuse(p->error, "there is no register operation '%s'%s", p->word,
                      nearest_hint(&nearest).text);
}

static bool parse_operation(TapeParser *p, SimdOp *op) {
    const char *start = p->word_start;
    if (!parse_code(p, op) || !parse_type(p, &op->form.type))
        return false;
    op->form.from = op->form.type;
    op->site = p->tape->sites ? &p->tape->sites[p->line] : NULL;
    while (peek(p) && !is_line_end(*p->at) && *p->at != '}')
        if (!parse_field(p, op))
            return false;
    p->word_start = start;
    const SimdInfo *info = simd_info(op);
    for (AivSimdOperand operand = AIV_SIMD_DST; operand <= AIV_SIMD_B; operand++)
        if (strchr(info->operands, TAPE_OPERAND_LETTERS[operand]) && operand != AIV_SIMD_DST2 &&
            op->registers[operand] == SIMD_NONE &&
            !(operand == AIV_SIMD_B && op->form.flags & AIV_SIMD_SCALAR))
            return aiv_refuse(p->error, "%s needs %s=", info->name, tape_operand_words[operand]);
    const char *mistake = simd_form_mistake(op->form);
    if (mistake)
        return aiv_refuse(p->error, "%s", mistake);
    simd_op_shape(op);
    return true;
}

static bool parse_block(TapeParser *p);

static bool parse_loop(TapeParser *p) {
    size_t head = p->tape->entries.count - 1;
    if (p->depth == TAPE_DEPTH)
        return aiv_refuse(p->error, "loops may be at most %d deep", TAPE_DEPTH);
    if (!parse_number(p, TAPE_PASSES, 0))
        return false;
    p->depth++;
    if (!parse_block(p))
        return false;
    p->depth--;
    p->tape->entries.items[head].body = (uint32_t)(p->tape->entries.count - head - 1);
    return p->tape->entries.count > head + 1 || aiv_refuse(p->error, "the loop is empty");
}

static bool parse_block(TapeParser *p) {
    SimdTape *tape = p->tape;
    skip_empty_lines(p);
    if (!expect(p, '{'))
        return false;
    for (skip_empty_lines(p); !accept(p, '}'); skip_empty_lines(p)) {
        if (!take_word(p, "a register operation, a loop or '}'"))
            return false;
        if (tape->entries.count == TAPE_MAX_ENTRIES)
            return aiv_refuse(p->error, "a function may have at most %d lines", TAPE_MAX_ENTRIES);
        if (!ARRAY_PUSH(&tape->entries, (TapeEntry){.depth = (uint32_t)p->depth}))
            return error_memory(p->error);
        if (!(strcasecmp(p->word, "loop") == 0
                  ? parse_loop(p)
                  : parse_operation(p, &tape->entries.items[tape->entries.count - 1].op)))
            return false;
    }
    return true;
}

static bool parse_parameter(TapeParser *p) {
    SimdTape *tape = p->tape;
    if (!take_word(p, "a parameter's name"))
        return false;
    if (!isalpha((unsigned char)*p->word) || strchr(p->word, '-') || find_parameter(p) >= 0 ||
        strcasecmp(p->word, "dtype") == 0 || strcasecmp(p->word, "threads") == 0)
        return aiv_refuse(p->error, "a parameter cannot be named '%s'", p->word);
    if (tape->parameter_count == MAX_CALL_ARGUMENTS)
        return aiv_refuse(p->error, "a function may have at most %d parameters",
                          MAX_CALL_ARGUMENTS);
    memcpy(tape->parameters[tape->parameter_count++], p->word, sizeof p->word);
    return true;
}

static bool parse_head(TapeParser *p) {
    if (!take_word(p, "simd") || !take_word(p, "the function's name") || !expect(p, '('))
        return false;
    memcpy(p->tape->name, p->word, sizeof p->word);
    while (!accept(p, ')'))
        if ((p->tape->parameter_count > 0 && !expect(p, ',')) || !parse_parameter(p))
            return false;
    return take_word(p, "registers");
}

bool tape_is_text(const char *text) {
    const char *end = text_after_prefix(text, "simd") ? strchr(text, ')') : NULL;
    return end && text_after_prefix(end + 1 + strspn(end + 1, " \t"), "registers");
}

static bool number_lines(SimdTape *tape, const char *text, const AivSite *site) {
    int count = 1;
    for (; *text; text++)
        count += is_line_end(*text);
    tape->sites = malloc((size_t)count * sizeof *tape->sites);
    for (int i = 0; tape->sites && i < count; i++)
        tape->sites[i] = (AivSite){site->file, site->line + i};
    return tape->sites;
}

SimdTape *tape_parse(const char *text, const AivSite *site, size_t *error_offset, AivError *error) {
    AivError mistake = {0};
    TapeParser p = {calloc(1, sizeof(SimdTape)), text, text, .error = &mistake};
    if (!p.tape || (site && site->file && !number_lines(p.tape, text, site)))
        error_memory(&mistake);
    else if (parse_head(&p) && parse_block(&p))
        return p.tape;
    *error = mistake;
    *error_offset = (size_t)(p.word_start - text);
    tape_free(p.tape);
    return NULL;
}
