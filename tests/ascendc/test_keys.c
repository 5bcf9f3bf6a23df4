/* Template arguments go into a tiling key, and come out again. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ascendc/folder/key.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"
#include "tests/support/check.h"

enum { MAX_PARTS = 6, MAX_WORDS = 16, FORM_RANGE = 0, FORM_LIST = 1, FORM_MIX = 2 };

static uint64_t below(uint64_t *seed, uint64_t limit) {
    return hash_mix(++*seed) % limit;
}

/* Declares distinct values in a random form, spells them all out, and returns their number. */
static size_t declare(uint64_t *seed, AivHostVector *declaration, uint64_t *values) {
    uint64_t *words = declaration->data, form = below(seed, 3), next = 0;
    size_t size = 0, count = 0;
    words[size++] = form;
    uint64_t ranges = form == FORM_LIST ? 0 : (words[size++] = 1 + below(seed, 3));
    for (; ranges > 0; ranges--) {
        words[size++] = next += 1 + below(seed, 1000);
        for (uint64_t last = next + below(seed, 4); next <= last; next++)
            values[count++] = next;
        words[size++] = --next;
    }
    for (uint64_t singles = form == FORM_RANGE ? 0 : 1 + below(seed, 4); singles > 0; singles--)
        words[size++] = values[count++] = next += 1 + below(seed, 1000);
    declaration->size = size;
    return count;
}

static TextList arguments_of(const AivHostKeyForm *form, uint64_t key) {
    TextList arguments = {""}, prelude;
    FILE *one = fmemopen(arguments.text, sizeof arguments.text, "w");
    FILE *two = fmemopen(prelude.text, sizeof prelude.text, "w");
    AivError error;
    bool ok = key_write_arguments(form, key, one, two, &error);
    fclose(one);
    fclose(two);
    return ok ? arguments : (TextList){"refused"};
}

static void a_value_is_packed_as_its_place_and_comes_back(void **state) {
    for (uint64_t round = 0, seed = 1; round < 2000; round++) {
        uint64_t words[MAX_PARTS][MAX_WORDS], arguments[MAX_PARTS], expected = 0, key = 0;
        AivHostKeyPart parts[MAX_PARTS];
        AivHostKeyForm form = {.parts = {.size = 1 + below(&seed, MAX_PARTS), .data = parts}};
        TextList text = {""};
        uint32_t used = 0;
        for (size_t i = 0; i < form.parts.size; used += parts[i++].bits) {
            uint64_t values[MAX_WORDS];
            parts[i] =
                (AivHostKeyPart){"P", AIV_HOST_KEY_INDEX, 4 + below(&seed, 7), {.data = words[i]}};
            uint64_t index = below(&seed, declare(&seed, &parts[i].values, values));
            arguments[i] = values[index];
            expected |= index << used;
            text_list_add(&text, ", ", text_short("%" PRIu64, values[index]).text);
        }
        AivError error;
        assert_true(key_pack(&form, arguments, form.parts.size, &key, &error));
        assert_int_equal(key, expected);
        assert_string_equal(arguments_of(&form, key).text, text_short("<%.90s>", text.text).text);
        assert_string_equal(arguments_of(&form, key | UINT64_C(1) << used).text, "refused");
        arguments[0] = 0; /* which is never declared */
        assert_false(key_pack(&form, arguments, form.parts.size, &key, &error));
    }
}

static void types_are_named_and_what_does_not_fit_is_refused(void **state) {
    AivHostKeyPart parts[] = {{"T", AIV_HOST_KEY_TYPE, 8}, {"B", AIV_HOST_KEY_NUMBER, 1}};
    AivHostKeyForm form = {.parts = {.size = 2, .data = parts}};
    assert_string_equal(arguments_of(&form, 256 + 27).text, "<bfloat16_t, 1>");
    assert_string_equal(arguments_of(&form, 13).text, "refused"); /* DT_STRING */
    AivError error;
    uint64_t key;
    assert_false(key_pack(&form, (uint64_t[]){1, 2}, 2, &key, &error));
    parts[0].bits = 64;
    assert_false(key_pack(&form, (uint64_t[]){1, 1}, 2, &key, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_is_packed_as_its_place_and_comes_back),
        cmocka_unit_test(types_are_named_and_what_does_not_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
