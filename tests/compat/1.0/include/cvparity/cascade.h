/* Object detection with a cascade of Haar features. The contract is in docs/routines/cascade.md. */
#ifndef CVPARITY_CASCADE_H
#define CVPARITY_CASCADE_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

enum {
    CVP_CASCADE_MIN_WINDOW = 3, /* each side */
    CVP_CASCADE_MAX_WINDOW = 96,
    CVP_CASCADE_MAX_STAGES = 256,
    CVP_CASCADE_MAX_NODES = 32768,
    CVP_CASCADE_MAX_WEIGHT = 65536,    /* in magnitude */
    CVP_CASCADE_VOTE_BUDGET = 1 << 21, /* no vote's magnitude exceeds this over the nodes, rounded down */
    CVP_CASCADE_MAX_XML_BYTES = 32 << 20,
    CVP_CASCADE_MAX_SIDE = 32767, /* of an image */
    CVP_CASCADE_MAX_GROUPED = 65536,
    CVP_CASCADE_OBJECT_COLUMNS = 5
};

#define CVP_CASCADE_MIN_SCALE_FACTOR 1.01
#define CVP_CASCADE_MAX_SCALE_FACTOR 16.0

/* What `count` holds in place of a number. `dst` is then all zero. */
enum {
    CVP_CASCADE_OVERFLOW = -1, /* more than `max_grouped` windows passed */
    CVP_CASCADE_CORRUPT = -2   /* the words of the cascade break the rules below */
};

/* A compiled cascade is one row of s32 that holds this shape, then its stages, then its nodes. It has no pointers, so
 * it can be copied anywhere. All its floats are finite. */
typedef struct cvp_cascade_shape {
    int32_t width, height; /* of the window */
    int32_t tilted;        /* 1 if nodes may be tilted, else 0 */
    int32_t stages, nodes;
} cvp_cascade_shape;

/* The roots of its trees are the nodes from the previous stage's `end`, or 0, to just before its own: at least one. */
typedef struct cvp_cascade_stage {
    int32_t end;
    float threshold; /* as in the file */
} cvp_cascade_stage;

/* Lies within the window. A tilted one hangs from its top corner (x, y): `width` steps down to the right, and `height`
 * steps down to the left. */
typedef struct cvp_cascade_rect {
    uint8_t x, y, width, height;
} cvp_cascade_rect;

typedef struct cvp_cascade_node {
    cvp_cascade_rect rects[3];
    float weights[3]; /* 0 for an unused rectangle */
    int32_t tilted;   /* 0 or 1 */
    float threshold;  /* a feature below it takes branch 0, any other branch 1 */
    int32_t next[2];  /* a later node, or 0 if the branch ends in its vote */
    float votes[2];
} cvp_cascade_node;

typedef struct cvp_cascade {
    cvp_cascade_shape shape; /* a copy of the start of `words`, for the host to plan with */
    cvp_mat words;
} cvp_cascade;

/* A row of `dst`. */
typedef struct cvp_cascade_object {
    int32_t x, y, width, height;
    int32_t neighbours; /* the windows in its group */
} cvp_cascade_object;

typedef struct cvp_cascade_detect_args {
    uint32_t size;
    cvp_mat src; /* u8, one channel */
    cvp_cascade cascade;
    double scale_factor;
    int32_t min_neighbours;        /* a group needs more windows than this; 0 gives the windows themselves */
    int32_t min_width, min_height; /* of a window */
    int32_t largest_only;          /* 0 or 1 */
    int32_t max_grouped;           /* binds unless `min_neighbours` and `largest_only` are both 0 */
    cvp_mat dst;                   /* capacity x 5 of s32; unused rows become 0 */
    cvp_mat count;                 /* 1 x 1 of s32: all objects, even beyond the capacity */
} cvp_cascade_detect_args;

/* clang-format off */
#define CVP_CASCADE_DETECT_DEFAULTS \
    CVP_ARGS_WITH(cvp_cascade_detect_args, CVP_FIELD(scale_factor, 1.1) CVP_FIELD(min_neighbours, 3) \
                  CVP_FIELD(max_grouped, CVP_CASCADE_MAX_GROUPED))
/* clang-format on */

/* These compile a Haar cascade in either of OpenCV's XML formats into host memory. For the GPU, upload `words`, and
 * pass the device's view with the same shape. A message about the text names its line. */
CVP_API cvp_status cvp_cascade_load(const char *path, cvp_cascade *cascade);
CVP_API cvp_status cvp_cascade_parse(const char *xml, int64_t bytes, cvp_cascade *cascade);

/* Frees what those made, and zeroes the struct. */
CVP_API void cvp_cascade_free(cvp_cascade *cascade);

/* The OpenMP reference, on host views alone. */
CVP_API cvp_status cvp_ref_cascade_detect(const cvp_cascade_detect_args *args);

/* Enqueues on the context's stream. */
CVP_API cvp_status cvp_gpu_cascade_detect(cvp_gpu_context *context, const cvp_cascade_detect_args *args);

#endif
