/* What the GPU backend's host code does on cards, and with builds, that are not at hand. */
#include "core/dispatch/table_rules.h"
#include "cvparity/cvparity.h"
#include "gpu/runtime/context.h"
#include "gpu/runtime/pool.h"
#include "gpu/runtime/scratch.h"
#include "gpu/runtime/timer.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/binding.h"
#include "harness/engine/cases/select.h"
#include "harness/results/case_lists.h"
#include "tests/gpu/pretended_card.h"
#include "tests/testing.h"

/* A card of one architecture with a build for another, and whether the library is to take it for a small one. */
static const struct {
    int32_t card, build;
    bool is_small;
} machines[] = {{75, 75},   {80, 80},  {86, 86},  {89, 89}, {90, 90},       {100, 100},
                {120, 120}, {120, 90}, {120, 75}, {90, 80}, {90, 90, true}, {90, 75, true}};

static cvp_card card_of(int32_t architecture, int32_t compiled_architecture) {
    cvp_card card;
    assert_ok(cvp_card_of_architecture(architecture, &card));
    card.compiled_architecture = compiled_architecture;
    return card;
}

static void set_small(bool is_small) {
    setenv(CVP_SMALL_DEVICE_VARIABLE, is_small ? "1" : "", 1);
}

/* Kept, since a new context reads its dispatch table. */
static cvp_gpu_context *contexts[CVP_COUNT(machines)];

static cvp_gpu_context *go_to_machine(int32_t index) {
    pretended.card = card_of(machines[index].card, machines[index].build);
    set_small(machines[index].is_small);
    if (!contexts[index])
        assert_ok(cvp_gpu_create_on_stream(0, NULL, &contexts[index]));
    pretended.card.shared_bytes_per_block = contexts[index]->limits.shared_bytes_per_block;
    contexts[index]->refused_bytes = 0;
    return contexts[index];
}

static int close_contexts(void **state) {
    (void)state;
    for (int32_t i = 0; i < CVP_COUNT(contexts); i++)
        cvp_gpu_destroy(contexts[i]);
    return 0;
}

/* A named variant may decline a case, but must not fail on it. */
static void enqueue_on_machine(int32_t index, const test_case *c, const void *args, int64_t operand_bytes) {
    cvp_gpu_context *context = go_to_machine(index);
    void *operands = NULL;
    assert_int_equal(cvp_pool_allocate(&operands, operand_bytes), cudaSuccess);

    const cvp_backend_routine routine = backend_routine(cvp_gpu_backend(), c->suite->name);
    for (int32_t i = 0; routine_variant(&routine, i); i++) {
        assert_ok(cvp_gpu_set_variant(context, routine_variant(&routine, i)));
        const cvp_status status = routine.run(&(cvp_call){.size = sizeof(cvp_call), .state = context}, args);
        if (status.code != CVP_OK && (i == 0 || status.code != CVP_UNSUPPORTED))
            fail_msg("%s, %s, on %s sm_%d with a build for sm_%d: %s", case_format(c).text,
                     routine_variant(&routine, i), machines[index].is_small ? "a small" : "an", machines[index].card,
                     machines[index].build, status.message);
        cvp_release_scratch(context);
    }
    assert_int_equal(cvp_pool_free(operands, operand_bytes), cudaSuccess);
    set_small(false);
}

static void enqueue_on_every_machine(const test_case *c) {
    if (backend_routine(cvp_gpu_backend(), c->suite->name).synchronises) /* a transfer, which the driver makes */
        return;
    problem p = {.c = *c};
    assert_ok(c->suite->generate(&p));
    assert_ok(problem_add_outputs(&p));
    cvp_mat *views = NULL;
    assert_ok(host_views_open(&p, &views));
    int64_t bytes = 0;
    for (int32_t i = 0; i < p.count; i++) {
        views[i].memory = p.operands[i].placement == PLACE_WITH_BACKEND ? CVP_DEVICE : CVP_HOST;
        bytes += cvp_span_bytes(&views[i]);
    }
    const int64_t padded_bytes = bytes + bytes / 2; /* for layouts and guard bands */
    void *args = problem_bind(&p, views);
    for (int32_t i = 0; i < CVP_COUNT(machines); i++)
        enqueue_on_machine(i, c, args, padded_bytes);
    free(args);
    host_views_free(&p, views);
    problem_free(&p);
}

static const suite *enqueue_id(const char *id) {
    test_case c;
    assert_ok(case_parse(id, &c));
    enqueue_on_every_machine(&c);
    return c.suite;
}

static void enqueue_written_cases(const suite *routine) {
    const selection wanted = {.kind = GRID_QUICK, .written_only = true, .filters = &routine->name, .filter_count = 1};
    case_list written = {0};
    assert_ok(select_cases(&wanted, &written));
    for (int64_t i = 0; i < written.count; i++)
        enqueue_on_every_machine(&written.cases[i]);
    free(written.cases);
}

/* A routine that is younger than the newest list brings its quick cases. */
TEST(every_must_pass_case_has_a_variant_on_every_card) {
    text_pool ids = {0};
    assert_ok(must_pass_read("2", &ids));
    uint64_t listed = 0; /* a bit for each routine */
    pretended.launches = 0;
    for (int64_t i = 0; i < ids.count; i++)
        listed |= UINT64_C(1) << cvp_routine_index(enqueue_id(ids.texts[i])->name);
    assert_true(pretended.launches > ids.count * CVP_COUNT(machines));
    text_pool_free(&ids);
    for (const suite *const *routine = all_suites; *routine; routine++)
        if (!(listed >> cvp_routine_index((*routine)->name) & 1))
            enqueue_written_cases(*routine);
}

TEST(so_have_the_calls_that_need_most_shared_memory) {
    static const char *const ids[] = {
        "cascade_detect/cascade=large/rows=300/cols=300",
        "knn/type=u8/norm=l2/len=512/k=32/nq=4096/nt=4096",
        "knn/type=u8/norm=hamming/len=512/k=32/nq=4096/nt=4096",
        "knn/type=f32/norm=l2/len=512/k=32/nq=4096/nt=4096",
        "knn/type=f16/norm=l2/len=512/k=32/nq=4096/nt=4096",
        "box_filter/type=f32/cn=4/size=31",
        "filter2d/type=f32/cn=4/size=31",
        "sep_filter2d/type=f32/cn=4/size=31",
    };
    for (int32_t i = 0; i < CVP_COUNT(ids); i++)
        enqueue_id(ids[i]);
}

TEST(a_small_device_has_little_of_everything) {
    cvp_gpu_context *context = NULL;
    pretended.card = card_of(90, 90);
    set_small(true);
    assert_ok(cvp_gpu_create_on_stream(0, NULL, &context));
    assert_int_equal(context->limits.shared_bytes_per_block, 64 << 10);
    assert_int_equal(context->limits.multiprocessors, 6);
    void *data = NULL;
    assert_status(cvp_gpu_scratch(context, (INT64_C(2) << 30) + 1, &data), CVP_OUT_OF_MEMORY, "scratch memory");
    assert_ok(cvp_gpu_scratch(context, INT64_C(2) << 30, &data));
    set_small(false);
    assert_ok(cvp_gpu_scratch(context, INT64_C(3) << 30, &data));
    cvp_gpu_destroy(context);
}

TEST(a_build_for_another_architecture_is_named_with_its_remedy) {
    cvp_gpu_context *context = NULL;
    pretended.card = card_of(86, 0);
    assert_status(cvp_gpu_create(0, &context), CVP_NO_DEVICE, "-DCMAKE_CUDA_ARCHITECTURES=86");
    pretended.card.architecture = 70;
    assert_status(cvp_gpu_create(0, &context), CVP_NO_DEVICE, "is an sm_70, and the GPU backend needs sm_75");
}

/* Gives whether the timer took launches for serialised. A held sample must succeed either way. */
static bool time_after_trial(int32_t blocking_holds) {
    cvp_gpu_timer timer = {0};
    cvp_sample sample;
    pretended = (pretended_card){card_of(90, 90), blocking_holds};
    assert_ok(cvp_gpu_timer_try_holding(&timer));
    assert_ok(cvp_gpu_timer_start(&timer, false, true, NULL));
    assert_ok(cvp_gpu_timer_finish(&timer, NULL, &sample));
    cvp_gpu_timer_free(&timer);
    return timer.cannot_hold;
}

TEST(serialised_launches_are_timed_without_the_hold) {
    assert_false(time_after_trial(0));
    assert_false(time_after_trial(2));
    assert_true(time_after_trial(INT32_MAX));
    setenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR", "/", 1);
    assert_true(time_after_trial(0));
    unsetenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_must_pass_case_has_a_variant_on_every_card),
        cmocka_unit_test(so_have_the_calls_that_need_most_shared_memory),
        cmocka_unit_test(a_small_device_has_little_of_everything),
        cmocka_unit_test(a_build_for_another_architecture_is_named_with_its_remedy),
        cmocka_unit_test(serialised_launches_are_timed_without_the_hold),
    };
    return cmocka_run_group_tests(tests, NULL, close_contexts);
}
