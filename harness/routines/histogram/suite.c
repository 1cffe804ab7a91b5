#include <math.h>

#include "core/base/types.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/work.h"
#include "harness/routines/histogram/judge.h"

static const param params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    {"bins", PARAM_INTEGER, PARAM_HEADLINE, "256", 1, CVP_HIST_MAX_BINS, NULL, "the number of bins"},
    {"lower", PARAM_INTEGER, 0, NULL, -CVP_HIST_MAX_LEVEL, CVP_HIST_MAX_LEVEL, NULL,
     "the least value counted; the type's if left out"},
    {"upper", PARAM_INTEGER, 0, NULL, -CVP_HIST_MAX_LEVEL, CVP_HIST_MAX_LEVEL, NULL,
     "the first value not counted; beyond the type's if left out"},
    IMAGE_FILL_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static double level(const test_case *c, const char *key, double fallback) {
    return case_has(c, key) ? case_real(c, key) : fmax(fmin(fallback, CVP_HIST_MAX_LEVEL), -CVP_HIST_MAX_LEVEL);
}

static cvp_hist_even_args levels_of(const test_case *c, cvp_type type) {
    cvp_hist_even_args args = CVP_HIST_EVEN_DEFAULTS;
    args.lower = (int32_t)level(c, "lower", cvp_traits_of(type)->lowest);
    args.upper = (int32_t)level(c, "upper", cvp_traits_of(type)->highest + 1);
    return args;
}

static cvp_status refuse(const test_case *c) {
    const cvp_hist_even_args args = levels_of(c, case_depth(c, "type"));
    return args.lower < args.upper ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "lower: must be below upper");
}

/* Bins whose width is a power of two invite a shift, which must not forget where they start. */
static void list_shifted_bins(grid *g) {
    static const int32_t counts[] = {256, 64, 1024}, widths[] = {1, 4}, starts[] = {-128, 3};
    for (int32_t i = 0; i < CVP_COUNT(counts); i++)
        for (int32_t j = 0; j < CVP_COUNT(widths); j++)
            for (int32_t k = 0; k < CVP_COUNT(starts); k++)
                grid_add(g, "type=u8,u16,s16/rows=256/cols=256/bins=%d/lower=%d/upper=%d/fill=every", counts[i],
                         starts[k], starts[k] + counts[i] * widths[j]);
}

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_small_shapes(g, "type=u8,s16");
        list_offsets(g, "type=u8");
        list_shifted_bins(g);
        list_limit_shapes(g, "fill=uniform");
        grid_add(g, "rows=480/cols=640/fill=highest,areas"); /* long runs in aligned rows */
        grid_add(g, "rows=4099/cols=4099/fill=highest");     /* a count that f32 cannot hold */
        grid_add(g, "type=u8,u16,s16/rows=257/cols=256/bins=1,7,256,1000,65536/fill=every/layout=roi");
        grid_add(g, "type=u8,u16,s16/rows=256/cols=256/bins=3,49,300/lower=-9,17/upper=66,255/fill=every");
        grid_add(g,
                 "type=u16,s16/rows=256/cols=256/bins=385,12288,12289,65535/lower=-524288,1/upper=524287/fill=every");
        grid_add(g, "type=u8,u16,s16/rows=300/cols=301/fill=lowest,highest,few/layout=pitched");
    } else if (kind == GRID_FULL) {
        list_large_shapes(g, "type=u8", 1);
        list_large_shapes(g, "type=s16/bins=1000", 2);
        list_offsets(g, "type=u16");
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/fill=highest");
    } else if (kind == GRID_BENCH) {
        list_bench_sizes(g, "type=u8");
        grid_add(g, LARGEST_IMAGE "/fill=highest");
        grid_add(g, LARGEST_IMAGE "/layout=roi");
        grid_add(g, "type=u16/" LARGEST_IMAGE "/bins=256,4096");
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8");
    }
}

static cvp_status add_outputs(problem *p) {
    return problem_add(p, "histogram", ROLE_OUTPUT, shape_of(1, case_integer(&p->c, "bins"), 1, CVP_S64), NULL);
}

static void finish_args(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_hist_even_args *args = untyped;
    const cvp_hist_even_args levels = levels_of(&p->c, view_of(p, NULL, "src").type);
    args->lower = levels.lower;
    args->upper = levels.upper;
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_hist_even_args args;
    bind_into(p, got, got, &args);
    judge_histogram(&args, f);
}

/* With one bin, or with chosen levels, all of a type's values may count alike. */
static work estimate(const test_case *c) {
    const bool tells_apart = case_integer(c, "bins") > 1 && !case_has(c, "lower") && !case_has(c, "upper");
    const work w = memory_work(image_bytes(c, case_depth(c, "type")), sizeof(int64_t) * case_real(c, "bins"));
    return with_certain(c, tells_apart ? ALL_BYTES_CERTAIN : NO_BYTES_CERTAIN, w);
}

const suite hist_even_suite = {
    SUITE_OF(hist_even),
    .summary = "a histogram with bins of equal width",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse,
    .common_calls = common_formats,
    .usual = "type=u8/cn=1/fill=bright,photo/x=1,2,3,4,8,5..63/bins=256,16,64,1,2,10,180,255,257,1024,4096,16384,65536/"
             "lower=0,1,-128,10,-32768/"
             "upper=256,255,180,100,1000,32768,65535,65536",
    .list_cases = list_cases,
    .generate = generate_source,
    .add_outputs = add_outputs,
    .finish_args = finish_args,
    .judge = judge,
    .estimate = estimate,
};
