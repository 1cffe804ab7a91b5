/* Lists of cases that suit any routine on images. `fixed` is the part of an id that they all have. */
#ifndef HARNESS_ROUTINES_COMMON_IMAGE_GRIDS_H
#define HARNESS_ROUTINES_COMMON_IMAGE_GRIDS_H

#include "harness/routines/common/images.h"
#include "harness/routines/common/mixtures.h"

#define ALL_DEPTHS "type=u8,s8,u16,s16,s32,f32,f64"
#define LARGEST_IMAGE "rows=8192/cols=8192"
#define FULL_HD "rows=1080/cols=1920"
#define ULTRA_HD "rows=2160/cols=3840"
#define HUGE_IMAGE "rows=65537/cols=65539" /* over 2^32 pixels */

/* A small size and a layout, different from turn to turn. */
const char *small_image(int32_t turn);

/* Empty, one pixel, one row, one column, and widths around a 16-byte vector. */
void list_small_shapes(grid *g, const char *fixed);

/* Past what a launch grid holds, for one channel of 8 bits: a view of more than 65,535 x 16 rows, and a row of more
 * than 65,535 x 256 pixels, whose index and count also outgrow f32, and whose sum may outgrow 32 bits. */
void list_limit_shapes(grid *g, const char *fixed);

/* More widths around vectors, rows around whole blocks of 4 to 64 KB, more rows than a launch grid can be tall, and an
 * image of many blocks in each layout. */
void list_large_shapes(grid *g, const char *fixed, int32_t pixel_bytes);

/* x from 0 to 16. */
void list_offsets(grid *g, const char *fixed);

/* Every depth with 1 to `channels` channels, on small images. */
void list_depths_and_channels(grid *g, const char *fixed, int32_t channels, int32_t turn);

/* Every depth once, with 1 to `channels` channels by turns, on small images. */
void list_depths(grid *g, const char *fixed, int32_t channels, int32_t turn);

/* Every depth with 1 to `channels` channels and each remainder of the width by 4, on a few rows in a drawn layout. */
void list_crossed(grid *g, const char *fixed, int32_t channels);

/* Squares from 64 x 64 to 4096 x 4096. */
void list_swept_sizes(grid *g, const char *fixed);

/* 640 x 480 to 8192 x 8192. */
void list_bench_sizes(grid *g, const char *fixed);

/* Every depth at the largest size, contiguous and as a view. With 4 `channels`, each count meets 8-bit and wider data.
 */
void list_bench_depths(grid *g, const char *fixed, int32_t channels, int32_t turn);

#endif
