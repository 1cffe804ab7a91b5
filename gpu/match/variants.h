/* The matcher kernels that can be chosen, and the default choice. Plain C, so it is tested without a GPU. */
#ifndef GPU_MATCH_VARIANTS_H
#define GPU_MATCH_VARIANTS_H

#include "core/dispatch/choice.h"
#include "gpu/match/score.h"

enum {
    CVP_VECTOR_BYTES = 16,     /* the tiled kernels move rows in pieces of this size */
    CVP_TILE_ROWS = 128,       /* train rows in a tile */
    CVP_WARP_QUERIES = 8,      /* queries that one warp of a tiled kernel owns */
    CVP_SHORT_LIST = 32,       /* up to this many neighbours per query stay in a warp's registers */
    CVP_RESIDENT_LENGTH = 512, /* elements of the longest query that a tensor kernel holds in registers */
    CVP_ROWS_PER_HIT = 64,     /* cost the tiled kernel about what the filter pays to rank one */
    CVP_KEPT_LINES = 4,        /* of 128 bytes, in the longest query that stays in a warpgroup's shared memory */
    CVP_GROUP_RANKED = 4,      /* neighbours, up to which the warpgroups rank integers themselves */
    CVP_NUMBERED_BYTES = 1024, /* in the longest row whose L2 distances leave a warpgroup's key room for a number */
    CVP_ARRIVAL_QUERIES = 16,  /* the fewest that a warp of a tensor kernel owns */
    CVP_MERGED_ENTRIES = 16,   /* of a query's slices, up to which one lane of a tensor kernel merges them */
    CVP_FEW_CLASSES = 8,       /* in a slice of the filter's sample */
    CVP_MANY_CLASSES = 32,
    CVP_CLASS_ROWS = CVP_TILE_ROWS / CVP_MANY_CLASSES /* the fewest */
};

/* The thin kernel's block has so many queries and takes so many rows at a time, and so many blocks share a
 * multiprocessor. Its rows and slices are no longer than this. */
enum { CVP_THIN_QUERIES = 16, CVP_THIN_STEP_ROWS = 1024, CVP_THIN_BLOCKS = 2 };
enum { CVP_THIN_BYTES = 64, CVP_THIN_SLICE_ROWS = 1 << 21 };

/* The longest rows whose norms and distances stay within 2^23, and so lose nothing in a float, even when halved. */
#define CVP_EXACT_BYTES(metric)                                                                                        \
    ((metric) == CVP_HAMMING ? 1 << 20 : (metric) == CVP_L2_U8 ? (1 << 23) / (255 * 255) : 0)

typedef enum cvp_match_family {
    CVP_FAMILY_TILED = 1,
    CVP_FAMILY_CLASSIC = 2,
    CVP_FAMILY_TENSOR = 3,
    CVP_FAMILY_IN_PLACE = 4,
    CVP_FAMILY_THIN = 5
} cvp_match_family;

/* The matrix instruction that could serve a call: for Hamming, for 8-bit L2, or for f32 L2. */
typedef enum cvp_match_unit { CVP_UNIT_NONE, CVP_UNIT_BITS, CVP_UNIT_BYTES, CVP_UNIT_HALVES } cvp_match_unit;

typedef struct cvp_match_shape {
    const char *name;
    cvp_match_family family;
    int32_t queries, depth; /* tiled: queries per block (16 or more), and bytes of a row per step (32 or 128) */
    int32_t lanes, rows;    /* classic: threads that share a train row, and rows per step */
    int32_t warps;          /* tensor: per block (2, 4 or 8); `queries` holds for warps that own 64 each */
    bool by_warpgroups;     /* tensor: with the instructions of sm_90a, which have no heaps */
    bool is_spare;          /* the default leaves it out, since it seldom wins by more than the estimates err */
} cvp_match_shape;

typedef struct cvp_match_problem {
    int64_t queries, train_rows, row_bytes;
    bool nearest_two; /* or one: classic then needs no second pass */
    int64_t keep;     /* neighbours per query */
    cvp_match_unit unit;
    cvp_metric metric;
    int64_t length; /* elements, or bytes for Hamming */
    bool ranks;     /* false for `distances` */
    bool converts;  /* s8 and s16 are packed as unsigned first, and f16 as f32 */
    int64_t slots;  /* k, or the capacity */
    bool counts;    /* true for `radius` */
    bool is_masked;
} cvp_match_problem;

typedef cvp_card cvp_match_limits;

typedef struct cvp_tensor_grid {
    int64_t block_queries, resident_blocks;
} cvp_tensor_grid;

typedef struct cvp_filter_sizes {
    bool streams, streams_sample; /* the queries pass through shared memory, in the collection and in the sampling */
    bool ranks_by_blocks;
    int32_t stride, classes; /* one train row in `stride` is sampled, into this many classes or more; 0 for no sample */
    int32_t capacity;        /* hits per query */
} cvp_filter_sizes;

CVP_INTERNAL cvp_match_problem cvp_match_problem_of(const cvp_features *features);

/* Whether a second kernel selects from the scores of all rows. */
static inline bool cvp_stores_scores(const cvp_match_shape *shape, cvp_match_problem problem) {
    const bool cannot_select =
        shape->family == CVP_FAMILY_IN_PLACE || (shape->family == CVP_FAMILY_CLASSIC && !problem.nearest_two);
    return problem.ranks && cannot_select;
}

/* The queries that such a call takes at a time. */
static inline int64_t cvp_scored_at_once(cvp_match_problem problem) {
    enum { MOST_BYTES = 256 << 20 };
    const int64_t query_bytes = cvp_max(problem.train_rows, 1) * cvp_score_bytes(problem.metric);
    return cvp_min(problem.queries, cvp_ceil_div(MOST_BYTES, query_bytes));
}

/* Whether the products of warps can rank it themselves. */
static inline bool cvp_fits_heaps(cvp_match_problem problem) {
    return problem.unit != CVP_UNIT_HALVES && problem.length <= CVP_RESIDENT_LENGTH && problem.keep <= CVP_SHORT_LIST;
}

/* Whether the matrix units would only rule rows out. */
static inline bool cvp_filters(const cvp_match_shape *shape, cvp_match_problem problem) {
    const bool groups_rank =
        problem.unit != CVP_UNIT_HALVES && !problem.counts && !problem.is_masked && problem.keep <= CVP_GROUP_RANKED;
    return shape->family == CVP_FAMILY_TENSOR && !(shape->by_warpgroups ? groups_rank : cvp_fits_heaps(problem));
}

static inline bool cvp_leaves_no_number(cvp_metric metric, int64_t row_bytes) {
    return metric == CVP_L2_U8 && row_bytes > CVP_NUMBERED_BYTES;
}

/* Of the tensor kernels that rank a problem themselves; the others keep their keys in registers. */
static inline bool cvp_has_heaps(const cvp_match_shape *shape, cvp_match_problem problem) {
    return !shape->by_warpgroups && (!problem.nearest_two || problem.is_masked);
}

/* How many train rows equal a query, if all bytes are random. */
static inline int64_t cvp_equal_rows(cvp_match_problem problem) {
    return problem.train_rows >> 8 * cvp_min(problem.row_bytes, 4);
}

/* Whether a tensor kernel that ranks the problem itself also merges its slices, which saves a launch. */
static inline bool cvp_merges_own_slices(const cvp_match_shape *shape, cvp_match_problem problem, int32_t slices) {
    return !cvp_has_heaps(shape, problem) && slices > 1 && slices * problem.keep <= CVP_MERGED_ENTRIES;
}

CVP_INTERNAL cvp_filter_sizes cvp_filter_sizes_of(cvp_match_problem problem);

/* Dynamic shared memory per block of a tiled kernel, else 0. */
CVP_INTERNAL int32_t cvp_match_shared_bytes(const cvp_match_shape *shape);

/* Why the tensor family cannot run the problem, as words that follow a variant's name. NULL if it can. */
CVP_INTERNAL const char *cvp_tensor_obstacle(cvp_match_problem problem, cvp_match_limits limits);

/* The same for a shape of any family. */
CVP_INTERNAL const char *cvp_shape_obstacle(const cvp_match_shape *shape, cvp_match_problem problem,
                                            cvp_match_limits limits);

CVP_INTERNAL void cvp_count_match(const cvp_match_shape *shape, cvp_match_problem problem, int32_t multiprocessors,
                                  cvp_terms *terms);

/* Into how many slices a tiled kernel cuts the train rows, when each query keeps `keep` neighbours and the device
 * runs `resident_blocks` at once. */
CVP_INTERNAL int32_t cvp_tiled_slices(const cvp_match_shape *shape, cvp_match_problem problem, int64_t keep,
                                      int64_t resident_blocks);

/* The same for a tensor kernel. Each slice has at least one tile of CVP_TILE_ROWS rows, if there are several. */
CVP_INTERNAL int32_t cvp_tensor_slices(cvp_match_problem problem, cvp_tensor_grid grid);

/* For the filter and the warpgroups, whose slices cost as little to start as those that keep two neighbours. */
CVP_INTERNAL int32_t cvp_light_slices(int64_t queries, int64_t rows, cvp_tensor_grid grid);

CVP_INTERNAL int32_t cvp_thin_slices(cvp_match_problem problem, int32_t multiprocessors);

#endif
