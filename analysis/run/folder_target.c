#include "analysis/run/folder_target.h"

#include "analysis/run/request.h"
#include "analysis/run/worker.h"
#include "ascendc/folder/folder.h"
#include "sim/base/hash.h"

static void try_definition(void *source, Watch *watch, FILE *to_parent) {
    (void)to_parent;
    watch->stage = STAGE_LOADING;
    folder_operator(source, &(AivError){0});
}

/* An OpDef is the user's code, and this process runs it only after a worker has come through it. */
static bool survives_definition(Folder *source, AivError *error) {
    char end[128];
    Worker worker;
    bool ok = worker_start(&worker, try_definition, source, DEFAULT_TIMEOUT_SECONDS, error) &&
              worker_wait(&worker, error);
    if (ok && !worker.watch->complete)
        ok =
            worker_describe_end(&worker, end, sizeof end, error) &&
            aiv_refuse(error, "%s: constructing the OpDef %s", folder_definition_file(source), end);
    worker_free(&worker);
    return ok;
}

bool folder_target_open(Target *target, const char *name, AivError *error) {
    target->source = folder_open(name, &target->build, &target->compiler_output, error);
    if (!target->source || !survives_definition(target->source, error))
        return false;
    target->folder = folder_path(target->source);
    target->identity = hash_mix(target->identity ^ folder_identity(target->source)) ^
                       target_build_hash(&target->build);
    target->op = folder_operator(target->source, error);
    return target->op != NULL;
}
