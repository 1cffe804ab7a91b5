/* With a mirror a later variant's buffers are checked where they lie. It must miss nothing that reading them back
 * finds. */
#include "tests/testing.h"

#include "cvparity/cvparity.h"
#include "harness/base/random.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/trials/trial.h"

typedef enum slip {
    NONE,
    WRONG_VALUE,
    PADDING,
    GUARD,
    INPUT,
    READS_PADDING,
    NO_WORK,
    EARLY_WORK,
    EARLY_WRITE,
    SLIPS
} slip;

static struct {
    slip slip;
    int32_t slipping_call, calls, downloads, references;
    uint64_t key;
    bool declines;
} world;

static uint8_t overlaid_byte(const cvp_overlay *o, int64_t at) {
    if (at < o->begin || at >= o->end || (at - o->begin) % o->pitch >= o->row_bytes)
        return ((const uint8_t *)o->around)[at];
    return o->within ? ((const uint8_t *)o->within)[at] : 0;
}

static cvp_status write_overlays(cvp_platform *self, const cvp_overlay *overlays, int32_t count) {
    (void)self;
    for (const cvp_overlay *o = overlays; o < overlays + count; o++)
        for (int64_t at = 0; at < o->bytes; at++)
            ((uint8_t *)o->target)[at] = overlaid_byte(o, at);
    return cvp_ok();
}

static cvp_status match_overlays(cvp_platform *self, const cvp_overlay *overlays, int32_t count, bool *matches) {
    (void)self;
    *matches = true;
    for (const cvp_overlay *o = overlays; o < overlays + count; o++)
        for (int64_t at = 0; at < o->bytes; at++)
            *matches &= ((const uint8_t *)o->target)[at] == overlaid_byte(o, at);
    return cvp_ok();
}

static cvp_status counted_copy(cvp_platform *self, const cvp_mat *to, const cvp_mat *from) {
    (void)self;
    world.downloads++;
    copy_rows(to, from);
    return cvp_ok();
}

static uint8_t *some_byte(const cvp_mat *view) {
    if (view->rows == 0 || cvp_row_bytes(view) == 0)
        return view->data;
    return (uint8_t *)cvp_row(view, random_below(world.key, 0, view->rows)) +
           random_below(world.key, 1, cvp_row_bytes(view));
}

static cvp_status prepare(const cvp_call *call, const void *args) {
    (void)call;
    if (world.declines)
        return cvp_fail(CVP_UNSUPPORTED, "declined");
    if (world.slip == EARLY_WRITE)
        ((uint8_t *)((const cvp_transpose_args *)args)->dst.data)[-1] ^= 1;
    return world.slip == EARLY_WORK ? cvp_ref_transpose(args) : cvp_ok();
}

static cvp_status run(const cvp_call *call, const void *args) {
    (void)call;
    const cvp_transpose_args *a = args;
    const slip now = world.calls++ == world.slipping_call ? world.slip : NONE;
    if (now != NO_WORK && world.slip != EARLY_WORK)
        CVP_TRY(cvp_ref_transpose(a));
    if (now == WRONG_VALUE)
        *some_byte(&a->dst) ^= 1;
    if (now == INPUT)
        *some_byte(&a->src) ^= 1;
    if (now == PADDING)
        ((uint8_t *)a->dst.data)[cvp_row_bytes(&a->dst)] ^= 1;
    if (now == GUARD)
        ((uint8_t *)a->dst.data)[cvp_span_bytes(&a->dst)] ^= 1;
    if (world.slip == READS_PADDING) /* of the two poisons, one has that bit */
        *some_byte(&a->dst) ^= ((const uint8_t *)a->src.data)[-1] & 1;
    return cvp_ok();
}

static void count_reference(void *context, bool begins) {
    (void)context;
    world.references += begins;
}

typedef struct bench {
    run_plan plan;
    cvp_backend_routine row;
    contestant who;
    trial trial;
} bench;

static void open_bench(bench *b, const char *id) {
    *b = (bench){.plan.backend_count = 1,
                 .row = {"transpose", sizeof(cvp_transpose_args), .prepare = prepare, .run = run},
                 .who.platform = open_host_platform()};
    b->who.backend = (cvp_backend){sizeof(cvp_backend), sizeof b->row, "slips", "1", CVP_HOST, 1, .routines = &b->row};
    b->who.platform->enqueue_overlays = write_overlays;
    b->who.platform->match_overlays = match_overlays;
    b->who.platform->copy = counted_copy;
    b->who.platform->info.memory_bytes = INT64_C(1) << 40;
    test_case c;
    assert_ok(case_parse(id, &c));
    world.references = 0;
    trial_open_deferred(&b->trial, &b->plan, &b->who, &c, (reference_listener){count_reference, NULL});
}

static void close_bench(bench *b) {
    trial_close(&b->trial);
    b->who.platform->close(b->who.platform);
}

static verdict step_with(bench *b, slip kind, int32_t call) {
    world.slip = kind;
    world.slipping_call = call;
    world.calls = world.downloads = 0;
    world.key++;
    outcome result = {.variant = AUTO_VARIANT};
    trial_run(&b->trial, &result);
    return result.verdict;
}

static void every_slip_fails_and_taints_no_later_variant(void **state) {
    (void)state;
    const char *const ids[] = {"transpose/type=u8/rows=7/cols=13/layout=roi",
                               "transpose/type=s32/rows=33/cols=5/layout=pitched",
                               "transpose/type=u8/rows=1030/cols=1030/layout=roi"};
    for (int32_t i = 0; i < CVP_COUNT(ids); i++) {
        bench b;
        open_bench(&b, ids[i]);
        for (slip kind = WRONG_VALUE; kind < SLIPS; kind++) {
            for (int32_t call = 0; call < 2; call++) {
                assert_int_equal(step_with(&b, kind, call), VERDICT_FAIL);
                assert_int_equal(step_with(&b, NONE, 0), VERDICT_PASS);
            }
        }
        assert_int_equal(world.downloads, 0);
        close_bench(&b);
    }
}

static void the_reference_waits_for_a_variant_that_takes_the_case(void **state) {
    (void)state;
    bench b;
    open_bench(&b, "transpose/type=u8/rows=7/cols=13");
    world.declines = true;
    assert_int_equal(step_with(&b, NONE, 0), VERDICT_UNSUPPORTED);
    assert_int_equal(world.references, 0);
    world.declines = false;
    for (int32_t variant = 0; variant < 2; variant++)
        assert_int_equal(step_with(&b, NONE, 0), VERDICT_PASS);
    assert_int_equal(world.references, 1);
    close_bench(&b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_slip_fails_and_taints_no_later_variant),
        cmocka_unit_test(the_reference_waits_for_a_variant_that_takes_the_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
