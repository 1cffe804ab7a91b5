#include "harness/routines/reduce/judge_integral.h"

#include "cvparity/reduce.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/common/work.h"

static const param params[] = {
    U8_PARAM, IMAGE_SIDE_PARAMS, IMAGE_FILL_PARAM, IMAGE_OFFSET_PARAM, {0},
};

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        grid_add(g, "rows=0,1,37/cols=0,1,131");
        grid_add(g, "rows=5/cols=15,16,17,127,128,129/layout=pitched");
        grid_add(g, "rows=31,32,33,65/cols=257/fill=highest/layout=roi");
        grid_add(g, "rows=67/cols=1031/x=1,3,15");
        grid_add(g, "rows=3/cols=125,126,127,128/x=0,1,2,3");
        grid_add(g, "rows=5/cols=63,64/" MIXED_LAYOUTS);
        grid_add(g, "rows=300/cols=301/fill=uniform,lowest,planted");
        grid_add(g, "rows=70001/cols=1");
        grid_add(g, "rows=1/cols=70001");
        grid_add(g, "rows=4211/cols=4099/fill=highest"); /* wraps */
    } else if (kind == GRID_FULL) {
        grid_add(g, "rows=63,64,129/cols=255,256,511,512,513,1023,1024,2047,2049,4097");
        grid_add(g, "rows=1031/cols=2053/layout=contiguous,pitched,roi");
        grid_add(g, "rows=70001/cols=19");
        grid_add(g, "rows=19/cols=70001");
    } else if (kind == GRID_HUGE) {
        grid_add(g, "rows=32771/cols=32779"); /* over 2^32 bytes of output */
    } else if (kind == GRID_BENCH) {
        grid_add(g, FULL_HD);
        grid_add(g, ULTRA_HD);
        grid_add(g, LARGEST_IMAGE);
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "fill=uniform");
    }
}

static cvp_status generate(problem *p) {
    const test_case *c = &p->c;
    cvp_mat src;
    CVP_TRY(
        problem_add(p, "src", ROLE_INPUT, shape_of(case_integer(c, "rows"), case_integer(c, "cols"), 1, CVP_U8), &src));
    p->operands[0].shift = (int32_t)case_integer(c, "x");
    CVP_TRY(fill_image(&src, (image_fill)case_integer(c, "fill"), case_data_key(c)));
    return cvp_ok();
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = view_of(p, NULL, "src");
    return problem_add(p, "dst", ROLE_OUTPUT, shape_of(src.rows + 1, src.cols + 1, 1, CVP_U32), NULL);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_mat src = view_of(p, NULL, "src"), dst = view_of(p, got, "dst");
    judge_integral(&src, &dst, f);
}

static work estimate(const test_case *c) {
    const double rows = case_real(c, "rows"), cols = case_real(c, "cols");
    return with_certain(c, ALL_BYTES_CERTAIN, memory_work(rows * cols, sizeof(uint32_t) * (rows + 1) * (cols + 1)));
}

const suite integral_suite = {
    SUITE_OF(integral),
    .summary = "the summed-area table of an 8-bit image",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .common_calls = (const char *const[]){"type=u8", NULL},
    .usual = USUAL_IMAGES "/fill=bright,photo",
    .list_cases = list_cases,
    .generate = generate,
    .add_outputs = add_outputs,
    .judge = judge,
    .estimate = estimate,
};
