#include "harness/routines/reduce/grids.h"

#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/suites.h"

#define MANY_BLOCKS "rows=1031/cols=2053"

static void list_sum_bench(const suite *self, grid *g, int32_t turn) {
    if (self != &abs_sum_suite)
        list_bench_sizes(g, "type=u8");
    if (self == &sum_suite) {
        list_bench_sizes(g, "type=f32");
        grid_add(g, ALL_DEPTHS "/cn=1,2,3,4/" LARGEST_IMAGE);
        list_bench_depths(g, "mask=none", 4, 1);
    } else {
        list_bench_depths(g, "mask=none", 4, turn);
    }
    list_bench_depths(g, "mask=random", 4, turn + 1);
}

void list_sum_cases(const suite *self, grid_kind kind, grid *g) {
    const int32_t turn = self == &sum_suite ? 0 : self == &abs_sum_suite ? 1 : 2;
    if (kind == GRID_QUICK) {
        list_depths_and_channels(g, "mask=none", 4, turn);
        list_depths(g, "mask=random", 4, turn);
        list_crossed(g, "mask=random", 4);
        grid_add(g, "type=u8,f32/rows=5/cols=64/mask=none,random/" MIXED_LAYOUTS);
        grid_add(g, "type=u8/rows=70001/cols=1/mask=random/layout=roi");
        list_depths(g, "fill=lowest", 4, turn + 1);
        list_small_shapes(g, "type=u8/cn=3");
        list_limit_shapes(g, "type=u8/fill=highest");
        /* Totals beyond 2^53, where an accumulator of f64 loses digits. */
        grid_add(g, "type=%s/rows=2053/cols=4099/fill=highest", self == &sqr_sum_suite ? "u16" : "s32");
        grid_add(g, "type=f32,f64/cn=2/rows=37/cols=131/fill=whole,wide,tiny,holes,minus_inf");
        grid_add(g, "type=f32/rows=37/cols=131/mask=last,zero/fill=holes");
        grid_add(g, "type=s8/cn=2/rows=37/cols=131/mask=sparse,full,empty");
        grid_add(g, "type=u16/rows=300/cols=301/fill=highest");
        grid_add(g, "type=u8/cn=3/rows=5/cols=83/x=1,7,15");
    } else if (kind == GRID_FULL) {
        list_depths_and_channels(g, "mask=random/fill=wide", 4, turn + 2);
        list_depths(g, "mask=sparse,last,zero,full", 4, turn + 3);
        list_depths(g, "fill=edges", 4, turn);
        grid_add(g, "type=u8,s8,u16,s16/rows=256/cols=256/fill=every");
        grid_add(g, "type=f32,f64/rows=37/cols=131/mask=none,zero/fill=inf,nan");
        list_offsets(g, turn == 0 ? "type=u8/cn=3" : turn == 1 ? "type=s8/mask=random" : "type=s16/cn=2");
        list_large_shapes(g, turn == 0 ? "type=u8" : turn == 1 ? "type=f32/mask=random" : "type=s8/cn=4", turn ? 4 : 1);
        /* Every accumulator of 32 bits overflows, and every one of f32 loses digits. */
        grid_add(g, "type=u8,u16/" LARGEST_IMAGE "/fill=highest");
        grid_add(g, "type=s8,s16,s32/" MANY_BLOCKS "/fill=lowest");
        grid_add(g, "type=f32,f64/" LARGEST_IMAGE "/fill=whole");
        grid_add(g, "type=s32/rows=4096/cols=4096/fill=uniform,highest");
        grid_add(g, "type=s32,f32,f64/cn=3/" MANY_BLOCKS "/mask=random/fill=whole,wide/layout=roi");
    } else if (kind == GRID_BENCH) {
        list_sum_bench(self, g, turn);
    } else if (kind == GRID_HUGE && self == &sum_suite) {
        grid_add(g, HUGE_IMAGE "/fill=planted/layout=pitched");
    } else if (kind == GRID_BENCH_SHORT && self == &sum_suite) {
        grid_add(g, FULL_HD);
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8");
    }
}

void list_extreme_cases(const suite *self, grid_kind kind, grid *g) {
    const bool locates = self == &min_max_loc_suite;
    if (kind == GRID_QUICK) {
        list_depths(g, "mask=none,random", 1, 0);
        list_depths(g, "fill=few,lowest,highest", 1, 1);
        list_crossed(g, "mask=random", 1);
        grid_add(g, ALL_DEPTHS "/rows=5/cols=83/mask=sparse/fill=lowest,highest");
        grid_add(g, "type=s32,f32,f64/rows=5/cols=211/mask=none,random/fill=edges,zeros");
        grid_add(g, "type=f32,f64/rows=2/cols=2,3,4,5,6,7/fill=zeros"); /* so few that 0 and -0 are the extremes */
        grid_add(g, "type=u8,f32/rows=5/cols=64/mask=none,random/" MIXED_LAYOUTS);
        grid_add(g, "type=u8/rows=70001/cols=1/mask=last/layout=roi");
        list_small_shapes(g, "type=u8/fill=planted");
        list_limit_shapes(g, "type=u8/fill=planted");
        grid_add(g, "type=f32,f64/rows=37/cols=131/fill=holes,tiny,minus_inf,inf,nan");
        grid_add(g, "type=u8,f32/rows=37/cols=131/mask=last,zero,empty/layout=roi");
        grid_add(g, "type=f32,f64/rows=37/cols=131/mask=sparse/fill=minus_inf,inf");
    } else if (kind == GRID_FULL) {
        list_depths(g, "mask=sparse,last,zero,full", 1, 2);
        list_depths(g, "mask=random/fill=few,minus_inf,inf", 1, 3);
        list_depths(g, "fill=planted,edges,bits,zeros", 1, 4);
        grid_add(g, ALL_DEPTHS "/" MANY_BLOCKS "/fill=few,planted/layout=roi");
        grid_add(g, "type=s32,f64/rows=37/cols=131/fill=f32_ties");
        list_offsets(g, "type=u8/fill=planted");
        list_large_shapes(g, locates ? "type=u8/fill=planted" : "type=s16/fill=planted", locates ? 1 : 2);
        if (locates)
            list_large_shapes(g, "type=f32/mask=random/fill=few", 4);
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8");
    } else if (kind == GRID_BENCH) {
        list_bench_sizes(g, locates ? "type=u8,f32" : "type=u8");
        list_bench_depths(g, "mask=none,random", 1, 0);
    } else if (kind == GRID_HUGE && locates) {
        grid_add(g, "rows=1/cols=4294967399/fill=planted");
    } else if (kind == GRID_BENCH_SHORT && locates) {
        grid_add(g, "type=f32/" FULL_HD);
    }
}

void list_count_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_depths(g, "fill=whole,zeros,edges", 1, 0);
        list_crossed(g, "fill=whole", 1);
        list_small_shapes(g, "type=u8/fill=planted");
        list_limit_shapes(g, "type=u8/fill=planted");
        grid_add(g, "type=f32,f64/rows=37/cols=131/fill=nan");
    } else if (kind == GRID_FULL) {
        grid_add(g, ALL_DEPTHS "/rows=256/cols=256/fill=every,lowest");
        grid_add(g, ALL_DEPTHS "/" MANY_BLOCKS "/fill=zeros/layout=roi");
        list_offsets(g, "type=s8/fill=zeros");
        list_large_shapes(g, "type=u8/fill=planted", 1);
    } else if (kind == GRID_HUGE) {
        grid_add(g, HUGE_IMAGE "/fill=planted");
    } else if (kind == GRID_SWEEP) {
        list_swept_sizes(g, "type=u8");
    } else if (kind == GRID_BENCH) {
        list_bench_sizes(g, "type=u8");
        list_bench_depths(g, "fill=uniform", 1, 0);
    }
}
