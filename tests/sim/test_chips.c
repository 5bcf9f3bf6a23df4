/* Chips come from parts, users' files and platform files, and say where each value is from. */
#include <stdio.h>
#include <string.h>

#include "sim/base/array.h"
#include "sim/chip/files.h"
#include "tests/support/machine.h"

static AivError error;

static Chip load(const char *name) {
    Chip chip;
    if (!chip_load(&chip, name, &error))
        fail_msg("%s", error.message);
    return chip;
}

static void every_part_is_complete_and_within_its_bounds(void **state) {
    ChipPart part;
    int count = 0;
    for (; chip_part(count, &part); count++) {
        Chip chip = load(part.name);
        assert_string_equal(chip.name, part.name);
        assert_true(chip_check(&chip, &error));
        for (int i = 0; i < CHIP_PARAMETER_COUNT; i++) {
            const ParameterOrigin *origin = &chip.origins[i];
            double value = chip_value(&chip, i);
            assert_true(chip_has(&chip, i) ? origin->source[0] != '\0' : value == 0);
            assert_true(origin->status < PARAMETER_FILE);
            if (origin->status == PARAMETER_FITTED)
                assert_true(value >= origin->low && value <= origin->high);
        }
    }
    assert_true(count >= 46);
}

static void every_parameter_belongs_to_an_architecture(void **state) {
    Chip newer = load("950"), older = load("910b");
    for (int i = 0; i < CHIP_PARAMETER_COUNT; i++)
        if (!chip_has(&newer, i) && !chip_has(&older, i))
            fail_msg("no file gives %s", chip_parameter(i)->name);
}

static void parts_have_their_published_figures_under_any_name(void **state) {
    static const struct {
        const char *typed, *name;
        int arch, cores, mhz, l2_mib;
    } parts[] = {{NULL, "Ascend950PR_9589", 3510, 64, 1650, 128},
                 {"ASCEND950pr", "Ascend950PR_9589", 3510, 64, 1650, 128},
                 {"950dt", "Ascend950DT_9591", 3510, 72, 1800, 128},
                 {"950pr_957BX", "Ascend950PR_957bx", 3510, 56, 1650, 112},
                 {"910B", "Ascend910B1", 2201, 48, 1850, 192},
                 {"910_93", "Ascend910_9391", 2201, 48, 1850, 192},
                 {"910", "Ascend910A", 1001, 32, 1000, 32},
                 {"310p", "Ascend310P3", 2002, 8, 1060, 16},
                 {"310B4", "Ascend310B4", 3002, 1, 500, 4},
                 {"Ascend910_9363", "Ascend910_9363", 2201, 40, 1500, 168}};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        Chip chip = load(parts[i].typed);
        assert_string_equal(chip.name, parts[i].name);
        assert_int_equal(chip_own_arch(&chip), parts[i].arch);
        assert_int_equal(chip.cores, parts[i].cores);
        assert_int_equal(chip.clock_mhz, parts[i].mhz);
        assert_int_equal(chip.l2_bytes, parts[i].l2_mib << 20);
    }
}

static void bandwidth_is_inherited_by_ratio_but_set_exactly(void **state) {
    Chip chip = load("950dt");
    assert_float_equal(chip.hbm_gbps, load("950").hbm_gbps * 40 / 16, 0.01);
    assert_true(chip_set(&chip, "hbm_gbps", "1234.5", &error));
    assert_true(chip.hbm_gbps == 1234.5);
    assert_int_equal(chip.origins[CHIP_INDEX_hbm_gbps].status, PARAMETER_SET);
}

static void a_chip_file_changes_its_base(void **state) {
    Chip chip;
    assert_true(chip_parse(&chip, "boards/mine.ini",
                           "; ours\r\n[chip]\r\n  base = 910b  # the lab's\r\n  CORES=x0.5\r\n"
                           "l2_gbps = 4000 | fitted 3000..6000 | our runs\r\n",
                           &error));
    assert_string_equal(chip.name, "mine.ini");
    assert_int_equal(chip.cores, 24);
    assert_int_equal(chip.origins[CHIP_INDEX_cores].status, PARAMETER_FILE);
    const ParameterOrigin *origin = &chip.origins[CHIP_INDEX_l2_gbps];
    assert_true(chip.l2_gbps == 4000 && origin->low == 3000 && origin->high == 6000);
    assert_string_equal(origin->source, "our runs");
}

static void a_mistake_is_named_with_its_line(void **state) {
    static const char *const bad[][2] = {
        {"", "needs `base = PART`"},
        {"cores = 8\n", "c.ini:1: 'cores' comes before"},
        {"base = 910c\n", "c.ini:1: unknown chip '910c'"},
        {"base = 950\n\ncoers = 8\n", "c.ini:3: unknown chip parameter 'coers'"},
        {"base = 950\ncores = 0\n", "c.ini:2: cores must be a whole number from 1 to 1024"},
        {"base = 950\nhbm_gbps = nan\n", "c.ini:2: hbm_gbps must be a number"},
        {"base = 950\ncores 8\n", "c.ini:2: expected `key = value`"},
        {"base = 950\ncores = 8 | fitted\n", "c.ini:2: the status must be"},
        {"base = 950\nub_bytes = 32768\n", "leave nothing of ub_bytes"},
        {"[version]\nSoC_version=Ascend610\nNpuArch=2102\n", "Ascend610 has architecture 2102"},
        {"[SoCInfo]\nvector_core_cnt=8\n", "no NpuArch"},
        {"[version]\nNpuArch=3510\n[SoCInfo]\nvector_core_cnt=many\n", "vector_core_cnt: cores"},
    };
    Chip chip;
    for (int i = 0; i < COUNT_OF(bad); i++) {
        assert_false(chip_parse(&chip, "c.ini", bad[i][0], &error));
        assert_contains(error.message, bad[i][1]);
    }
}

static void a_platform_file_gives_sizes_counts_and_clock(void **state) {
    char text[2000];
    snprintf(text, sizeof text,
             "[version]\nSoC_version=Trial\nEmpty=\nNpuArch=3510\nLong=%0900d\n"
             "[SoCInfo]\nvector_core_cnt=12\nl2_size=\n[AICoreSpec]\ncube_freq=999\n"
             "[VectorCoreSpec]\nvec_freq=1200\nub_size=122880\n[VectorCoreMemoryRates]\nddr_rate=8",
             0);
    Chip chip, base = load("950");
    assert_true(chip_parse(&chip, "p.ini", text, &error));
    assert_string_equal(chip.name, "Trial");
    assert_int_equal(chip.cores, 12);
    assert_int_equal(chip.clock_mhz, 1200);
    assert_int_equal(chip.reported_ub_size, 122880);
    assert_int_equal(chip.ub_bytes, 131072);
    assert_int_equal(chip.l2_bytes, base.l2_bytes);
    assert_float_equal(chip.hbm_gbps, base.hbm_gbps / 2, 0.01);

    assert_true(
        chip_parse(&chip, "p.ini", "[version]\nNpuArch=2201\n[AICoreSpec]\ncube_freq=999", &error));
    assert_int_equal(chip.arch, AIV_ARCH_910B);
    assert_int_equal(chip.clock_mhz, 999);
}

static void a_910b_tiling_is_told_256_bytes_less(void **state) {
    assert_int_equal(load("910b").reported_ub_size, 196352);
    assert_int_equal(load("910_93").reported_ub_size, 196352);
    Chip chip;
    assert_true(chip_parse(&chip, "p.ini", "[version]\nNpuArch=2201\n[AICoreSpec]\nub_size=131072",
                           &error));
    assert_int_equal(chip.ub_bytes, 131072);
    assert_int_equal(chip.reported_ub_size, 131072 - 256);
}

static void a_value_may_be_in_quotes(void **state) {
    static const char *const texts[] = {
        "[version]\nNpuArch=\"3510\"\n[SoCInfo]\nvector_core_cnt='12' ; few",
        "[version]\nNpuArch=“3510”\n[SoCInfo]\nvector_core_cnt=‘12’",
        "base = \"950\"\ncores = \"12\" | assumed | \"a guess\"",
    };
    for (int i = 0; i < COUNT_OF(texts); i++) {
        Chip chip;
        assert_true(chip_parse(&chip, "p.ini", texts[i], &error));
        assert_int_equal(chip.arch, AIV_ARCH_950);
        assert_int_equal(chip.cores, 12);
    }
}

static void a_familys_name_is_its_usual_part(void **state) {
    ChipFamily family;
    int count = 0;
    for (; chip_family(count, &family); count++)
        assert_string_equal(load(family.name).family.configs, family.configs);
    assert_int_equal(count, 8);
    assert_string_equal(load("910_9363").family.name, "Ascend910_93");
    assert_string_equal(load("910ProB").family.name, "Ascend910");
}

static void a_borrowed_time_is_never_called_fitted(void **state) {
    static const char *const names[] = {"910", "310p", "310b", "kirinx90", "kirin9030"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        Trial *trial = trial_new(names[i]);
        for (int j = 0; j < CHIP_PARAMETER_COUNT; j++) {
            ParameterStatus status = trial->chip.origins[j].status;
            assert_true(status != PARAMETER_FITTED && status != PARAMETER_MEASURED);
        }
        assert_false(chip_set(&trial->chip, "simd_ports", "2", &error));
        trial_run_stream(trial, "gm x 64\ncopy_in gm=x ub=0 bytes=64\n");
        assert_no_fault(trial);
        assert_contains(trial->outcome.notes.items[0], "never fitted");
        trial_free(trial);
    }
}

static void what_a_chip_lacks_is_a_fault_there_alone(void **state) {
    static const char *const lacks[][4] = {
        {"310p", "310b", "gm x 64\ncopy_in gm=x ub=0 bytes=36", "copies only multiples of 32"},
        {"310p", "kirin", "sync_all", "no flags between cores"},
        {"910", "310p", "maxs dst=0 a=0 value=1 count=8", "has no maxs"},
        {"910", "310p", "adds dst=0 a=0 value=1 count=8 dtype=int32", "no adds for int32"},
        {"310p", "310b", "cast dst=0 a=512 count=8 from=bfloat16", "no cast from bfloat16"},
        {"910b", "310b", "abs dst=0 a=0 count=8 dtype=int16", "no abs for int16"},
    };
    for (int i = 0; i < COUNT_OF(lacks); i++) {
        Trial *without = trial_new(lacks[i][0]), *with = trial_new(lacks[i][1]);
        trial_run_stream(without, lacks[i][2]);
        assert_int_equal(without->outcome.faults.count, 1);
        assert_contains(without->outcome.faults.items[0].message, lacks[i][3]);
        trial_run_stream(with, lacks[i][2]);
        assert_no_fault(with);
        trial_free(without);
        trial_free(with);
    }
}

static void without_l2_every_read_goes_to_memory(void **state) {
    Trial *trial = trial_new("kirin");
    trial_run_stream(trial, "gm x 512\ncopy_in gm=x ub=0 bytes=512\nbarrier all\n"
                            "copy_in gm=x ub=0 bytes=512\n");
    assert_int_equal(trial->outcome.totals.memory.hbm_read_bytes, 1024);
    trial_free(trial);
}

static void a_platform_file_of_ai_cores_is_read_for_those(void **state) {
    Chip chip;
    assert_true(chip_parse(&chip, "p.ini",
                           "[version]\nCCEC_AIC_version=dav-m200\n[SoCInfo]\nai_core_cnt=6\n"
                           "vector_core_cnt=5\n[AICoreSpec]\ncube_freq=900\n"
                           "[VectorCoreSpec]\nvec_freq=700\n",
                           &error));
    assert_string_equal(chip.family.name, "Ascend310P");
    assert_int_equal(chip.cores, 6);
    assert_int_equal(chip.clock_mhz, 900);
    assert_true(
        chip_parse(&chip, "p.ini", "[version]\nNpuArch=3113\n[SoCInfo]\nl2_size=0", &error));
    assert_false(chip_has(&chip, CHIP_INDEX_l2_bytes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_is_complete_and_within_its_bounds),
        cmocka_unit_test(every_parameter_belongs_to_an_architecture),
        cmocka_unit_test(parts_have_their_published_figures_under_any_name),
        cmocka_unit_test(bandwidth_is_inherited_by_ratio_but_set_exactly),
        cmocka_unit_test(a_chip_file_changes_its_base),
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(a_platform_file_gives_sizes_counts_and_clock),
        cmocka_unit_test(a_910b_tiling_is_told_256_bytes_less),
        cmocka_unit_test(a_value_may_be_in_quotes),
        cmocka_unit_test(a_familys_name_is_its_usual_part),
        cmocka_unit_test(a_borrowed_time_is_never_called_fitted),
        cmocka_unit_test(what_a_chip_lacks_is_a_fault_there_alone),
        cmocka_unit_test(without_l2_every_read_goes_to_memory),
        cmocka_unit_test(a_platform_file_of_ai_cores_is_read_for_those),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
