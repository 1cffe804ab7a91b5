/* How the filter serves a problem: which kernels it takes, how much it samples, and how many hits it has room for. */
#include <math.h>

#include "gpu/match/sample.h"
#include "gpu/match/variants.h"

/* A sample that leaves rows out has at least twice as many classes as neighbours are kept. */
enum { LEAST_ROWS_PER_KEPT = 2 * CVP_CLASS_ROWS };
enum { LONGEST_STRIDE = 8, FEWEST_HITS = 256, MOST_HITS = 32768 };

/* A query gets a little over keep x stride hits. This stride makes them cost what the sample's products do. */
static int32_t stride_for(cvp_match_problem problem) {
    enum { BYTES_PER_HIT = 1 << 16, SHORTEST_ROW = 128 }; /* of the rows that are multiplied in a hit's time */
    const int64_t bytes = problem.unit == CVP_UNIT_HALVES ? problem.row_bytes / 2 : problem.row_bytes;
    const int64_t rows_per_kept = problem.train_rows / cvp_max(problem.keep, 1);
    const double balanced = sqrt((double)rows_per_kept * (double)cvp_max(bytes, SHORTEST_ROW) / BYTES_PER_HIT);
    const int64_t longest = cvp_min(rows_per_kept / LEAST_ROWS_PER_KEPT, LONGEST_STRIDE);
    return (int32_t)fmax(fmin(round(balanced), (double)longest), 1);
}

/* The classes must be many enough that a query's nearest sample rows seldom share one. With too few rows for `keep`
 * classes, or a quarter more under a mask, a long list has no sample, and every row is a hit. */
static void choose_sample(cvp_match_problem problem, cvp_filter_sizes *sizes) {
    enum { FEWEST_CLASSES = 16, ENOUGH_CLASSES = 2 * CVP_SHORT_LIST };
    if (problem.keep <= CVP_SHORT_LIST)
        sizes->classes = (int32_t)cvp_min(cvp_max(4 * problem.keep, FEWEST_CLASSES), ENOUGH_CLASSES);
    else if (problem.train_rows / problem.keep >= CVP_CLASS_ROWS + problem.is_masked)
        sizes->classes = (int32_t)(3 * problem.keep);
    sizes->stride = sizes->classes > 0 ? stride_for(problem) : 0;
}

static int32_t room_for_hits(cvp_match_problem problem, int32_t stride) {
    enum { SPARE_FACTOR = 4 };     /* for chance, for ties and for the bound's slack */
    enum { MOST_ALIKE = 1 << 25 }; /* hits of all queries together */
    const int64_t all_rows = cvp_max(problem.train_rows, FEWEST_HITS);
    /* With few classes to spare, or none, a query can be left without a threshold. */
    const bool has_few_classes = problem.keep > CVP_SHORT_LIST && problem.train_rows / problem.keep <= CVP_CLASS_ROWS;
    if (!problem.counts && (stride == 0 || has_few_classes))
        return (int32_t)all_rows;
    int64_t room = problem.keep <= 8 ? FEWEST_HITS : 2 * FEWEST_HITS;
    room = cvp_max(SPARE_FACTOR * problem.keep * cvp_max(stride, 1), room);
    /* The bound's slack grows with the length, while the distances of random rows draw together. */
    if (problem.unit == CVP_UNIT_HALVES)
        room *= cvp_ceil_div(problem.length, CVP_RESIDENT_LENGTH);
    /* Video shows a landmark many times, in rows that the bound cannot tell apart. */
    room = cvp_max(room, cvp_min(problem.train_rows / CVP_ROWS_PER_HIT, MOST_ALIKE / cvp_max(problem.queries, 1)));
    return (int32_t)cvp_min(room, cvp_min(all_rows, MOST_HITS));
}

cvp_filter_sizes cvp_filter_sizes_of(cvp_match_problem problem) {
    enum { LONGEST_FOR_WARP = 8192 }; /* bytes */
    const bool has_long_list = problem.keep > CVP_SHORT_LIST;
    cvp_filter_sizes sizes = {.streams = problem.unit != CVP_UNIT_HALVES || problem.length > CVP_RESIDENT_LENGTH,
                              .ranks_by_blocks = has_long_list || problem.row_bytes > LONGEST_FOR_WARP};
    sizes.streams_sample = sizes.streams || has_long_list;
    if (!problem.counts)
        choose_sample(problem, &sizes);
    sizes.capacity = room_for_hits(problem, sizes.stride);
    return sizes;
}

/* 0 if there is none. */
static int64_t inverse_modulo(int64_t number, int64_t modulus) {
    int64_t remainders[2] = {modulus, number}, factors[2] = {0, 1};
    for (int32_t i = 0; remainders[!i] != 0; i = !i) {
        const int64_t quotient = remainders[i] / remainders[!i];
        remainders[i] -= quotient * remainders[!i];
        factors[i] -= quotient * factors[!i];
    }
    const int32_t last = remainders[0] == 0;
    return remainders[last] == 1 ? (factors[last] + modulus) % modulus : 0;
}

/* Successive runs of train rows lie a golden share of the sample apart, which spreads any number of them evenly. */
cvp_sample_order cvp_sample_order_of(int32_t train_rows, int32_t stride) {
    const int64_t runs = train_rows / stride / CVP_SAMPLE_RUN;
    int64_t multiplier = 0;
    for (int64_t apart = llround((double)runs * (sqrt(5) - 1) / 2); runs > 1 && multiplier == 0; apart++)
        multiplier = inverse_modulo(apart, runs);
    return (cvp_sample_order){stride, (uint32_t)runs, (uint32_t)multiplier};
}
