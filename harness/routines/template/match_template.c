#include <math.h>

#include "core/contracts/template.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/images.h"
#include "harness/routines/common/mixtures.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/template/judge.h"
#include "harness/routines/template/scenes.h"

#define METHODS "method=sqdiff,sqdiff_normed,ccorr,ccorr_normed,ccoeff,ccoeff_normed"
#define BOTH "type=u8,f32"

static const char *const type_names[] = {"u8", "f32", NULL};

static const param params[] = {
    {"type", PARAM_CHOICE, HEADLINE_RECIPE, "u8", 0, 0, type_names, "element type"},
    IMAGE_SIZE_PARAMS,
    {"size", PARAM_INTEGER, HEADLINE_RECIPE, "8", 1, CVP_TEMPLATE_MAX_SIDE, NULL, "the template's longer side"},
    {"method", PARAM_CHOICE, PARAM_HEADLINE, "ccorr_normed", 0, 0, cvp_template_method_names, "the score"},
    {"height", PARAM_INTEGER, PARAM_RECIPE, "0", 0, CVP_TEMPLATE_MAX_SIDE, NULL, "the template's, if less than size"},
    {"width", PARAM_INTEGER, PARAM_RECIPE, "0", 0, CVP_TEMPLATE_MAX_SIDE, NULL, "the template's, if less than size"},
    {"fill", PARAM_CHOICE, PARAM_RECIPE, "uniform", 0, 0, template_scene_names, "how image and template are made"},
    IMAGE_OFFSET_PARAM,
    {0},
};

static cvp_type type_of(const test_case *c) {
    return case_integer(c, "type") ? CVP_F32 : CVP_U8;
}

static cvp_mat template_shape(const test_case *c) {
    const int64_t size = case_integer(c, "size"), height = case_integer(c, "height"), width = case_integer(c, "width");
    return shape_of(height ? height : size, width ? width : size, (int32_t)case_integer(c, "cn"), type_of(c));
}

static cvp_mat scores_shape(const cvp_mat *src, const cvp_mat *templ) {
    return shape_of(cvp_max(src->rows - templ->rows + 1, 0), cvp_max(src->cols - templ->cols + 1, 0), 1, CVP_F32);
}

static cvp_status refuse(const test_case *c) {
    const cvp_mat src = image_shape(c, type_of(c)), templ = template_shape(c);
    if (cvp_max(templ.rows, templ.cols) != case_integer(c, "size"))
        return cvp_fail(CVP_BAD_ARGUMENT, "size: must be the template's longer side; give a smaller height or width");
    if (!cvp_is_empty(&src) && (templ.rows > src.rows || templ.cols > src.cols))
        return cvp_fail(CVP_BAD_ARGUMENT, "size: the template must fit in the image");
    if (src.type == CVP_U8 && template_scene_needs_f32((template_scene)case_integer(c, "fill")))
        return cvp_fail(CVP_BAD_ARGUMENT, "fill=%s: needs type=f32", case_choice(c, "fill"));
    return cvp_ok();
}

static void list_quick(grid *g) {
    grid_add(g, BOTH "/rows=37/cols=71/size=8/" METHODS "/fill=cut,whole,bright,patches");
    grid_add(g, BOTH "/cn=3/rows=21/cols=37/size=7/height=5/" METHODS "/fill=uniform,patches,flat,black/layout=roi");
    grid_add(g,
             "type=f32/cn=2/rows=23/cols=41/size=5/width=3/" METHODS "/fill=wide,tiny,holes,infinite/layout=pitched");
    grid_add(g, BOTH "/cn=2,4/rows=67/cols=133/size=3/method=sqdiff,ccoeff_normed/fill=cut/x=1");
    grid_add(g, BOTH "/rows=0/cols=5/size=3");
    grid_add(g, BOTH "/rows=5/cols=0/size=3");
    grid_add(g, BOTH "/rows=1/cols=1,4099/size=1/method=ccorr,ccoeff_normed");
    grid_add(g, BOTH "/rows=1/cols=531/size=18/height=1/method=sqdiff/fill=cut");
    grid_add(g, BOTH "/rows=531/cols=1/size=33/width=1/method=ccoeff_normed/layout=roi");
    grid_add(g, BOTH "/rows=65570/cols=2/size=2/method=ccorr");
    grid_add(g, BOTH "/cn=3/rows=19/cols=19/size=19/method=sqdiff_normed,ccoeff_normed/fill=cut/layout=roi");
    grid_add(g, BOTH "/rows=45/cols=53/size=33/method=ccorr,ccoeff_normed/fill=bright");
    grid_add(g, BOTH
             "/cn=3/rows=13/cols=23/size=7/method=sqdiff_normed,ccorr_normed,ccoeff_normed/fill=inverse,one_channel");
    /* Large templates go through a transform, or outgrow shared memory. */
    grid_add(g, BOTH "/cn=1,3/rows=27/cols=90/size=24/" METHODS "/fill=cut");
    grid_add(g, "type=f32/rows=90/cols=140/size=19/" METHODS "/fill=holes");
    grid_add(g, "type=f32/cn=4/rows=59/cols=62/size=58/" METHODS "/drill=refill");
    grid_add(g, BOTH "/rows=19/cols=64/size=16/method=ccorr/" MIXED_LAYOUTS);
    /* Too long for a tile either way, with rows that end inside a word. */
    grid_add(g, BOTH "/cn=1,3,4/rows=5/cols=271/size=67,257/height=2/" METHODS);
    grid_add(g, BOTH "/cn=1,3/rows=139/cols=9/size=131/width=3/" METHODS);
    /* Sums beyond 2^32. */
    grid_add(g, BOTH "/cn=2/rows=193/cols=197/size=191/method=ccorr,ccoeff_normed/fill=bright");
}

static void list_full(grid *g) {
    /* Around the steps and bands of the matrix unit's kernel, and the tiles of all. */
    grid_add(g, "type=u8/rows=70/cols=230/size=17,18,49,50,81,82/height=3/method=ccorr,ccoeff/layout=roi");
    grid_add(g, "type=u8/cn=3/rows=131/cols=40/size=31,32,33,65/width=4/method=sqdiff,ccoeff_normed/layout=pitched");
    grid_add(g, BOTH "/rows=67,68/cols=131,132,259,260/size=4/method=sqdiff/fill=whole");
    grid_add(g, BOTH "/cn=1,3/rows=9/cols=45/size=5/method=ccoeff_normed/x=1,2,3,5");
    grid_add(g, BOTH "/rows=110/cols=150/size=27/" METHODS "/fill=bright,patches/layout=roi");
    grid_add(g, "type=f32/rows=90/cols=140/size=25/" METHODS "/fill=wide,holes");
    grid_add(g, BOTH "/cn=4/rows=50/cols=90/size=16/" METHODS "/fill=whole,flat");
    grid_add(g, BOTH "/cn=1,2,3,4/rows=13/cols=47/size=35/height=9/" METHODS);
    grid_add(g, BOTH "/cn=2,4/rows=40/cols=50/size=27/method=ccorr_normed,ccoeff_normed/fill=inverse,one_channel");
    grid_add(g, BOTH "/rows=270/cols=290/size=256/method=sqdiff,ccorr,ccoeff/fill=whole");
    grid_add(g, BOTH "/cn=4/rows=263/cols=266/size=257/method=sqdiff_normed,ccoeff_normed/fill=bright");
    grid_add(g, BOTH "/rows=35/cols=2100/size=2048/height=33/method=ccorr,ccoeff_normed/fill=bright");
    grid_add(g, BOTH "/rows=2100/cols=9/size=2048/width=3/method=sqdiff,ccoeff_normed/fill=cut");
    grid_add(g, BOTH "/cn=4/rows=2048/cols=2049/size=2048/method=ccoeff_normed/fill=bright");
    grid_add(g, BOTH "/" FULL_HD "/size=6/method=ccoeff_normed/fill=bright,patches");
    grid_add(g, BOTH "/rows=2097200/cols=2/size=2/method=ccorr_normed");
}

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_quick(g);
    } else if (kind == GRID_FULL) {
        list_full(g);
    } else if (kind == GRID_HUGE) {
        grid_add(g, "type=f32/cn=4/rows=11601/cols=11603/size=2/method=ccoeff_normed/layout=roi");
        grid_add(g, "type=u8/cn=4/rows=23201/cols=23203/size=2/method=sqdiff/layout=roi");
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "type=u8/rows=480/cols=640/size=16");
    } else if (kind == GRID_BENCH) {
        grid_add(g, BOTH "/" FULL_HD "/size=5,16,32,256");
        grid_add(g, BOTH "/" FULL_HD "/size=32/method=sqdiff,ccorr,ccoeff_normed");
        grid_add(g, BOTH "/cn=3/" FULL_HD "/size=64/method=ccoeff_normed/layout=roi");
        grid_add(g, "type=f32/" FULL_HD "/size=128/method=ccoeff_normed/fill=bright");
    } else if (kind == GRID_SWEEP) {
        grid_add(g, BOTH "/" FULL_HD "/size=3,6,12,24,48,96/" METHODS);
    }
}

static cvp_status generate(problem *p) {
    cvp_mat src, templ;
    CVP_TRY(add_image(p, "src", ROLE_INPUT, type_of(&p->c), &src));
    CVP_TRY(problem_add(p, "templ", ROLE_INPUT, template_shape(&p->c), &templ));
    return fill_template_scene(&src, &templ, (template_scene)case_integer(&p->c, "fill"), case_data_key(&p->c));
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = view_of(p, NULL, "src"), templ = view_of(p, NULL, "templ");
    return problem_add(p, "dst", ROLE_OUTPUT, scores_shape(&src, &templ), NULL);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_match_template_args args;
    bind_into(p, NULL, got, &args);
    judge_template_scores(&args, p->profile, case_data_key(&p->c), f);
}

/* A transform needs far fewer operations than there are terms, so no arithmetic ceiling is a limit. */
static work estimate(const test_case *c) {
    const cvp_mat src = image_shape(c, type_of(c)), templ = template_shape(c), dst = scores_shape(&src, &templ);
    const double scores = (double)dst.rows * (double)dst.cols;
    return (work){.bytes_read = image_bytes(c, src.type) + (double)cvp_span_bytes(&templ),
                  .bytes_written = scores * sizeof(float),
                  .operations = scores * (double)(templ.rows * templ.cols * templ.channels),
                  .unit = CVP_CEILING_COUNT};
}

/* The template is cut to fit the image. */
static void settle(test_case *c) {
    const double size = case_real(c, "size");
    const cvp_mat asked = template_shape(c);
    const bool is_short = case_integer(c, "height") != 0;
    const double height = fmin(fmin((double)asked.rows, size), fmax(case_real(c, "rows"), 1));
    const double width = fmin(is_short ? size : fmin((double)asked.cols, size), fmax(case_real(c, "cols"), 1));
    case_set(c, "size", fmax(height, width));
    case_set(c, "height", height < width ? height : 0);
    case_set(c, "width", width < height ? width : 0);
}

static double extra_ns(const test_case *c) {
    return 20 * case_values(c) + 1.5 * estimate(c).operations + 1500 * case_real(c, "rows") * case_real(c, "cn");
}

const suite match_template_suite = {
    SUITE_OF(match_template),
    .summary = "how well a template matches each window of an image",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "size",
    .refuse = refuse,
    .common_calls = (const char *const[]){"type=u8,cn=1,size=16..64", "type=f32,cn=1,size=16..64",
                                          "type=u8,cn=3,4,size=16..48", "type=f32,cn=3,4,size=16..48",
                                          "type=u8,cn=1,size=3..15", "type=f32,cn=1,size=3..15", NULL},
    .usual = USUAL_IMAGES "/size=8,16,5,3,32,1,2,11,17,18,25,33,50,64/height=1,2..40/width=1,2..40",
    .settle = settle,
    .extra_ns = extra_ns,
    .list_cases = list_cases,
    .generate = generate,
    .add_outputs = add_outputs,
    .judge = judge,
    .estimate = estimate,
};
