#include "harness/routines/cascade/grids.h"

#include <stdlib.h>
#include <unistd.h>

#include "harness/routines/cascade/cascades.h"

/* With min_neighbours=0, a single wrong window shows. */
static void list_quick(grid *g) {
    /* These have OpenCV's results in datasets/. */
    grid_add(g, "cascade=stumps,trees,tilted/image=astronaut/rows=151/cols=201/scale_factor=1.2/min_neighbours=0,1");
    grid_add(g, "cascade=ties/image=text/rows=60/cols=100/scale_factor=1.3/min_neighbours=0,1");
    grid_add(g, "cascade=large/image=astronaut/rows=180/cols=260/scale_factor=1.3/min_neighbours=0");

    grid_add(g, "cascade=open/image=noise/rows=0,1,4,5/cols=0,3,4/min_neighbours=0");
    grid_add(g, "cascade=open/image=noise/rows=13,68,69/cols=4,67,68/scale_factor=2/min_neighbours=0");
    grid_add(g, "cascade=open/image=noise/rows=21/cols=34/min_neighbours=0,1,3/largest_only=0,1/capacity=900");
    grid_add(g, "cascade=open/image=flat,scales,bright/rows=40/cols=90/scale_factor=1.5/min_neighbours=0");
    grid_add(g, "cascade=ties/image=periodic,noise/rows=33/cols=270/scale_factor=2/min_neighbours=0,1");
    grid_add(g, "cascade=ties/image=text/rows=60/cols=140/scale_factor=1.4/min_neighbours=0,1,2/layout=pitched,roi");
    grid_add(g, "cascade=open/image=noise/rows=30/cols=40/min_width=0,11,200/min_height=0,19/min_neighbours=0");
    grid_add(g, "cascade=open/image=noise/rows=14/cols=30/min_neighbours=0,1/largest_only=0,1/capacity=0,3");
    grid_add(g, "cascade=ties/image=noise/rows=24/cols=24/scale_factor=1.01,16/min_neighbours=0/capacity=2000");
    grid_add(g, "cascade=tilted/image=astronaut_small/rows=61/cols=97/min_neighbours=0/layout=roi");
    grid_add(g, "cascade=slits/image=noise/rows=120/cols=170/scale_factor=1.5/min_neighbours=0");
    /* Six windows pass, as none is flat. */
    grid_add(g, "cascade=open/image=noise/rows=5/cols=14/scale_factor=4/min_neighbours=0,1/max_grouped=5,6");
    grid_add(g,
             "cascade=open/image=noise/rows=5/cols=14/scale_factor=4/min_neighbours=0/largest_only=1/max_grouped=5,6");
    grid_add(g,
             "cascade=bad_shape,bad_stage,bad_rect,bad_link,bad_vote/image=noise/rows=12/cols=12/min_neighbours=0,1");
}

static void list_full(grid *g) {
    grid_add(
        g, "cascade=stumps,trees,tilted/image=astronaut,coffee/rows=400/cols=500/scale_factor=1.25/min_neighbours=0,2");
    grid_add(g, "cascade=stumps/image=camera/rows=300/cols=300/min_width=40/largest_only=0,1/layout=roi");
    grid_add(g, "cascade=large/image=astronaut/rows=330/cols=400/scale_factor=1.5/min_neighbours=0");
    grid_add(g,
             "cascade=ties/image=noise/rows=71,72,73/cols=69,70,71/scale_factor=1.3/min_neighbours=0/layout=pitched");
    grid_add(g, "cascade=ties/image=noise,text/rows=200/cols=400/scale_factor=1.5/min_neighbours=0,1/largest_only=0,1");
    grid_add(g, "cascade=ties/image=scales/rows=70/cols=90/scale_factor=1.01/min_neighbours=0,3/capacity=30000");
    grid_add(g, "cascade=ties/image=noise/rows=32767/cols=9/min_neighbours=0");
    grid_add(g, "cascade=ties/image=noise,periodic/rows=20/cols=32767/scale_factor=2/min_neighbours=0");
    grid_add(g, "cascade=open/image=noise/rows=70/cols=90/scale_factor=1.2");
    grid_add(g, "cascade=open/image=noise/rows=300/cols=300/min_neighbours=0,1/max_grouped=60000/capacity=70000");
    /* The integral of the squares wraps. */
    grid_add(g, "cascade=ties/image=bright/rows=1000/cols=1500/scale_factor=2/min_neighbours=0");
}

/* Debian's cascades are timed where they are installed. */
static void add_if_installed(grid *g, const char *name) {
    char *path = cascade_path(name);
    if (access(path, R_OK) == 0)
        grid_add(g, "cascade=%s/image=astronaut/rows=1080/cols=1920", name);
    free(path);
}

void list_cascade_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    switch (kind) {
    case GRID_QUICK:
        list_quick(g);
        break;
    case GRID_FULL:
        list_full(g);
        break;
    case GRID_HUGE:
        grid_add(g, "cascade=ties/image=bright/rows=12000/cols=12000/scale_factor=2/min_neighbours=0/capacity=4000000");
        grid_add(g, "cascade=open/image=noise/rows=170/cols=170/max_grouped=65535");
        break;
    case GRID_BENCH_SHORT:
        grid_add(g, "cascade=stumps/image=astronaut/rows=480/cols=640");
        break;
    case GRID_BENCH:
        grid_add(g, "cascade=stumps/image=astronaut/rows=1080/cols=1920");
        grid_add(g, "cascade=tilted/image=astronaut/rows=480/cols=640/layout=roi");
        add_if_installed(g, "frontalface_default");
        add_if_installed(g, "frontalface_alt2");
        break;
    case GRID_SWEEP:
        grid_add(g, "cascade=stumps/image=astronaut/rows=480/cols=160,640,2560");
        break;
    default:
        break;
    }
}
