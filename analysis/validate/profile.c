#include "analysis/validate/profile.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/validate/profile_files.h"
#include "sim/data/shape.h"

typedef struct Letters {
    char text[sizeof((Profile *)0)->name];
} Letters;

static Letters letters_of(const char *name) {
    Letters letters = {""};
    for (size_t count = 0; *name && count + 1 < sizeof letters.text; name++)
        if (*name != '_')
            letters.text[count++] = (char)tolower((unsigned char)*name);
    return letters;
}

typedef bool Test(const Profile *launch, const ProfileQuery *query);

static bool has_name(const Profile *launch, const ProfileQuery *query) {
    return query->name && strcmp(letters_of(launch->name).text, letters_of(query->name).text) == 0;
}

static bool has_name_within(const Profile *launch, const ProfileQuery *query) {
    return query->name && strstr(letters_of(launch->name).text, letters_of(query->name).text);
}

static bool has_shape(const Profile *launch, const ProfileQuery *query) {
    return query->shape && strcmp(launch->shape, shape_text(query->shape).text) == 0;
}

/* Keeps the launches that pass. If none does, keeps all and returns false. */
static bool narrow(Launches *launches, Test *test, const ProfileQuery *query) {
    size_t kept = 0;
    for (size_t i = 0; i < launches->count; i++)
        if (test(&launches->items[i], query))
            launches->items[kept++] = launches->items[i];
    launches->count = kept ? kept : launches->count;
    return kept > 0;
}

static bool choose(Launches *launches, const ProfileQuery *query, AivError *error) {
    const Profile *first = launches->items;
    if (!narrow(launches, has_name, query) && !narrow(launches, has_name_within, query) &&
        query->name_required)
        return aiv_refuse(error, "%s has no kernel named '%s'; its first is '%s'", query->path,
                          query->name, first->name);
    narrow(launches, has_shape, query);
    for (const Profile *other = first; other < first + launches->count; other++) {
        if (strcmp(other->name, first->name) != 0)
            return aiv_refuse(error,
                              "%s has several kernels, such as '%s' and '%s'; choose one with "
                              "--kernel",
                              query->path, first->name, other->name);
        if (strcmp(other->shape, first->shape) != 0)
            return aiv_refuse(error,
                              "%s has '%s' on several shapes, such as %s and %s, and not on the "
                              "one given by --shape",
                              query->path, first->name, first->shape, other->shape);
    }
    return true;
}

/* A time that is missing goes last. */
static int compare_times(const void *left, const void *right, void *kind) {
    double a = ((const Profile *)left)->times.us[*(TimeKind *)kind];
    double b = ((const Profile *)right)->times.us[*(TimeKind *)kind];
    return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
}

static double median_us(Launches *launches, TimeKind kind) {
    const Profile *items = launches->items;
    size_t count = launches->count;
    qsort_r(launches->items, count, sizeof *items, compare_times, &kind);
    while (count > 1 && isnan(items[count - 1].times.us[kind]))
        count--;
    return (items[(count - 1) / 2].times.us[kind] + items[count / 2].times.us[kind]) / 2;
}

bool profile_read(Profile *profile, const ProfileQuery *query, AivError *error) {
    Launches launches = {0};
    bool ok = profile_files_read(&launches, query->path, error) && choose(&launches, query, error);
    if (ok) {
        *profile = launches.items[0];
        profile->launches = (int)launches.count;
        bool timed = false;
        for (TimeKind kind = 0; kind < TIME_COUNT; kind++)
            timed |= (profile->times.us[kind] = median_us(&launches, kind)) > 0;
        ok = timed || aiv_refuse(error, "%s has no time for a vector core", query->path);
    }
    free(launches.items);
    return ok;
}
