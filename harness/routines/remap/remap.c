#include "harness/routines/remap/judge.h"

#include <math.h>

#include "harness/base/random.h"
#include "harness/routines/common/borders.h"
#include "harness/routines/common/images.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/work.h"
#include "harness/routines/remap/grids.h"
#include "harness/routines/remap/maps.h"

static const param params[] = {
    DEPTH_PARAM,
    IMAGE_SIZE_PARAMS,
    INTERPOLATION_PARAM,
    BORDER_PARAM,
    BORDER_VALUE_PARAM,
    {"widen", PARAM_INTEGER, 0, "0", 0, 1, NULL, "1: the output is f32"},
    {"map", PARAM_CHOICE, PARAM_RECIPE, "turn", 0, 0, map_names, "how the maps are made"},
    {"map_rows", PARAM_INTEGER, PARAM_RECIPE, NULL, 0, MOST_IMAGE_SIDE, NULL, "the maps' height, if not the source's"},
    {"map_cols", PARAM_INTEGER, PARAM_RECIPE, NULL, 0, MOST_IMAGE_SIDE, NULL, "the maps' width, if not the source's"},
    IMAGE_FILL_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static cvp_mat map_shape(const test_case *c) {
    return shape_of(case_integer(c, case_has(c, "map_rows") ? "map_rows" : "rows"),
                    case_integer(c, case_has(c, "map_cols") ? "map_cols" : "cols"), 1, CVP_F32);
}

static cvp_type output_type(const test_case *c, cvp_type source) {
    return case_integer(c, "widen") ? CVP_F32 : source;
}

static cvp_status refuse(const test_case *c) {
    const cvp_mat src = image_shape(c, case_depth(c, "type")), map = map_shape(c);
    if (cvp_is_empty(&src) && !cvp_is_empty(&map))
        return cvp_fail(CVP_BAD_ARGUMENT, "the source is empty, but the maps are not");
    return cvp_ok();
}

static cvp_status generate(problem *p) {
    cvp_mat map_x, map_y;
    CVP_TRY(generate_source(p));
    CVP_TRY(problem_add(p, "map_x", ROLE_INPUT, map_shape(&p->c), &map_x));
    CVP_TRY(problem_add(p, "map_y", ROLE_INPUT, map_shape(&p->c), &map_y));
    const cvp_mat src = view_of(p, NULL, "src");
    fill_maps(&map_x, &map_y, &src, (map_recipe)case_integer(&p->c, "map"), random_key(case_data_key(&p->c), "map"));
    return cvp_ok();
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = view_of(p, NULL, "src"), map_x = view_of(p, NULL, "map_x");
    const cvp_mat dst = shape_of(map_x.rows, map_x.cols, src.channels, output_type(&p->c, src.type));
    return problem_add(p, "dst", ROLE_OUTPUT, dst, NULL);
}

static void finish_args(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_remap_args *args = untyped;
    case_border_value(&p->c, args->border_value);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_remap_args args;
    bind_into(p, NULL, got, &args);
    judge_remap(&args, p->profile, f);
}

/* `turn` covers 0.8 of each side. For the random maps the source is not counted. */
static work estimate(const test_case *c) {
    const cvp_type type = case_depth(c, "type");
    const cvp_mat map = map_shape(c);
    const map_recipe recipe = (map_recipe)case_integer(c, "map");
    const double pixels = (double)map.rows * (double)map.cols, values = pixels * case_real(c, "cn");
    const double share = recipe == MAP_TURN ? 0.64 : recipe == MAP_IDENTITY;
    const double source = share * fmin(image_bytes(c, type), values * cvp_type_size(type));
    return with_certain(c, WRITES_CERTAIN,
                        memory_work(source + 2 * pixels * sizeof(float), values * cvp_type_size(output_type(c, type))));
}

static double extra_ns(const test_case *c) {
    static const double sample_ns[] = {30, 60, 150};
    const cvp_mat map = map_shape(c);
    return sample_ns[case_integer(c, "interp")] * (double)map.rows * (double)map.cols * case_real(c, "cn");
}

const suite remap_suite = {
    SUITE_OF(remap),
    .summary = "an image sampled at the positions that two maps give",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse,
    .common_calls = common_formats,
    .usual = USUAL_DEPTHS USUAL_FILL "/map_rows=1,2..300/map_cols=1,2..600/" USUAL_BORDER_VALUES,
    .extra_ns = extra_ns,
    .list_cases = list_remap_cases,
    .generate = generate,
    .add_outputs = add_outputs,
    .finish_args = finish_args,
    .judge = judge,
    .estimate = estimate,
};
