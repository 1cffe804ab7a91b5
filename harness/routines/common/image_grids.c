#include "harness/routines/common/image_grids.h"

#include <stdio.h>

const char *small_image(int32_t turn) {
    static const char *const images[] = {"rows=37/cols=131", "rows=9/cols=523/layout=roi",
                                         "rows=61/cols=64/layout=pitched", "rows=131/cols=21/layout=roi",
                                         "rows=5/cols=1101/layout=pitched"};
    return images[turn % CVP_COUNT(images)];
}

void list_small_shapes(grid *g, const char *fixed) {
    grid_add(g, "%s/rows=0/cols=5", fixed);
    grid_add(g, "%s/rows=5/cols=0", fixed);
    grid_add(g, "%s/rows=1/cols=1,70001", fixed);
    grid_add(g, "%s/rows=1031/cols=1/layout=pitched", fixed);
    grid_add(g, "%s/rows=3/cols=15,16,17/layout=roi", fixed);
}

void list_limit_shapes(grid *g, const char *fixed) {
    grid_add(g, "%s/rows=1048583/cols=1/layout=roi", fixed);
    grid_add(g, "%s/rows=1/cols=16843030", fixed);
}

void list_large_shapes(grid *g, const char *fixed, int32_t pixel_bytes) {
    grid_add(g, "%s/rows=3/cols=2,15,16,17,31,32,33/layout=pitched", fixed);
    for (int32_t bytes = 4 << 10; bytes <= 64 << 10; bytes *= 2) {
        const int32_t cols = bytes / pixel_bytes;
        grid_add(g, "%s/rows=1/cols=%d,%d", fixed, cols - 1, cols);
        grid_add(g, "%s/rows=2/cols=%d/layout=%s", fixed, cols + 1, bytes & (20 << 10) ? "roi" : "pitched");
    }
    grid_add(g, "%s/rows=1048583/cols=1/layout=roi", fixed);
    grid_add(g, "%s/rows=1031/cols=2053/layout=contiguous,pitched,roi", fixed);
}

void list_offsets(grid *g, const char *fixed) {
    for (int32_t x = 0; x <= 16; x++)
        grid_add(g, "%s/rows=5/cols=83/x=%d/layout=%s", fixed, x, plain_layout_names[x % 3]);
}

void list_depths_and_channels(grid *g, const char *fixed, int32_t channels, int32_t turn) {
    for (int32_t depth = 0; depth < DEPTH_COUNT; depth++)
        for (int32_t cn = 1; cn <= channels; cn++)
            grid_add(g, "%s/type=%s/cn=%d/%s", fixed, depth_names[depth], cn, small_image(turn + depth + cn));
}

void list_depths(grid *g, const char *fixed, int32_t channels, int32_t turn) {
    for (int32_t depth = 0; depth < DEPTH_COUNT; depth++)
        grid_add(g, "%s/type=%s/cn=%d/%s", fixed, depth_names[depth], 1 + (turn + depth) % channels,
                 small_image(turn + depth));
}

void list_crossed(grid *g, const char *fixed, int32_t channels) {
    static const int32_t widths[] = {16, 64, 256, 516}; /* a vector, two warps, and one block or more */
    for (int32_t i = 0; i < DEPTH_COUNT * channels * 4; i++) {
        char crossed[160];
        snprintf(crossed, sizeof crossed, "%s/type=%s/cn=%d/cols=%d", fixed, depth_names[i / 4 / channels],
                 1 + i / 4 % channels, widths[(i + i / 4) % 4] + i % 4);
        list_mixtures(g, crossed, "rows=2,3,5/" ALL_LAYOUTS, 1);
    }
}

void list_bench_sizes(grid *g, const char *fixed) {
    grid_add(g, "%s/rows=480/cols=640", fixed);
    grid_add(g, "%s/" FULL_HD, fixed);
    grid_add(g, "%s/" ULTRA_HD, fixed);
    grid_add(g, "%s/" LARGEST_IMAGE, fixed);
}

void list_bench_depths(grid *g, const char *fixed, int32_t channels, int32_t turn) {
    for (int32_t i = 0; i < 2 * DEPTH_COUNT; i++)
        grid_add(g, "%s/type=%s/cn=%d/" LARGEST_IMAGE "/layout=%s", fixed, depth_names[i / 2],
                 1 + (turn + i) % channels, i % 2 ? "roi" : "contiguous");
}

void list_swept_sizes(grid *g, const char *fixed) {
    static const int32_t sides[] = {64, 256, 1024, 2048, 4096};
    for (int32_t i = 0; i < CVP_COUNT(sides); i++)
        grid_add(g, "rows=%d/cols=%d/%s", sides[i], sides[i], fixed);
}
