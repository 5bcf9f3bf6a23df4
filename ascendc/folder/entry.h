/* Finds the kernel that an OpDef means. */
#pragma once

#include "ascendc/folder/tree.h"

typedef struct Entry {
    Path file;
    char name[128];
    bool is_template;
    bool is_mixed; /* its file names one kernel type, that of a cube core with two vector cores */
} Entry;

/* The file is the one that "opFile.value" names, or the one named after the operator, or else any
 * that has the function. That is "opInterface.value", or is named after the operator too. */
bool entry_find(Entry *entry, const Tree *tree, const AivHostConfig *config, const Family *family,
                AivError *error);
