#include "sim/base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/base/text.h"

/* Puts `name` after the first `kept` bytes of `path`. */
static bool set_path(char path[PATH_MAX], size_t kept, const char *name) {
    size_t length = strlen(name);
    if (kept + length >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + kept, name, length + 1);
    return true;
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* The open descriptor that a path stands for, or -1. */
static int named_descriptor(const char *path) {
    if (strcmp(path, "-") == 0)
        return STDOUT_FILENO;
    const char *number =
        text_after_prefix(path, "/dev/fd/") ?: text_after_prefix(path, "/proc/self/fd/");
    int64_t descriptor;
    if (!number || !text_parse_integer(number, &descriptor) || descriptor != (int)descriptor)
        return -1;
    return (int)descriptor;
}

/* Unlike realpath(), this follows a link to a file that does not exist yet. */
static bool follow_links(char path[PATH_MAX]) {
    enum { MOST_LINKS = 40 };
    for (int i = 0; i < MOST_LINKS; i++) {
        char link[PATH_MAX];
        ssize_t length = named_descriptor(path) >= 0 ? -1 : readlink(path, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        if (!set_path(path, link[0] == '/' ? 0 : folder_length(path), link))
            return false;
    }
    errno = ELOOP;
    return false;
}

static int create_temporary(OutputFile *file, mode_t mode) {
    char path[PATH_MAX];
    memcpy(path, file->target, sizeof path);
    for (int attempt = 0;; attempt++) {
        ShortText name = text_short(".aivsim-%d-%d.tmp", (int)getpid(), attempt);
        if (!set_path(path, folder_length(path), name.text))
            return -1;
        int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0)
            memcpy(file->temporary, path, sizeof path);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static int open_target(OutputFile *file) {
    int named = named_descriptor(file->target);
    if (named >= 0)
        return fcntl(named, F_DUPFD_CLOEXEC, 0);
    struct stat old;
    if (stat(file->target, &old) != 0)
        return errno == ENOENT && file->target[0] ? create_temporary(file, 0666) : -1;
    if (!S_ISREG(old.st_mode))
        return open(file->target, O_WRONLY | O_CLOEXEC);
    if (access(file->target, W_OK) != 0)
        return -1;
    int descriptor = create_temporary(file, old.st_mode & 0777);
    if (descriptor >= 0)
        fchmod(descriptor, old.st_mode & 0777); /* undoes the umask, where modes exist at all */
    return descriptor;
}

bool output_file_open(OutputFile *file, const char *path, AivError *error) {
    *file = (OutputFile){0};
    if (!set_path(file->name, 0, path) || !set_path(file->target, 0, path) ||
        !follow_links(file->target))
        return error_file(error, "write", path);
    int descriptor = open_target(file);
    if (descriptor < 0)
        return error_file(error, "write", path);
    file->stream = fdopen(descriptor, "w");
    if (file->stream)
        return true;
    error_file(error, "write", path);
    close(descriptor);
    output_file_discard(file);
    return false;
}

bool output_file_write(OutputFile *file, const void *data, size_t bytes, AivError *error) {
    return bytes == 0 || fwrite(data, 1, bytes, file->stream) == bytes ||
           error_file(error, "write", file->name);
}

bool output_file_commit(OutputFile *file, AivError *error) {
    bool written = !ferror(file->stream);
    written &= fclose(file->stream) == 0;
    file->stream = NULL;
    if (written && (!file->temporary[0] || rename(file->temporary, file->target) == 0)) {
        file->temporary[0] = '\0';
        return true;
    }
    error_file(error, "write", file->name);
    output_file_discard(file);
    return false;
}

void output_file_discard(OutputFile *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary[0])
        unlink(file->temporary);
    file->stream = NULL;
    file->temporary[0] = '\0';
}

bool output_file_save(const char *path, const void *data, size_t bytes, AivError *error) {
    OutputFile file;
    bool saved = output_file_open(&file, path, error) &&
                 output_file_write(&file, data, bytes, error) && output_file_commit(&file, error);
    output_file_discard(&file);
    return saved;
}
