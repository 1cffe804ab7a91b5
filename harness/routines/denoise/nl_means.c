#include "cvparity/denoise.h"
#include "harness/base/random.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/images.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/denoise/judge.h"

enum { FILL_NOISY, FILL_UNIFORM, FILL_EXTREMES, FILL_WHITE, FILL_PHOTO, FILL_AREAS };
enum { PARALLEL_PIXELS = 1 << 16 };

static const char *const fill_names[] = {"noisy", "uniform", "extremes", "white", "photo", "areas", NULL};

static const param params[] = {
    U8_PARAM,
    {"cn", PARAM_INTEGER, HEADLINE_RECIPE, "1", 1, 3, NULL, "channels"},
    IMAGE_SIDE_PARAMS,
    {"search", PARAM_INTEGER, PARAM_HEADLINE, "21", 1, CVP_NL_MEANS_MAX_SEARCH, NULL, "the search window's side; odd"},
    {"block", PARAM_INTEGER, PARAM_HEADLINE, "7", 1, CVP_NL_MEANS_MAX_BLOCK, NULL, "the blocks' side; odd"},
    {"h", PARAM_REAL, 0, "10", 1e-300, 1e300, NULL, "the strength, in grey levels"},
    {"fill", PARAM_CHOICE, PARAM_RECIPE, "noisy", 0, 0, fill_names, "how the source is made"},
    IMAGE_OFFSET_PARAM,
    {0},
};

static cvp_status refuse(const test_case *c) {
    if (case_integer(c, "search") % 2 == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "search: must be odd");
    return case_integer(c, "block") % 2 ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "block: must be odd");
}

static void list_quick(grid *g) {
    grid_add(g, "cn=1,2,3/rows=11/cols=19/layout=roi");
    grid_add(g, "cn=1,2,3/rows=47/cols=259/search=5/block=3/layout=pitched/x=1");
    grid_add(g, "rows=7/cols=261/search=3/block=1,5,9,15,19,29/h=20");
    grid_add(g, "rows=0/cols=5");
    grid_add(g, "rows=5/cols=0");
    grid_add(g, "cn=3/rows=1,2,5/cols=1,3/layout=roi");
    grid_add(g, "rows=1/cols=1031/search=7");
    grid_add(g, "rows=65570/cols=1/search=3/block=3/layout=pitched");
    grid_add(g, "cn=2/rows=9/cols=21/search=1,9/block=3/h=1e-300,1e300");
    grid_add(g, "cn=3/rows=9/cols=21/search=7/block=31/h=150/fill=uniform,extremes,white");
    grid_add(g, "rows=13/cols=17/search=63/block=1/h=3");
    grid_add(g, "cn=1,2,3/rows=7/cols=19/search=3,5/block=3,5,7/h=12.5");
}

static void list_full(grid *g) {
    for (int32_t block = 1; block <= CVP_NL_MEANS_MAX_BLOCK; block += 2)
        grid_add(g, "cn=%d/rows=45/cols=515/search=%d/block=%d/layout=roi", 1 + block % 3, 3 + block % 5 * 2, block);
    grid_add(g, "rows=40,41,44,45/cols=247,248,249/search=5");
    grid_add(g, "cn=1,3/rows=5/cols=83/search=5/x=1,2,3,5");
    grid_add(g, "cn=1,2,3/rows=131/cols=277/h=3,30/layout=pitched");
    grid_add(g, "cn=3/rows=25/cols=230/search=63/block=31/h=150/fill=extremes");
    grid_add(g, "rows=50/cols=70/search=35/block=11/h=1e6/fill=uniform,white");
    grid_add(g, "rows=1/cols=300007/search=3/block=3");
    grid_add(g, "cn=3/rows=400003/cols=1/search=3/block=1");
    grid_add(g, FULL_HD "/search=5/layout=roi");
}

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_quick(g);
    } else if (kind == GRID_FULL) {
        list_full(g);
    } else if (kind == GRID_HUGE) {
        grid_add(g, "cn=3/rows=26801/cols=26803/search=3/block=3/layout=roi");
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "rows=480/cols=640");
    } else if (kind == GRID_BENCH) {
        grid_add(g, FULL_HD "/block=3,7,31");
        grid_add(g, "cn=3/" FULL_HD "/layout=roi");
        grid_add(g, "cn=2/rows=720/cols=1280/search=11");
    } else if (kind == GRID_SWEEP) {
        grid_add(g, "rows=720/cols=1280/block=3,7,15,31");
    }
}

static uint8_t sample_at(int64_t fill, int64_t y, int64_t x, int32_t channel, uint64_t bits) {
    if (fill == FILL_UNIFORM)
        return (uint8_t)bits;
    if (fill != FILL_NOISY)
        return fill == FILL_WHITE || bits % 2 ? UINT8_MAX : 0;
    /* Ramps that are cut by edges, so that weights of every size occur. */
    const int64_t level = ((y / 19 * 2 + x / 29 + channel) % 4) * 64 + (x + 2 * y) / 4 % 32;
    return (uint8_t)(level + (int64_t)(bits % 17 + (bits >> 32) % 17));
}

static cvp_status generate(problem *p) {
    cvp_mat src;
    CVP_TRY(add_image(p, "src", ROLE_INPUT, CVP_U8, &src));
    if (cvp_is_empty(&src))
        return cvp_ok();
    const int64_t fill = case_integer(&p->c, "fill");
    const uint64_t key = case_data_key(&p->c);
    if (fill == FILL_PHOTO || fill == FILL_AREAS)
        return fill_image(&src, fill == FILL_PHOTO ? IMAGE_PHOTO : IMAGE_AREAS, key);
#pragma omp parallel for if (src.rows * src.cols > PARALLEL_PIXELS)
    for (int64_t y = 0; y < src.rows; y++) {
        uint8_t *row = cvp_row(&src, y);
        const uint64_t row_key = random_bits(key, (uint64_t)y);
        for (int64_t x = 0, i = 0; x < src.cols; x++)
            for (int32_t channel = 0; channel < src.channels; channel++, i++)
                row[i] = sample_at(fill, y, x, channel, random_bits(row_key, (uint64_t)i));
    }
    return cvp_ok();
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = view_of(p, NULL, "src");
    return problem_add(p, "dst", ROLE_OUTPUT, shape_of(src.rows, src.cols, src.channels, CVP_U8), NULL);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    cvp_nl_means_args args;
    bind_into(p, NULL, got, &args);
    const cvp_mat answer = view_of(p, expected, "dst");
    judge_nl_means(&args, expected ? &answer : NULL, case_data_key(&p->c), f);
}

/* An operation is one weight. No ceiling is measured for exponentials. */
static work estimate(const test_case *c) {
    const double bytes = image_bytes(c, CVP_U8), search = case_real(c, "search");
    return (work){.bytes_read = bytes,
                  .bytes_written = bytes,
                  .operations = case_real(c, "rows") * case_real(c, "cols") * search * search,
                  .unit = CVP_CEILING_COUNT};
}

static void settle(test_case *c) {
    case_set(c, "search", (double)(case_integer(c, "search") | 1));
    case_set(c, "block", (double)(case_integer(c, "block") | 1));
}

static double extra_ns(const test_case *c) {
    return 40 * case_values(c) + 20 * case_real(c, "cn") * estimate(c).operations;
}

const suite nl_means_suite = {
    SUITE_OF(nl_means),
    .summary = "an image denoised by non-local means",
    .params = params,
    .sweep_axis = "block",
    .refuse = refuse,
    .common_calls = (const char *const[]){"cn=1,search=21,block=7", "cn=3,search=21,block=7", NULL},
    .usual = "x=1,2,3,4,5..63/search=21,3,5,7,11,15,35/block=7,3,5,1,9,11/h=3,10,7.5,20,30,100,0.8",
    .settle = settle,
    .extra_ns = extra_ns,
    .list_cases = list_cases,
    .generate = generate,
    .add_outputs = add_outputs,
    .judge = judge,
    .estimate = estimate,
};
