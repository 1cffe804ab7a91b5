#include "harness/judges/exact.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/work.h"
#include "harness/routines/pyramid/judge.h"
#include "harness/routines/pyramid/layers.h"

static const param params[] = {
    PYRAMID_TYPE_PARAM,
    IMAGE_SIZE_PARAMS,
    {"height", PARAM_INTEGER, PARAM_HEADLINE, "150", 0, INT32_MAX, NULL, "rows of dst"},
    {"width", PARAM_INTEGER, PARAM_HEADLINE, "200", 0, INT32_MAX, NULL, "columns of dst"},
    LAYERS_PARAM(PARAM_RECIPE),
    IMAGE_FILL_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static cvp_status refuse(const test_case *c) {
    if (case_real(c, "height") > case_real(c, "rows") || case_real(c, "width") > case_real(c, "cols"))
        return cvp_fail(CVP_BAD_ARGUMENT, "height, width: must be at most rows and cols");
    return cvp_ok();
}

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        grid_add(g, "type=u8,u16,f32/cn=1,2,3,4/rows=75/cols=211/height=35/width=67/layout=roi");
        grid_add(g, "type=u8/rows=37/cols=131/height=0,1,9,10,18,37/width=1,32,65,66,131");
        grid_add(g, "type=u8/rows=0,1/cols=1,9/height=0,1/width=0,1,5");
        grid_add(g, "type=u16/rows=65/cols=129/height=5,33/width=9,65/layers=0,1/layout=pitched");
        grid_add(g, "type=u8,u16,f32/rows=40/cols=90/height=29/width=71/fill=highest,edges");
        grid_add(g, "type=f32/rows=40/cols=90/height=14,20/width=45/fill=bits,wide,tiny,holes");
        grid_add(g, "type=u8,u16,f32/cn=1,3/rows=8/cols=64/height=8/width=64/fill=edges/layout=roi_first,roi_second");
        grid_add(g, "type=f32/rows=2/cols=70001/height=2/width=50021");
    } else if (kind == GRID_FULL) {
        grid_add(g, "type=u8,u16,f32/cn=1,3/rows=131/cols=259/height=31,32,33/width=63,64,65/layout=pitched");
        grid_add(g, "type=u16/rows=1031/cols=2053/height=700/width=1500/layout=contiguous,roi");
        grid_add(g, "type=u8/rows=2200003/cols=1/height=2100001/width=1");
        grid_add(g, "type=u8/rows=1/cols=16843030/height=1/width=100003");
        list_offsets(g, "type=u8/cn=3/height=5/width=60,83");
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/height=4099/width=4111/layers=0/layout=roi");
    } else if (kind == GRID_SWEEP) {
        for (int32_t side = 64; side <= 4096; side *= 4)
            grid_add(g, "type=u8/rows=%d/cols=%d/height=%d/width=%d", side, side, side * 3 / 4, side * 3 / 4);
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "type=u8/" FULL_HD "/height=720/width=1280");
    } else if (kind == GRID_BENCH) {
        grid_add(g, "type=u8,f32/" LARGEST_IMAGE "/height=3000/width=3000");
        grid_add(g, "type=u8/" LARGEST_IMAGE "/height=4096/width=4096");
        grid_add(g, "type=u8,u16/cn=3,4/" ULTRA_HD "/height=1440/width=2560/layout=roi");
    }
}

static cvp_status generate(problem *p) {
    CVP_TRY(add_filled_image(p, "src", ROLE_INPUT, pyramid_type(&p->c)));
    return add_layers(p, ROLE_INPUT);
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = view_of(p, NULL, "src");
    const int64_t rows = case_integer(&p->c, "height"), cols = case_integer(&p->c, "width");
    return problem_add(p, "dst", ROLE_OUTPUT, shape_of(rows, cols, src.channels, src.type), NULL);
}

static void finish_args(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_pyramid_layer_args *args = untyped;
    args->count = 0;
    while (problem_find(p, "layer", args->count) >= 0)
        args->count++;
    /* The size reaches the routine only in the view, so one that is out of range must go there too. */
    const cvp_mat made = view_of(p, NULL, "dst");
    args->dst.rows += case_integer(&p->c, "height") - made.rows;
    args->dst.cols += case_integer(&p->c, "width") - made.cols;
}

/* How often the base is halved to give the source of `dst`. */
static int32_t halvings(const cvp_mat *base, const cvp_mat *dst, int64_t layers) {
    int32_t count = 0;
    while (count < layers && base->rows >> (count + 1) >= dst->rows && base->cols >> (count + 1) >= dst->cols)
        count++;
    return count;
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_mat base = view_of(p, NULL, "src"), dst = view_of(p, got, "dst");
    if (cvp_is_empty(&dst))
        return;
    cvp_pyramid_layer_args args;
    bind_into(p, NULL, got, &args);
    const int32_t count = halvings(&base, &dst, args.count);
    const cvp_mat *source = count > 0 ? &args.layers[count - 1] : &base;
    if (source->rows == dst.rows && source->cols == dst.cols)
        judge_copy(&(exact_trial){.name = "dst", .got = dst}, source, f);
    else
        judge_shrunk(&dst, source, f);
}

/* Each pixel needs at most four of the source. */
static work estimate(const test_case *c) {
    const cvp_mat base = image_shape(c, pyramid_type(c));
    const cvp_mat dst = {.rows = case_integer(c, "height"), .cols = case_integer(c, "width")};
    const int32_t count = halvings(&base, &dst, case_integer(c, "layers"));
    const double pixel = (double)base.channels * cvp_type_size(base.type);
    const double rows = (double)cvp_min(base.rows >> count, 2 * dst.rows);
    const double cols = (double)cvp_min(base.cols >> count, 2 * dst.cols);
    return with_certain(c, WRITES_CERTAIN,
                        memory_work(rows * cols * pixel, (double)dst.rows * (double)dst.cols * pixel));
}

/* The target is as often a whole layer's size, in both sides, as any other that fits. */
static void settle(test_case *c) {
    const int64_t rows = case_integer(c, "rows"), cols = case_integer(c, "cols");
    const int64_t height = case_integer(c, "height"), width = case_integer(c, "width"), halvings = (height + width) % 8;
    case_set(c, "height", (double)(halvings < 4 ? rows >> halvings : height % (rows + 1)));
    case_set(c, "width", (double)(halvings < 4 ? cols >> halvings : width % (cols + 1)));
}

const suite pyramid_layer_suite = {
    SUITE_OF(pyramid_layer),
    .summary = "an image of any smaller size from a pyramid",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse,
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL "/layers=3,1,2,4,5,8,0",
    .settle = settle,
    .list_cases = list_cases,
    .generate = generate,
    .add_outputs = add_outputs,
    .finish_args = finish_args,
    .judge = judge,
    .estimate = estimate,
};
