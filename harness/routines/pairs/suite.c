#include <math.h>

#include "core/base/types.h"
#include "harness/routines/common/params.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/pairs/blocks.h"
#include "harness/routines/pairs/generate.h"
#include "harness/routines/pairs/grids.h"
#include "harness/routines/pairs/judge.h"
#include "harness/routines/pairs/operands.h"
#include "harness/routines/pairs/recipe.h"

static const param params[] = {
    {"type", PARAM_CHOICE, HEADLINE_RECIPE, "f32", 0, 0, match_type_names, "element type"},
    {"norm", PARAM_CHOICE, PARAM_HEADLINE, "l2", 0, 0, cvp_norm_names, "distance; hamming needs integers, and f16 l2"},
    {"len", PARAM_INTEGER, HEADLINE_RECIPE, "128", 1, CVP_MATCH_MAX_LENGTH, NULL, "elements in a descriptor"},
    {"n", PARAM_INTEGER, SIDE_RECIPE, "1024", 0, CVP_MATCH_MAX_ROWS, NULL, "rows of an image"},
    {"m", PARAM_INTEGER, PARAM_RECIPE | PARAM_SIDE, "0", 0, CVP_MATCH_MAX_ROWS, NULL,
     "rows of every second image; 0 for n"},
    {"images", PARAM_INTEGER, HEADLINE_RECIPE, "2", 1, CVP_PAIRS_MAX_IMAGES, NULL, "sets of descriptors"},
    {"ratio", PARAM_REAL, 0, "0.8", 0, HUGE_VAL, NULL,
     "of the nearest distance to the second, below which a match survives; 1 for no such test"},
    {"mutual", PARAM_CHOICE, 0, "nearest", 0, 0, cvp_mutual_names,
     "whether the query must be its train row's nearest, and pass the ratio test there too"},
    {"max_distance", PARAM_REAL, 0, NULL, 0, HUGE_VAL, NULL, "a match is at most this far"},
    {"capacity", PARAM_INTEGER, 0, NULL, 0, CVP_MATCH_MAX_ROWS, NULL, "matches kept of all pairs; all if left out"},
    {"capped", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 1, NULL, "1: max_distance is some query's nearest distance"},
    {"sizes", PARAM_CHOICE, PARAM_RECIPE, "equal", 0, 0, pairs_size_names, "uneven: some images are smaller or empty"},
    {"list", PARAM_CHOICE, PARAM_RECIPE, "all", 0, 0, pair_list_names, "which pairs are matched"},
    {"shared", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 1, NULL, "1: each odd image that fits is a view of the one before"},
    {"fill", PARAM_CHOICE, PARAM_RECIPE, "views", 0, 0, pairs_fill_names, "how descriptors are made"},
    {0},
};

/* With uneven sizes or a random list, these are upper bounds. */
typedef struct extent {
    double rows, pairs, distances, queries;
} extent;

static extent extent_of(const pairs_recipe *recipe) {
    const double n = (double)recipe->rows.queries, m = (double)recipe->rows.train_rows;
    const double odd = floor((double)recipe->images / 2), even = (double)recipe->images - odd;
    extent found = {.rows = even * n + odd * m, .pairs = (double)pairs_listed(recipe)};
    found.queries = found.pairs * fmax(n, recipe->images > 2 || recipe->list >= LIST_RANDOM ? m : 0);
    if (recipe->list == LIST_ALL)
        found.distances = (found.rows * found.rows - even * n * n - odd * m * m) / 2;
    else
        found.distances = found.pairs * (recipe->list == LIST_CHAIN ? n * m : fmax(n * n, m * m));
    return found;
}

/* Each distance counts once, since it serves both directions. The sizes of a user's files are not in the id. */
static work estimate(const test_case *c) {
    if (c->files)
        return (work){.unit = CVP_CEILING_COUNT};
    const pairs_recipe recipe = pairs_recipe_of(c);
    const extent size = extent_of(&recipe);
    const test_case knn = pairs_one_distance(c);
    work total = knn_suite.estimate(&knn);
    total.operations *= size.distances;
    total.alternative.operations *= size.distances;
    total.bytes_read = size.rows * (double)recipe.rows.length * cvp_type_size(recipe.rows.type);
    total.bytes_written = sizeof(int32_t) * size.pairs;
    return total;
}

/* Each row is made and copied, each distance judged in both directions, and each image given buffers of its own. */
static double extra_ns(const test_case *c) {
    const pairs_recipe recipe = pairs_recipe_of(c);
    const extent size = extent_of(&recipe);
    const double length = (double)recipe.rows.length, images = (double)recipe.images;
    const double row_ns = c->layout == LAYOUT_CONTIGUOUS ? 200 : 2000;
    const double capacity = case_has(c, "capacity") ? case_real(c, "capacity") : size.queries;
    const double rows_ns = size.rows * (12 * length + row_ns) + 2 * capacity * row_ns;
    const double distances_ns = size.distances * (130 + 1.2 * length);
    const double image_ns = c->layout == LAYOUT_STRIP ? 1e6 : 5e4;
    return rows_ns + distances_ns + size.pairs * (1e4 + row_ns) + images * (image_ns + 20 * images);
}

/* A case without pairs, or whose tests let nothing pass, is cheap and shows nothing. */
static void settle(test_case *c) {
    static const double LEAST_RATIO = 0.5;
    case_set(c, "images", fmax(case_real(c, "images"), 2));
    case_set(c, "ratio", fmax(case_real(c, "ratio"), LEAST_RATIO));
    if (isfinite(case_real(c, "max_distance"))) {
        case_set(c, "max_distance", (double)NAN);
        case_set(c, "capped", 1);
    }
}

static void finish_args(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_match_pairs_args *args = untyped;
    pairs_share_rows(&p->c, (cvp_mat *)(args + 1), args->descriptors.count); /* the list is behind the struct */
}

static bool counts_bits(const test_case *c) {
    return match_norm_of(c) == CVP_NORM_HAMMING;
}

static const char *const common_calls[] = {"type=u8,norm=l2,len=128", "type=u8,norm=hamming,len=32",
                                           "type=f32,norm=l2,len=128,64,256", NULL};

const suite match_pairs_suite = {
    SUITE_OF(match_pairs),
    .summary = "the matches of many pairs of images, after the ratio test and the mutual check",
    .params = params,
    .sweep_axis = "len",
    .refuse = pairs_refuse,
    .list_cases = pairs_list_cases,
    .usual = "type=u8,f32/len=128,32,64,256,61,16,8,512,1,3,33,5..300/images=2,3,4,5,8,17/ratio=1,0.7,0.9,0.5,0.75,0.6/"
             "capacity=10,0,1,100/fill=views,real",
    .common_calls = common_calls,
    .settle = settle,
    .extra_ns = extra_ns,
    .generate = pairs_generate,
    .add_outputs = pairs_add_outputs,
    .finish_args = finish_args,
    .judge = judge_pairs,
    .estimate = estimate,
    .counts_bits = counts_bits,
    .division = &pairs_in_blocks,
};
