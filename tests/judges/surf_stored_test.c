/* The reference against OpenCV's stored results, and against itself on other numbers of threads. */
#include <omp.h>
#include <stdio.h>

#include "harness/routines/surf/stored.h"
#include "tests/judges/surf_fixture.h"

TEST(the_reference_gives_the_stored_results) {
    stored_tally total = {0};
    for (int32_t i = 0; i < STORED_RESULT_COUNT; i++) {
        char id[CASE_ID_SIZE];
        snprintf(id, sizeof id, "surf/%s", stored_results[i].id);
        answers x = open_answers(id);
        const cvp_surf_features found = {output(&x, "found.keypoints"), output(&x, "found.descriptors"),
                                         output(&x, "found.count")};
        finding f = {0};
        const stored_tally tally = judge_against_stored(&x.p.c, &found, &f);
        if (f.wrong)
            fail_msg("%s: %s", id, f.detail);
        total.keypoints += tally.keypoints;
        total.descriptors += tally.descriptors;
        total.inexact_descriptors += tally.inexact_descriptors;
        close_answers(&x);
    }
    print_message("%d descriptors differ in their bits\n", (int32_t)total.inexact_descriptors);
    assert_int_equal(total.keypoints, 8138);
    assert_int_equal(total.descriptors, 5145);
    assert_true(1000 * total.inexact_descriptors <= total.descriptors);
}

TEST(a_fault_that_the_reference_shares_is_still_found) {
    answers x = open_answers("surf/image=astronaut_small/rows=61/cols=97");
    nudge(&((cvp_keypoint *)row_of(&x, "found.keypoints", 3))->x);
    nudge(&((cvp_keypoint *)problem_view(&x.p, x.expected, "found.keypoints", 0).data)[3].x);
    expect_objections(&x, STRICT | ALONE, "OpenCV's stored astronaut_small");
    close_answers(&x);
}

TEST(the_thread_count_changes_nothing) {
    const char *const ids[] = {"surf/image=periodic/rows=300/cols=333/capacity=500", "surf/threshold=900/mask=drawn",
                               "surf_match/rows=200/cols=250/sampling=fast", "integral/rows=1031/cols=1283"};
    const int32_t usual = omp_get_max_threads();
    for (int32_t i = 0; i < CVP_COUNT(ids); i++) {
        omp_set_num_threads(1);
        answers x = open_answers(ids[i]);
        for (int32_t threads = 2; threads <= 7; threads += 5) {
            omp_set_num_threads(threads);
            for (int32_t k = 0; k < x.p.count; k++)
                if (x.p.operands[k].role == ROLE_OUTPUT)
                    memset(x.got[k].data, 0x5a, (size_t)cvp_span_bytes(&x.got[k]));
            run_reference(&x.p, x.got);
            for (int32_t k = 0; k < x.p.count; k++)
                assert_memory_equal(x.got[k].data, x.expected[k].data, (size_t)cvp_span_bytes(&x.got[k]));
        }
        close_answers(&x);
    }
    omp_set_num_threads(usual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_gives_the_stored_results),
        cmocka_unit_test(a_fault_that_the_reference_shares_is_still_found),
        cmocka_unit_test(the_thread_count_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
