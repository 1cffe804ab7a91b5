#include <inttypes.h>
#include <stdio.h>

#include "cvparity/reduce.h"
#include "harness/routines/common/image_masks.h"
#include "harness/routines/common/images.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/common/work.h"
#include "harness/routines/reduce/grids.h"
#include "harness/routines/reduce/judge_extremes.h"
#include "harness/routines/reduce/judge_sums.h"

static const param masked_params[] = {
    DEPTH_PARAM, IMAGE_SIZE_PARAMS, IMAGE_MASK_PARAM, IMAGE_FILL_PARAM, IMAGE_OFFSET_PARAM, {0},
};
static const param count_params[] = {DEPTH_PARAM, IMAGE_SIZE_PARAMS, IMAGE_FILL_PARAM, IMAGE_OFFSET_PARAM, {0}};

static cvp_status generate(problem *p) {
    CVP_TRY(generate_source(p));
    return add_image_mask(p);
}

static cvp_status add_outputs(problem *p) {
    const suite *s = p->c.suite;
    const cvp_mat src = view_of(p, NULL, "src");
    if (s == &count_non_zero_suite)
        return problem_add(p, "count", ROLE_OUTPUT, shape_of(1, 1, 1, CVP_S64), NULL);
    if (s != &min_max_suite && s != &min_max_loc_suite)
        return problem_add(p, "sum", ROLE_OUTPUT, shape_of(1, src.channels, 1, CVP_F64), NULL);
    CVP_TRY(problem_add(p, "values", ROLE_OUTPUT, shape_of(1, 2, 1, CVP_F64), NULL));
    return s == &min_max_suite ? cvp_ok() : problem_add(p, "locations", ROLE_OUTPUT, shape_of(2, 2, 1, CVP_S64), NULL);
}

/* The few bytes of the result are left out. Extremes are known once the type's ends are met, and a sum once a NaN is,
 * which the first fill, `uniform`, never has. */
static work estimate(const test_case *c) {
    const bool seeks_extremes = c->suite == &min_max_suite || c->suite == &min_max_loc_suite;
    const bool may_stop = seeks_extremes || (c->suite != &count_non_zero_suite && case_integer(c, "fill") != 0);
    const double bytes = mask_share(c) * image_bytes(c, case_depth(c, "type")) + mask_bytes(c);
    return with_certain(c, may_stop ? NO_BYTES_CERTAIN : ALL_BYTES_CERTAIN, memory_work(bytes, 0));
}

static void judge_sum(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_mat src = view_of(p, NULL, "src"), mask = view_of(p, NULL, "mask");
    const suite *s = p->c.suite;
    const sum_term term = s == &sum_suite ? TERM_VALUE : s == &abs_sum_suite ? TERM_MAGNITUDE : TERM_SQUARE;
    judge_sums(&src, &mask, term, view_of(p, got, "sum").data, p->profile, f);
}

static void judge_min_max(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_mat src = view_of(p, NULL, "src"), mask = view_of(p, NULL, "mask");
    judge_extremes(&src, &mask, view_of(p, got, "values").data, view_of(p, got, "locations").data, p->profile, f);
}

static void judge_count(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_mat src = view_of(p, NULL, "src");
    judge_non_zero_count(&src, *(const int64_t *)view_of(p, got, "count").data, p->profile, f);
}

static void print_sum(const problem *p, const cvp_mat *got) {
    const cvp_mat sum = view_of(p, got, "sum");
    printf("%s", p->c.suite->name);
    for (int64_t channel = 0; channel < sum.cols; channel++)
        printf(" %.17g", ((const double *)sum.data)[channel]);
    printf("\n");
}

static void print_extremes(const problem *p, const cvp_mat *got) {
    const double *values = view_of(p, got, "values").data;
    const int64_t *locations = view_of(p, got, "locations").data;
    for (int64_t i = 0; i < 2; i++) {
        printf("%s %.17g", i ? "max" : "min", values[i]);
        if (locations)
            printf(" at x=%" PRId64 " y=%" PRId64, locations[2 * i], locations[2 * i + 1]);
        printf("\n");
    }
}

static void print_count(const problem *p, const cvp_mat *got) {
    printf("count %" PRId64 "\n", *(const int64_t *)view_of(p, got, "count").data);
}

#define SHARED_MEMBERS                                                                                                 \
    .common_calls = common_formats, .usual = USUAL_DEPTHS "/fill=planted,bright,specks", .judges_alone = true,         \
    .sweep_axis = "cols", .generate = generate, .add_outputs = add_outputs, .estimate = estimate
#define SUM_MEMBERS                                                                                                    \
    .params = masked_params, .refuse = refuse_mask_per_channel, .list_cases = list_sum_cases, .judge = judge_sum,      \
    .remark = print_sum, SHARED_MEMBERS
#define EXTREME_MEMBERS                                                                                                \
    .params = masked_params, .refuse = refuse_mask_per_channel, .list_cases = list_extreme_cases,                      \
    .judge = judge_min_max, .remark = print_extremes, SHARED_MEMBERS

const suite sum_suite = {SUITE_OF(sum), .summary = "the sum of each channel", SUM_MEMBERS};
const suite abs_sum_suite = {SUITE_OF(abs_sum), .summary = "the sum of each channel's magnitudes", SUM_MEMBERS};
const suite sqr_sum_suite = {SUITE_OF(sqr_sum), .summary = "the sum of each channel's squares", SUM_MEMBERS};

const suite min_max_suite = {
    SUITE_OF(min_max),
    .summary = "the least and the greatest value",
    EXTREME_MEMBERS,
};

const suite min_max_loc_suite = {
    SUITE_OF(min_max_loc),
    .summary = "the least and the greatest value, and where each first occurs",
    EXTREME_MEMBERS,
};

const suite count_non_zero_suite = {
    SUITE_OF(count_non_zero), .summary = "the number of values that are not zero",
    .params = count_params,   .list_cases = list_count_cases,
    .judge = judge_count,     .remark = print_count,
    SHARED_MEMBERS,
};
