#include "analysis/hunt/start.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "sim/host/attribute.h"

enum {
    MOST_VARIED_NUMBERS = 16, /* a longer list is data, and is left as it is */
    LEAST_DERIVED = 9         /* in a list: some formula would give any smaller number */
};

typedef struct Maker {
    Start *start;
    const Result *tiled;
    const Request *request;
    int input_count;  /* of the inputs that have dimensions to vary, a list counting as one */
    bool interwoven;  /* something that is stated must fit the dimensions */
    bool unexplained; /* and no formula gives it */
    bool in_output[MAX_GENES];
    bool failed;
} Maker;

/* A tensor, or all the members of a list. */
typedef struct Described {
    TensorPlace place;
    const ResultTensor *tensors;
    int count;
    Phrasing phrasing; /* how its options begin */
} Described;

/* ---- Genes ---- */

static int add_gene(Maker *maker, Gene gene, int64_t value) {
    return genes_add(&maker->start->genes, &maker->start->problem, gene, value);
}

static int find_gene(const Maker *maker, GeneKind kind, int64_t value) {
    return genes_find(&maker->start->genes, &maker->start->problem, kind, value);
}

static int find_size(const Maker *maker, int64_t size) {
    return find_gene(maker, size == 1 ? GENE_UNIT : GENE_SIZE, size);
}

static int derive(Maker *maker, int64_t value, int likely) {
    int gene = find_gene(maker, GENE_DERIVED, value);
    if (gene == NO_GENE)
        maker->failed |=
            !genes_derive(&maker->start->genes, &maker->start->problem, value, likely, &gene);
    return gene;
}

/* ---- Phrasings ---- */

static Phrasing named(const char *name) {
    return (Phrasing){.name = text_short("%s", name), .only_with = NO_GENE, .members = NO_GENE};
}

static void begin(Maker *maker, const char *option, Phrasing phrasing) {
    phrasing.option = option;
    maker->failed |= !ARRAY_PUSH(&maker->start->phrasings, phrasing);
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

static void put_number(Maker *maker, int64_t value, int gene) {
    if (gene == NO_GENE)
        put_text(maker, text_short("%" PRId64, value).text);
    else
        put(maker, "", 0, PIECE_NUMBER, gene);
}

/* ---- Numbers ---- */

static bool names_axes(const char *name) {
    return strcasestr(name, "axis") || strcasestr(name, "axes") || strcasestr(name, "dim") ||
           strcasestr(name, "perm");
}

/* One that equals a dimension, or the length of a list, is taken to mean it. */
static int gene_of_integer(Maker *maker, const char *name, int64_t value, bool in_list,
                           bool in_tensor) {
    int gene = NO_GENE;
    if (value > 1 && !names_axes(name)) {
        gene = in_list ? NO_GENE : find_gene(maker, GENE_MEMBERS, value);
        gene = gene == NO_GENE ? find_size(maker, value) : gene;
        gene = gene == NO_GENE && in_list && value >= LEAST_DERIVED ? derive(maker, value, NO_GENE)
                                                                    : gene;
    }
    maker->interwoven |= in_list && gene != NO_GENE;
    return gene == NO_GENE ? add_gene(maker, (Gene){GENE_NUMBER, .needs_witness = in_tensor}, value)
                           : gene;
}

static void put_integers(Maker *maker, const char *name, const char *text, bool in_tensor) {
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
        put(maker, text, before, PIECE_TEXT, 0);
        put_number(maker, value, gene_of_integer(maker, name, value, commas > 0, in_tensor));
        text = end;
    }
    put_text(maker, text);
}

/* A kernel often has a path of its own for a factor or a probability of 1. */
static void put_real(Maker *maker, const char *text) {
    int gene = text_parse_real(text, &(double){0})
                   ? add_gene(maker, (Gene){GENE_CHOICE, REAL_CHOICES}, 0)
                   : NO_GENE;
    put(maker, text, strlen(text), gene == NO_GENE ? PIECE_TEXT : PIECE_REAL, gene);
}

/* ---- Shapes ---- */

static int gene_of_input(Maker *maker, int64_t size) {
    int gene = find_size(maker, size);
    return gene != NO_GENE || size == 0
               ? gene
               : add_gene(maker, (Gene){size == 1 ? GENE_UNIT : GENE_SIZE}, size);
}

/* Most likely it comes from the same axis of the first input. */
static int gene_of_output(Maker *maker, const AivShape *shape, int axis) {
    const ResultTensor *first = result_first_input(maker->tiled);
    int64_t size = shape->dims[axis];
    int gene = find_size(maker, size), likely = NO_GENE;
    if (first && first->type.shape.rank == shape->rank)
        likely = find_gene(maker, GENE_SIZE, first->type.shape.dims[axis]);
    if (gene == NO_GENE && size > 1)
        gene = derive(maker, size, likely);
    if (gene != NO_GENE)
        maker->in_output[gene] = true;
    maker->unexplained |= gene == NO_GENE && size > 1;
    return gene;
}

static void put_shape(Maker *maker, const AivShape *shape, Side side) {
    put_text(maker, shape->rank == 0 ? "scalar" : "");
    for (int i = 0; i < shape->rank; i++) {
        put_text(maker, i ? "x" : "");
        put_number(maker, shape->dims[i],
                   side == SIDE_INPUT ? gene_of_input(maker, shape->dims[i])
                                      : gene_of_output(maker, shape, i));
    }
}

/* A longer list repeats the start's members. */
static void describe_shapes(Maker *maker, const Described *operand) {
    Phrasing phrasing = operand->phrasing;
    bool alike = true;
    for (int i = 1; i < operand->count; i++)
        alike &= shape_equal(&operand->tensors[i].type.shape, &operand->tensors->type.shape);
    phrasing.period = alike ? 1 : operand->count;
    for (phrasing.member = 0; phrasing.member < phrasing.period; phrasing.member++) {
        begin(maker, "shape", phrasing);
        put_shape(maker, &operand->tensors[phrasing.member].type.shape, operand->place.side);
    }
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

static void describe_type(Maker *maker, TensorPlace place, Phrasing phrasing) {
    begin(maker, "dtype", phrasing);
    put(maker, "", 0, PIECE_TYPE, operand_number(maker, place));
}

static void describe_range(Maker *maker, const ValueRange *range, Phrasing phrasing) {
    begin(maker, "range", phrasing);
    put_text(maker, text_short("%.17g,%.17g", range->low, range->high).text);
    for (int i = 0; i < range->special_count; i++)
        put_text(maker, text_short(",%.17g", range->specials[i]).text);
}

static void describe_input(Maker *maker, const Described *input, const TensorRequest *said) {
    const TensorRequest *every = &maker->request->every_input;
    const AivTensorType *type = &input->tensors->type;
    const char *format = *said->format.text ? said->format.text : every->format.text;
    Phrasing whole = input->phrasing;
    whole.members = NO_GENE;
    if (said->values) {
        begin(maker, "shape", input->phrasing);
        put_text(maker, shape_text(&type->shape).text);
        begin(maker, "value", whole);
        if (dtype_is_float(type->dtype))
            put_real(maker, said->values);
        else
            put_integers(maker, whole.name.text, said->values, true);
    } else {
        maker->input_count++;
        describe_shapes(maker, input);
    }
    describe_type(maker, input->place, whole);
    if (!said->values && (said->range.given || every->range.given))
        describe_range(maker, said->range.given ? &said->range : &every->range, whole);
    if (*format) {
        begin(maker, "layout", whole);
        put_text(maker, format);
    }
}

static void describe_output(Maker *maker, const Described *output, const TensorRequest *said) {
    if (said->has_shape)
        describe_shapes(maker, output);
    if (said->has_dtype ||
        request_members_named(maker->request, SIDE_OUTPUT, said->place.operand) > 1)
        describe_type(maker, output->place, output->phrasing);
    maker->start->states_shapes |= said->has_shape;
    maker->interwoven |= said->has_shape;
}

/* An output's list is as long as an input's, or else keeps its length. */
static int gene_of_list(Maker *maker, const Described *list) {
    int gene = find_gene(maker, GENE_MEMBERS, list->count);
    Gene added = {GENE_MEMBERS, .needs_witness = list->place.side == SIDE_OUTPUT};
    return gene == NO_GENE ? add_gene(maker, added, list->count) : gene;
}

static void describe_operand(Maker *maker, TensorPlace place, const TensorRequest *said) {
    const Target *target = maker->request->target;
    const AivOperand *operand = target_operand(target, place);
    bool input = place.side == SIDE_INPUT;
    bool alone = input && target->operands[SIDE_INPUT].count == 1 &&
                 operand->presence == AIV_REQUIRED && !said->values;
    Described described = {place, tensor_at(maker, place), 1, named(alone ? "" : operand->name)};
    described.phrasing.period = 1;
    if (!described.tensors)
        return;
    maker->start->typings.items[operand_number(maker, place)] = described.tensors->type.dtype;
    if (operand->presence == AIV_LIST) {
        while (tensor_at(maker, (TensorPlace){place.side, place.operand, described.count}))
            described.count++;
        described.phrasing.members = gene_of_list(maker, &described);
    } else if (input && operand->presence == AIV_OPTIONAL) {
        described.phrasing.only_with = add_gene(maker, (Gene){GENE_CHOICE, 2}, true);
    }
    (input ? describe_input : describe_output)(maker, &described, said);
}

static void describe_side(Maker *maker, Side side, bool with_values) {
    for (int i = 0; i < (int)maker->request->target->operands[side].count; i++) {
        TensorRequest said = request_tensor_said(maker->request, (TensorPlace){side, i});
        if (with_values == (said.values != NULL))
            describe_operand(maker, (TensorPlace){side, i}, &said);
    }
}

/* ---- Types and attributes ---- */

static void add_typing(Maker *maker, const AivDtype *row, AivDtype every) {
    Start *start = maker->start;
    for (int i = 0; i < start->operand_count; i++) {
        AivDtype own = start->typings.items[i], first = start->typings.items[0];
        maker->failed |= !ARRAY_PUSH(&start->typings, row ? row[i] : own == first ? every : own);
    }
    start->genes.items[TYPES_GENE].choices++;
}

/* Without combinations, the operands that have the first one's type change together. */
static void list_typings(Maker *maker) {
    const Target *target = maker->request->target;
    const AivCombination *combinations = target->op->signature.combinations;
    uint32_t dtypes = signature_count(target->op, SIDE_INPUT) > 0
                          ? signature_operand(target->op, SIDE_INPUT, 0).dtypes
                          : 0;
    for (const AivCombination *at = combinations; at && at->dtypes; at++)
        if (!at->arch || at->arch == chip_own_arch(&maker->tiled->setup.chip))
            add_typing(maker, at->dtypes, 0);
    for (AivDtype dtype = 0; !combinations && dtype < AIV_DTYPE_COUNT; dtype++)
        if (dtypes & AIV_DTYPE_BIT(dtype))
            add_typing(maker, NULL, dtype);
}

static void describe_attribute(Maker *maker, const AivAttribute *attribute, const char *text) {
    bool boolean = attribute->kind == AIV_BOOLEAN && attribute->depth == 0;
    AivValue *value = boolean ? attribute_parse(attribute, text, &(AivError){0}) : NULL;
    int gene = value ? add_gene(maker, (Gene){GENE_CHOICE, 2}, value->integer) : NO_GENE;
    attribute_free(value);
    begin(maker, "attr", named(attribute->name));
    if (gene != NO_GENE)
        put(maker, "", 0, PIECE_BOOLEAN, gene);
    else if (attribute->kind == AIV_INTEGER)
        put_integers(maker, attribute->name, text, false);
    else if (attribute->kind == AIV_REAL && attribute->depth == 0)
        put_real(maker, text);
    else
        put_text(maker, text);
}

static void describe_attributes(Maker *maker) {
    const AivOperator *op = maker->request->target->op;
    for (const AivAttribute *at = op->signature.attributes; at && at->name; at++)
        if (request_attribute_text(maker->request, at))
            describe_attribute(maker, at, request_attribute_text(maker->request, at));
    for (int i = 0; i < maker->tiled->setup.operator_settings; i++) {
        const NamedValue *named_value = &maker->tiled->settings.items[i];
        const AivSetting *setting = operator_find_setting(op, named_value->name);
        if (setting && setting->attribute)
            describe_attribute(maker, &(AivAttribute){setting->name, AIV_INTEGER},
                               text_short("%" PRId64, named_value->value.integer).text);
    }
}

/* ---- The whole ---- */

/* Where the caller has to keep several things in step, host code may never check that it did. */
static void mark_doubtful_genes(Maker *maker) {
    Genes *genes = &maker->start->genes;
    for (int i = 0; i < genes->count; i++) {
        GeneKind kind = genes->items[i].kind;
        genes->items[i].needs_witness |=
            kind == GENE_SIZE   ? maker->unexplained && !maker->in_output[i]
            : kind == GENE_UNIT ? maker->interwoven || maker->input_count > 1
                                : maker->interwoven && kind <= GENE_NUMBER;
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
    add_gene(&maker, (Gene){GENE_TYPES, 1}, 0);
    if (operands[SIDE_INPUT].count == 0 && tiled->request.every_input.has_shape) {
        begin(&maker, "shape", named(""));
        put_shape(&maker, &tiled->request.every_input.type.shape, SIDE_INPUT);
    }
    /* Each step may repeat the numbers of those before it, or be worked out from them. */
    describe_side(&maker, SIDE_INPUT, false);
    describe_attributes(&maker);
    describe_side(&maker, SIDE_INPUT, true);
    describe_side(&maker, SIDE_OUTPUT, false);
    list_typings(&maker);
    mark_doubtful_genes(&maker);
    return !maker.failed || error_memory(error);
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
    free(start->genes.formulas.items);
}
