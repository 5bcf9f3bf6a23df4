#include "analysis/hunt/start.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "sim/host/attribute.h"

/* A longer list is data, and is left as it is. */
enum { MOST_VARIED_NUMBERS = 16, NO_GENE = -1 };

typedef struct Maker {
    Start *start;
    const Result *tiled;
    const Request *request;
    bool failed;
} Maker;

/* ---- Genes ---- */

static int add_gene(Start *start, GeneKind kind, int64_t value) {
    if (start->gene_count == MAX_GENES)
        return NO_GENE;
    start->kinds[start->gene_count] = kind;
    start->problem.genes[start->gene_count] = value;
    return start->gene_count++;
}

static int find_size(const Start *start, int64_t size) {
    for (int i = 0; i < start->gene_count; i++)
        if (start->kinds[i] <= GENE_UNIT && start->problem.genes[i] == size)
            return i;
    return NO_GENE;
}

/* ---- Phrasings ---- */

static void begin(Maker *maker, const char *option, int only_with) {
    maker->failed |= !ARRAY_PUSH(&maker->start->phrasings, (Phrasing){option, {0}, only_with});
}

static void put(Maker *maker, const char *text, size_t length, int then, int index) {
    Start *start = maker->start;
    Piece piece = {maker->failed ? NULL : strndup(text, length), then, index};
    if (piece.text && ARRAY_PUSH(&start->phrasings.items[start->phrasings.count - 1].pieces, piece))
        return;
    free(piece.text);
    maker->failed = true;
}

static void put_text(Maker *maker, const char *text) {
    put(maker, text, strlen(text), PIECE_TEXT, 0);
}

static void begin_named(Maker *maker, const char *option, const char *name, int only_with) {
    begin(maker, option, only_with);
    put_text(maker, name ? text_short("%s=", name).text : "");
}

static void put_number(Maker *maker, int64_t value, int gene) {
    if (gene == NO_GENE)
        put_text(maker, text_short("%" PRId64, value).text);
    else
        put(maker, "", 0, PIECE_NUMBER, gene);
}

static void put_shape(Maker *maker, const AivShape *shape, bool adds_genes) {
    put_text(maker, shape->rank == 0 ? "scalar" : "");
    for (int i = 0; i < shape->rank; i++) {
        int64_t size = shape->dims[i];
        int gene = find_size(maker->start, size);
        if (gene == NO_GENE && adds_genes && size > 0)
            gene = add_gene(maker->start, size == 1 ? GENE_UNIT : GENE_SIZE, size);
        put_text(maker, i ? "x" : "");
        put_number(maker, size, gene);
    }
}

static bool names_axes(const char *name) {
    return strcasestr(name, "axis") || strcasestr(name, "axes") || strcasestr(name, "dim") ||
           strcasestr(name, "perm");
}

/* A literal of integers. In a list, one that equals a dimension is taken to mean it. */
static void put_integers(Maker *maker, const char *name, const char *text) {
    int commas = 0;
    for (const char *at = text; *at; at++)
        commas += *at == ',';
    bool varied = commas < MOST_VARIED_NUMBERS && !text[strspn(text, "0123456789-,[]() ")];
    while (varied && strpbrk(text, "0123456789")) {
        char *end;
        size_t before = strcspn(text, "-0123456789");
        int64_t value = strtoll(text + before, &end, 10);
        if (end == text + before)
            break;
        int gene =
            commas && value > 1 && !names_axes(name) ? find_size(maker->start, value) : NO_GENE;
        put(maker, text, before, PIECE_TEXT, 0);
        put_number(maker, value,
                   gene == NO_GENE ? add_gene(maker->start, GENE_NUMBER, value) : gene);
        text = end;
    }
    put_text(maker, text);
}

/* ---- Tensors ---- */

static const ResultTensor *tensor_at(const Maker *maker, TensorPlace place) {
    const Setup *setup = &maker->tiled->setup;
    ShortText name = target_tensor_name(maker->request->target, place);
    for (size_t i = 0; i < setup->tensors.count; i++)
        if ((setup->tensors.items[i].role == TENSOR_INPUT) == (place.side == SIDE_INPUT) &&
            strcmp(setup->tensors.items[i].name, name.text) == 0)
            return &setup->tensors.items[i];
    return NULL;
}

static int operand_number(const Maker *maker, TensorPlace place) {
    return place.operand +
           (place.side == SIDE_INPUT ? 0 : (int)maker->request->target->operands[SIDE_INPUT].count);
}

static void put_range(Maker *maker, const char *name, const ValueRange *range, int only_with) {
    begin_named(maker, "range", name, only_with);
    put_text(maker, text_short("%.17g,%.17g", range->low, range->high).text);
    for (int i = 0; i < range->special_count; i++)
        put_text(maker, text_short(",%.17g", range->specials[i]).text);
}

static void describe_tensor(Maker *maker, TensorPlace place, const ResultTensor *tensor) {
    const Target *target = maker->request->target;
    TensorRequest said = request_tensor_said(maker->request, place);
    bool input = place.side == SIDE_INPUT;
    bool alone = input && target->operands[SIDE_INPUT].count == 1 &&
                 target_operand(target, place)->presence == AIV_REQUIRED;
    const char *name = alone ? NULL : tensor->name;
    int present = input && target_operand(target, place)->presence == AIV_OPTIONAL
                      ? add_gene(maker->start, GENE_SWITCH, true)
                      : NO_GENE;
    if (input || said.has_shape) {
        begin_named(maker, "shape", name, present);
        if (said.values)
            put_text(maker, shape_text(&tensor->type.shape).text);
        else
            put_shape(maker, &tensor->type.shape, input);
        maker->start->states_shapes |= !input;
    }
    if (input || said.has_dtype) {
        begin_named(maker, "dtype", name, present);
        put(maker, "", 0, PIECE_TYPE, operand_number(maker, place));
    }
    const ValueRange *range = said.range.given ? &said.range : &maker->request->every_input.range;
    if (said.values) {
        begin_named(maker, "value", tensor->name, present);
        put_integers(maker, tensor->name, said.values);
    } else if (input && range->given) {
        put_range(maker, name, range, present);
    }
}

/* Inputs with values come second, so that the dimensions that they may repeat are known. */
static void describe_side(Maker *maker, Side side, bool with_values) {
    const Operands *operands = &maker->request->target->operands[side];
    for (int i = 0; i < (int)operands->count; i++) {
        const ResultTensor *tensor;
        for (TensorPlace at = {side, i};
             (at.member == 0 || operands->items[i].presence == AIV_LIST) &&
             (tensor = tensor_at(maker, at));
             at.member++) {
            maker->start->typings.items[operand_number(maker, at)] = tensor->type.dtype;
            if (with_values == (request_tensor_said(maker->request, at).values != NULL))
                describe_tensor(maker, at, tensor);
        }
    }
}

/* ---- Types and attributes ---- */

static void add_typing(Maker *maker, const AivDtype *row, AivDtype every) {
    Start *start = maker->start;
    for (int i = 0; i < start->operand_count; i++) {
        AivDtype own = start->typings.items[i], first = start->typings.items[0];
        maker->failed |= !ARRAY_PUSH(&start->typings, row ? row[i] : own == first ? every : own);
    }
}

/* Without combinations, the operands that have the first one's type change together. */
static void list_typings(Maker *maker) {
    const Target *target = maker->request->target;
    const AivCombination *combinations = target->op->signature.combinations;
    uint32_t dtypes = signature_count(target->op, SIDE_INPUT) > 0
                          ? signature_operand(target->op, SIDE_INPUT, 0).dtypes
                          : 0;
    for (const AivCombination *at = combinations; at && at->dtypes; at++)
        if (!at->arch || at->arch == maker->tiled->setup.chip.arch)
            add_typing(maker, at->dtypes, 0);
    for (AivDtype dtype = 0; !combinations && dtype < AIV_DTYPE_COUNT; dtype++)
        if (dtypes & AIV_DTYPE_BIT(dtype))
            add_typing(maker, NULL, dtype);
}

static void describe_attribute(Maker *maker, const AivAttribute *attribute, const char *text) {
    bool boolean = attribute->kind == AIV_BOOLEAN && attribute->depth == 0;
    AivValue *value = boolean ? attribute_parse(attribute, text, &(AivError){0}) : NULL;
    int gene = value ? add_gene(maker->start, GENE_SWITCH, value->integer) : NO_GENE;
    attribute_free(value);
    begin_named(maker, "attr", attribute->name, NO_GENE);
    if (gene != NO_GENE)
        put(maker, "", 0, PIECE_BOOLEAN, gene);
    else if (attribute->kind == AIV_INTEGER)
        put_integers(maker, attribute->name, text);
    else
        put_text(maker, text);
}

static void describe_attributes(Maker *maker) {
    const AivOperator *op = maker->request->target->op;
    for (const AivAttribute *at = op->signature.attributes; at && at->name; at++)
        if (request_attribute_text(maker->request, at))
            describe_attribute(maker, at, request_attribute_text(maker->request, at));
    for (int i = 0; i < maker->tiled->setup.operator_settings; i++) {
        const NamedValue *named = &maker->tiled->settings.items[i];
        const AivSetting *setting = operator_find_setting(op, named->name);
        if (setting && setting->attribute)
            describe_attribute(maker, &(AivAttribute){setting->name, AIV_INTEGER},
                               text_short("%" PRId64, named->value.integer).text);
    }
}

bool start_make(Start *start, int index, const Result *tiled, AivError *error) {
    const Operands *operands = tiled->request.target->operands;
    *start = (Start){{index},
                     .operand_count = (int)aiv_max(
                         (int64_t)(operands[SIDE_INPUT].count + operands[SIDE_OUTPUT].count), 1)};
    Maker maker = {start, tiled, &tiled->request};
    for (int i = 0; i < start->operand_count; i++)
        if (!ARRAY_PUSH(&start->typings, AIV_FLOAT32))
            return error_memory(error);
    add_gene(start, GENE_TYPES, 0);
    if (operands[SIDE_INPUT].count == 0 && tiled->request.every_input.has_shape) {
        begin(&maker, "shape", NO_GENE);
        put_shape(&maker, &tiled->request.every_input.type.shape, true);
    }
    describe_side(&maker, SIDE_INPUT, false);
    describe_side(&maker, SIDE_INPUT, true);
    describe_side(&maker, SIDE_OUTPUT, false);
    describe_attributes(&maker);
    list_typings(&maker);
    return !maker.failed || error_memory(error);
}

/* ---- Spelling ---- */

static void print_piece(const Start *start, const Problem *problem, const Piece *piece, FILE *to) {
    const AivDtype *types = start->typings.items + problem->genes[0] * start->operand_count;
    fputs(piece->text, to);
    if (piece->then == PIECE_NUMBER)
        fprintf(to, "%" PRId64, problem->genes[piece->index]);
    else if (piece->then == PIECE_BOOLEAN)
        fputs(problem->genes[piece->index] ? "true" : "false", to);
    else if (piece->then == PIECE_TYPE)
        fputs(aiv_dtype_name(types[piece->index]), to);
}

void start_spell(const Start *start, const Problem *problem, Words *options) {
    for (size_t i = 0; i < start->phrasings.count; i++) {
        const Phrasing *phrasing = &start->phrasings.items[i];
        if (phrasing->only_with != NO_GENE && !problem->genes[phrasing->only_with])
            continue;
        char *text = NULL;
        size_t bytes;
        FILE *to = open_memstream(&text, &bytes);
        for (size_t j = 0; to && j < phrasing->pieces.count; j++)
            print_piece(start, problem, &phrasing->pieces.items[j], to);
        if (to && fclose(to) == 0)
            WORDS_ADD(options, phrasing->option, text);
        else
            options->failed = true;
        free(text);
    }
}

void start_free(Start *start) {
    for (size_t i = 0; i < start->phrasings.count; i++) {
        Phrasing *phrasing = &start->phrasings.items[i];
        for (size_t j = 0; j < phrasing->pieces.count; j++)
            free(phrasing->pieces.items[j].text);
        free(phrasing->pieces.items);
    }
    free(start->phrasings.items);
    free(start->typings.items);
}
