#include "cvparity/geometry.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/geometry/judge.h"

static const param params[] = {DEPTH_PARAM, IMAGE_SIZE_PARAMS, IMAGE_FILL_PARAM, IMAGE_OFFSET_PARAM, {0}};

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_depths_and_channels(g, "fill=bits", 4, 0);
        list_small_shapes(g, "type=u8");
        list_offsets(g, "type=u8");
        grid_add(g, "type=u8,u16,f32/cn=1,3/rows=131/cols=149/fill=bits/layout=pitched,roi");
        grid_add(g, "type=u8/rows=127,128,129/cols=127,128,129");
        grid_add(g, "type=f32/rows=64/cols=64/fill=edges");
        grid_add(g, "type=u8,u16,f32,f64/cn=1,2,3,4/rows=80/cols=80/fill=bits/layout=roi_first,roi_second");
    } else if (kind == GRID_FULL) {
        grid_add(g, "type=u8,s16,f32,f64/cn=1,2,3,4/rows=127,128/cols=193/fill=bits/layout=contiguous,pitched,roi");
        grid_add(g, "type=u8/rows=1031/cols=2053/layout=contiguous,pitched,roi");
        grid_add(g, "type=f32/rows=16411/cols=67/fill=bits");
        grid_add(g, "type=u8/rows=2100001/cols=2");
        grid_add(g, "type=u8/rows=2/cols=2100001");
        list_offsets(g, "type=u8/cn=3");
        list_offsets(g, "type=u16/cn=2");
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/layout=roi");
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8");
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "type=u8/" FULL_HD);
    } else if (kind == GRID_BENCH) {
        grid_add(g, "type=u8,f32/" LARGEST_IMAGE "/layout=contiguous,roi");
        grid_add(g, "type=u8,u16,f32/cn=3,4/" ULTRA_HD);
        grid_add(g, "type=u16,f64/rows=4096/cols=4096");
    }
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = view_of(p, NULL, "src");
    return problem_add(p, "dst", ROLE_OUTPUT, shape_of(src.cols, src.rows, src.channels, src.type), NULL);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_mat src = view_of(p, NULL, "src"), dst = view_of(p, got, "dst");
    judge_moved(&dst, &src, (pixel_order){.per_row = 1, .per_col = src.cols}, f);
}

const suite transpose_suite = {
    SUITE_OF(transpose),
    .summary = "rows into columns",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL,
    .list_cases = list_cases,
    .generate = generate_source,
    .add_outputs = add_outputs,
    .judge = judge,
    .estimate = estimate_as_copy,
};
