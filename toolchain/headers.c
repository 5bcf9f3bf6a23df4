#include "toolchain/headers.h"

#include <errno.h>
#include <sys/stat.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/output_file.h"

static bool make_folders(const char *path) {
    return mkdir(path, 0700) == 0 || errno == EEXIST ||
           (errno == ENOENT && make_folders(path_folder(path).text) && mkdir(path, 0700) == 0);
}

static bool write_headers(Workshop *workshop, const void *headers, AivError *error) {
    for (const Resource *header = headers; header->name; header++) {
        const char *name = strstr(header->path, "include/") + strlen("include/");
        Path path = path_in(workshop->folder.text, name);
        if (!make_folders(path_folder(path.text).text))
            return error_file(error, "make", path_folder(path.text).text);
        if (!output_file_save(path.text, header->text, strlen(header->text), error))
            return false;
    }
    return true;
}

bool headers_get(const Resource *headers, CacheEntry *entry, AivError *error) {
    uint64_t key = 0;
    for (const Resource *header = headers; header->name; header++)
        key = hash_bytes(hash_bytes(key, header->path, strlen(header->path)), header->text,
                         strlen(header->text));
    return cache_get(&(Recipe){"headers", key, write_headers, headers}, entry, error);
}
