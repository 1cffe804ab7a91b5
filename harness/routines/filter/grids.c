#include "harness/routines/filter/grids.h"

#include <string.h>

#include "harness/routines/common/borders.h"
#include "harness/routines/common/image_grids.h"

#define FILTER_DEPTHS "type=u8,u16,s16,f32"
#define WIDE_VIEW "rows=71/cols=1101/layout=roi" /* has tiles that touch no edge */
#define TINY_IMAGE "rows=9/cols=21"
#define SOME_VALUE "/value=77/value_step=31"

static const char *const depths[] = {"u8", "u16", "s16", "f32"};
static const int32_t channel_counts[] = {1, 3, 4};

typedef struct filter_grid {
    grid *g;
    bool is_box, is_separable;
    const char *exact;    /* with whole numbers, makes every sum exact */
    const char *headline; /* its depth and size */
} filter_grid;

/* Every depth and channel count at each size, with borders, layouts and output depths by turns. */
static void list_types(const filter_grid *f, const int32_t *sizes, int32_t count, int32_t turn) {
    for (int32_t i = 0; i < 12 * count; i++, turn++)
        grid_add(f->g, "type=%s/cn=%d/size=%d/%s/border=%s/to=%s", depths[i % 4], channel_counts[i / 4 % 3],
                 sizes[i / 12], small_image(turn), border_names[turn / 2 % 5],
                 i % 4 && i % 4 < 3 && turn % 3 == 0 ? "f32" : "same");
}

static void list_windows(const filter_grid *f) {
    grid_add(f->g, "type=u8,f32/rows=21/cols=37/size=1,2,4,8/fill=whole%s", f->exact);
    grid_add(f->g, "type=u8/cn=3/rows=21/cols=47/size=5/anchor_x=0,4/anchor_y=1,2/border=reflect");
    grid_add(f->g, "type=s16/rows=37/cols=131/size=6/width=1,3/anchor_y=5/border=wrap/layout=roi");
    grid_add(f->g, "type=f32/rows=37/cols=131/size=9/height=1,2/anchor_x=7/border=reflect101");
    grid_add(f->g, "type=u16/cn=4/rows=35/cols=37/size=31/anchor_x=0/anchor_y=30/fill=uniform,highest");
    grid_add(f->g, "type=f32/cn=3/rows=35/cols=47/size=31/fill=whole%s", f->exact);
    grid_add(f->g, "type=u16,s16/rows=37/cols=131/size=30/height=29");
}

static void list_edges(const filter_grid *f) {
    grid_add(f->g, "type=u8/rows=1,2/cols=1,3/size=7/" ALL_BORDERS);
    grid_add(f->g, "type=f32/cn=3/rows=3/cols=4/size=31/" ALL_BORDERS);
    grid_add(f->g, FILTER_DEPTHS "/cn=4/rows=19/cols=37/size=3,4/border=constant/value=-100.5/value_step=131");
    grid_add(f->g, "type=u8/cn=3/rows=19/cols=37/size=5/to=same,f32/border=constant/value=2.5/value_step=150");
    grid_add(f->g, "type=u8,f32/" TINY_IMAGE "/size=3,6/border=constant/value=-inf/fill=bits");
    if (f->is_separable) {
        grid_add(f->g, "type=u8/rows=19/cols=37/size=5/value=77/" ALL_BORDERS "/border_y=constant,reflect");
        grid_add(f->g, "type=f32/rows=3/cols=4/size=9/border_y=reflect101,wrap");
    }
}

/* Small squares tend to have kernels of their own, so each meets every border, and all that should rule it out. */
static void list_small_windows(const filter_grid *f) {
    grid_add(f->g, "type=u8/cn=1,3,4/" TINY_IMAGE "/size=3,5,7/" ALL_BORDERS SOME_VALUE);
    grid_add(f->g, "type=u8,f32/" TINY_IMAGE "/size=3,5,7/anchor_x=-1,0/anchor_y=-1,0");
    grid_add(f->g, "type=u8,f32/" TINY_IMAGE "/size=3,5,7/width=1,3,5");
    grid_add(f->g, "type=u8,f32/" TINY_IMAGE "/size=3,5,7/height=1,3,5");
    grid_add(f->g, "type=u8,f32/rows=9/cols=64/size=5/" MIXED_LAYOUTS);
    if (f->is_separable)
        grid_add(f->g, "type=u8,f32/" TINY_IMAGE "/size=3,5,7/border_y=constant,wrap" SOME_VALUE);
}

static void list_quick(const filter_grid *f) {
    list_types(f, (const int32_t[]){3, 5, 7, 9}, 4, 0);
    list_windows(f);
    list_edges(f);
    list_small_windows(f);
    list_small_shapes(f->g, f->headline);
    /* Long kernels outgrow a launch's parameters, and tend to go through constant memory. */
    grid_add(f->g, "type=u8,f32/" TINY_IMAGE "/size=19/drill=sequence,threads");
    list_power_of_two_sides(f->g, "type=u8,f32/size=5");
    list_offsets(f->g, "type=u8/size=5");
    grid_add(f->g, "type=u8/rows=1048583/cols=1/size=3/layout=roi");
    grid_add(f->g, "%s/" WIDE_VIEW, f->headline);
    grid_add(f->g, "type=u8,f32/rows=67/cols=1056/size=5/fill=whole%s", f->exact);
    grid_add(f->g, "type=u8/rows=37/cols=131/size=3,4,7/to=f32");
    grid_add(f->g, "type=f32/rows=37/cols=131/size=3,10/fill=edges,bits,wide,tiny,highest,inf");
    grid_add(f->g, "type=u8,s16/rows=19/cols=37/size=7/fill=lowest,highest,edges");
    if (!f->is_box) {
        grid_add(f->g, FILTER_DEPTHS "/rows=37/cols=131/size=3,6/fill=edges/taps=sparse,large");
        grid_add(f->g, "type=f32/" TINY_IMAGE "/size=3,6/taps=faint");
        for (int32_t cols = 8; cols < 32; cols++)
            grid_add(f->g, "type=u8/rows=7/cols=%d/size=3/to=same,f32/taps=limit", cols);
    }
}

static void list_full(const filter_grid *f) {
    list_types(f, (const int32_t[]){2, 3, 5, 7, 12, 17}, 6, 1);
    grid_add(f->g, "type=u16,s16,f32/cn=1,3,4/" TINY_IMAGE "/size=3,5,7/" ALL_BORDERS SOME_VALUE);
    grid_add(f->g, "type=u8,u16,s16/cn=1,3,4/" TINY_IMAGE "/size=3,5,7/to=f32/" ALL_BORDERS SOME_VALUE);
    for (int32_t size = 1; size <= 31; size++) {
        grid_add(f->g, "type=%s/cn=%d/rows=41/cols=139/size=%d/width=%d/border=%s/fill=whole%s", depths[size % 4],
                 channel_counts[size % 3], size, (size + 1) / 2, border_names[size % 5], f->exact);
        grid_add(f->g, "type=%s/rows=41/cols=139/size=%d/height=%d/anchor_x=%d/layout=roi", depths[(size + 1) % 4],
                 size, (size + 2) / 3, size / 3);
    }
    grid_add(f->g, "type=u8,f32/rows=31,33,64,65/cols=127,128,129,512,513/size=7/layout=pitched");
    grid_add(f->g, FILTER_DEPTHS "/cn=3/size=3,7,11/" WIDE_VIEW);
    grid_add(f->g, "type=u8/cn=3,4/rows=71/cols=528/size=3,5,7/border=reflect101");
    grid_add(f->g, "type=u8,f32/cn=4/rows=97/cols=131/size=31/border=wrap");
    grid_add(f->g, "type=u8/rows=4194319/cols=1/size=3");
    grid_add(f->g, "type=u8/rows=1/cols=8388617/size=3");
    grid_add(f->g, "%s/rows=1031/cols=2053/layout=contiguous,roi", f->headline);
    grid_add(f->g, "type=f32/rows=1031/cols=2052/size=5/fill=whole%s", f->exact);
    list_offsets(f->g, "type=s16/cn=3/size=3");
    if (f->is_separable) { /* enough tiles that a kernel makes them taller */
        grid_add(f->g, "type=u8/cn=3/rows=110001,220001/cols=5/size=5,7");
        grid_add(f->g, "type=u8/cn=3/rows=4400/cols=4096/size=7");
    }
}

static void list_bench(const filter_grid *f) {
    list_bench_sizes(f->g, f->headline);
    grid_add(f->g, "%s/" LARGEST_IMAGE "/layout=roi", f->headline);
    grid_add(f->g, "type=u8,f32/" ULTRA_HD "/size=3,7,15");
    grid_add(f->g, "type=u8/cn=3,4/" ULTRA_HD "/size=5");
    if (f->is_separable)
        grid_add(f->g, "type=u8/cn=3/" LARGEST_IMAGE "/size=7");
    grid_add(f->g, "type=u16/" ULTRA_HD "/size=5");
    grid_add(f->g, "type=f32/cn=4/" FULL_HD "/size=5");
    grid_add(f->g, "type=u8/" FULL_HD "/size=31");
}

void list_filter_cases(const suite *self, grid_kind kind, grid *g) {
    filter_grid f = {.g = g,
                     .is_box = strcmp(self->name, "box_filter") == 0,
                     .is_separable = strcmp(self->name, "sep_filter2d") == 0};
    f.exact = f.is_box ? "" : "/taps=dyadic";
    f.headline = f.is_box ? "type=u8/size=5" : f.is_separable ? "type=f32/size=7" : "type=f32/size=5";
    if (kind == GRID_QUICK)
        list_quick(&f);
    else if (kind == GRID_FULL)
        list_full(&f);
    else if (kind == GRID_HUGE)
        grid_add(g, "type=u8/" HUGE_IMAGE "/size=3/layout=roi%s", f.exact);
    else if (kind == GRID_BENCH_SHORT)
        grid_add(g, "%s/" FULL_HD, f.headline);
    else if (kind == GRID_BENCH)
        list_bench(&f);
    else if (kind == GRID_SWEEP)
        list_swept_sizes(g, f.headline);
}
