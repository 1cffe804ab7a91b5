#include <math.h>

#include "core/contracts/connectivity.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/work.h"
#include "harness/routines/connectivity/judge.h"

#define BYTE_LIMITS "lo=70/hi=110"

static const param params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    {"lo", PARAM_REAL, PARAM_CHANNELS, "0", -HUGE_VAL, HUGE_VAL, NULL, "how far a pixel may be below its neighbour"},
    {"hi", PARAM_REAL, PARAM_CHANNELS, "0", -HUGE_VAL, HUGE_VAL, NULL, "how far it may be above"},
    {"step", PARAM_REAL, PARAM_CHANNELS, "0", -1e30, 1e30, NULL, "what each further channel adds to both"},
    {"hi_step", PARAM_REAL, PARAM_CHANNELS, "0", -1e30, 1e30, NULL, "what it adds to hi besides"},
    IMAGE_FILL_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static cvp_status refuse(const test_case *c) {
    cvp_connectivity_mask_args args = CVP_CONNECTIVITY_MASK_DEFAULTS, call;
    args.src = shape_of(0, 0, (int32_t)case_integer(c, "cn"), case_depth(c, "type"));
    args.dst = shape_of(0, 0, 1, CVP_U8);
    return cvp_validate_connectivity_mask(&args, CVP_HOST, &call);
}

/* Every format: with differences that often meet a limit exactly, and over the type's whole range. */
static void list_formats(grid *g, const char *size) {
    grid_add(g, "type=u8,u16,s32,f32/cn=1,3,4/%s/lo=20/hi=31/step=3/fill=planted", size);
    grid_add(g, "type=u8/cn=1,3,4/%s/" BYTE_LIMITS "/step=17", size);
    grid_add(g, "type=u16/cn=1,3,4/%s/lo=40000/hi=20000/step=-999", size);
    grid_add(g, "type=s32/%s/lo=3e9/hi=1e9", size);
    grid_add(g, "type=f32/%s/lo=0.2/hi=0.4", size);
}

static void list_quick(grid *g) {
    list_formats(g, "rows=37/cols=131/layout=contiguous,roi");
    list_small_shapes(g, "type=u8/" BYTE_LIMITS);
    list_offsets(g, "type=u8/" BYTE_LIMITS);
    grid_add(g, "rows=70001/cols=1/layout=roi/" BYTE_LIMITS);
    grid_add(g, "type=u8,s32,f32/rows=9/cols=70/lo=-5.5,0,9.9999999999/hi=-3,9.9999999999/fill=planted");
    grid_add(g, "type=u8,u16,s32,f32/rows=19/cols=131/lo=0,inf/hi=1,1e300/fill=edges");
    grid_add(g, "type=s32/rows=19/cols=131/lo=4294967294/hi=2147483647/fill=edges");
    grid_add(g, "type=s32/rows=19/cols=131/lo=1e9/hi=3e9");
    /* The first channel's limits are equal, or 0, and the others' are not. */
    grid_add(g, "type=u8,u16,s32,f32/cn=3,4/rows=19/cols=64/lo=0,20/hi=0,20/step=0,9/hi_step=-9,9/fill=planted");
    list_formats(g, "rows=5/cols=64/layout=roi_first,roi_second");
    grid_add(g, "type=f32/rows=19/cols=131/lo=0,1e-43/fill=tiny,zeros,holes");
}

static void list_full(grid *g) {
    list_formats(g, "rows=1,4,5/cols=1,8,33/layout=pitched");
    list_formats(g, "rows=67/cols=1101/layout=pitched");
    list_large_shapes(g, "type=u8/" BYTE_LIMITS, 1);
    list_offsets(g, "type=u8/cn=3/lo=150/hi=190");
    list_offsets(g, "type=u16/lo=20000/hi=30000");
    grid_add(g, "rows=2097185/cols=1/" BYTE_LIMITS);
    grid_add(g, "rows=1/cols=16843030/" BYTE_LIMITS);
    grid_add(g, "type=u8,s32,f32/rows=19/cols=131/lo=-inf,-1e300,inf/hi=-inf,inf/fill=edges");
    grid_add(g, "type=f32/rows=131/cols=131/lo=1/hi=16777216/fill=bits,wide,edges");
}

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_quick(g);
    } else if (kind == GRID_FULL) {
        list_full(g);
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/layout=roi/" BYTE_LIMITS);
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8/" BYTE_LIMITS);
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "type=u8/" FULL_HD "/" BYTE_LIMITS);
    } else if (kind == GRID_BENCH) {
        list_bench_sizes(g, "type=u8/" BYTE_LIMITS);
        grid_add(g, "type=u8/cn=3/rows=4096/cols=4096/layout=contiguous,roi/" BYTE_LIMITS);
        grid_add(g, "type=u16/cn=4/rows=4096/cols=4096/lo=40000/hi=20000");
        grid_add(g, "type=f32/rows=4096/cols=4096/lo=0.2/hi=0.4");
    }
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = view_of(p, NULL, "src");
    return problem_add(p, "dst", ROLE_OUTPUT, shape_of(src.rows, src.cols, 1, CVP_U8), NULL);
}

static void finish_args(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_connectivity_mask_args *args = untyped;
    for (int32_t channel = 0; channel < CVP_COUNT(args->lo); channel++) {
        args->lo[channel] = case_real(&p->c, "lo") + channel * case_real(&p->c, "step");
        args->hi[channel] = case_real(&p->c, "hi") + channel * (case_real(&p->c, "step") + case_real(&p->c, "hi_step"));
    }
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_connectivity_mask_args args;
    bind_into(p, NULL, got, &args);
    judge_connectivity(&args, f);
}

static work estimate(const test_case *c) {
    return with_certain(
        c, WRITES_CERTAIN,
        memory_work(image_bytes(c, case_depth(c, "type")), case_real(c, "rows") * case_real(c, "cols")));
}

const suite connectivity_mask_suite = {
    SUITE_OF(connectivity_mask),
    .summary = "which of a pixel's four neighbours are close to it in value",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse,
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL
    "/lo=20,1,0.2,100,255,256,20000,-3/hi=20,1,0.4,100,255,256,20000,-3/step=1,7/hi_step=9,-9",
    .list_cases = list_cases,
    .generate = generate_source,
    .add_outputs = add_outputs,
    .finish_args = finish_args,
    .judge = judge,
    .estimate = estimate,
};
