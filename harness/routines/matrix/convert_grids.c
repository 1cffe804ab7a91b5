#include "harness/routines/matrix/convert_grids.h"

#include "harness/routines/common/image_grids.h"

#define ALL_TARGETS "to=u8,s8,u16,s16,s32,f32,f64"
#define EXACT_SCALE "alpha=0.5/beta=1" /* odd integers land on ties, and the bound is 0 */
#define INEXACT_SCALE "alpha=-0.3/beta=100.7"

enum { PAIR_COUNT = DEPTH_COUNT * DEPTH_COUNT };

/* All 49 pairs, with channel counts, sizes and layouts by turns. */
static void list_pairs(grid *g, const char *fixed, int32_t turn) {
    for (int32_t pair = 0; pair < PAIR_COUNT; pair++)
        grid_add(g, "%s/type=%s/to=%s/cn=%d/%s", fixed, depth_names[pair / DEPTH_COUNT],
                 depth_names[pair % DEPTH_COUNT], 1 + (turn + pair) % 4, small_image(turn + pair));
}

static void list_quick(grid *g) {
    grid_add(g, "type=u8,s8/" ALL_TARGETS "/rows=3/cols=256/fill=every");
    grid_add(g, "type=u16,s16/" ALL_TARGETS "/rows=1/cols=%d/fill=every", EVERY_PERIOD);
    grid_add(g, "type=s32,f32,f64/" ALL_TARGETS "/rows=7/cols=211/fill=edges/layout=roi");
    list_pairs(g, EXACT_SCALE "/fill=whole", 0);
    list_pairs(g, INEXACT_SCALE, 1);
    list_pairs(g, "alpha=3/fill=whole", 2);
    list_pairs(g, "beta=-2/fill=whole", 3);
    grid_add(g, "type=f32/to=u8/rows=37/cols=131/alpha=255");
    grid_add(g, "type=u8/to=f32/rows=37/cols=131/alpha=%.17g", 1.0 / 255);
    grid_add(g, "type=f32,f64/to=u8,s16/rows=1/cols=%d/fill=ties", TIES_PERIOD);
    grid_add(g, "type=s32,f64/to=f32/rows=37/cols=131/fill=f32_ties");
    grid_add(g, "type=f32,f64/to=u8,s32,f32/rows=7/cols=211/alpha=2/beta=-1/fill=edges");
    grid_add(g, "type=u8,s16,f32/to=s8,u16,s32,f32/rows=37/cols=131/" EXACT_SCALE "/in_place=1/layout=roi");
    grid_add(g, "type=u8,f32,f64/to=s16,f32/rows=7/cols=211/alpha=0,1e38,1e-42/fill=edges");
    grid_add(g, "type=f32,f64/to=f32,f64/rows=37/cols=131/alpha=1,0.5/fill=tiny");
    list_small_shapes(g, "type=u8/to=f32");
    grid_add(g, "type=u8,f32/to=u8,f32/rows=5/cols=60,64/layout=roi_first,roi_second,same_pitch");
    grid_add(g, "type=u8,u16,s32,f32/to=s8,s16,s32,f32/rows=3/cols=83/in_place=1");
    /* Scales that a comparison in f32 or within an epsilon takes for none. */
    grid_add(g, "type=s32,f64/to=s32,f64/rows=3/cols=83/alpha=1.00000001");
    grid_add(g, "type=f32,f64/to=f32,f64/rows=3/cols=83/beta=1e-30/fill=zeros");
    list_limit_shapes(g, "type=u8/to=s8");
    list_offsets(g, "type=f32/to=u8");
}

static void list_full(grid *g) {
    list_pairs(g, "fill=uniform", 2);
    list_pairs(g, "alpha=2/beta=-1/fill=edges", 3);
    grid_add(g, ALL_DEPTHS "/" ALL_TARGETS "/rows=1/cols=%d/" EXACT_SCALE "/fill=every", EVERY_PERIOD);
    grid_add(g, ALL_DEPTHS "/" ALL_TARGETS "/rows=256/cols=256/" INEXACT_SCALE "/fill=every/layout=roi");
    grid_add(g, "type=s32,f32,f64/" ALL_TARGETS "/rows=1/cols=%d/fill=every", EVERY_PERIOD);
    grid_add(g, "type=f32,f64/to=u8,s8,u16,s16,s32/rows=1/cols=%d/fill=ties", TIES_PERIOD);
    grid_add(g, "type=s32,f64/to=s32,f32,f64/rows=37/cols=131/beta=1/fill=f32_ties");
    list_pairs(g, "in_place=1", 0);
    list_pairs(g, INEXACT_SCALE "/in_place=1", 1);
    list_large_shapes(g, "type=u8/to=f32", 1);
    list_large_shapes(g, "type=f32/to=u8/" INEXACT_SCALE, 4);
    list_small_shapes(g, "type=f64/to=s8/cn=3");
    list_offsets(g, "type=u8/to=f32,f64");
    list_offsets(g, "type=s16/to=u8/cn=3/" EXACT_SCALE);
    grid_add(g, "type=u8/to=s8/rows=2053/cols=4099/" EXACT_SCALE "/in_place=1/layout=contiguous,roi");
    grid_add(g, "type=f32/to=u8,f64/" LARGEST_IMAGE "/" EXACT_SCALE "/fill=whole");
}

static void list_bench(grid *g) {
    list_bench_sizes(g, "type=u8/to=f32");
    list_bench_sizes(g, "type=f32/to=u8");
    grid_add(g, ALL_DEPTHS "/" ALL_TARGETS "/" LARGEST_IMAGE);
    grid_add(g, ALL_DEPTHS "/" ALL_TARGETS "/" LARGEST_IMAGE "/" EXACT_SCALE);
    for (int32_t pair = 0; pair < PAIR_COUNT; pair++)
        grid_add(g, "type=%s/to=%s/" LARGEST_IMAGE "/%s/layout=roi", depth_names[pair / DEPTH_COUNT],
                 depth_names[pair % DEPTH_COUNT], pair % 2 ? "alpha=1" : EXACT_SCALE);
}

void list_convert_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK)
        list_quick(g);
    else if (kind == GRID_FULL)
        list_full(g);
    else if (kind == GRID_HUGE)
        grid_add(g, "type=u8/to=s8/" HUGE_IMAGE "/" EXACT_SCALE "/fill=planted");
    else if (kind == GRID_BENCH_SHORT)
        grid_add(g, "type=u8/to=f32/" FULL_HD);
    else if (kind == GRID_BENCH)
        list_bench(g);
    else if (kind == GRID_SWEEP)
        list_swept_sizes(g, "type=u8/to=f32");
}

void list_fp16_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        grid_add(g, "type=f32,f16/rows=1/cols=%d/fill=every", EVERY_PERIOD);
        grid_add(g, "type=f32/rows=1/cols=%d/fill=f16_ties", F16_TIES_PERIOD);
        grid_add(g, "type=f32,f16/cn=1,2,3,4/rows=7/cols=211/fill=edges/layout=roi");
        list_small_shapes(g, "type=f32/fill=wide");
        grid_add(g, "type=f32,f16/rows=5/cols=60,64/layout=roi_first,roi_second,same_pitch");
        grid_add(g, "type=f32,f16/rows=3/cols=83/fill=nan_bits");
        grid_add(g, "type=f32/rows=1048583/cols=1/layout=roi");
    } else if (kind == GRID_FULL) {
        list_small_shapes(g, "type=f16/cn=3");
        list_offsets(g, "type=f32,f16/fill=wide");
        list_large_shapes(g, "type=f32/fill=wide", 4);
        list_large_shapes(g, "type=f16", 2);
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=f32");
    } else if (kind == GRID_BENCH) {
        grid_add(g, "type=f32,f16/" LARGEST_IMAGE "/layout=contiguous,roi");
    }
}
