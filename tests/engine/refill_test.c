/* The `refill` drill and the hiding of data from `prepare`, against backends that keep results, in every routine. */
#include "tests/engine/pretended_device.h"

#include "harness/base/memory.h"

enum { MOST_FIELD_VIEWS = 64 };

/* The outputs of an earlier call, and the inputs that they are for. */
static struct {
    cvp_mat copies[MOST_FIELD_VIEWS];
    bool is_kept;
} kept;

typedef bool (*view_action)(const cvp_mat *view, cvp_mat *copy);

/* Acts on the call's data or outputs, and counts for how many the action gives true. */
static int32_t for_views(const cvp_call *call, const void *args, bool outputs, view_action act) {
    const suite *routine;
    assert_ok(suite_named(call->routine, &routine));
    int32_t place = 0, count = 0;
    for (const cvp_field *field = routine->contract->fields; field->name; field++) {
        const cvp_mat *views = cvp_views_of(field, args).items;
        for (int64_t i = 0; field->kind == CVP_FIELD_MATRIX && i < cvp_views_of(field, args).count; i++, place++) {
            assert_true(place < MOST_FIELD_VIEWS);
            if (outputs == (field->role >= CVP_ROLE_UPDATED) && !cvp_is_empty(&views[i]))
                count += act(&views[i], &kept.copies[place]);
        }
    }
    return count;
}

static bool keep(const cvp_mat *view, cvp_mat *copy) {
    free(copy->data);
    assert_ok(host_matrix("kept", *view, copy));
    copy_rows(copy, view);
    return true;
}

static bool give_back(const cvp_mat *view, cvp_mat *copy) {
    copy_rows(view, copy);
    return true;
}

/* As a key made of a few values is unlikely to change with one. */
static bool differs_widely(const cvp_mat *view, cvp_mat *copy) {
    int64_t values = 0;
    const int64_t size = cvp_type_size(view->type);
    for (int64_t row = 0; row < view->rows; row++)
        for (int64_t at = 0; at < cvp_row_bytes(view); at += size)
            values += memcmp((uint8_t *)cvp_row(view, row) + at, (uint8_t *)cvp_row(copy, row) + at, (size_t)size) != 0;
    return values > 1;
}

/* One pixel changes much of an integral, and seldom moves an object, so there the key is the second row. */
static bool differs_at_the_top(const cvp_mat *view, cvp_mat *copy) {
    return view->rows > 1 && memcmp(cvp_row(view, 1), cvp_row(copy, 1), (size_t)cvp_row_bytes(view)) != 0;
}

static cvp_status work_and_keep(const cvp_call *call, const void *args) {
    for_views(call, args, false, keep);
    CVP_TRY(run_at_once(call, args));
    kept.is_kept = for_views(call, args, true, keep) > 0;
    return cvp_ok();
}

static cvp_status forget(const cvp_call *call, const void *args) {
    (void)call, (void)args;
    kept.is_kept = false;
    return cvp_ok();
}

static cvp_status run_once(const cvp_call *call, const void *args) {
    if (!kept.is_kept)
        return work_and_keep(call, args);
    for_views(call, args, true, give_back);
    return cvp_ok();
}

static cvp_status run_on_wide_changes(const cvp_call *call, const void *args) {
    const bool looks_at_top =
        strcmp(call->routine, "surf_hessian") == 0 || strcmp(call->routine, "cascade_detect") == 0;
    kept.is_kept =
        kept.is_kept && for_views(call, args, false, looks_at_top ? differs_at_the_top : differs_widely) == 0;
    return run_once(call, args);
}

/* Among each routine's quick drills, one fails with that message. */
static void assert_caught_everywhere(cvp_backend_routine row, const char *message) {
    const case_list quick = all_quick_cases();
    /* Under `portable` the unused part of a list may hold the poison of an earlier call. */
    const run_plan plan = {.profile = PROFILE_PORTABLE};
    for (const suite *const *s = all_suites; *s; s++) {
        bool is_caught = false;
        for (const test_case *c = quick.cases; c < quick.cases + quick.count && !is_caught; c++) {
            if (c->suite != *s || c->drill != DRILL_REFILL)
                continue;
            const outcome result = try_on_device(case_format(c).text, row, plan);
            is_caught = result.verdict == VERDICT_FAIL && strstr(result.finding.detail, message);
        }
        if (!is_caught)
            fail_msg("%s escapes", (*s)->name);
    }
    free(quick.cases);
}

TEST(a_result_that_is_kept_fails) {
    const cvp_backend_routine row = {.prepare = forget, .run = run_once};
    assert_caught_everywhere(row, "drill refill, other data");
}

TEST(a_result_that_is_kept_while_most_values_stay_fails) {
    const cvp_backend_routine row = {.prepare = forget, .run = run_on_wide_changes};
    assert_caught_everywhere(row, "drill refill, one ");
}

TEST(work_in_prepare_fails_without_a_drill) {
    const cvp_backend_routine row = {.prepare = work_and_keep, .run = run_once};
    assert_int_equal(try_on_device("hist_even/rows=9/cols=20", row, (run_plan){0}).verdict, VERDICT_FAIL);
}

static cvp_status require_taps(const cvp_call *call, const void *args) {
    (void)call;
    const cvp_mat *taps = &((const cvp_filter2d_args *)args)->kernel;
    if (kept.is_kept)
        assert_memory_equal(taps->data, kept.copies[0].data, (size_t)cvp_span_bytes(taps));
    kept.is_kept = keep(taps, &kept.copies[0]);
    return cvp_ok();
}

static cvp_status run_on_prepared_taps(const cvp_call *call, const void *args) {
    CVP_TRY(require_taps(call, args));
    return run_at_once(call, args);
}

TEST(settings_are_there_for_prepare_and_stay) {
    kept.is_kept = false;
    const cvp_backend_routine row = {.prepare = require_taps, .run = run_on_prepared_taps};
    assert_int_equal(try_on_device("filter2d/rows=9/cols=20/size=3/drill=refill", row, (run_plan){0}).verdict,
                     VERDICT_PASS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_that_is_kept_fails),
        cmocka_unit_test(a_result_that_is_kept_while_most_values_stay_fails),
        cmocka_unit_test(work_in_prepare_fails_without_a_drill),
        cmocka_unit_test(settings_are_there_for_prepare_and_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
