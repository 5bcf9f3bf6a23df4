/* Attributes of every type read back from their own spelling, and bad ones are refused at once. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/literal.h"
#include "sim/host/attribute.h"
#include "tests/support/check.h"

static void make_value(uint64_t *seed, AivValueKind kind, int depth, AivValue *value) {
    static const char letters[] = "a1 ,:'\"\\[](){}-";
    uint64_t bits = random_bits(seed);
    if (depth > 0) {
        AivValue *items = calloc(4, sizeof *items);
        value->items = items;
        for (; value->count < (int)(bits % 4); value->count++)
            make_value(seed, kind, depth - 1, &items[value->count]);
    } else if (kind == AIV_STRING) {
        char *text = calloc(6, 1);
        for (uint64_t i = 0; i < bits % 6; i++)
            text[i] = letters[random_between(seed, 0, sizeof letters - 2)];
        value->string = text;
    } else if (kind == AIV_REAL) {
        memcpy(&value->real, &bits, sizeof bits);
    } else {
        value->integer = kind == AIV_BOOLEAN ? (int64_t)(bits & 1) : (int64_t)bits >> bits % 64;
    }
}

static void check_equal(AivValueKind kind, const AivValue *a, const AivValue *b) {
    assert_int_equal(a->count, b->count);
    for (int i = 0; i < a->count; i++)
        check_equal(kind, &a->items[i], &b->items[i]);
    if (a->string)
        assert_string_equal(a->string, b->string);
    assert_int_equal(a->integer, b->integer);
    assert_true(kind != AIV_REAL || a->real == b->real || (isnan(a->real) && isnan(b->real)));
}

static void random_values_survive_their_text(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        const AivAttribute attribute = {"a", round % 4, round % 3};
        AivValue *value = calloc(1, sizeof *value);
        AivError error;
        make_value(&seed, attribute.kind, attribute.depth, value);
        char *text = attribute_text(&attribute, value);
        AivValue *again = attribute_parse(&attribute, text, &error);
        if (again)
            check_equal(attribute.kind, value, again);
        else
            fail_msg("%s: %s", text, error.message);
        attribute_free(value);
        attribute_free(again);
        free(text);
    }
}

static void a_text_may_reach_the_limit_and_not_pass_it(void **state) {
    const AivAttribute list = {"a", AIV_INTEGER, 1};
    AivError error;
    char *text = calloc(MAX_LITERAL_BYTES + 2, 1);
    for (int i = 0; i < MAX_LITERAL_BYTES; i++)
        text[i] = i % 2 ? ',' : '7';
    AivValue *value = attribute_parse(&list, text, &error);
    assert_true(value && value->count == MAX_LITERAL_BYTES / 2);
    attribute_free(value);
    text[MAX_LITERAL_BYTES] = '7';
    assert_null(attribute_parse(&list, text, &error));
    assert_contains(error.message, "longer than 1 MiB");
    memset(text, '[', MAX_LITERAL_BYTES);
    text[MAX_LITERAL_BYTES] = '\0';
    assert_null(attribute_parse(&list, text, &error));
    assert_contains(error.message, "nested more than 8 deep");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_values_survive_their_text),
        cmocka_unit_test(a_text_may_reach_the_limit_and_not_pass_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
