#include <string.h>

#include "cvparity/matrix.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/image_masks.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/common/work.h"
#include "harness/routines/matrix/destination.h"

static const param params[] = {
    DEPTH_PARAM, IMAGE_SIZE_PARAMS, IMAGE_MASK_PARAM, IMAGE_FILL_PARAM, IN_PLACE_PARAM, IMAGE_OFFSET_PARAM, {0},
};

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_depths_and_channels(g, "mask=none,random/fill=bits", 4, 1);
        list_depths(g, "mask=channels/fill=bits", 4, 1);
        list_crossed(g, "mask=random,channels/fill=bits", 4);
        grid_add(g, "type=u8,f32/rows=5/cols=60,64/mask=none,random/" MIXED_LAYOUTS);
        list_small_shapes(g, "type=u8/mask=none,random");
        list_limit_shapes(g, "type=u8/mask=none,random");
        list_offsets(g, "type=u8/mask=random");
        grid_add(g, "type=f32,f64/rows=3/cols=83/mask=none,random/fill=nan_bits");
        grid_add(g, "type=f32/cn=3/rows=37/cols=131/mask=none,sparse,last,zero,full,empty/fill=edges");
        grid_add(g, "type=u8,f64/cn=3/rows=37/cols=131/mask=none,random/in_place=1/layout=roi");
    } else if (kind == GRID_FULL) {
        list_depths_and_channels(g, "mask=channels/fill=bits", 4, 3);
        list_depths(g, "mask=sparse,last,zero,full", 4, 2);
        list_depths(g, "mask=none,channels/in_place=1", 4, 0);
        grid_add(g, "type=f32,f64/rows=256/cols=256/mask=none,random/fill=every,edges");
        list_large_shapes(g, "type=u8/mask=none,random", 1);
        list_large_shapes(g, "type=f32/cn=3/mask=random", 12);
        list_offsets(g, "type=u8");
        list_offsets(g, "type=u8/cn=3/mask=random");
        list_offsets(g, "type=u16/cn=2/mask=channels");
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/mask=random/layout=roi");
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8/mask=random");
    } else if (kind == GRID_BENCH) {
        list_bench_sizes(g, "type=u8/mask=random");
        grid_add(g, ALL_DEPTHS "/cn=1,2,3,4/" LARGEST_IMAGE);
        list_bench_depths(g, "mask=none", 4, 1);
        list_bench_depths(g, "mask=random", 4, 1);
    }
}

static cvp_status generate(problem *p) {
    const cvp_type type = case_depth(&p->c, "type");
    CVP_TRY(generate_source(p));
    if (case_has_mask(&p->c) && !case_integer(&p->c, "in_place"))
        CVP_TRY(add_masked_destination(p, type));
    return add_image_mask(p);
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = source_view(p, NULL);
    if (problem_find(p, "dst", 0) >= 0 || problem_find(p, "mask", 0) < 0)
        return add_destination(p, src.type);
    cvp_mat dst;
    CVP_TRY(problem_add(p, "dst", ROLE_UPDATED, src, &dst));
    if (!cvp_is_empty(&dst))
        memset(dst.data, 0, (size_t)cvp_span_bytes(&dst));
    return cvp_ok();
}

static work estimate(const test_case *c) {
    if (case_integer(c, "in_place"))
        return unbounded_work(0, 0); /* nothing has to move */
    return masked_write_work(c, 1);
}

const suite copy_to_suite = {
    SUITE_OF(copy_to),
    .summary = "the selected pixels of one matrix into another",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL,
    .list_cases = list_cases,
    .generate = generate,
    .add_outputs = add_outputs,
    .judge = judge_copied_source,
    .estimate = estimate,
};
