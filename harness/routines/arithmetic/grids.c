#include "harness/routines/arithmetic/grids.h"

#include "harness/routines/common/image_grids.h"

#define FEW_ROWS "rows=5/cols=131"

/* `fixed` names a type of 8 bits. */
static void list_common(grid_kind kind, grid *g, const char *fixed) {
    if (kind == GRID_QUICK) {
        list_small_shapes(g, fixed);
        list_offsets(g, fixed);
        grid_add(g, "%s/cn=1,2,3,4/rows=3/cols=64..67/layout=contiguous,roi", fixed);
        grid_add(g, "%s/cn=3/rows=7/cols=131/in_place=1/layout=contiguous,roi", fixed);
        grid_add(g, "%s/cn=1,3/rows=3/cols=96/" MIXED_LAYOUTS, fixed);
        grid_add(g, "%s/rows=1048583/cols=1/layout=roi", fixed);
    } else if (kind == GRID_FULL) {
        list_large_shapes(g, fixed, 1);
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, fixed);
    } else if (kind == GRID_BENCH) {
        grid_add(g, "%s/" FULL_HD, fixed);
        grid_add(g, "%s/" LARGEST_IMAGE, fixed);
    }
}

void list_min_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    list_common(kind, g, "type=u8");
    if (kind == GRID_QUICK) {
        list_depths_and_channels(g, "fill=bits", 4, 0);
        list_depths(g, "fill=edges", 4, 1);
        list_depths(g, "fill=few/in_place=1", 4, 2);
        list_depths(g, "fill=bits/in_place=2", 4, 3);
        grid_add(g, "type=f32,f64/" FEW_ROWS "/fill=holes,zeros,tiny,nan_bits,inf");
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/in_place=1");
    } else if (kind == GRID_BENCH) {
        grid_add(g, "type=s16,f32/" LARGEST_IMAGE);
        grid_add(g, "type=u8/cn=3/" ULTRA_HD "/layout=roi");
    }
}

void list_pow_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    list_common(kind, g, "type=u8/power=0.75");
    if (kind == GRID_QUICK) {
        list_depths_and_channels(g, "fill=whole", 4, 0);
        grid_add(g, ALL_DEPTHS "/" FEW_ROWS "/power=-2,-1,-0.5,0,0.5,1,1.1,2,3/fill=whole,edges");
        grid_add(g, ALL_DEPTHS "/" FEW_ROWS "/power=0.3,0.999/fill=uniform,bits/layout=roi");
        grid_add(g, "type=f32,f64/" FEW_ROWS "/power=-1,2,2.2,41,-inf,inf/fill=wide,tiny");
        /* Whole powers beyond an int, and one that is odd in f64 and even in f32. */
        grid_add(g, "type=s8,s32,f32,f64/" FEW_ROWS "/power=-1e10,16777217,4294967297/fill=edges");
    } else if (kind == GRID_FULL) {
        grid_add(g, ALL_DEPTHS "/rows=256/cols=256/power=-1,0.5,2,2.2/fill=every");
        grid_add(g, "type=u16,s16/rows=256/cols=256/power=0.9,1.01,7.5/fill=every");
        grid_add(g, ALL_DEPTHS "/" FEW_ROWS "/power=-3,0.25,1.5,4,5,8,9/fill=whole,edges");
    } else if (kind == GRID_BENCH) {
        grid_add(g, "type=u8,f32/" LARGEST_IMAGE);
        grid_add(g, "type=f32/" LARGEST_IMAGE "/power=2.2");
    }
}

void list_lshift_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    list_common(kind, g, "type=u8/count=3/step=3");
    if (kind == GRID_QUICK) {
        grid_add(g, "type=u8,u16,s32/cn=1,2,3,4/" FEW_ROWS "/count=0,7/step=0,5/layout=pitched");
        grid_add(g, "type=u16,s32/cn=3/" FEW_ROWS "/count=8,15/step=1/in_place=0,1/layout=roi");
        grid_add(g, "type=s32/cn=4/" FEW_ROWS "/count=16,31/step=9/fill=uniform,edges");
        grid_add(g, "type=u8,u16,s32/cn=3,4/" FEW_ROWS "/step=2/stepped=0,1,2,3");
    } else if (kind == GRID_BENCH) {
        grid_add(g, "type=s32/" LARGEST_IMAGE);
        grid_add(g, "type=u8,u16/cn=3/" ULTRA_HD "/step=1");
    }
}

void list_blend_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    list_common(kind, g, "type=u8");
    if (kind == GRID_QUICK) {
        grid_add(g, "type=u8,f32/cn=1,2,3,4/" FEW_ROWS "/weights=unit,faint,holes,signed,large/layout=pitched");
        grid_add(g, "type=f32/cn=1,3/" FEW_ROWS "/fill=whole,wide,tiny,holes/in_place=0,1/layout=roi");
        grid_add(g, "type=u8,f32/cn=1,3/" FEW_ROWS "/in_place=2");
        grid_add(g, "type=f32/cn=1,4/rows=3/cols=96/" MIXED_LAYOUTS);
    } else if (kind == GRID_FULL) {
        list_large_shapes(g, "type=f32/cn=3", 12);
    } else if (kind == GRID_BENCH) {
        grid_add(g, "type=u8,f32/cn=3,4/" ULTRA_HD);
    }
}
