/* The estimates of time behind the matchers' default. gpu/match/variants_cost*.c count the operations of a call, a
 * dispatch table says what each costs on a card, and `tune` fits those costs to a sweep. */
#ifndef CORE_DISPATCH_COSTS_H
#define CORE_DISPATCH_COSTS_H

#include "core/base/base.h"

/* Stored tables hold these names, so none may go. */
/* clang-format off */
#define CVP_OPERATIONS(X)                                                                                              \
    X(call_start)                                                                                                      \
    X(pack_start) X(pack_byte)                                                                                         \
    X(select_start) X(select_batch) X(select_fill) X(select_insertion) X(select_wide_insertion) X(select_match)        \
    X(long_merge) X(long_search) X(long_move) X(long_wide_move) X(long_hit) X(further_slots)                           \
    X(classic_warp) X(classic_step) X(classic_lane_sum) X(classic_cached_load) X(classic_uncached_load)                \
    X(classic_long_square) X(classic_query_load) X(classic_wide_step) X(classic_wide_load) X(classic_queued_load)      \
    X(classic_final_ranking) X(classic_distance) X(classic_last_wave_step) X(classic_last_wave_load)                   \
    X(classic_first_miss) X(classic_missed_byte) X(classic_queued_miss)                                                \
    X(tiled_last_tile) X(tiled_warp) X(tiled_tile) X(tiled_wide_tile) X(tiled_step) X(tiled_fetch) X(tiled_train_byte) \
    X(tiled_list) X(tiled_wide_list) X(tiled_fill) X(tiled_insertion) X(tiled_wide_insertion) X(tiled_match)           \
    X(tiled_distance)                                                                                                  \
    X(vector_l1_u8) X(vector_l2_u8) X(vector_l1_u16) X(vector_l2_u16) X(vector_l1_s32) X(vector_l2_s32)                \
    X(vector_l1_f32) X(vector_l2_f32) X(vector_hamming)                                                                \
    X(tensor_start) X(tensor_term_byte) X(tensor_warp) X(tensor_fetch) X(tensor_product) X(tensor_best_two)            \
    X(tensor_heap_step) X(tensor_heap_fill) X(tensor_heap_insertion) X(tensor_heap_level) X(tensor_heap_match)         \
    X(tensor_heap_slot) X(tensor_own_merge) X(tensor_slot)                                                             \
    X(filter_start) X(filter_sampling) X(filter_column) X(filter_rounding) X(filter_product) X(filter_hit)             \
    X(filter_query) X(filter_kept) X(filter_kept_column) X(filter_match_column) X(filter_streamed_product)             \
    X(filter_block_query) X(filter_block_kept) X(filter_block_hit) X(filter_block_sort) X(filter_block_column)         \
    X(filter_frame) X(filter_copied_column) X(filter_copy) X(filter_sampled_class) X(filter_block_slot) X(filter_tile) \
    X(group_start) X(group_tile) X(group_product) X(group_streamed_line) X(group_hit) X(group_copy_start)              \
    X(group_copied_line) X(group_unaligned_line) X(group_best_two) X(group_further_key) X(group_unnumbered_key)        \
    X(group_slot) X(group_filtered_line)                                                                               \
    X(thin_slot) X(thin_warp) X(thin_step) X(thin_train_byte)                                                          \
    X(pair_warp) X(pair_step) X(pair_wide_step) X(pair_line) X(pair_distance) X(pair_first_miss) X(pair_missed_line)
/* clang-format on */

#define CVP_OPERATION_ID(name) CVP_OP_##name,
typedef enum cvp_operation { CVP_OPERATIONS(CVP_OPERATION_ID) CVP_OPERATION_COUNT } cvp_operation;

CVP_INTERNAL const char *cvp_operation_name(cvp_operation operation);

/* A kernel takes as long as its slowest warp's chain of latencies, or as its busiest multiprocessor needs to issue all
 * instructions. */
typedef enum cvp_limit { CVP_LATENCY, CVP_ISSUE, CVP_LIMIT_COUNT } cvp_limit;

/* An operation that has no cost at all is not known. */
typedef struct cvp_costs {
    double ns[CVP_OPERATION_COUNT][CVP_LIMIT_COUNT];
} cvp_costs;

static inline bool cvp_knows_cost(const cvp_costs *costs, cvp_operation operation) {
    return costs->ns[operation][CVP_LATENCY] > 0 || costs->ns[operation][CVP_ISSUE] > 0;
}

/* Takes from `other` the operations that `costs` does not know. */
CVP_INTERNAL void cvp_complete_costs(cvp_costs *costs, const cvp_costs *other);

/* The parts of a call, which follow each other. */
typedef enum cvp_pass { CVP_PASS_LAUNCH, CVP_PASS_MAIN, CVP_PASS_SECOND, CVP_PASS_COUNT } cvp_pass;

typedef struct cvp_term {
    cvp_pass pass;
    cvp_operation operation;
    double count[CVP_LIMIT_COUNT];
} cvp_term;

enum { CVP_MOST_TERMS = 40 };

typedef struct cvp_terms {
    int32_t count;
    cvp_term items[CVP_MOST_TERMS];
} cvp_terms;

typedef struct cvp_estimate {
    double ns;
    double limit_ns[CVP_PASS_COUNT][CVP_LIMIT_COUNT];
    double pass_ns[CVP_PASS_COUNT]; /* the hypotenuse of its limits: their maximum, with a soft corner */
} cvp_estimate;

CVP_INTERNAL cvp_estimate cvp_estimate_of(const cvp_terms *terms, const cvp_costs *costs);

#endif
