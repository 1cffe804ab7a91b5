#include "harness/routines/surf/grids.h"

#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/surf/stored.h"

#define SMALL "rows=131/cols=173"
#define MEDIUM "rows=389/cols=517"
#define PATTERNS "image=flat,noise,periodic,scales"
#define MASKS "mask=drawn,random,stripes,zero,full,empty,box"
#define MADE_UP "given=random,borders,multiples,invalid"
/* Over 65,535 keypoints. */
#define CROWDED "image=noise/rows=1700/cols=2000/threshold=0/octaves=1"

/* What the stages share with the whole. */
static void list_shapes(grid_kind kind, grid *g) {
    if (kind == GRID_QUICK) {
        grid_add(g, "image=noise/rows=0,1/cols=0,67");
        grid_add(g, "image=noise/rows=67/cols=0,1");
        grid_add(g, SMALL "/layout=contiguous,pitched,roi");
        grid_add(g, PATTERNS "/" SMALL);
        grid_add(g, "image=bright/rows=257/cols=389"); /* the integral outgrows f32 */
    } else {
        grid_add(g, "image=camera,brick,periodic/" MEDIUM "/layout=roi");
        grid_add(g, "image=scales/" MEDIUM "/octaves=8/layers=8");
        grid_add(g, "image=coffee/rows=1031/cols=1283/layout=pitched");
    }
}

/* Octave o has responses from 9 x 2^o pixels on, and candidates from 23 x 2^o. */
static void list_octave_starts(grid *g, const char *fixed, int32_t steps, int32_t first, int32_t last) {
    for (int32_t octave = first; octave <= last; octave++) {
        const int32_t side = steps << octave;
        grid_add(g, "%s/rows=%d,%d/cols=%d/octaves=%d", fixed, side - 1, side, 2 * side + 131, octave + 1);
        grid_add(g, "%s/rows=%d/cols=%d,%d/octaves=%d", fixed, 2 * side + 131, side - 1, side, octave + 1);
    }
}

static void list_hessian(grid_kind kind, grid *g) {
    if (kind == GRID_QUICK) {
        list_octave_starts(g, "image=noise", 9, 0, 1);
        grid_add(g, "image=noise/" SMALL "/octaves=1,8/layers=1,8");
        return;
    }
    list_octave_starts(g, "image=noise", 9, 2, 5);
    grid_add(g, "image=noise/" MEDIUM "/octaves=3/layers=3,4,5,6,7");
    grid_add(g, "image=noise/rows=63,64,65/cols=127,128,129");
    grid_add(g, "image=white/" MEDIUM);
}

static void list_maxima(grid_kind kind, grid *g) {
    if (kind == GRID_QUICK) {
        list_octave_starts(g, "image=noise/threshold=0", 23, 0, 0);
        grid_add(g, "image=noise/" SMALL "/threshold=0/" MASKS "/layout=roi");
        grid_add(g, SMALL "/capacity=0,1,7");
        grid_add(g, "image=scales/" SMALL "/threshold=0.9,7.75");
        grid_add(g, SMALL "/layers=2,3/borderline=1/capacity=2000");
        grid_add(g, "image=noise/" SMALL "/threshold=0/layers=1,8");
        return;
    }
    list_octave_starts(g, "image=noise/threshold=0", 23, 1, 3);
    grid_add(g, MEDIUM "/layers=3,5/mask=drawn,random,stripes");
    grid_add(g, "image=periodic/" MEDIUM "/threshold=0/capacity=100,20000");
    grid_add(g, CROWDED "/capacity=100000");
}

static void list_refine(grid_kind kind, grid *g) {
    if (kind == GRID_QUICK) {
        grid_add(g, "image=noise/" SMALL "/threshold=0/fed=fewer,more,stray");
        grid_add(g, SMALL "/layers=2,3/borderline=1/capacity=2000");
        grid_add(g, "image=noise/" SMALL "/mask=random,stripes,empty/layout=roi");
        grid_add(g, "image=periodic/" SMALL "/capacity=0,1,7");
        return;
    }
    grid_add(g, "image=periodic,scales/" MEDIUM "/threshold=0/layers=1,4/fed=all,stray");
    grid_add(g, MEDIUM "/mask=drawn,random/capacity=100,5000");
    grid_add(g, CROWDED);
}

static void list_orient(grid_kind kind, grid *g) {
    if (kind == GRID_QUICK) {
        grid_add(g, SMALL "/upright=0,1/" MADE_UP ",huge");
        grid_add(g, "rows=173/cols=131/upright=1/given=huge");
        grid_add(g, SMALL "/fed=fewer,more");
        grid_add(g, SMALL "/given=invalid/capacity=0,7");
        grid_add(g, "image=flat/" SMALL "/given=random,empty");
        return;
    }
    grid_add(g, "image=noise,periodic/" MEDIUM "/" MADE_UP ",huge/layout=roi");
    grid_add(g, "image=noise/rows=0,3,4,5/cols=40/upright=0,1/given=borders");
    grid_add(g, MEDIUM "/given=many");
}

static void list_describe(grid_kind kind, grid *g) {
    if (kind == GRID_QUICK) {
        grid_add(g, SMALL "/upright=0,1/sampling=area,fast/" MADE_UP);
        grid_add(g, SMALL "/len=128/sampling=area,fast/fed=fewer,more");
        grid_add(g, "image=noise/rows=0,1/cols=40/given=borders");
        grid_add(g, "image=flat/rows=40/cols=50/given=huge,empty");
        grid_add(g, SMALL "/sampling=fast/given=largest");
        return;
    }
    grid_add(g, "image=noise/" MEDIUM "/len=128/upright=0,1/sampling=area,fast/" MADE_UP "/layout=roi");
    grid_add(g, SMALL "/upright=0,1/sampling=area,fast/given=huge");
    grid_add(g, "image=noise/rows=40/cols=1,2/sampling=area,fast/given=borders");
    grid_add(g, "image=white/" SMALL "/len=64,128/given=multiples");
    grid_add(g, SMALL "/upright=1/given=largest");
    grid_add(g, MEDIUM "/sampling=fast/given=many");
}

static void list_whole(grid_kind kind, grid *g) {
    if (kind == GRID_QUICK) {
        for (int32_t i = 0; i < STORED_RESULT_COUNT; i++)
            grid_add(g, "%s", stored_results[i].id);
        list_octave_starts(g, "image=noise/threshold=0", 23, 0, 1);
        grid_add(g, SMALL "/len=64,128/upright=0,1/sampling=fast");
        grid_add(g, SMALL "/" MASKS);
        grid_add(g, MEDIUM "/upright=0,1/mask=box");
        grid_add(g, SMALL "/" MADE_UP ",empty");
        grid_add(g, "image=flat,black/" SMALL "/given=random");
        grid_add(g, SMALL "/upright=1/given=invalid/capacity=0,7,100");
        grid_add(g, "image=periodic/" SMALL "/capacity=0,1,7");
        grid_add(g, "image=scales/" SMALL "/threshold=1/octaves=1,8/layers=1,8");
        grid_add(g, "rows=67/cols=83/len=64,128/upright=0,1/sampling=area,fast/mask=drawn,stripes");
        grid_add(g, "image=scales/" SMALL "/threshold=0.9,2.5,7.75/upright=1/descriptors=0");
        grid_add(g, CROWDED "/upright=1/descriptors=0/capacity=100000");
        grid_add(g, "rows=480/cols=640/upright=1/descriptors=0/mask=drawn/layout=roi_first,roi_second,roi_third");
        grid_add(g, "image=scales/rows=1600/cols=1700/threshold=50/octaves=7/upright=1/descriptors=0");
        return;
    }
    list_octave_starts(g, "image=noise/threshold=0", 23, 2, 4);
    grid_add(g, "image=scales/" MEDIUM "/threshold=10/octaves=1,2,3,5,6,7,8");
    grid_add(g, "image=chelsea/" MEDIUM "/layers=1,3,4,5,6,7,8");
    grid_add(g, "image=astronaut,camera,coffee,brick,text,chelsea/" MEDIUM "/len=128/sampling=area,fast");
    grid_add(g, "image=noise/" MEDIUM "/threshold=0/" MASKS "/layout=roi");
    grid_add(g, "image=camera/threshold=0,1e30");
    grid_add(g, "image=camera/capacity=1,1000,1281,1282,1283");
    grid_add(g, "image=periodic/" MEDIUM "/threshold=0/capacity=0,33,1025,20000/descriptors=0,1");
    grid_add(g, "image=text/" SMALL "/upright=0,1/sampling=area,fast/given=huge,borders/layout=pitched");
    grid_add(g, MEDIUM "/upright=1/given=many");
    grid_add(g, "image=noise/rows=65536/cols=31");
    grid_add(g, "image=noise/rows=31/cols=65536");
    grid_add(g, FULL_HD "/sampling=area,fast");
    grid_add(g, CROWDED "/capacity=100000");
    /* Nearly all of the time goes to these. */
    grid_add(g, ULTRA_HD);
    grid_add(g, "image=coffee/rows=4320/cols=7680/sampling=fast");
    grid_add(g, "image=white/rows=4608/cols=4608/threshold=0"); /* the integral wraps */
    grid_add(g, "image=bright/rows=4608/cols=4608");
    grid_add(g, "image=scales/rows=3200/cols=3600/threshold=50/octaves=8/sampling=fast");
}

static void list_match(grid_kind kind, grid *g) {
    if (kind == GRID_QUICK) {
        grid_add(g, "image=astronaut,camera");
        grid_add(g, "image=astronaut/threshold=0/upright=1/sampling=fast/ratio=0.8"); /* over 2,048 rows each */
        grid_add(g, SMALL "/partner=same,crop,flat,empty/layout=roi");
        grid_add(g, SMALL "/partner=crop/capacity=0,1,2");
        grid_add(g, "image=flat,periodic/" SMALL "/partner=same/ratio=1");
        grid_add(g, SMALL "/partner=crop/len=64,128/upright=1/ratio=0.3,1");
        grid_add(g, "rows=0/cols=0");
    } else if (kind == GRID_FULL) {
        grid_add(g, "image=astronaut,camera/len=64,128/sampling=area,fast/layout=pitched");
        grid_add(g, "image=camera/threshold=500/upright=0,1/ratio=0.5,1");
        grid_add(g, "image=noise,brick/" MEDIUM "/partner=crop/capacity=300,9000");
    } else if (kind == GRID_BENCH) {
        grid_add(g, "image=astronaut");
    }
}

static void list_bench(const suite *self, grid *g) {
    grid_add(g, FULL_HD);
    if (self == &surf_describe_suite)
        grid_add(g, FULL_HD "/sampling=fast");
    if (self != &surf_suite)
        return;
    grid_add(g, FULL_HD "/sampling=fast");
    grid_add(g, ULTRA_HD "/sampling=area,fast");
    grid_add(g, FULL_HD "/upright=1");
    grid_add(g, FULL_HD "/len=128");
    /* Comparable with implementations whose descriptors differ. */
    grid_add(g, FULL_HD "/descriptors=0");
    grid_add(g, ULTRA_HD "/descriptors=0");
}

void list_surf_cases(const suite *self, grid_kind kind, grid *g) {
    static const struct {
        const suite *routine;
        void (*list)(grid_kind kind, grid *g);
    } checks[] = {{&surf_hessian_suite, list_hessian},   {&surf_maxima_suite, list_maxima},
                  {&surf_refine_suite, list_refine},     {&surf_orient_suite, list_orient},
                  {&surf_describe_suite, list_describe}, {&surf_suite, list_whole}};
    if (self == &surf_match_suite) {
        list_match(kind, g);
    } else if (kind == GRID_QUICK || kind == GRID_FULL) {
        list_shapes(kind, g);
        for (int32_t i = 0; i < CVP_COUNT(checks); i++)
            if (checks[i].routine == self)
                checks[i].list(kind, g);
    } else if (kind == GRID_BENCH) {
        list_bench(self, g);
    } else if (kind == GRID_SWEEP) {
        /* No larger, because the reference and the judges would take most of the sweep's time. */
        grid_add(g, "rows=64/cols=64");
        grid_add(g, "rows=256/cols=256");
        grid_add(g, "rows=512/cols=512");
    } else if (kind == GRID_BENCH_SHORT && self == &surf_suite) {
        grid_add(g, "rows=480/cols=640");
    }
}
