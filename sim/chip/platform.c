/* CANN's platform files. One gives the counts, sizes and clock; its architecture gives the rest. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "sim/base/error.h"
#include "sim/base/text.h"
#include "sim/chip/entries.h"
#include "sim/chip/files.h"
#include "sim/chip/parameters.h"

typedef enum Field {
    SOC_VERSION,
    NPU_ARCH,
    COMPILER_TARGET,
    CORES,
    AI_CORES,
    L2_SIZE,
    VECTOR_CLOCK,
    CUBE_CLOCK,
    VECTOR_UB_SIZE,
    CUBE_UB_SIZE,
    DDR_RATE,
    FIELD_COUNT
} Field;

static const struct {
    const char *section, *key;
} fields[FIELD_COUNT] = {
    [SOC_VERSION] = {"version", "SoC_version"},
    [NPU_ARCH] = {"version", "NpuArch"},
    [COMPILER_TARGET] = {"version", "CCEC_AIC_version"},
    [CORES] = {"SoCInfo", "vector_core_cnt"},
    [AI_CORES] = {"SoCInfo", "ai_core_cnt"},
    [L2_SIZE] = {"SoCInfo", "l2_size"},
    [VECTOR_CLOCK] = {"VectorCoreSpec", "vec_freq"},
    [CUBE_CLOCK] = {"AICoreSpec", "cube_freq"},
    [VECTOR_UB_SIZE] = {"VectorCoreSpec", "ub_size"},
    [CUBE_UB_SIZE] = {"AICoreSpec", "ub_size"},
    [DDR_RATE] = {"VectorCoreMemoryRates", "ddr_rate"},
};

/* The ddr_rate of the 950 parts that have the architecture's own hbm_gbps. On 910B every part has
 * the same rate, so it says nothing there. */
enum { BASE_950_DDR_RATE = 16 };

/* A field that is missing is empty. */
typedef struct Platform {
    ShortText values[FIELD_COUNT];
    const char *path;
} Platform;

bool platform_recognise(const char *text) {
    return strcasestr(text, "[version]") || strcasestr(text, "[SoCInfo]");
}

static bool take_field(void *context, const Entry *entry, AivError *error) {
    (void)error;
    Platform *platform = context;
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (strcasecmp(entry->section, fields[field].section) == 0 &&
            strcasecmp(entry->key, fields[field].key) == 0)
            platform->values[field] = text_short("%s", entry->value);
    return true;
}

static bool has(const Platform *platform, Field field) {
    return platform->values[field].text[0];
}

/* Files from releases before NpuArch name the architecture only as the compiler's target. */
static bool load_arch(Chip *chip, const Platform *platform, AivError *error) {
    const char *arch = platform->values[has(platform, NPU_ARCH) ? NPU_ARCH : COMPILER_TARGET].text;
    const char *name = platform->values[SOC_VERSION].text;
    if (!*arch)
        return aiv_refuse(error, "[version] gives no NpuArch, so the architecture is unknown");
    TextList known = {""};
    ChipFamily family;
    for (int i = 0; chip_family(i, &family); i++) {
        ShortText number = text_short("%d", (int)family.npu_arch);
        if (strcmp(arch, number.text) == 0 || text_after_prefix(arch, family.target))
            return chip_load_arch(chip, family.npu_arch, name, error);
        text_list_add(&known, ", ", text_short("%s (%s)", number.text, family.name).text);
    }
    return aiv_refuse(error, "%s has architecture %s, which is not modelled; only these are: %s",
                      name, arch, known.text);
}

/* Where vector units are part of AI cores, any cores that the file calls vector cores are others.
 */
static Field own_field(const Chip *chip, const Platform *platform, Field of_vector, Field of_ai) {
    return chip->family.cores_a_cube > 1 && has(platform, of_vector) ? of_vector : of_ai;
}

static bool define(Chip *chip, const char *key, const char *value, const Platform *platform,
                   Field field, AivError *error) {
    ParameterOrigin origin = {.status = PARAMETER_FILE};
    snprintf(origin.source, sizeof origin.source, "%s in %s", fields[field].key,
             basename(platform->path));
    return chip_define(chip, key, value, &origin, error) ||
           error_prefix(error, "[%s] %s: ", fields[field].section, fields[field].key);
}

/* A field that is missing leaves the architecture's default, and what that lacks stays absent. */
static bool copy(Chip *chip, const char *key, const Platform *platform, Field field,
                 AivError *error) {
    return !has(platform, field) || !chip_has(chip, chip_find_parameter(key)) ||
           define(chip, key, platform->values[field].text, platform, field, error);
}

/* The file's size leaves out the reserves, and the tiling is told as much less as on any part. */
static bool copy_ub_size(Chip *chip, const Platform *platform, AivError *error) {
    Field field = own_field(chip, platform, VECTOR_UB_SIZE, CUBE_UB_SIZE);
    if (!has(platform, field))
        return true;
    long long kept_back = chip->ub_bytes - chip->ub_reserve_bytes - chip->reported_ub_size;
    if (!copy(chip, "reported_ub_size", platform, field, error))
        return false;
    long long size = chip->reported_ub_size;
    return define(chip, "ub_bytes", text_short("%lld", size + chip->ub_reserve_bytes).text,
                  platform, field, error) &&
           define(chip, "reported_ub_size", text_short("%lld", size - kept_back).text, platform,
                  field, error);
}

static bool scale_hbm(Chip *chip, const Platform *platform, AivError *error) {
    double rate;
    if (chip->arch != AIV_ARCH_950 || !has(platform, DDR_RATE))
        return true;
    if (!text_real_within("ddr_rate", platform->values[DDR_RATE].text, 1, 1000, &rate, error))
        return false;
    ShortText factor = text_short("x%.17g", rate / BASE_950_DDR_RATE);
    return define(chip, "hbm_gbps", factor.text, platform, DDR_RATE, error);
}

bool platform_parse(Chip *chip, const char *path, const char *text, AivError *error) {
    Platform platform = {.path = path};
    if (!entries_visit(path, text, take_field, &platform, error))
        return false;
    if (!has(&platform, SOC_VERSION))
        platform.values[SOC_VERSION] = text_short("%s", basename(path));
    bool ok =
        load_arch(chip, &platform, error) &&
        copy(chip, "cores", &platform, chip->family.cores_a_cube > 1 ? CORES : AI_CORES, error) &&
        copy(chip, "clock_mhz", &platform, own_field(chip, &platform, VECTOR_CLOCK, CUBE_CLOCK),
             error) &&
        copy(chip, "l2_bytes", &platform, L2_SIZE, error) && copy_ub_size(chip, &platform, error) &&
        scale_hbm(chip, &platform, error);
    return ok || error_prefix(error, "%s: ", path);
}
