/* What the kernels of template matching are told. docs/kernels/images.md describes the three ways. */
#ifndef GPU_TEMPLATE_JOB_H
#define GPU_TEMPLATE_JOB_H

#include "core/base/view.h"
#include "cvparity/template.h"
#include "gpu/runtime/context.h"

/* Term by term, in f64. The transform's way builds on this. */
typedef struct cvp_template_summary {
    double origin[4]; /* the first pixel for sqdiff and the coefficients, if it is finite; else 0 */
    double reach;     /* sum (T - origin)^2 */
    double energy;    /* the same, but sum T'^2 for the coefficients */
    unsigned long long doubtful_count;
} cvp_template_summary;

typedef struct cvp_direct_job {
    cvp_match_template_args call;
    cvp_template_summary *summary;
    double *weights; /* by channel, row and column: T, or T' for the coefficients */
} cvp_direct_job;

enum { CVP_WEIGH_THREADS = 1024 };

CVP_INTERNAL void cvp_launch_weigh_template(cudaStream_t stream, const cvp_direct_job *job);
CVP_INTERNAL void cvp_launch_direct_scores(cudaStream_t stream, const cvp_direct_job *job);
CVP_INTERNAL void cvp_launch_float_products(cudaStream_t stream, const cvp_direct_job *job); /* f32 ccorr alone */

/* f32 by transforms of overlapping tiles. Two tiles are the real and imaginary parts of one plane. */
enum { CVP_FOURIER_BITS = 12, CVP_FOURIER_POINTS = 1 << CVP_FOURIER_BITS }; /* that a block holds */

typedef struct cvp_fourier_job {
    cvp_direct_job direct;
    int32_t row_bits, col_bits;   /* a plane has 2^row_bits rows */
    int32_t step_rows, step_cols; /* the scores that a tile gives */
    int64_t tiles_across, tiles, pairs;
    double2 *twiddles; /* exp(-2 pi i k / CVP_FOURIER_POINTS), for half a turn */
    double2 *planes;   /* by pair and channel; the template is one more pair */
    double *norms;     /* per block of those planes, its sum of squares */
    double2 *columns;  /* of one channel, per row of scores and column of pixels: mean and energy */
    double2 *partial;  /* as large */
    double *energies;  /* by channel and score: the window's counterpart of the summary's `energy` */
    int64_t *doubtful; /* the scores that must be summed term by term */
} cvp_fourier_job;

CVP_INTERNAL void cvp_launch_window_energies(cudaStream_t stream, const cvp_fourier_job *job);
CVP_INTERNAL cvp_status cvp_prepare_fourier_scores(void);
CVP_INTERNAL void cvp_launch_fourier_scores(cudaStream_t stream, const cvp_fourier_job *job);
CVP_INTERNAL void cvp_launch_doubtful_scores(cudaStream_t stream, const cvp_fourier_job *job, int32_t multiprocessors);

/* u8 on the matrix unit. A band is some rows of one channel of the template; a step is one instruction's depth. */
enum {
    CVP_BYTE_TILE_ROWS = 64,
    CVP_BAND_ROWS = 32,
    CVP_STEP_BYTES = 32,
    CVP_SHIFTS = 16 /* scores along a row that one instruction gives */
};

typedef struct cvp_byte_summary {
    int64_t sum[4], squares;
} cvp_byte_summary;

typedef struct cvp_byte_job {
    cvp_match_template_args call;
    int32_t tile_cols, steps;
    int32_t bands;           /* per channel */
    int32_t bands_per_block; /* whose products fit 32 bits */
    int32_t slabs;           /* blocks that share a tile */
    int64_t tiles_across, tiles;
    int64_t plane_rows, plane_pitch;
    uint8_t *planes; /* the image by channel, padded with zeros to all that tiles read */
    int32_t word_rows, word_pitch;
    uint32_t *words; /* by channel and row: word i holds the template's bytes from column i - CVP_SHIFTS, or zeros */
    cvp_byte_summary *summary;
    uint2 *columns;               /* per row of scores and value of a row: sum I and sum I^2 down the window */
    unsigned long long *products; /* sum I T per score, if there are several slabs; else `dst` holds it as u32 */
} cvp_byte_job;

CVP_INTERNAL void cvp_launch_byte_layout(cudaStream_t stream, const cvp_byte_job *job);
CVP_INTERNAL void cvp_launch_byte_products(cudaStream_t stream, const cvp_byte_job *job);
CVP_INTERNAL void cvp_launch_byte_scores(cudaStream_t stream, const cvp_byte_job *job);

#endif
