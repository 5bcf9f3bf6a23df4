/* The case files that an operator's folder brings with it. */
#include <fts.h>
#include <string.h>

#include "analysis/cases/cases.h"
#include "sim/base/error.h"

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A file that has the header of a case file counts, even if it then cannot be read. */
static bool holds_kernel_cases(const char *path) {
    CaseFile file = {0};
    bool opened = case_file_open(&file, path, &(AivError){0});
    bool holds = file.csv.header.line > 0 && csv_file_column(&file.csv, "api_name") == NO_COLUMN &&
                 !(opened && case_file_is_for_api(&file));
    case_file_free(&file);
    return holds;
}

bool cases_find_files(const char *folder, Words *paths, AivError *error) {
    Path tests = path_in(folder, "tests");
    FTS *walk = fts_open((char *[]){tests.text, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!walk)
        return error_file(error, "read", tests.text);
    for (const FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F && text_has_suffix(entry->fts_name, ".csv") &&
            holds_kernel_cases(entry->fts_path))
            words_add(paths, "%s", entry->fts_path);
    fts_close(walk);
    if (paths->failed)
        return error_memory(error);
    return paths->count > 0 ||
           aiv_refuse(error, "there is no TTK case file of kernel cases under %s", tests.text);
}

bool cases_load_folder(Cases *cases, AivError *error) {
    const char *folder = cases->substitute->folder;
    Words paths = {0};
    AivError why;
    bool ok = cases_find_files(folder, &paths, &why) ||
              aiv_refuse(error, "%s; name one, with --target %s", why.message, folder);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = cases_load(cases, paths.items[i], error);
    words_free(&paths);
    return ok;
}
