/* The cache's folder holds entries, named KIND-KEY-IDENTITY; folders at work, named with
 * WORK_PREFIX; and the file `turns`, in which a process locks a byte for the key that it is making.
 */
#include "toolchain/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/base/text.h"

#define WORK_PREFIX "aivsim-at-work-"

enum { DEFAULT_CACHE_MIB = 512, HASH_DIGITS = 16, TIDYING_TURN = 0 };

/* ---- The folder ---- */

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool make_folder(const char *path) {
    if (mkdir(path, 0700) != 0 && errno == ENOENT && make_folder(path_folder(path).text))
        mkdir(path, 0700);
    return access(path, W_OK | X_OK) == 0;
}

/* What is in the cache gets run, so a folder in a public place must be ours alone. */
static bool is_private(const char *path) {
    struct stat status;
    errno = EPERM;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

static bool find_root(Path *root, AivError *error) {
    const char *named = variable("AIVSIM_CACHE"), *caches = variable("XDG_CACHE_HOME");
    const char *home = variable("HOME"), *temporary = variable("TMPDIR");
    bool usable = false;
    if (named || caches || home) {
        *root = named    ? path_in(named, "")
                : caches ? path_in(caches, "aivsim/")
                         : path_in(home, ".cache/aivsim/");
        root->text[strlen(root->text) - 1] = '\0';
        usable = make_folder(root->text);
    }
    if (!usable && !named) { /* as in a container or a batch job with no home */
        *root = path_in(temporary ? temporary : "/tmp", text_short("aivsim-%u", geteuid()).text);
        usable = make_folder(root->text) && is_private(root->text);
    }
    char whole[PATH_MAX];
    if (!usable || !realpath(root->text, whole))
        return error_host(error, "cannot compile in %s: %s; name a folder in AIVSIM_CACHE",
                          root->text, strerror(errno));
    snprintf(root->text, sizeof root->text, "%s", whole);
    return true;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_folder(const char *path) {
    nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

/* The locked descriptor, or -1. */
static int lock_folder(const char *path, int how) {
    int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && TEMP_FAILURE_RETRY(flock(lock, how)) != 0 && (how & LOCK_NB)) {
        close(lock);
        return -1;
    }
    return lock;
}

static void remove_if_unused(const char *path) {
    int lock = lock_folder(path, LOCK_EX | LOCK_NB);
    if (lock >= 0) {
        unlinkat(lock, MANIFEST_NAME, 0); /* first, so that what a kill leaves is never used */
        remove_folder(path);
        close(lock);
    }
}

/* Waits for the turn, which lasts until the descriptor is closed. */
static int take_turn(const Path *root, uint64_t key) {
    int turn = open(path_in(root->text, "turns").text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(key >> 2), .l_len = 1};
    TEMP_FAILURE_RETRY(fcntl(turn, F_OFD_SETLKW, &byte));
    return turn;
}

/* ---- Keeping it small ---- */

typedef struct Stored {
    char name[96];
    int64_t bytes;
    struct timespec used;
} Stored;

static int newest_first(const void *a, const void *b) {
    struct timespec x = ((const Stored *)a)->used, y = ((const Stored *)b)->used;
    return x.tv_sec != y.tv_sec ? (x.tv_sec < y.tv_sec) - (x.tv_sec > y.tv_sec)
                                : (x.tv_nsec < y.tv_nsec) - (x.tv_nsec > y.tv_nsec);
}

/* The folder may be one that the user keeps other things in, and those are left alone. */
static bool is_entry_name(const char *name) {
    int end = 0;
    // NOLINTNEXTLINE(cert-err34-c): nothing is converted
    sscanf(name, "%*16[a-z]-%*16[0-9a-f]-%*16[0-9a-f]%n", &end);
    return end > 2 * HASH_DIGITS && !name[end];
}

static bool is_work_name(const char *name) {
    return strlen(name) == strlen(WORK_PREFIX "XXXXXX") && text_after_prefix(name, WORK_PREFIX);
}

static void tidy(const Path *root, int64_t limit_bytes) {
    ARRAY(Stored) stored = {0};
    FTS *walk = fts_open((char *[]){(char *)root->text, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *found; walk && (found = fts_read(walk));) {
        if (found->fts_level == 1 && found->fts_info == FTS_D) {
            Stored entry = {.used = found->fts_statp->st_mtim};
            snprintf(entry.name, sizeof entry.name, "%s", found->fts_name);
            if (is_work_name(entry.name))
                remove_if_unused(found->fts_path);
            if (!is_entry_name(entry.name) || !ARRAY_PUSH(&stored, entry))
                fts_set(walk, found, FTS_SKIP);
        } else if (found->fts_level > 1 && found->fts_info == FTS_F && stored.count > 0) {
            stored.items[stored.count - 1].bytes += found->fts_statp->st_blocks * 512;
        }
    }
    if (walk)
        fts_close(walk);
    if (stored.count > 0)
        qsort(stored.items, stored.count, sizeof *stored.items, newest_first);
    for (size_t i = 0; i < stored.count; i++)
        if ((limit_bytes -= stored.items[i].bytes) < 0)
            remove_if_unused(path_in(root->text, stored.items[i].name).text);
    free(stored.items);
}

/* ---- Entries ---- */

static ShortText name_prefix(const Recipe *recipe) {
    return text_short("%s-%016" PRIx64 "-", recipe->kind, recipe->key);
}

static bool try_entry(const Path *folder, CacheEntry *entry) {
    int lock = lock_folder(folder->text, LOCK_SH);
    if (lock < 0)
        return false;
    if (!manifest_holds(folder->text)) {
        close(lock);
        return false;
    }
    futimens(lock, NULL);
    *entry = (CacheEntry){*folder, strtoull(strrchr(folder->text, '-') + 1, NULL, 16), lock};
    return true;
}

static bool find_entry(const Path *root, const Recipe *recipe, CacheEntry *entry) {
    ShortText prefix = name_prefix(recipe);
    DIR *listing = opendir(root->text);
    bool found = false;
    for (const struct dirent *file; listing && !found && (file = readdir(listing));)
        if (strncmp(file->d_name, prefix.text, strlen(prefix.text)) == 0) {
            Path folder = path_in(root->text, file->d_name);
            found = try_entry(&folder, entry);
        }
    if (listing)
        closedir(listing);
    return found;
}

/* An entry of this name is damaged, or it would have been found. If it is in use all the same, the
 * new one keeps its working name, and goes at the first tidying after its release. */
static void publish(const Path *root, const Recipe *recipe, CacheEntry *entry) {
    ShortText name = text_short("%s%016" PRIx64, name_prefix(recipe).text, entry->identity);
    Path place = path_in(root->text, name.text);
    remove_if_unused(place.text);
    if (rename(entry->folder.text, place.text) == 0)
        entry->folder = place;
}

static bool make_entry(const Path *root, const Recipe *recipe, CacheEntry *entry, AivError *error) {
    int64_t limit_mib = DEFAULT_CACHE_MIB;
    const char *limit = variable("AIVSIM_CACHE_MIB");
    if (limit && !text_integer_within("AIVSIM_CACHE_MIB", limit, 0, 1 << 30, &limit_mib, error))
        return false;

    /* No tidying may come between making the folder and locking it. */
    Workshop workshop = {path_in(root->text, WORK_PREFIX "XXXXXX")};
    int turn = take_turn(root, TIDYING_TURN);
    int lock = mkdtemp(workshop.folder.text) ? lock_folder(workshop.folder.text, LOCK_SH) : -1;
    bool ok = lock >= 0 || error_host(error, "cannot make a folder in %s, to compile in: %s",
                                      root->text, strerror(errno));
    close(turn);
    if (!ok)
        return false;

    *entry = (CacheEntry){workshop.folder, recipe->key, lock};
    clock_gettime(CLOCK_REALTIME, &workshop.manifest.started);
    ok = recipe->make(&workshop, recipe->context, error) &&
         manifest_save(&workshop.manifest, workshop.folder.text, &entry->identity, error);
    manifest_free(&workshop.manifest);
    turn = take_turn(root, TIDYING_TURN);
    if (ok)
        publish(root, recipe, entry);
    else
        cache_release(entry);
    tidy(root, limit_mib << 20);
    close(turn);
    return ok;
}

bool cache_get(const Recipe *recipe, CacheEntry *entry, AivError *error) {
    Path root;
    if (!find_root(&root, error))
        return false;
    if (find_entry(&root, recipe, entry))
        return true;
    int turn = take_turn(&root, recipe->key | 4); /* never the turn for tidying */
    bool ok = find_entry(&root, recipe, entry) || make_entry(&root, recipe, entry, error);
    close(turn);
    return ok;
}

void cache_release(CacheEntry *entry) {
    if (*entry->folder.text)
        close(entry->lock);
    *entry = (CacheEntry){0};
}
