#include "harness/routines/remap/grids.h"

#include "harness/routines/common/borders.h"
#include "harness/routines/common/image_grids.h"

#define ALL_INTERPOLATIONS "interp=nearest,linear,cubic"
#define SOME_VALUE "value=77.5/value_step=-9"
#define EVERY_RULE "cn=1,3,4/rows=7/cols=11/map=random/" ALL_INTERPOLATIONS "/" ALL_BORDERS "/" SOME_VALUE

static const char *const types[] = {"u8", "u16", "s16", "f32"};
const char *const interpolation_names[] = {"nearest", "linear", "cubic", NULL};
static const int32_t channel_counts[] = {1, 3, 4};

/* Every type, channel count and interpolation, with the borders and layouts by turns. */
static void list_formats(grid *g, const char *fixed, int32_t turn) {
    for (int32_t type = 0; type < CVP_COUNT(types); type++)
        for (int32_t cn = 0; cn < CVP_COUNT(channel_counts); cn++)
            for (int32_t interp = 0; interpolation_names[interp]; interp++, turn++)
                grid_add(g, "type=%s/cn=%d/interp=%s/border=%s/layout=%s/" SOME_VALUE "/%s", types[type],
                         channel_counts[cn], interpolation_names[interp], border_names[turn % CVP_BORDER_WRAP],
                         plain_layout_names[(turn + type + cn) % 3], fixed);
}

static void list_quick(grid *g) {
    list_formats(g, "rows=23/cols=41/map=random", 0);
    list_formats(g, "rows=29/cols=83/map_rows=19/map_cols=69/map=inside", 1);
    list_formats(g, "rows=7/cols=21/map=halves", 2);
    grid_add(g, "cn=1,3/rows=12/cols=32/map_rows=32/map_cols=12/map=identity,inside");
    grid_add(g, "type=u8/rows=11/cols=23/map_rows=19/map=copies,far,special/" ALL_INTERPOLATIONS "/" ALL_BORDERS
                "/" SOME_VALUE);
    grid_add(g, "type=u8,s16/cn=3/rows=21/cols=70/map=halves,eighths/" ALL_INTERPOLATIONS);
    grid_add(g, "type=u8,u16,s16/rows=21/cols=70/widen=1/" ALL_INTERPOLATIONS);
    grid_add(g, "type=f32/rows=21/cols=70/map=identity,eighths/fill=whole,wide,tiny,edges/" ALL_INTERPOLATIONS);
    grid_add(g, "type=u8,f32/rows=5/cols=7/map=copies/interp=cubic/border=constant/value=-3.3,1e30");
    grid_add(g, "type=f32/rows=5/cols=7/map=copies/border=constant/value=-inf/" ALL_INTERPOLATIONS);
    grid_add(g, "rows=480/cols=640/map=copies,far/border=constant/" ALL_INTERPOLATIONS);
    grid_add(g, "cn=1,3,4/rows=16/cols=64/" MIXED_LAYOUTS);
    grid_add(g, "rows=1,2/cols=1,2/map_rows=9/map_cols=9/map=random/interp=cubic/" ALL_BORDERS);
    grid_add(g, "rows=7/cols=9/map_rows=0,1/map_cols=0,1");
    grid_add(g, "cn=3/rows=66/cols=132/layout=contiguous,pitched,roi");
    grid_add(g, "cn=3/rows=9/cols=47/map_rows=64/map_cols=320/map=rim");
    list_small_shapes(g, "type=u8/map=eighths");
    list_power_of_two_sides(g, "map=copies/" ALL_INTERPOLATIONS);
    grid_add(g, "rows=9/cols=9/map_rows=70001/map_cols=1/map=random/interp=nearest");
    grid_add(g, "rows=70001/cols=3/map_rows=9/map_cols=33/map=random");
}

static void list_full(grid *g) {
    list_formats(g, "rows=9/cols=47/map_rows=256/map_cols=640/map=rim", 2);
    list_formats(g, "rows=67/cols=261/widen=1", 3);
    list_formats(g, "rows=37/cols=131/map=halves/fill=whole", 4);
    list_formats(g, "rows=31/cols=67/map=special/fill=edges", 1);
    list_formats(g, "rows=31/cols=67/map=far", 3);
    grid_add(g, "type=u8,u16,s16,f32/" EVERY_RULE);
    grid_add(g, "type=u8,u16,s16/widen=1/" EVERY_RULE);
    grid_add(g, "type=f32/cn=3/rows=37/cols=131/map=turn,halves/fill=holes,bits,highest/" ALL_INTERPOLATIONS);
    grid_add(g, "rows=1,2,3/cols=1,3/map_rows=17/map_cols=17/map=special/interp=linear,cubic/" ALL_BORDERS);
    grid_add(g, "cn=3/rows=40/cols=90/map_rows=15,16,33/map_cols=31,32,33,127,128,130/map=inside/layout=pitched");
    list_offsets(g, "cn=3/map=inside");
    list_offsets(g, "cn=1/interp=cubic/map_rows=32/map_cols=1280/map=rim");
    grid_add(g, "rows=9/cols=9/map_rows=1048583/map_cols=1/map=random/interp=nearest/layout=roi");
    grid_add(g, "rows=9/cols=99/map_rows=1/map_cols=16843030/interp=nearest");
    /* Sources longer than f32 counts in halves, and in ones. */
    grid_add(g, "rows=4/cols=16843030/map_rows=3/map_cols=20011/map=inside,random/border=wrap/" ALL_INTERPOLATIONS);
    grid_add(g, "rows=16843030/cols=1/map_rows=3/map_cols=2003/map=random/border=reflect");
    grid_add(g, "cn=3/rows=1031/cols=2053/layout=pitched,roi");
}

static void list_bench(grid *g) {
    list_bench_sizes(g, "type=u8/cn=3");
    grid_add(g, "type=u8/cn=3/rows=4096/cols=4096/interp=nearest,cubic");
    grid_add(g, "type=u8/cn=3/rows=4096/cols=4096/layout=roi");
    grid_add(g, "type=u8/cn=1,4/rows=4096/cols=4096");
    grid_add(g, "type=u16/cn=3/rows=4096/cols=4096");
    grid_add(g, "type=f32/cn=1,4/rows=4096/cols=4096");
    grid_add(g, "type=f32/rows=4096/cols=4096/interp=cubic");
}

void list_remap_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_quick(g);
    } else if (kind == GRID_FULL) {
        list_full(g);
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/map_rows=1031/map_cols=2053/map=random,rim");
        grid_add(g, "cn=4/rows=999/cols=999/map_rows=23201/map_cols=23203/interp=nearest");
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8/cn=3");
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "type=u8/cn=3/" FULL_HD);
    } else if (kind == GRID_BENCH) {
        list_bench(g);
    }
}

#define BOTH_KINDS "kind=affine,perspective"

static void list_quick_warps(grid *g) {
    list_formats(g, "rows=29/cols=83/transform=random", 0);
    list_formats(g, "rows=41/cols=131/height=19/width=69/kind=perspective/inverse=1", 1);
    list_formats(g, "rows=7/cols=21/transform=halves", 2);
    grid_add(g,
             "rows=11/cols=23/transform=copies,far/" BOTH_KINDS "/" ALL_INTERPOLATIONS "/" ALL_BORDERS "/" SOME_VALUE);
    /* Where f32 loses the position, only a source of few values shows that a sample is not from it. */
    grid_add(
        g,
        "type=u8,f32/rows=5/cols=7,8,9/transform=far/fill=bright/border=reflect,reflect101,wrap/" ALL_INTERPOLATIONS);
    grid_add(g, "cn=3/rows=21/cols=70/transform=identity,shift,scale,mirror,nudge/inverse=0,1/" ALL_INTERPOLATIONS);
    /* A texture serves only some formats, interpolations and borders, and needs aligned rows. */
    grid_add(g, "type=u8,f32/cn=1,4/rows=12/cols=32/layout=pitched/" ALL_INTERPOLATIONS "/" ALL_BORDERS);
    /* Near the matrices that have kernels of their own. */
    grid_add(g, "cn=1,3,4/rows=12/cols=35/height=35/width=12/transform=mirror,moved/inverse=0,1/interp=nearest,linear");
    grid_add(g, "type=u8,f32/cn=1,3/rows=12/cols=35/transform=almost,still,pivot/" BOTH_KINDS "/inverse=0,1");
    grid_add(g, "cn=1,3/rows=12/cols=33,34,35,36/transform=partial/" BOTH_KINDS "/inverse=0,1/interp=nearest,linear");
    list_power_of_two_sides(g, "transform=copies/" ALL_INTERPOLATIONS);
    grid_add(g, "type=f32/rows=21/cols=70/transform=turn,shift/fill=whole,wide,tiny,edges/" ALL_INTERPOLATIONS);
    grid_add(g, "rows=21/cols=70/transform=horizon,singular,not_finite/" BOTH_KINDS
                "/inverse=0,1/single=0,1/border=constant,wrap/" SOME_VALUE);
    grid_add(g, "cn=1,3/rows=21/cols=35/kind=perspective/transform=steep/" ALL_INTERPOLATIONS);
    /* The seed picks the entry that is not finite, and the scale of the whole matrix. */
    for (int32_t seed = 1; seed <= 12; seed++)
        grid_add(g, "rows=9/cols=21/kind=perspective/inverse=0,1/transform=not_finite,random/seed=%d", seed);
    grid_add(g, "cn=1,3,4/rows=16/cols=64/" MIXED_LAYOUTS);
    grid_add(g, "rows=1,2/cols=1,2/height=9/width=9/interp=cubic/" ALL_BORDERS);
    grid_add(g, "rows=0,7/cols=0,9/height=0,1/width=0,1");
    grid_add(g, "rows=9/cols=9/height=70001/width=1/border=wrap/interp=nearest");
    grid_add(g, "rows=3/cols=70001/transform=shift,mirror/border=reflect");
}

static void list_full_warps(grid *g) {
    list_formats(g, "rows=131/cols=517", 2);
    list_formats(g, "rows=67/cols=261/kind=perspective/transform=horizon", 3);
    list_formats(g, "rows=37/cols=131/transform=scale/fill=whole", 4);
    list_formats(g, "rows=67/cols=640/transform=nudge/single=1/fill=edges", 1);
    list_offsets(g, "cn=3/transform=nudge");
    grid_add(g, "rows=9/cols=9/height=1048583/width=1/transform=shift/border=wrap/layout=roi");
    grid_add(g, "rows=1/cols=16843030/transform=identity/interp=nearest");
    grid_add(g, "cn=3/rows=1031/cols=2053/" BOTH_KINDS "/layout=pitched,roi");
}

void list_warp_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_quick_warps(g);
    } else if (kind == GRID_FULL) {
        list_full_warps(g);
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/height=1031/width=2053/transform=mirror,copies");
        grid_add(g, "cn=4/rows=999/cols=999/height=23201/width=23203/interp=nearest/border=wrap");
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8/cn=3");
    } else if (kind == GRID_BENCH_SHORT) {
        grid_add(g, "type=u8/cn=3/" FULL_HD);
    } else if (kind == GRID_BENCH) {
        list_bench(g);
        grid_add(g, "type=u8/cn=3/rows=4096/cols=4096/kind=perspective");
        grid_add(g, "type=u8/cn=3/rows=4096/cols=4096/border=replicate");
        grid_add(g, "type=u8/cn=3/" LARGEST_IMAGE "/height=7000/width=7000"); /* wholly inside the source */
    }
}
