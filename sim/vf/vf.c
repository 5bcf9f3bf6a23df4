#include "sim/vf/vf.h"

#include <stdlib.h>

#include "sim/base/error.h"

VfProgram *vf_compile(const char *text, const AivSite *site, AivDtype dtype, size_t *error_offset,
                      AivError *error)
{
    (void)text, (void)site, (void)dtype;
    *error_offset = 0;
    aiv_refuse(error, "vector functions are not implemented");
    return NULL;
}

const VfSignature *vf_signature(const VfProgram *program) { return (const void *)program; }
void vf_free(VfProgram *program) { free(program); }
VfShared *vf_shared_new(const Chip *chip) { return (void)chip, malloc(1); }
void vf_shared_free(VfShared *shared) { free(shared); }
VfUnit *vf_unit_new(VfShared *shared) { return (void)shared, malloc(1); }
void vf_unit_free(VfUnit *unit) { free(unit); }

bool vf_step(VfUnit *unit, Exec *exec, bool resume, int64_t *until)
{
    (void)unit, (void)resume;
    *until = exec->now;
    return true;
}
