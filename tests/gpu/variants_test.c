/* The families look up a variant's shape without a check, so each must have refused an unknown name before. */
#include <stdlib.h>

#include "harness/engine/cases/select.h"
#include "harness/engine/trials/trial.h"
#include "tests/gpu/gpu_test.h"

static void assert_refuses_unknown_variant(const contestant *gpu, cvp_gpu_context *context, const char *routine) {
    case_list quick;
    assert_ok(select_cases(
        &(selection){.written_only = true, .kind = GRID_QUICK, .filters = &routine, .filter_count = 1}, &quick));
    static const run_plan plan = {.backend_count = 1};
    trial t;
    trial_open(&t, &plan, gpu, &quick.cases[0]);
    assert_ok(t.readiness);
    assert_ok(stage_open(&t.stage, &t.problem, gpu->platform, false));
    assert_ok(cvp_gpu_set_variant(context, "auto"));
    assert_ok(cvp_gpu_reserve(context, routine, t.stage.args));
    assert_ok(cvp_gpu_set_variant(context, "imagined"));
    assert_refused(cvp_gpu_reserve(context, routine, t.stage.args), CVP_UNSUPPORTED, "imagined");
    trial_close(&t);
    free(quick.cases);
}

static void every_routine_refuses_an_unknown_variant(void **state) {
    contestant gpu = {0};
    assert_ok(backend_load("gpu", NULL, &gpu.backend));
    assert_ok(cvp_open_cuda_platform(0, CVP_MODE_DEFAULT, &gpu.platform));
    for (const suite *const *s = all_suites; *s; s++)
        assert_refuses_unknown_variant(&gpu, *state, (*s)->name);
    gpu.platform->close(gpu.platform);
}

int main(void) {
    if (device_is_absent())
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_routine_refuses_an_unknown_variant, open_context, close_context)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
