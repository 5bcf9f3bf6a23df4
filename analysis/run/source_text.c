#include "analysis/run/source_text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/run/target.h"
#include "ops/ops.h"
#include "sim/base/error.h"
#include "sim/base/resource.h"
#include "sim/base/text.h"

extern const Resource builtin_sources[];

static char *copy_of(const char *text, AivError *why_not) {
    char *copy = strdup(text);
    if (!copy)
        error_memory(why_not);
    return copy;
}

static bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static bool refuse_size(AivError *why_not) {
    return aiv_refuse(why_not, "it is larger than %s", text_bytes(MAX_SOURCE_FILE_BYTES).text);
}

static bool check_file(const Target *target, const char *file, AivError *why_not) {
    struct stat status;
    struct timespec now;
    if (stat(file, &status) != 0)
        return error_file(why_not, "read", file);
    if (!S_ISREG(status.st_mode))
        return aiv_refuse(why_not, "it is not a regular file");
    clock_gettime(CLOCK_REALTIME, &now); /* a time of change past this is another clock's */
    if (is_later(status.st_mtim, target->built_at) && !is_later(status.st_mtim, now))
        return aiv_refuse(why_not, "it has changed since it was compiled");
    return status.st_size <= MAX_SOURCE_FILE_BYTES || refuse_size(why_not);
}

char *source_text_read(const void *context, const char *file, AivError *why_not) {
    const Target *target = context;
    if (target->stream_text)
        return copy_of(target->stream_text, why_not);
    if (target->stream) {
        refuse_size(why_not);
        return NULL;
    }
    if (target->op == builtin_operator(target->name))
        for (const Resource *source = builtin_sources; source->name; source++)
            if (strcmp(source->path, file) == 0)
                return copy_of(source->text, why_not);
    return check_file(target, file, why_not) ? text_read_file(file, MAX_SOURCE_FILE_BYTES, why_not)
                                             : NULL;
}
