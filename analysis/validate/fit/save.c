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
