#include <math.h>

#include "core/base/types.h"
#include "cvparity/matrix.h"
#include "harness/base/random.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/common/work.h"
#include "harness/routines/matrix/convert_grids.h"
#include "harness/routines/matrix/judge.h"

static const param convert_params[] = {
    DEPTH_PARAM,
    {"to", PARAM_CHOICE, PARAM_HEADLINE, NULL, 0, 0, depth_names, "the result's type; the source's if left out"},
    IMAGE_SIZE_PARAMS,
    {"alpha", PARAM_REAL, 0, "1", -HUGE_VAL, HUGE_VAL, NULL, "multiplies each value"},
    {"beta", PARAM_REAL, 0, "0", -HUGE_VAL, HUGE_VAL, NULL, "is then added"},
    IMAGE_FILL_PARAM,
    IN_PLACE_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static const char *const fp16_type_names[] = {"f32", "f16", NULL};

static const param fp16_params[] = {
    {"type", PARAM_CHOICE, HEADLINE_RECIPE, "f32", 0, 0, fp16_type_names,
     "the source's type; the result has the other"},
    IMAGE_SIZE_PARAMS,
    IMAGE_FILL_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static bool is_fp16(const test_case *c) {
    return c->suite == &convert_fp16_suite;
}

static cvp_type source_type(const test_case *c) {
    if (is_fp16(c))
        return case_integer(c, "type") ? CVP_F16 : CVP_F32;
    return case_depth(c, "type");
}

static cvp_type result_type(const test_case *c, cvp_type from) {
    if (is_fp16(c))
        return from == CVP_F32 ? CVP_F16 : CVP_F32;
    return case_has(c, "to") ? case_depth(c, "to") : from;
}

static cvp_status refuse_unequal_sizes(const test_case *c) {
    const cvp_type from = source_type(c), to = result_type(c, from);
    if (case_integer(c, "in_place") && cvp_type_size(from) != cvp_type_size(to))
        return cvp_fail(CVP_BAD_ARGUMENT, "in_place=1: needs types of one size, and %s and %s differ",
                        cvp_type_name(from), cvp_type_name(to));
    return cvp_ok();
}

static cvp_status generate(problem *p) {
    cvp_mat src;
    CVP_TRY(add_source(p, source_type(&p->c), &src));
    const cvp_traits *from = cvp_traits_of(src.type), *to = cvp_traits_of(result_type(&p->c, src.type));
    /* The source's usual range would give little but 0, 1 or the integer's limits. */
    if (case_integer(&p->c, "fill") == IMAGE_UNIFORM && !to->is_float && (from->is_float || from->size > to->size)) {
        const double margin = (to->highest - to->lowest) / 8;
        fill_between(&src, fmax(from->lowest, to->lowest - margin), to->highest + margin,
                     random_key(case_data_key(&p->c), "src"));
    } else {
        CVP_TRY(fill_source(p, &src));
    }
    return cvp_ok();
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = source_view(p, NULL);
    return add_destination(p, result_type(&p->c, src.type));
}

/* In place, the operand has the source's type. */
static cvp_mat result_view(const problem *p, const cvp_mat *views) {
    cvp_mat dst = view_of(p, views, "dst");
    dst.type = result_type(&p->c, source_view(p, NULL).type);
    return dst;
}

static void finish_convert(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_convert_to_args *args = untyped;
    if (case_integer(&p->c, "in_place"))
        args->dst.type = result_type(&p->c, source_view(p, NULL).type);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const test_case *c = &p->c;
    const cvp_mat src = source_view(p, NULL), dst = result_view(p, got);
    judge_conversion(&src, &dst, is_fp16(c) ? 1 : case_real(c, "alpha"), is_fp16(c) ? 0 : case_real(c, "beta"),
                     p->profile, f);
}

static work estimate(const test_case *c) {
    return with_certain(c, WRITES_CERTAIN,
                        memory_work(image_bytes(c, source_type(c)), image_bytes(c, result_type(c, source_type(c)))));
}

#define SHARED_MEMBERS                                                                                                 \
    .judges_alone = true, .sweep_axis = "cols", .generate = generate, .add_outputs = add_outputs, .judge = judge,      \
    .estimate = estimate

const suite convert_to_suite = {
    SUITE_OF(convert_to),
    .summary = "alpha x + beta, rounded and saturated to any depth",
    .params = convert_params,
    .stand_in = {"to", "type"},
    .refuse = refuse_unequal_sizes,
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL "/alpha=0.00392156862745098,255,2,0.5,-1,0,256,0.00390625,257,1.5,65535/"
                                     "beta=128,0.5,-128,1,255,-0.5,32768",
    .list_cases = list_convert_cases,
    .finish_args = finish_convert,
    SHARED_MEMBERS,
};

const suite convert_fp16_suite = {
    SUITE_OF(convert_fp16),
    .summary = "f32 to IEEE half, or back",
    .params = fp16_params,
    .common_calls = (const char *const[]){"type=f32,cn=1,3", "type=f16,cn=1,3", NULL},
    .usual = USUAL_IMAGES USUAL_FILL,
    .list_cases = list_fp16_cases,
    SHARED_MEMBERS,
};
