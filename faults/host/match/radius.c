/* Faults of radius. */
#include <math.h>

#include "faults/host/match/search.h"
#include "faults/host/sets.h"

static const subject radius = MASKED_SUBJECT(radius, train, count);

static int64_t first_few(const cvp_match_call *call, found_row *rows, int64_t count) {
    (void)rows;
    return cvp_min(count, cvp_max(call->query.rows, call->train_rows / 100));
}

static cvp_status cuts_results(planted *p) {
    return run_search(p, (flawed_search){.keep = first_few});
}

static int64_t first_arrivals(const cvp_match_call *call, found_row *rows, int64_t count) {
    (void)rows;
    return cvp_min(count, call->slots);
}

static cvp_status keeps_first_arrivals(planted *p) {
    return run_search(p, (flawed_search){.keep = first_arrivals});
}

static void includes_limit(planted *p) {
    cvp_radius_args *args = p->args;
    args->limit = nextafter(args->limit, HUGE_VAL);
}

static void rounds_limit(planted *p) {
    cvp_radius_args *args = p->args;
    args->limit = through_f32(args->limit);
}

static void caps_count(planted *p) {
    const cvp_radius_args *args = p->args;
    for (int64_t query = 0; args->index.cols > 0 && query < args->count.rows; query++)
        set_value(&args->count, query, 0, fmin(value_at(&args->count, query, 0), (double)args->index.cols));
}

static bool only_counts(const planted *p) {
    return match_call_of(p).slots == 0;
}

static cvp_status accepts_nan_limit(planted *p, cvp_status refusal) {
    cvp_radius_args *args = p->args;
    if (!isnan(args->limit))
        return refusal;
    args->limit = 0;
    return run_reference(p);
}

/* clang-format off */
const fault radius_faults[] = {
    {"radius-cut-short", &radius, ORDER_DEPENDENCE, "keeps only the first max(nq, nt / 100) matches, not the nearest",
     .instead = cuts_results},
    {"radius-arrival-order", &radius, ORDER_DEPENDENCE, "fills a short capacity with the first matches found",
     .instead = keeps_first_arrivals},
    {"radius-inclusive", &radius, CPU_DIVERGENCE, "takes a row at exactly the limit", .before = includes_limit},
    {"radius-f32-limit", &radius, PRECISION, "rounds the limit to f32", .before = rounds_limit},
    {"radius-capped-count", &radius, SIZE_LIMIT, "counts no further than the capacity", .after = caps_count},
    {"radius-16-bit-count", &radius, SIZE_LIMIT, "counts in 16 bits", .output_map = low_16_bits},
    {"radius-no-capacity", &radius, SHAPE_EDGE, "does not count when the capacity is 0",
     .when = only_counts, .instead = ignores_call},
    {"radius-zero-mask", &radius, MASK_EMPTY, "takes a mask of zeros for no mask", .before = drops_all_zero_mask},
    {"radius-shared-limit", &radius, SHARED_STATE, "keeps the limit in a global", .shared = FIELD(radius, limit)},
    {"radius-nan-limit", &radius, UNCHECKED_INPUT, "accepts NaN as a limit", .refused = accepts_nan_limit},
    {0},
};
/* clang-format on */
