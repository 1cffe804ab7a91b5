#include "cvparity/geometry.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/geometry/judge.h"

static const char *const axis_names[] = {"x", "y", "both", NULL};

static const param params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    {"axis", PARAM_CHOICE, PARAM_HEADLINE, "x", 0, 0, axis_names, "x reverses each row, y the order of the rows"},
    IMAGE_FILL_PARAM,
    IN_PLACE_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_depths_and_channels(g, "axis=x/fill=bits", 4, 0);
        list_depths(g, "axis=y,both/fill=bits/in_place=0,1", 4, 1);
        list_small_shapes(g, "type=u8/axis=both/in_place=0,1");
        list_offsets(g, "type=u8/cn=3");
        grid_add(g, "type=u8/cn=1,2,3/rows=5/cols=48/axis=x,both/in_place=1");
        grid_add(g, "type=u8/cn=3/rows=6,7/cols=86,87/axis=x,y,both/in_place=1/layout=roi");
        grid_add(g, "type=f32/cn=1,4/rows=9/cols=131/axis=x,both/fill=edges/in_place=0,1");
        grid_add(g, "type=u8/rows=65539/cols=2/axis=both");
        grid_add(g, "type=u8/cn=1,3,4/rows=480/cols=640/axis=x,y,both/layout=roi_first,roi_second");
        grid_add(g, "type=u8,u16,f32/cn=1,3/rows=3/cols=80/axis=x,y/layout=roi_first,roi_second");
    } else if (kind == GRID_FULL) {
        list_depths_and_channels(g, "axis=both/fill=bits", 4, 2);
        list_depths_and_channels(g, "axis=x/fill=bits/in_place=1", 4, 1);
        grid_add(g, ALL_DEPTHS "/cn=1,2,3,4/rows=5/cols=38/axis=y,both/fill=bits/in_place=0,1");
        list_large_shapes(g, "type=u8/cn=3/axis=both", 3);
        list_limit_shapes(g, "type=u8/axis=both/in_place=0,1");
        list_offsets(g, "type=u8/axis=x,y");
        grid_add(g, "type=u8,u16/cn=2,4/rows=17/cols=83/layout=roi");
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/axis=both/layout=roi");
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8/cn=3");
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "type=u8/cn=3/" FULL_HD);
    } else if (kind == GRID_BENCH) {
        grid_add(g, "type=u8/cn=3/" LARGEST_IMAGE "/axis=x,y");
        grid_add(g, "type=u8/" LARGEST_IMAGE "/axis=both/layout=roi");
        grid_add(g, "type=u8,u16,f32/cn=1,3,4/" ULTRA_HD);
        grid_add(g, "type=u8/cn=3/" ULTRA_HD "/in_place=1");
    }
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_mat src = source_view(p, NULL), dst = view_of(p, got, "dst");
    const cvp_flip_axis axis = (cvp_flip_axis)(CVP_FLIP_X + case_integer(&p->c, "axis"));
    pixel_order order = {.per_row = src.cols, .per_col = 1};
    if (axis != CVP_FLIP_Y)
        order.origin += src.cols - 1, order.per_col = -1;
    if (axis != CVP_FLIP_X)
        order.origin += (src.rows - 1) * src.cols, order.per_row = -src.cols;
    judge_moved(&dst, &src, order, f);
}

const suite flip_suite = {
    SUITE_OF(flip),
    .summary = "the mirror image about either axis or both",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL,
    .list_cases = list_cases,
    .generate = generate_source,
    .add_outputs = add_like_source,
    .judge = judge,
    .estimate = estimate_as_copy,
};
