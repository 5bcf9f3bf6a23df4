/* The lines of a stream that come before its blocks. */
#include <inttypes.h>
#include <string.h>

#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "sim/stream/print.h"
#include "sim/vf/vf.h"

enum { DATA_LINE_BYTES = 32 };

static ShortText real_text(double value) {
    return dtype_bits_text(AIV_FLOAT64, dtype_bits_from_double(AIV_FLOAT64, value));
}

/* A chip from a file is written as changes to a built-in part, so the stream stands alone. */
static bool load_base(const Chip *chip, Chip *base, AivError *error) {
    ChipPart part;
    for (int i = 0; chip_part(i, &part); i++)
        if (strcmp(part.name, chip->name) == 0 && chip_load(base, part.name, error) &&
            base->family.npu_arch == chip->family.npu_arch)
            return true;
    return chip_load(base, chip->family.name, error);
}

static bool print_chip(FILE *out, const Chip *chip, AivError *error) {
    Chip base;
    if (!load_base(chip, &base, error))
        return false;
    fprintf(out, "chip %s", base.name);
    if (strcmp(base.name, chip->name) != 0) {
        fputs(" label=", out);
        print_quoted(out, chip->name);
    }
    fputc('\n', out);
    for (int i = 0; i < CHIP_PARAMETER_COUNT; i++) {
        const ChipParameter *parameter = chip_parameter(i);
        double value = chip_value(chip, i);
        if (value != chip_value(&base, i))
            fprintf(out, "chip_set %s=%s\n", parameter->name,
                    (parameter->integer ? text_short("%.0f", value) : real_text(value)).text);
    }
    return true;
}

static void print_seeded(FILE *out, const Contents *contents) {
    const ValueRange *range = &contents->range;
    fprintf(out, " seed=%" PRIu64, contents->seed);
    if (range->given)
        fprintf(out, " range=%s:%s", real_text(range->low).text, real_text(range->high).text);
    for (int i = 0; i < range->special_count; i++)
        fprintf(out, "%s%s", i ? ":" : " specials=", real_text(range->specials[i]).text);
}

static void print_data(FILE *out, const LaunchTensor *tensor) {
    for (int64_t offset = 0; offset < tensor->bytes; offset += DATA_LINE_BYTES) {
        uint8_t bytes[DATA_LINE_BYTES];
        char digits[2 * DATA_LINE_BYTES + 1] = "";
        int64_t count = aiv_min(DATA_LINE_BYTES, tensor->bytes - offset);
        contents_read(&tensor->contents, offset, count, bytes);
        for (int i = 0; i < 2 * count; i++)
            digits[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] % 16 : bytes[i / 2] / 16];
        fprintf(out, "%s%s", offset ? "\n  data " : " data=", digits);
    }
}

static void print_tensor(FILE *out, const LaunchTensor *tensor, const Name *name) {
    const Contents *contents = &tensor->contents;
    fprintf(out, "gm %s %" PRId64, name->text, tensor->bytes);
    if (tensor->role != TENSOR_INPUT)
        fprintf(out, " %s", tensor_role_words[tensor->role]);
    if (strcmp(name->text, tensor->name) != 0) {
        fputs(" label=", out);
        print_quoted(out, tensor->name);
    }
    /* They differ only where a stream gave no type. */
    if (contents->kind != CONTENTS_SEEDED || contents->dtype == tensor->type.dtype)
        fprintf(out, " dtype=%s", aiv_dtype_name(tensor->type.dtype));
    if (tensor->type.shape.rank != 1)
        fprintf(out, " shape=%s", shape_text(&tensor->type.shape).text);
    if (contents->kind == CONTENTS_SEEDED)
        print_seeded(out, contents);
    else if (contents->kind != CONTENTS_POISON)
        print_data(out, tensor);
    fputc('\n', out);
}

bool print_launch(FILE *out, const Launch *launch, const Names *names, AivError *error) {
    if (!print_chip(out, launch->chip, error))
        return false;
    fprintf(out, "blocks %" PRId64 "\n", launch->blocks);
    if (launch->local_memory_bytes)
        fprintf(out, "local_memory %" PRId64 "\n", launch->local_memory_bytes);
    if (launch->release_reserves)
        fputs("release_reserves\n", out);
    if (launch->chip->arch == AIV_ARCH_950)
        fprintf(out, "simt_stores %s\n", launch->masked_simt_stores ? "masked" : "lane");
    if (launch->from_source)
        fputs("from_source\n", out);
    if (launch->first_launch)
        fputs("first_launch\n", out);
    if (launch->warm_l2)
        fputs("l2 warm\n", out);
    for (int i = 0; i < launch->tensor_count; i++)
        print_tensor(out, &launch->tensors[i], (Name[]){names_tensor(names, i)});
    for (int i = 0; i < names->function_count; i++) {
        const char *text = names->functions[i].signature->text;
        fprintf(out, "\n%s%s", text, text_has_suffix(text, "\n") ? "" : "\n");
    }
    return true;
}
