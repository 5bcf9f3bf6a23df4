/* A tensor's pages, against a plain array. */
#include <stdlib.h>
#include <string.h>

#include "sim/memory/gm.h"
#include "tests/support/machine.h"

enum { BYTES = 40001, MOST_BYTES = 5000, OUTSIDE = 100 };

static void store_in_both(GmTensor *tensor, uint8_t *plain, bool *written, uint64_t *seed) {
    uint8_t data[MOST_BYTES] = {0};
    int64_t offset = random_between(seed, -OUTSIDE, BYTES),
            bytes = random_between(seed, 0, MOST_BYTES);
    for (int64_t others = bytes ? random_between(seed, -1, 2) : 0; others > 0; others--)
        data[random_between(seed, 0, bytes - 1)] = (uint8_t)random_between(seed, 1, 255);
    gm_store(tensor, offset, bytes, data);
    for (int64_t at = aiv_max(offset, 0); at < aiv_min(offset + bytes, BYTES); at++) {
        plain[at] = data[at - offset];
        written[at] = true;
    }
}

/* Most of what is stored is zeros, which take no page. */
static void a_tensor_holds_what_was_last_stored(void **state) {
    (void)state;
    static uint8_t first[BYTES], plain[BYTES], loaded[BYTES + OUTSIDE];
    static bool written[BYTES];
    memset(first, 7, sizeof first);
    Trial *trial = trial_new("950");
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_UINT8, BYTES, first);
    for (uint64_t round = 0, seed = 1; round < 50; round++) {
        Gm *gm = gm_new(&trial->launch, NULL, true);
        memcpy(plain, first, sizeof plain);
        memset(written, false, sizeof written);
        for (uint64_t step = 0; step < round; step++) {
            store_in_both(gm->tensors, plain, written, &seed);
            int64_t start = random_between(&seed, 0, BYTES - 1);
            gm_load(gm->tensors, start, BYTES - start + OUTSIDE, loaded);
            assert_memory_equal(loaded, plain + start, BYTES - start);
            assert_int_equal(loaded[BYTES - start], POISON_BYTE);
        }
        memcpy(loaded, first, sizeof first);
        assert_int_equal(gm_copy_written(gm->tensors, loaded),
                         memchr(written, true, BYTES) != NULL);
        assert_memory_equal(loaded, plain, BYTES);
        gm_free(gm);
    }
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tensor_holds_what_was_last_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
