#include "ref_cpu/cascade/group.h"

#include <math.h>
#include <stdlib.h>

static const double SLACK = 0.2;

static int32_t first_of_group(int32_t *earlier, int32_t i) {
    while (earlier[i] != i)
        i = earlier[i] = earlier[earlier[i]];
    return i;
}

static bool are_near(const cvp_cascade_object *a, const cvp_cascade_object *b, double reach) {
    return abs(a->x - b->x) <= reach && abs(a->y - b->y) <= reach && abs(a->x + a->width - b->x - b->width) <= reach &&
           abs(a->y + a->height - b->y - b->height) <= reach;
}

static void join_near_windows(const cvp_cascade_object *windows, int32_t count, int32_t *earlier) {
    for (int32_t i = 0; i < count; i++)
        earlier[i] = i;
    for (int32_t i = 0; i < count; i++) {
        const double reach = SLACK * (windows[i].width + windows[i].height) / 2;
        for (int32_t j = i + 1; j < count && windows[j].width - windows[i].width <= 2 * reach; j++) {
            if (!are_near(&windows[i], &windows[j], reach))
                continue;
            const int32_t a = first_of_group(earlier, i), b = first_of_group(earlier, j);
            earlier[cvp_max(a, b)] = (int32_t)cvp_min(a, b);
        }
    }
}

static int32_t mean(int32_t sum, int32_t count) {
    return (int32_t)lrintf((float)sum * (1.0F / (float)count));
}

/* `groups` starts as zero. Returns how many are large enough. */
static int32_t average(const cvp_cascade_object *windows, int32_t count, int32_t *earlier, int32_t min_neighbours,
                       cvp_cascade_object *groups) {
    for (int32_t i = 0; i < count; i++) {
        cvp_cascade_object *sum = &groups[first_of_group(earlier, i)];
        sum->x += windows[i].x;
        sum->y += windows[i].y;
        sum->width += windows[i].width;
        sum->height += windows[i].height;
        sum->neighbours++;
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const cvp_cascade_object sum = groups[i];
        const int32_t n = sum.neighbours;
        if (n > min_neighbours)
            groups[kept++] =
                (cvp_cascade_object){mean(sum.x, n), mean(sum.y, n), mean(sum.width, n), mean(sum.height, n), n};
    }
    return kept;
}

static bool hides(const cvp_cascade_object *outer, const cvp_cascade_object *inner) {
    const int64_t dx = lrint(outer->width * SLACK), dy = lrint(outer->height * SLACK);
    return (inner->neighbours < 3 || outer->neighbours > inner->neighbours) && inner->x >= outer->x - dx &&
           inner->y >= outer->y - dy && inner->x + inner->width <= outer->x + outer->width + dx &&
           inner->y + inner->height <= outer->y + outer->height + dy;
}

static int32_t keep_unhidden(const cvp_cascade_object *groups, int32_t count, cvp_cascade_object *objects) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        bool hidden = false;
        for (int32_t j = 0; j < count && !hidden; j++)
            hidden = j != i && hides(&groups[j], &groups[i]);
        if (!hidden)
            objects[kept++] = groups[i];
    }
    return kept;
}

cvp_status cvp_group_windows(cvp_cascade_object *objects, int32_t *count, int32_t min_neighbours) {
    int32_t *earlier = calloc((size_t)*count + 1, sizeof *earlier);
    cvp_cascade_object *groups = calloc((size_t)*count + 1, sizeof *groups);
    const bool has_memory = earlier && groups;
    if (has_memory) {
        join_near_windows(objects, *count, earlier);
        *count = keep_unhidden(groups, average(objects, *count, earlier, min_neighbours, groups), objects);
    }
    free(earlier);
    free(groups);
    return has_memory ? cvp_ok() : cvp_fail(CVP_OUT_OF_MEMORY, "no memory to group %d windows", *count);
}
