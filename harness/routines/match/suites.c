#include "harness/routines/match/suites.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/base/types.h"
#include "harness/base/random.h"
#include "harness/judges/tolerance.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/params.h"
#include "harness/routines/match/generate.h"
#include "harness/routines/match/grids.h"
#include "harness/routines/match/judges/distance_matrix.h"
#include "harness/routines/match/operands.h"
#include "harness/routines/match/real_sets.h"

enum { MAX_IMAGES = 10000 };

/* clang-format off */
#define SHAPE_PARAMS                                                                                                   \
    {"type", PARAM_CHOICE, HEADLINE_RECIPE, "f32", 0, 0, match_type_names, "element type"},                            \
    {"norm", PARAM_CHOICE, PARAM_HEADLINE, "l2", 0, 0, cvp_norm_names, "distance; hamming needs integers, and f16 l2"},\
    {"len", PARAM_INTEGER, HEADLINE_RECIPE, "128", 1, CVP_MATCH_MAX_LENGTH, NULL, "elements in a descriptor"},         \
    {"nq", PARAM_INTEGER, SIDE_RECIPE, "1024", 0, CVP_MATCH_MAX_ROWS, NULL, "queries"},                                \
    {"nt", PARAM_INTEGER, SIDE_RECIPE, "1024", 0, CVP_MATCH_MAX_ROWS, NULL, "train rows, of all images together"}

#define DATA_PARAMS                                                                                                    \
    {"images", PARAM_INTEGER, PARAM_RECIPE, "0", 0, MAX_IMAGES, NULL, "images in a collection; 0 for one matrix"},     \
    {"mask", PARAM_CHOICE, PARAM_RECIPE, "none", 0, 0, match_mask_names, "which pairs are allowed"},                   \
    {"fill", PARAM_CHOICE, PARAM_RECIPE, "uniform", 0, 0, match_fill_names, "how descriptors are made"}, \
    {"self", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 1, NULL, "1: the queries are a view of the first train rows"}

#define IMAGE_PARAM {"with_image", PARAM_INTEGER, 0, "0", 0, 1, NULL, "1: output `image` even without a collection"}
/* clang-format on */

static const param match_params[] = {SHAPE_PARAMS, DATA_PARAMS, IMAGE_PARAM, {0}};
static const param distances_params[] = {SHAPE_PARAMS, DATA_PARAMS, {0}};

static const param knn_params[] = {
    SHAPE_PARAMS, {"k", PARAM_INTEGER, PARAM_HEADLINE, "2", 1, CVP_MATCH_MAX_K, NULL, "neighbours for each query"},
    DATA_PARAMS,  IMAGE_PARAM,
    {0},
};

static const param radius_params[] = {
    SHAPE_PARAMS,
    {"hits", PARAM_INTEGER, HEADLINE_RECIPE, "10", 0, CVP_MATCH_MAX_ROWS, NULL,
     "rough matches a query; sets the limit"},
    {"capacity", PARAM_INTEGER, 0, "32", 0, CVP_MATCH_MAX_ROWS, NULL, "matches kept for each query; 0 only counts"},
    {"limit", PARAM_REAL, 0, NULL, 0, HUGE_VAL, NULL, "a match is strictly nearer than this"},
    DATA_PARAMS,
    IMAGE_PARAM,
    {0},
};

matcher matcher_of(const suite *s) {
    if (s == &match_suite)
        return MATCHER_MATCH;
    if (s == &knn_suite)
        return MATCHER_KNN;
    return s == &radius_suite ? MATCHER_RADIUS : MATCHER_DISTANCES;
}

int64_t matcher_slots(const test_case *c, int64_t train_rows) {
    switch (matcher_of(c->suite)) {
    case MATCHER_MATCH:
        return 1;
    case MATCHER_KNN:
        return case_integer(c, "k");
    case MATCHER_RADIUS:
        return case_integer(c, "capacity");
    default:
        return train_rows;
    }
}

static void judge_lists(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    const bool is_radius = matcher_of(p->c.suite) == MATCHER_RADIUS;
    const match_recipe recipe = match_recipe_of(&p->c);
    match_inputs inputs = match_inputs_of(p, NULL);
    const neighbour_lists got_lists = match_outputs_of(p, got), expected_lists = match_outputs_of(p, expected);
    const neighbour_trial trial = {.inputs = &inputs,
                                   .limit = is_radius ? case_real(&p->c, "limit") : 0,
                                   .got = &got_lists,
                                   .expected = expected ? &expected_lists : NULL,
                                   .sample_key = random_key(case_data_key(&p->c), "sample")};
    judge_neighbours(&trial, f);
    if (!f->wrong && !is_radius && p->profile == PROFILE_STRICT && !p->has_other_data && tolerance_share() == 0)
        real_set_judge(&recipe, &inputs, &got_lists, f);
    match_inputs_free(&inputs);
}

static void judge_matrix(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    match_inputs inputs = match_inputs_of(p, NULL);
    const cvp_mat distance = view_of(p, got, "distance");
    judge_distance_matrix(&inputs, &distance, f);
    match_inputs_free(&inputs);
}

/* Floats take a subtraction and an addition per element; packed instructions take four bytes at once. */
static work work_per_element(cvp_type type, cvp_norm norm) {
    if (norm == CVP_NORM_HAMMING) /* with a carry-save adder, three popcounts serve four words */
        return (work){.operations = cvp_type_size(type) * 3 / 16.0, .unit = CVP_CEILING_POPCOUNT};
    if (cvp_traits_of(type)->is_float)
        return (work){.operations = 2, .unit = CVP_CEILING_F32};
    if (type == CVP_S32 && norm == CVP_NORM_L2)
        return (work){.operations = 2, .unit = CVP_CEILING_F64};
    if (cvp_type_size(type) == 1)
        return (work){.operations = 0.25, .unit = CVP_CEILING_BYTE_DIFFERENCE};
    return (work){.operations = 1, .unit = CVP_CEILING_INT32};
}

/* On the matrix units, an element (for Hamming, a bit) takes one multiply-add. f16 products can only rule rows out,
 * which is of no use where every distance is wanted. */
static arithmetic matrix_work_per_element(matcher kind, cvp_type type, cvp_norm norm) {
    if (norm == CVP_NORM_HAMMING)
        return (arithmetic){8 * cvp_type_size(type), CVP_CEILING_MATRIX_B1};
    if (norm == CVP_NORM_L2 && cvp_type_size(type) == 1)
        return (arithmetic){1, CVP_CEILING_MATRIX_U8};
    if (norm == CVP_NORM_L2 && cvp_traits_of(type)->is_float && kind != MATCHER_DISTANCES)
        return (arithmetic){1, CVP_CEILING_MATRIX_F16};
    return (arithmetic){0};
}

static work estimate(const test_case *c) {
    const matcher kind = matcher_of(c->suite);
    const match_recipe recipe = match_recipe_of(c);
    const double queries = (double)recipe.queries, rows = (double)recipe.train_rows, length = (double)recipe.length;
    const double masked_share = recipe.mask == MASK_NONE || recipe.mask == MASK_EMPTY ? 0
                                : recipe.mask == MASK_SOME                            ? 0.5
                                                                                      : 1;
    const int64_t lists = kind == MATCHER_DISTANCES ? 1 : 2 + (recipe.images > 0);
    const int64_t words_per_query = lists * matcher_slots(c, recipe.train_rows) + (kind == MATCHER_RADIUS);

    work total = work_per_element(recipe.type, recipe.norm);
    total.operations *= queries * rows * length;
    total.alternative = matrix_work_per_element(kind, recipe.type, recipe.norm);
    total.alternative.operations *= queries * rows * length;
    total.bytes_read = (queries + rows) * length * cvp_type_size(recipe.type) + masked_share * queries * rows;
    total.bytes_written = 4 * queries * (double)words_per_query;
    total.certain = kind == MATCHER_DISTANCES ? WRITES_CERTAIN : NO_BYTES_CERTAIN;
    return total;
}

static void remark_on_capacity(const problem *p, const cvp_mat *got) {
    const cvp_mat counts = view_of(p, got, "count");
    const int64_t capacity = case_integer(&p->c, "capacity");
    int64_t cut = 0, most = 0;
    for (int64_t query = 0; query < counts.rows; query++) {
        const int32_t count = *(const int32_t *)cvp_row(&counts, query);
        cut += count > capacity;
        most = cvp_max(most, count);
    }
    if (cut > 0 && capacity > 0)
        printf("%" PRId64 " of %" PRId64 " queries have more than %" PRId64 " matches, and keep the nearest;"
               " capacity=%" PRId64 " would hold all\n",
               cut, counts.rows, capacity, most);
}

static bool counts_bits(const test_case *c) {
    return match_norm_of(c) == CVP_NORM_HAMMING;
}

/* The lengths begin with those of SIFT, ORB, SURF, SuperPoint and AKAZE. */
static const char usual[] =
    "type=f32,u8/len=128,32,64,256,61,16,8,512,96,1,2,3,4,33,65,129,384,768,1024,2048,5..300/"
    "k=2,1,3,4,8,5,10,16,32,33,64,100,128,6..40/hits=10,1,0,3,40,200/capacity=32,1,0,8,64,100,1024/"
    "fill=uniform,real,planted/images=2,3,1,5,17,40/limit=0,1,64,300";

static const char *const common_calls[] = {"type=u8,norm=hamming,len=32,k=2",   "type=f32,norm=l2,len=128,k=2",
                                           "type=u8,norm=l2,len=128,k=2",       "type=f32,f16,norm=l2,len=64,256",
                                           "type=u8,norm=hamming,len=61,64",    "type=f32,len=257..1100",
                                           "len=16,k=33..128,capacity=33..128", NULL};

static void settle(test_case *c) {
    if (case_integer(c, "self")) {
        case_set(c, "images", 0);
        case_lower(c, "nq", case_real(c, "nt"));
    }
}

/* Each row is made and copied, each pair and slot judged, and each image given buffers of its own. */
static double extra_ns(const test_case *c) {
    const double queries = case_real(c, "nq"), rows = case_real(c, "nt"), images = case_real(c, "images");
    const double slots = (double)matcher_slots(c, (int64_t)rows);
    const double rows_ns = (queries + rows) * (8 * case_real(c, "len") + (c->layout == LAYOUT_CONTIGUOUS ? 50 : 2000));
    const double widening = strcmp(case_choice(c, "type"), "f16") == 0 ? 2.5 : 1;
    const double pairs_ns = queries * rows * (10 + 0.3 * case_real(c, "len")) * widening;
    const double surf_ns = case_integer(c, "fill") == FILL_WARPED_SURF ? 3e8 : 0;
    return surf_ns + rows_ns + pairs_ns + 30 * queries * slots + images * (5e4 + 20 * images + 20 * queries);
}

#define SHARED_MEMBERS                                                                                                 \
    .common_calls = common_calls, .usual = usual, .settle = settle, .extra_ns = extra_ns, .sweep_axis = "len",         \
    .map_axes = {"nt", "nq"}, .counts_bits = counts_bits, .finish_args = match_finish_args, .refuse = match_refuse,    \
    .list_cases = match_list_cases, .generate = match_generate, .visit_data = match_visit_data,                        \
    .add_outputs = match_add_outputs, .estimate = estimate

const suite match_suite = {
    SUITE_OF(match),        .summary = "the nearest train descriptor of each query",
    .params = match_params, .has_outside_result = real_set_answers,
    .tuned_with = "knn",    .judge = judge_lists,
    SHARED_MEMBERS,
};

const suite knn_suite = {
    SUITE_OF(knn),        .summary = "the k nearest train descriptors of each query",
    .params = knn_params, .has_outside_result = real_set_answers,
    .judge = judge_lists, SHARED_MEMBERS,
};

const suite radius_suite = {
    SUITE_OF(radius),        .summary = "all train descriptors nearer to each query than a limit",
    .params = radius_params, .stand_in = {"k", "capacity"},
    .judge = judge_lists,    .remark = remark_on_capacity,
    SHARED_MEMBERS,
};

const suite distances_suite = {
    SUITE_OF(distances),
    .summary = "the distance from every query to every train descriptor",
    .params = distances_params,
    .judge = judge_matrix,
    SHARED_MEMBERS,
};
