#include "cvparity/matrix.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/common/work.h"
#include "harness/routines/matrix/destination.h"

static const char *const host_names[] = {"pageable", "pinned", NULL};

static const param params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    {"host", PARAM_CHOICE, PARAM_HEADLINE, "pageable", 0, 0, host_names, "the kind of host memory"},
    {"blocking", PARAM_INTEGER, 0, "0", 0, 1, NULL, "1: the call returns when the copy is complete"},
    IMAGE_FILL_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_small_shapes(g, "type=u8/cn=3");
        list_limit_shapes(g, "type=u8");
        list_depths(g, "host=pinned/fill=bits", 4, 0);
        grid_add(g, "type=u8/rows=5/cols=83/host=pageable,pinned/layout=roi_first,roi_second,same_pitch");
        grid_add(g, "type=f32/rows=37/cols=131/host=pageable,pinned/blocking=1/fill=bits/layout=contiguous,roi");
        /* Large enough to be packed or staged, and ending inside a word. */
        grid_add(g, "type=u8,s16/cn=1,3/rows=601/cols=443/host=pageable,pinned/" MIXED_LAYOUTS);
        /* Large enough to go in bands or chunks, which do not divide it. */
        grid_add(g, "cn=3/rows=1031/cols=2053/host=pageable,pinned/blocking=0,1/layout=contiguous,pitched");
    } else if (kind == GRID_FULL) {
        list_depths_and_channels(g, "fill=bits", 4, 0);
        list_small_shapes(g, "type=s16/host=pinned");
        list_offsets(g, "host=pinned");
        grid_add(g, "rows=1048583/cols=1/host=pageable,pinned/layout=roi");
    } else if (kind == GRID_BENCH) {
        grid_add(g, LARGEST_IMAGE "/host=pinned");
    }
}

static cvp_status add_outputs(problem *p) {
    CVP_TRY(add_like_source(p));
    operand *on_host = &p->operands[problem_find(p, p->c.suite == &upload_suite ? "src" : "dst", 0)];
    on_host->placement = case_integer(&p->c, "host") ? PLACE_PINNED : PLACE_PAGEABLE;
    return cvp_ok();
}

/* The bytes cross the bus once, and no ceiling is measured for the bus. */
static work estimate(const test_case *c) {
    const double bytes = image_bytes(c, case_depth(c, "type"));
    return c->suite == &upload_suite ? unbounded_work(0, bytes) : unbounded_work(bytes, 0);
}

#define SHARED_MEMBERS                                                                                                 \
    .usual = USUAL_DEPTHS USUAL_FILL, .params = params, .judges_alone = true, .sweep_axis = "cols",                    \
    .list_cases = list_cases, .generate = generate_source, .add_outputs = add_outputs, .judge = judge_copied_source,   \
    .estimate = estimate

const suite upload_suite = {SUITE_OF(upload), .summary = "a matrix from the host to the device", SHARED_MEMBERS};
const suite download_suite = {SUITE_OF(download), .summary = "a matrix from the device to the host", SHARED_MEMBERS};
