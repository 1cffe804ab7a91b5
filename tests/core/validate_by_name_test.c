#include "tests/testing.h"

#include "cvparity/cvparity.h"

static double first[16], second[16];

TEST(every_routine_refuses_what_the_reference_refuses_in_the_same_words) {
    const cvp_backend *ref = cvp_ref_backend();
    for (const cvp_backend_routine *routine = ref->routines; routine < ref->routines + ref->routine_count; routine++) {
        uint32_t *blank = calloc(1, routine->args_size);
        assert_non_null(blank);
        assert_refused(cvp_validate(routine->name, NULL, CVP_HOST), "args: is NULL");
        assert_refused(cvp_validate(routine->name, blank, CVP_HOST), "args.size");
        blank[0] = routine->args_size;
        const cvp_status wanted = routine->run(&(cvp_call){.size = sizeof(cvp_call), .routine = routine->name}, blank);
        assert_refused(cvp_validate(routine->name, blank, CVP_HOST), wanted.message);
        free(blank);
    }
}

TEST(each_reduction_gets_its_own_checks) {
    cvp_sum_args args = CVP_SUM_DEFAULTS;
    args.src = cvp_mat_view(first, 2, 2, 2, CVP_U8, CVP_DEVICE);
    args.sum = cvp_mat_view(second, 1, 2, 1, CVP_F64, CVP_DEVICE);
    assert_ok(cvp_validate("sum", &args, CVP_DEVICE));
    assert_ok(cvp_validate("sqr_sum", &args, CVP_DEVICE));
    assert_refused(cvp_validate("sum", &args, CVP_HOST), "src: its memory is device");
    assert_refused(cvp_validate("min_max", &args, CVP_DEVICE), "src: has 2 channels");
}

TEST(a_transfer_has_one_side_on_the_host) {
    cvp_transfer_args args = CVP_UPLOAD_DEFAULTS;
    args.src = cvp_mat_view(first, 2, 2, 1, CVP_U8, CVP_HOST);
    args.dst = cvp_mat_view(second, 2, 2, 1, CVP_U8, CVP_DEVICE);
    assert_ok(cvp_validate("upload", &args, CVP_DEVICE));
    assert_refused(cvp_validate("download", &args, CVP_DEVICE), "src: its memory is host");
    assert_refused(cvp_validate("upload", &args, CVP_HOST), "dst: its memory is device");
}

TEST(a_wrong_name_or_memory_is_refused) {
    const cvp_sum_args args = CVP_SUM_DEFAULTS;
    assert_refused(cvp_validate("product", &args, CVP_HOST), "\"product\"");
    assert_refused(cvp_validate(NULL, &args, CVP_HOST), "routine: is NULL");
    assert_refused(cvp_validate("sum", &args, CVP_MEMORY_UNSET), "memory: 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_routine_refuses_what_the_reference_refuses_in_the_same_words),
        cmocka_unit_test(each_reduction_gets_its_own_checks),
        cmocka_unit_test(a_transfer_has_one_side_on_the_host),
        cmocka_unit_test(a_wrong_name_or_memory_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
