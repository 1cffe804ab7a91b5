#include "harness/routines/resize/judge.h"

#include <math.h>

#include "harness/routines/common/colour_files.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/resampled.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/work.h"

#define ALL_WAYS "interp=nearest,linear,cubic,area"
#define ALL_FORMATS "type=u8,u16,f32/cn=1,3,4"

/* A choice's index + 1 is its cvp_interpolation. */
static const char *const interpolation_names[] = {"nearest", "linear", "cubic", "area", NULL};

static const param params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    TARGET_SIZE_PARAMS(PARAM_HEADLINE),
    {"interp", PARAM_CHOICE, PARAM_HEADLINE, "linear", 0, 0, interpolation_names, "interpolation"},
    IMAGE_FILL_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

/* Each factor that may have a kernel of its own meets each interpolation in each common format. */
static void list_factors(grid *g) {
    enum { ROWS = 2, COLS = 8 };
    static const int32_t from_to[][2] = {{1, 2}, {1, 3}, {1, 4}, {2, 3}, {3, 4}, {3, 2}, {4, 3}, {8, 3}, {8, 1}};
    static const char *const formats[] = {"type=u8/cn=1,3,4", "type=f32/cn=1"};
    for (int32_t i = 0; i < CVP_COUNT(from_to); i++)
        for (int32_t j = 0; j < CVP_COUNT(formats); j++)
            grid_add(g, "%s/rows=%d/cols=%d/height=%d/width=%d/" ALL_WAYS, formats[j], ROWS * from_to[i][0],
                     COLS * from_to[i][0], ROWS * from_to[i][1], COLS * from_to[i][1]);
}

/* One axis has a whole factor, and the other misses it by a pixel, which is under a hundredth. */
static void list_missed_factors(grid *g) {
    enum { SHORT_SIDE = 3, LONG_SIDE = 132 };
    static const int32_t from_to[][2] = {{1, 1}, {2, 1}, {3, 1}, {4, 1}, {1, 2}};
    for (int32_t i = 0; i < CVP_COUNT(from_to); i++) {
        const int32_t from = from_to[i][0], to = from_to[i][1], side = LONG_SIDE * from;
        grid_add(g, "rows=%d/cols=%d,%d/height=%d/width=%d/" ALL_WAYS, SHORT_SIDE * from, side - 1, side + 1,
                 SHORT_SIDE * to, LONG_SIDE * to);
        grid_add(g, "cn=3/rows=%d,%d/cols=%d/height=%d/width=%d/" ALL_WAYS, side - 1, side + 1, SHORT_SIDE * from,
                 LONG_SIDE * to, SHORT_SIDE * to);
    }
}

static void list_quick(grid *g) {
    list_factors(g);
    list_missed_factors(g);
    grid_add(g, ALL_FORMATS "/rows=23/cols=211/height=13/width=139/" ALL_WAYS "/layout=roi");
    grid_add(g, ALL_FORMATS "/rows=7/cols=41/height=19/width=132/" ALL_WAYS "/layout=pitched");
    /* Whole factors, for which libraries have kernels of their own, and where ties are judged. */
    grid_add(g, ALL_FORMATS "/rows=6/cols=1100/height=3/width=550/interp=linear,area/layout=pitched,roi");
    grid_add(g, "cn=1,3,4/rows=24/cols=192/height=6,8,12/width=48,64,96/" ALL_WAYS);
    grid_add(g, "type=u8,f32/cn=1,3/rows=6/cols=32/height=12/width=64/fill=whole/" ALL_WAYS);
    grid_add(g, "type=u8,f32/cn=3/rows=9/cols=64/fill=edges/" ALL_WAYS);
    grid_add(g, "cn=3/rows=40/cols=700/height=7,90/width=5,132/" ALL_WAYS);
    grid_add(g, "type=f32/rows=21/cols=70/height=8,32/width=51/fill=wide,tiny,edges,holes,highest/" ALL_WAYS);
    grid_add(g, "type=u8,u16/rows=21/cols=70/height=8,32/width=51/fill=highest,areas/interp=linear,cubic,area");
    grid_add(g, "rows=1,2,3/cols=1,2,3/height=9/width=11/" ALL_WAYS);
    grid_add(g, "type=u8,u16,f32/rows=300/cols=401/height=1,3/width=1/fill=bright/interp=area");
    /* As many pixels in another shape, and the factors of the two axes differing. */
    grid_add(g, "cn=1,3/rows=12/cols=32/height=32/width=12/" ALL_WAYS);
    grid_add(g, "type=u8,f32/rows=12/cols=32/height=6,12,24/width=16,32,64/" ALL_WAYS);
    grid_add(g, "rows=0,7/cols=0,9/height=0,1/width=0,1");
    grid_add(g, "cn=1,3,4/rows=16/cols=64/height=8/width=32/" MIXED_LAYOUTS);
    grid_add(g, "type=f32/rows=2/cols=70001/height=1/width=3,50021/" ALL_WAYS);
    grid_add(g, "rows=9/cols=2/height=70001/width=1/" ALL_WAYS);
    /* Tables of weights end somewhere, and draws seldom give `dst` a long side. */
    grid_add(g, "cn=1,3/rows=2/cols=3001/height=3/width=8200/" ALL_WAYS);
    grid_add(g, "rows=3001/cols=2/height=8200/width=3/" ALL_WAYS);
    /* A frame of video as a network's input; the common calls are drawn on small frames. */
    grid_add(g, "cn=3/" FULL_HD "/height=224/width=224");
}

static void list_full(grid *g) {
    grid_add(g, ALL_FORMATS "/rows=131/cols=517/height=67,200/width=259,640/" ALL_WAYS);
    grid_add(g, ALL_FORMATS "/rows=64/cols=2048/height=16,32/width=512,1024/fill=whole/" ALL_WAYS);
    grid_add(g, ALL_FORMATS "/rows=9/cols=9001/height=2/width=2,7/interp=area/layout=pitched,roi");
    grid_add(g, "cn=3/" FULL_HD "/height=224/width=224/fill=photo/" ALL_WAYS);
    grid_add(g, "type=u16,f32/" FULL_HD "/height=1/width=1/fill=bright/interp=area");
    list_offsets(g, "cn=3/height=4/width=60/" ALL_WAYS);
    grid_add(g, "rows=9/cols=1/height=2200003/width=1/interp=linear,area/layout=roi");
    grid_add(g, "rows=1/cols=99/height=1/width=16843030/interp=nearest,linear");
    grid_add(g, "rows=1/cols=16843030/height=1/width=100003/" ALL_WAYS);
}

static void list_bench(grid *g) {
    grid_add(g, "type=u8/cn=3/" LARGEST_IMAGE "/height=4096/width=4096/" ALL_WAYS);
    grid_add(g, "type=u8/cn=3/" LARGEST_IMAGE "/height=3000/width=3000/interp=linear,area");
    grid_add(g, "type=u8/cn=3/" FULL_HD "/height=2160/width=3840/interp=linear,cubic");
    grid_add(g, "type=u8/cn=3/" ULTRA_HD "/height=224/width=224/interp=linear,area");
    grid_add(g, "type=u8,f32/cn=1,4/" ULTRA_HD "/height=1440/width=2560");
    grid_add(g, "type=u8,u16/cn=3/" ULTRA_HD "/height=1080/width=1920/layout=roi");
}

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_quick(g);
    } else if (kind == GRID_FULL) {
        list_full(g);
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/height=1031/width=2053/interp=linear,area");
        grid_add(g, "cn=4/rows=999/cols=999/height=23201/width=23203/interp=nearest");
    } else if (kind == GRID_SWEEP) {
        for (int32_t side = 64; side <= 4096; side *= 4)
            grid_add(g, "type=u8/cn=3/rows=%d/cols=%d/height=%d/width=%d", side, side, side * 3 / 4, side * 3 / 4);
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "type=u8/cn=3/" FULL_HD "/height=720/width=1280");
    } else if (kind == GRID_BENCH) {
        list_bench(g);
    }
}

/* The drawn height and width choose among the common factors, and are otherwise kept, up to a few times the source.
 * Callers round a scaled side either way. */
static void settle(test_case *c) {
    enum { KINDS = 16, MOST_GROWTH = 3, FREE_SIDE = 40 };
    static const double factors[] = {0.5, 0.5, 0.5, 2, 1, 0.25, 1.0 / 3, 1.5, 2.0 / 3};
    const cvp_mat drawn = target_shape(c);
    const int64_t kind = (drawn.rows + drawn.cols) % KINDS;
    double (*const rounded)(double) = (drawn.rows + drawn.cols) / KINDS % 2 ? floor : ceil;
    const char *const keys[][2] = {{"rows", "height"}, {"cols", "width"}};
    for (int32_t axis = 0; axis < 2; axis++) {
        const int64_t side = case_integer(c, keys[axis][0]), most = side > 0 ? MOST_GROWTH * side + FREE_SIDE : 0;
        const int64_t free_side = (axis == 0 ? drawn.rows : drawn.cols) % (most + 1);
        const double target = kind < CVP_COUNT(factors) ? rounded((double)side * factors[kind]) : (double)free_side;
        case_set(c, keys[axis][1], fmax(target, side > 0 && kind < CVP_COUNT(factors)));
    }
}

static void finish_args(const problem *p, const cvp_mat *inputs, void *args) {
    (void)inputs;
    pass_target_size(p, &((cvp_resize_args *)args)->dst);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_resize_args args;
    bind_into(p, NULL, got, &args);
    judge_resize(&args, p->profile, f);
}

/* On one axis, for each pixel of `dst`. */
static double taps_of(const test_case *c, double from, double to) {
    static const double taps[] = {1, 2, 4};
    const int64_t way = case_integer(c, "interp");
    return way < CVP_COUNT(taps) ? taps[way] : from / fmax(to, 1) + 1;
}

/* Memory is read in sectors, so only columns that lie further apart than one are spared. */
static work estimate(const test_case *c) {
    enum { SECTOR_BYTES = 32 };
    const cvp_mat dst = target_shape(c);
    const double rows = case_real(c, "rows"), cols = case_real(c, "cols");
    const double height = (double)dst.rows, width = (double)dst.cols, pixel = dst.channels * cvp_type_size(dst.type);
    const double rows_read = fmin(rows, height * taps_of(c, rows, height));
    const double row_bytes = fmin(cols * pixel, width * fmax(taps_of(c, cols, width) * pixel, SECTOR_BYTES));
    return with_certain(c, WRITES_CERTAIN, memory_work(rows_read * row_bytes, height * width * pixel));
}

static double extra_ns(const test_case *c) {
    static const double PIXEL_NS = 25, TAP_NS = 9;
    const cvp_mat dst = target_shape(c);
    const double height = (double)dst.rows, width = (double)dst.cols;
    const double taps = taps_of(c, case_real(c, "rows"), height) * taps_of(c, case_real(c, "cols"), width);
    return height * width * (PIXEL_NS + TAP_NS * taps * dst.channels);
}

const suite resize_suite = {
    SUITE_OF(resize),
    .summary = "an image scaled to any size",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse_target,
    .common_calls = common_frames,
    .usual = USUAL_DEPTHS USUAL_FILL "/height=1..400/width=1..700",
    .settle = settle,
    .extra_ns = extra_ns,
    .list_cases = list_cases,
    .generate = generate_source,
    .add_outputs = add_target,
    .finish_args = finish_args,
    .judge = judge,
    .estimate = estimate,
    .picture_colours = own_colours,
    .save = save_in_own_colours,
};
