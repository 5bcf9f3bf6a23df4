#include "analysis/validate/fit/save.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/output_file.h"
#include "sim/base/text.h"

enum { MAX_FILE_BYTES = 1 << 20 };

static void write_line(const Fit *fit, long arch, const char *line, FILE *out) {
    const char *status = strchr(line, '|');
    int index = chip_find_parameter(text_short("%.*s", (int)strcspn(line, " ="), line).text);
    for (size_t i = 0; status && i < fit->model.unknown_count; i++)
        if (fit->fitted[i].arch == arch && fit->fitted[i].index == index) {
            fprintf(out, "%s = %g %s", chip_parameter(index)->name, fit->unknowns[i].value, status);
            return;
        }
    fputs(line, out);
}

bool fit_save(const Fit *fit, const char *path, AivError *error) {
    char *text = text_read_file(path, MAX_FILE_BYTES, error);
    OutputFile file;
    bool ok = text && output_file_open(&file, path, error);
    long arch = 0;
    for (char *rest = text; ok && rest;) {
        const char *line = strsep(&rest, "\n"), *number = text_after_prefix(line, "[arch ");
        if (*line == '[')
            arch = number ? strtol(number, NULL, 10) : 0;
        write_line(fit, arch, line, file.stream);
        fputs(rest ? "\n" : "", file.stream);
    }
    free(text);
    return ok && output_file_commit(&file, error);
}

/* The chip itself if it is built in, and otherwise the usual part of its architecture. */
static bool load_base(const Chip *chip, Chip *base, AivError *error) {
    ChipPart part;
    for (int i = 0; chip_part(i, &part); i++)
        if (strcmp(part.name, chip->name) == 0 && chip_load(base, part.name, error) &&
            base->arch == chip->arch)
            return true;
    return chip_load(base, chip->arch == AIV_ARCH_950 ? "950" : "910b", error);
}

bool fit_write_chip(const Fit *fit, const Chip *chip, FILE *out, AivError *error) {
    Chip base, fitted = *chip;
    if (!load_base(chip, &base, error))
        return false;
    for (size_t i = 0; i < fit->model.unknown_count; i++)
        chip_set_value(&fitted, fit->fitted[i].index, fit->unknowns[i].value);
    fprintf(out, "; Fitted by `aivsim validate --fit`.\nbase = %s\n", base.name);
    for (int index = 0; index < CHIP_PARAMETER_COUNT; index++) {
        const ParameterOrigin *origin = &fitted.origins[index];
        double value = chip_value(&fitted, index);
        if (value == chip_value(&base, index))
            continue;
        fprintf(out, "%s = %.15g", chip_parameter(index)->name, value);
        if (origin->status == PARAMETER_FITTED)
            fprintf(out, " | fitted %g..%g | your table%s", origin->low, origin->high,
                    value <= origin->low || value >= origin->high ? ", and at a bound" : "");
        fputc('\n', out);
    }
    return true;
}
