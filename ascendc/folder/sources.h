/* Listing C++ files, and the little that is read from their text before anything is compiled. */
#pragma once

#include "ascendc/folder/chips.h"
#include "toolchain/words.h"

typedef enum SourceKinds { SOURCES_HOST, SOURCES_KERNEL, SOURCES_AND_HEADERS } SourceKinds;

/* Adds the files under a folder, in order of name with each folder's own before its subfolders'.
 * With a family, leaves out other chips' subfolders. Tests, examples and builds are never listed,
 * nor for SOURCES_HOST a kernel's or an aclnn call's folder. */
void sources_list(const char *folder, SourceKinds kinds, const Family *family, Words *paths);

bool sources_is_folder(const char *path);

/* The file's text with its comments blanked, for the caller to free. NULL if it cannot be read. */
char *sources_read(const char *path);

/* The first place where the word is a whole identifier; or NULL. */
const char *sources_find_word(const char *text, const char *word);

/* The length of the identifier that starts there. */
size_t sources_word_length(const char *text);

/* Whether two names differ only in case and underscores, as DiagV2 and diag_v2 do. */
bool sources_same_name(const char *a, size_t a_length, const char *b);
