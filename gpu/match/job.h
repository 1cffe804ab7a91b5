/* A matcher call as the kernels see it. Kernels take it by value. */
#ifndef GPU_MATCH_JOB_H
#define GPU_MATCH_JOB_H

#include "gpu/match/variants.h"

typedef struct cvp_input_rows {
    const uint8_t *data;
    int64_t pitch;
} cvp_input_rows;

typedef struct cvp_output_rows {
    uint8_t *data; /* NULL if the output is not wanted */
    int64_t pitch;
} cvp_output_rows;

/* A train image that has rows. A row's position counts through all images. */
typedef struct cvp_train_image {
    cvp_input_rows train, mask;
    int32_t first_position;
    int32_t number; /* in the caller's collection */
} cvp_train_image;

typedef struct cvp_train_images {
    int32_t count;
    bool masked;            /* whether any has a mask */
    cvp_train_image first;  /* all that a single image needs */
    cvp_train_image *table; /* in scratch, if count > 1 */
} cvp_train_images;

typedef struct cvp_match_job {
    cvp_metric metric;
    int32_t queries, train_rows, row_bytes;
    cvp_input_rows query, train; /* the train rows of all images, by position */
    cvp_train_images images;
    bool ranks;      /* false: every distance is stored */
    uint64_t cutoff; /* a pair is a candidate if its score is below this */
    int32_t slots;   /* columns of the outputs */
    int32_t keep;    /* slots that can be filled */
    cvp_output_rows index, distance, image, count;
} cvp_match_job;

/* Scratch for the neighbours that one pass finds: a sorted list of `keep` entries per query and slice. With one slice
 * the pass writes the outputs, and needs entries only for lists that are not short. */
typedef struct cvp_match_lists {
    int32_t first_query, slices;
    void *entries;   /* each is twice as wide as a score */
    int32_t *counts; /* candidates per query and slice, if the job counts them */
    /* If the pass merges the slices itself: how many have ended, for each CVP_ARRIVAL_QUERIES queries. */
    uint32_t *arrivals;
} cvp_match_lists;

/* Some of a job's queries, in any order. All of it lies in scratch. */
typedef struct cvp_query_subset {
    int32_t *count;
    int32_t *numbers; /* in the job */
    uint8_t *rows;    /* copies, padded to whole vectors */
    int64_t pitch;
    int32_t *slices; /* of the train rows, as the tiled kernel chose them */
    int32_t lists;   /* that the slices have room for; at least two for each of the job's queries */
} cvp_query_subset;

#endif
