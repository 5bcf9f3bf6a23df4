#include "analysis/run/host_memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { UNKNOWN = -1 };

/* Copies what follows `label` on the first line of a file that has it; "" if there is none. */
static void find_line(const char *path, const char *label, char rest[PATH_MAX]) {
    char line[PATH_MAX];
    const char *found = NULL;
    FILE *file = fopen(path, "re");
    while (file && !found && fgets(line, sizeof line, file))
        found = strstr(line, label);
    snprintf(rest, PATH_MAX, "%s", found ? found + strlen(label) : "");
    rest[strcspn(rest, "\n")] = '\0';
    if (file)
        fclose(file);
}

static int64_t find_bytes(const char *path, const char *label, int64_t unit_bytes) {
    char rest[PATH_MAX], *end = NULL;
    find_line(path, label, rest);
    int64_t number = strtoll(rest, &end, 10);
    return end == rest ? UNKNOWN : number * unit_bytes;
}

static void lower(MemoryRoom *room, int64_t bytes, const char *limit) {
    if (bytes != UNKNOWN && bytes < room->bytes)
        *room = (MemoryRoom){bytes, limit};
}

static void heed_resource(MemoryRoom *room, int resource, const char *used, const char *name) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur >= INT64_MAX)
        return;
    int64_t used_bytes = aiv_max(find_bytes("/proc/self/status", used, 1024), 0);
    lower(room, aiv_max((int64_t)limit.rlim_cur - used_bytes, 0), name);
}

/* A group is bound by each one above it. What they use now is mostly cache, and not counted. */
static void heed_groups(MemoryRoom *room, const char *label, const char *root, const char *file) {
    char group[PATH_MAX], path[2 * PATH_MAX];
    find_line("/proc/self/cgroup", label, group);
    for (char *cut = strchr(group, '\0'); cut; cut = strrchr(group, '/')) {
        *cut = '\0';
        snprintf(path, sizeof path, "%s%s/%s", root, group, file);
        lower(room, find_bytes(path, "", 1), "the control group's limit");
    }
}

MemoryRoom host_memory_room(void) {
    MemoryRoom room = {INT64_MAX, "the host's memory"};
    heed_resource(&room, RLIMIT_AS, "VmSize:", "ulimit -v");
    heed_resource(&room, RLIMIT_DATA, "VmData:", "ulimit -d");
    heed_groups(&room, "0::", "/sys/fs/cgroup", "memory.max");
    heed_groups(&room, ":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes");
    lower(&room, find_bytes("/proc/meminfo", "MemAvailable:", 1024), "the host's free memory");
    return room;
}
