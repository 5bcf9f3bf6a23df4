#include "analysis/explain/examples.h"

#include <string.h>

#include "analysis/explain/catalog.h"
#include "sim/base/array.h"
#include "sim/base/text.h"

extern const Resource fault_examples[];

static bool gives(const Resource *example, const char *code) {
    for (FaultKind kind = 0; kind < FAULT_KIND_COUNT; kind++)
        if (strstr(example->text,
                   text_short("# Expect: error %s %s\n", fault_kind_name(kind), code).text))
            return true;
    return false;
}

const Resource *example_giving(const char *code, const Resource *previous) {
    for (const Resource *each = previous ? previous + 1 : fault_examples; each->name; each++)
        if (gives(each, code))
            return each;
    return NULL;
}

static const Resource *choose_stream(const char *code) {
    const KnownError *known = catalog_find(code);
    if (!known)
        return NULL;
    const Resource *preferred =
        known->example ? resource_find(fault_examples, known->example) : NULL;
    if (preferred && gives(preferred, code))
        return preferred;
    const Resource *stream = example_giving(code, NULL) ?: preferred;
    for (int i = 0; !stream && i < COUNT_OF(known->names) && known->names[i].code; i++)
        stream = example_giving(known->names[i].code, NULL);
    return stream;
}

static bool is_raised(const char *code, AivArch arch) {
    for (DeviceError error = 0; error < DEVICE_ERROR_COUNT; error++)
        if (strcmp(device_error_code(error, arch) ?: "", code) == 0)
            return true;
    return false;
}

Reproduction example_for(const char *code) {
    const Resource *stream = choose_stream(code);
    if (!stream)
        return (Reproduction){0};
    ShortText twin = text_short("%.*s_fixed.aiv", (int)strcspn(stream->name, "."), stream->name);
    Reproduction result = {stream, resource_find(fault_examples, twin.text)};
    if (!gives(stream, code))
        result.chip = is_raised(code, AIV_ARCH_950)    ? "950"
                      : is_raised(code, AIV_ARCH_910B) ? "910b"
                                                       : NULL;
    result.same_code = gives(stream, code) || result.chip;
    return result;
}
