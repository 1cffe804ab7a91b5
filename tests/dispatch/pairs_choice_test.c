/* Which calls of match_pairs take the matrix units by default. */
#include "tests/testing.h"

#include "core/dispatch/choice.h"

static bool takes_tensor_among(int64_t rows, const char *type, const char *norm, int64_t length, int32_t card,
                               int32_t build) {
    cvp_features features = {.routine = "match_pairs"};
    cvp_add_word(&features, "type", type);
    cvp_add_word(&features, "norm", norm);
    cvp_add_number(&features, "len", length);
    cvp_add_number(&features, "n", rows);
    cvp_add_number(&features, "images", 32);
    cvp_derive_features(&features);
    cvp_dispatch dispatch = {0};
    assert_ok(cvp_card_of_architecture(card, &dispatch.card));
    dispatch.card.compiled_architecture = build;
    return strstr(cvp_choose(&dispatch, &features, NULL).variant, "tensor") != NULL;
}

static bool takes_tensor(const char *type, const char *norm, int64_t length, int32_t card, int32_t build) {
    return takes_tensor_among(2048, type, norm, length, card, build);
}

TEST(few_floats_are_filtered_from_32_elements) {
    assert_false(takes_tensor_among(1024, "f32", "l2", 31, 90, 90));
    assert_true(takes_tensor_among(1024, "f32", "l2", 32, 90, 90));
    assert_false(takes_tensor_among(1024, "f16", "l2", 31, 90, 90));
    assert_true(takes_tensor_among(1024, "f16", "l2", 32, 90, 90));
}

TEST(many_floats_are_filtered_under_l2_from_16_to_512_elements) {
    static const char *const types[] = {"f32", "f16"};
    for (int32_t i = 0; i < CVP_COUNT(types); i++) {
        assert_false(takes_tensor(types[i], "l2", 15, 90, 90));
        assert_true(takes_tensor(types[i], "l2", 16, 90, 90));
        assert_true(takes_tensor(types[i], "l2", 512, 90, 90));
        assert_false(takes_tensor(types[i], "l2", 513, 90, 90));
    }
    assert_false(takes_tensor("f32", "l1", 64, 90, 90));
    assert_true(takes_tensor("u8", "l2", 8, 90, 90));
}

TEST(the_card_and_the_build_must_both_have_the_instruction) {
    assert_false(takes_tensor("f32", "l2", 64, 75, 75));
    assert_false(takes_tensor("f32", "l2", 64, 120, 75));
    assert_true(takes_tensor("f32", "l2", 64, 80, 80));
    assert_true(takes_tensor("f32", "l2", 64, 120, 120));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(few_floats_are_filtered_from_32_elements),
                                       cmocka_unit_test(many_floats_are_filtered_under_l2_from_16_to_512_elements),
                                       cmocka_unit_test(the_card_and_the_build_must_both_have_the_instruction)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
