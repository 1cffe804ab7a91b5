#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/work.h"
#include "harness/routines/pyramid/judge.h"
#include "harness/routines/pyramid/layers.h"

static const param params[] = {
    PYRAMID_TYPE_PARAM, IMAGE_SIZE_PARAMS, LAYERS_PARAM(PARAM_HEADLINE), IMAGE_FILL_PARAM, IMAGE_OFFSET_PARAM, {0},
};

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        grid_add(g, "type=u8,u16,f32/cn=1,2,3,4/rows=37/cols=531/layout=roi");
        grid_add(g, "type=u8/rows=0,1,2,3/cols=0,1,2,7");
        grid_add(g, "type=u8/rows=131/cols=259/layers=0,1,6,32");
        grid_add(g, "type=u8,u16,f32/rows=34/cols=66/fill=highest,edges/layout=pitched");
        grid_add(g, "type=f32/rows=64/cols=96/fill=bits,wide,tiny,whole,holes");
        grid_add(g, "type=u8,f32/rows=64/cols=128/" MIXED_LAYOUTS);
        list_offsets(g, "type=u8/layers=2");
    } else if (kind == GRID_FULL) {
        grid_add(g, "type=u8,u16,f32/cn=1,3/rows=63,64,65/cols=511,512,514/layers=7");
        grid_add(g, "type=u8,u16,f32/cn=2,3,4/rows=129/cols=259/layers=7");
        grid_add(g, "type=u8/rows=1031/cols=2053/layers=11/layout=contiguous,pitched,roi");
        grid_add(g, "type=u8/rows=2100003/cols=2");
        grid_add(g, "type=u8/rows=2/cols=2100003");
        list_offsets(g, "type=u16/cn=3");
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/layers=32/layout=roi");
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8");
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "type=u8/" FULL_HD);
    } else if (kind == GRID_BENCH) {
        grid_add(g, "type=u8,f32/" LARGEST_IMAGE);
        grid_add(g, "type=u8,u16/cn=3,4/" ULTRA_HD "/layout=roi");
    }
}

static cvp_status generate(problem *p) {
    return add_filled_image(p, "src", ROLE_INPUT, pyramid_type(&p->c));
}

static cvp_status add_outputs(problem *p) {
    return add_layers(p, ROLE_OUTPUT);
}

/* Each layer against the one that the backend itself made before it, so that errors do not add up. */
static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_mat source = view_of(p, NULL, "src");
    for (int32_t i = 0; problem_find(p, "layer", i) >= 0 && !f->wrong; i++) {
        const cvp_mat layer = problem_view(p, got, "layer", i);
        char name[24];
        (void)snprintf(name, sizeof name, "layer %" PRId32, i);
        judge_halved(name, &layer, &source, p->profile, f);
        source = layer;
    }
}

static work estimate(const test_case *c) {
    cvp_mat layer = image_shape(c, pyramid_type(c));
    double first = 0, written = 0;
    for (int64_t i = 0; i < case_integer(c, "layers"); i++) {
        layer.rows /= 2, layer.cols /= 2;
        written += (double)layer.rows * (double)cvp_row_bytes(&layer);
        first = i == 0 ? written : first;
    }
    return with_certain(c, WRITES_CERTAIN, memory_work(4 * first, written));
}

/* The layers share a name, so their files are numbered. */
static cvp_status save(const problem *p, const cvp_mat *got, output_files *out) {
    for (int32_t i = 0; problem_find(p, "layer", i) >= 0; i++) {
        const cvp_mat layer = problem_view(p, got, "layer", i);
        CVP_TRY(outputs_write_npy(out, outputs_add(out, "layer%" PRId32 ".npy", i), &layer));
    }
    return cvp_ok();
}

const suite pyramid_build_suite = {
    SUITE_OF(pyramid_build),
    .summary = "layers of half the size, each pixel the mean of 2 x 2",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL "/layers=3,1,2,4,5,6,8,0",
    .list_cases = list_cases,
    .generate = generate,
    .add_outputs = add_outputs,
    .judge = judge,
    .estimate = estimate,
    .save = save,
};
