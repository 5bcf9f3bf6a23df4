/* An output file that appears whole or not at all: it is written under a temporary name beside its
 * place, and renamed at the end.
 *
 * A symbolic link is followed, and a file that is replaced keeps its permissions. What cannot be
 * replaced is written directly: a FIFO, a device, /dev/stdout, or "-" for standard output. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include <aivsim/types.h>

typedef struct OutputFile {
    FILE *stream;             /* may be written without checks: the commit reports any failure */
    char name[PATH_MAX];      /* as the user gave it */
    char target[PATH_MAX];    /* where its links lead */
    char temporary[PATH_MAX]; /* empty when writing directly */
} OutputFile;

bool output_file_open(OutputFile *file, const char *path, AivError *error);

bool output_file_write(OutputFile *file, const void *data, size_t bytes, AivError *error);

/* Closes the file and puts it in place. If that fails, it is discarded. */
bool output_file_commit(OutputFile *file, AivError *error);

/* Closes the file and leaves its place as it was. Does nothing to one that is zeroed, committed or
 * failed to open. */
void output_file_discard(OutputFile *file);

/* Opens, writes and commits. */
bool output_file_save(const char *path, const void *data, size_t bytes, AivError *error);
