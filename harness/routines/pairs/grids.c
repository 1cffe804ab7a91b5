#include "harness/routines/pairs/grids.h"

#include "harness/routines/match/grids.h"

#define ORB "type=u8/norm=hamming/len=32"
#define SIFT "type=u8/norm=l2/len=128"
#define SURF "type=f32/norm=l2/len=64"
#define EVERY_TEST "ratio=0.8,1/mutual=none,nearest,ratio"

static void list_rules(grid *g) {
    grid_add(g, "type=u8,s8,u16,s16,s32,f32,f16/norm=l1,l2,hamming/len=19/n=33/m=40/images=3/mutual=nearest,ratio");
    /* Small whole distances meet a ratio and a limit exactly, and tie. */
    grid_add(g, "type=u8,f32/norm=l1/len=3/n=40/m=23/images=3/ratio=0.5,0.8/mutual=none,ratio/fill=small");
    grid_add(g, "type=u8,f32/norm=l2/len=2/n=40/m=9/images=3/ratio=0.5,1/max_distance=0,1/fill=small");
    grid_add(g, "type=u8,f32/len=16/n=70/m=140/images=3/ratio=1/mutual=none,nearest/fill=ties,twins,equal");
    grid_add(g, "type=u8,f32/len=24/n=50/images=3/ratio=0.8,1/capped=1");
    grid_add(g, "type=f32/norm=l1,l2/len=5/n=20/m=3/images=4/" EVERY_TEST "/fill=nonfinite,overflow");
    /* Of the usual ratios, 0.6 alone has products with whole distances that f32 rounds to the other side. */
    grid_add(g, ORB "/n=700/m=2/images=16/ratio=0.6/mutual=none/list=chain/fill=sparse");
    grid_add(g, "type=u8,f32/norm=l1/len=8/n=700/m=2/images=8/ratio=0.6/mutual=none/list=chain/fill=small");
    /* No candidate, a lone one, and two, on either side. */
    grid_add(g, "type=u8/len=8/n=0,1,2/m=1,2,9/images=3/" EVERY_TEST);
}

static void list_lists(grid *g) {
    grid_add(g, "type=u8,f32/len=12/n=20/images=1,2,9/sizes=equal,uneven/list=all,chain,random,random_s64");
    grid_add(g, "type=u8,f32/len=16/n=40/images=4/capacity=0,1,7,32,50");
    grid_add(g, "type=u8,f32/len=12/n=20/m=9,20/images=9/ratio=1/sizes=equal,uneven/shared=1");
    /* More pairs and images than a launch's parameters, or a byte, can hold. */
    grid_add(g, "type=u8,f32/len=8/n=9/images=17,24/sizes=uneven");
    grid_add(g, "type=u8/len=8/n=9/images=24/capacity=300");
    grid_add(g, "type=u8/len=8/n=5/images=97,400/list=chain");
    /* More pairs than a block has threads, and than a grid has rows. With no test, each has a match. */
    grid_add(g, "type=u8/len=16/n=2/m=1/images=364/ratio=1/mutual=none");
}

static void list_tiles(grid *g, const char *format) {
    grid_add(g, "%s/n=63,65,257/m=127,129/images=2", format);
    grid_add(g, "%s/n=128/m=256/images=3/mutual=nearest,ratio/layout=roi", format);
    grid_add(g, "%s/n=530/m=70/images=2/ratio=1", format);
    grid_add(g, "%s/n=300/m=400/images=2/fill=real", format);
}

/* For kernels that rule rows out by a product in lower precision, and must fall back where it cannot tell. */
static void list_filters(grid *g) {
    grid_add(g, "type=f32/len=40/n=70/m=150/images=2/ratio=0.8,1/fill=offset,near,ties,clusters,holes,reversed");
    grid_add(g, "type=f32,f16/len=32,33,65,129,257,512,513/n=20/m=70/images=2");
    grid_add(g, LEARNED_DESCRIPTORS "/n=9/m=20/images=2/ratio=1");
}

static void list_quick(grid *g) {
    list_rules(g);
    list_lists(g);
    list_filters(g);
    list_tiles(g, ORB);
    list_tiles(g, SIFT);
    list_tiles(g, SURF);
    grid_add(g, "type=u8,s8/norm=l2,hamming/len=31,33,64,65,129,256,257,512,513/n=20/m=70/images=2");
    grid_add(g, "type=u8,s16,s32/norm=l1,l2/len=512,8192/n=4/m=5/images=2/ratio=1/fill=opposite");
    /* Rows that 16 bits cannot number, on either side; and more than 65,535 tiles of 32. */
    grid_add(g, "type=u8/len=8/n=3/m=70000/images=3/ratio=1/fill=planted");
    grid_add(g, "type=u8/len=8/n=1/m=2100000/images=2/fill=planted");
}

static void list_full(grid *g) {
    static const char *const formats[] = {ORB, SIFT, SURF};
    for (int32_t i = 0; i < CVP_COUNT(formats); i++) {
        grid_add(g, "%s/n=1000/m=1100/images=3/" EVERY_TEST "/fill=views,real", formats[i]);
        grid_add(g, "%s/n=300/images=20/sizes=uneven/list=all,random", formats[i]);
    }
    grid_add(g, SURF "/n=600/m=700/images=3/ratio=0.99,1/mutual=ratio/fill=uniform,twins,clusters,holes,reversed");
    grid_add(g, "type=u8/len=8/n=3/images=370"); /* more than 65,535 pairs */
    grid_add(g, SURF "/n=2/m=1/images=364/ratio=1");
    grid_add(g, "type=u8,f32/len=4/n=2/m=2200000/images=3/ratio=1");
}

void pairs_list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK) {
        list_quick(g);
    } else if (kind == GRID_FULL) {
        list_full(g);
    } else if (kind == GRID_HUGE) {
        grid_add(g, "type=u8/len=4/n=1/images=4700/ratio=1/mutual=none"); /* too many pairs to number in f32 */
        grid_add(g, ORB "/n=70000/images=2");                             /* over 2^32 distances in one pair */
        grid_add(g, SIFT "/n=4/m=17000000/images=3/list=chain");          /* over 2 GiB in one image */
    } else if (kind == GRID_BENCH) {
        grid_add(g, SIFT "/n=2048/images=32");
        grid_add(g, SIFT "/n=8192/images=16");
        grid_add(g, "type=f32/norm=l2/len=256/n=2048/images=32");
        grid_add(g, ORB "/n=500/images=128");
        grid_add(g, ORB "/n=2048/images=32/ratio=0.8,1");
    } else if (kind == GRID_SWEEP) {
        grid_add(g, "type=u8/norm=l2,hamming/len=32,64,128/n=512,2048/images=16");
        grid_add(g, "type=f32/norm=l2/len=16,32,64,256/n=512,2048/images=16");
    }
}
