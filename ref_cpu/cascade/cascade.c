/* The cascade detector: every level in turn, and every window of it through the stages until one rejects it. */
#include <stdlib.h>
#include <string.h>

#include "core/contracts/cascade.h"
#include "core/text/cascade_words.h"
#include "ref_cpu/cascade/group.h"
#include "ref_cpu/cascade/level.h"

enum { PARALLEL_WINDOWS = 2048, FLAT = -1, BAND_COLS = 32 };

static const double VOTE_UNITS = 0x1p40;
static const float STAGE_SLACK = 1e-5F;

typedef struct detector {
    const cvp_cascade_detect_args *call;
    cvp_level level;
    int64_t (*votes)[2]; /* of each node, in VOTE_UNITS */
    uint8_t *accepted;   /* for each window of the level */
    cvp_cascade_object *objects;
    int32_t count;
} detector;

static bool is_sound(const cvp_cascade *cascade) {
    bool sound = cvp_cascade_shape_is_sound(cascade);
    for (int32_t i = 0; i < cascade->shape.stages; i++)
        sound &= cvp_cascade_stage_is_sound(cascade, i);
    for (int32_t i = 0; i < cascade->shape.nodes; i++)
        sound &= cvp_cascade_node_is_sound(cascade, i);
    return sound;
}

static int32_t scaled(int64_t length, float scale) {
    return (int32_t)lrintf((float)length * scale);
}

/* Those at which the window fits the image and has the least size, or else the one that comes nearest to that size. */
static int32_t choose_scales(const cvp_cascade_detect_args *call, float *scales) {
    const cvp_cascade_shape *window = &call->cascade.shape;
    int32_t count = 0;
    int64_t least_distance = INT64_MAX;
    double power = 1;
    while (lrint(window->width * power) <= call->src.cols && lrint(window->height * power) <= call->src.rows) {
        const float scale = (float)power;
        const int64_t width = scaled(window->width, scale), height = scaled(window->height, scale);
        const int64_t dx = width - call->min_width, dy = height - call->min_height;
        if (dx >= 0 && dy >= 0 && width <= call->src.cols && height <= call->src.rows) {
            scales[count++] = scale;
        } else if (count == 0 && dx * dx + dy * dy < least_distance) {
            scales[0] = scale;
            least_distance = dx * dx + dy * dy;
        }
        power *= call->scale_factor;
    }
    return count > 0 ? count : least_distance < INT64_MAX;
}

static inline int32_t upright_sum(const uint32_t *origin, int64_t stride, cvp_cascade_rect r) {
    const uint32_t *top = origin + r.y * stride + r.x, *bottom = top + r.height * stride;
    return (int32_t)(top[0] - top[r.width] - bottom[0] + bottom[r.width]);
}

static inline int32_t tilted_sum(const uint32_t *origin, int64_t stride, cvp_cascade_rect r) {
    const uint32_t *top = origin + r.y * stride + r.x;
    const int64_t left = r.height * (stride - 1), right = r.width * (stride + 1);
    return (int32_t)(top[0] - top[left] - top[right] + top[left + right]);
}

static inline float weighted_sum(const cvp_level *level, int64_t origin, const cvp_cascade_node *node, int32_t i) {
    const int32_t sum = node->tilted ? tilted_sum(level->tilted + origin, level->cols + 1, node->rects[i])
                                     : upright_sum(level->sums + origin, level->cols + 1, node->rects[i]);
    return node->weights[i] * (float)sum;
}

static int64_t vote_of_tree(const detector *d, int64_t origin, float norm, int32_t index) {
    const cvp_cascade_node *nodes = cvp_cascade_nodes(&d->call->cascade);
    for (;;) {
        const cvp_cascade_node *node = &nodes[index];
        float feature = weighted_sum(&d->level, origin, node, 0) + weighted_sum(&d->level, origin, node, 1);
        if (node->weights[2] != 0)
            feature += weighted_sum(&d->level, origin, node, 2);
        const bool branch = !(feature * norm < node->threshold);
        if (!node->next[branch])
            return d->votes[index][branch];
        index = node->next[branch];
    }
}

static int32_t stages_passed(const detector *d, int64_t x, int64_t y) {
    const cvp_cascade_shape *shape = &d->call->cascade.shape;
    const int64_t stride = d->level.cols + 1, origin = y * stride + x;
    const cvp_cascade_rect inside = {1, 1, (uint8_t)(shape->width - 2), (uint8_t)(shape->height - 2)};
    const double area = inside.width * inside.height, sum = upright_sum(d->level.sums + origin, stride, inside);
    const double spread = area * upright_sum(d->level.squares + origin, stride, inside) - sum * sum;
    const float norm = spread > 0 ? (float)(1 / sqrt(spread)) : 1;
    if (area * (double)norm >= 0.1)
        return FLAT;
    const cvp_cascade_stage *stages = cvp_cascade_stages(&d->call->cascade);
    for (int32_t stage = 0, tree = 0; stage < shape->stages; stage++) {
        int64_t votes = 0;
        for (; tree < stages[stage].end; tree++)
            votes += vote_of_tree(d, origin, norm, tree);
        /* Votes stay below 2^62. */
        const double needed = ceil((double)(stages[stage].threshold - STAGE_SLACK) * VOTE_UNITS);
        if (needed > 0x1p62 || (needed > -0x1p62 && votes < (int64_t)needed))
            return stage;
    }
    return shape->stages;
}

/* The rows of windows are dealt out to `bands` of one height, and a last row that does not fill a step may be left. */
static cvp_status search_level(detector *d, float scale, int64_t bands) {
    const cvp_cascade_shape *shape = &d->call->cascade.shape;
    const int64_t step = scale < 2 ? 2 : 1, places_down = d->level.rows - shape->height + 1;
    const int64_t across = cvp_ceil_div(d->level.cols - shape->width + 1, step);
    const int64_t down =
        cvp_min(cvp_ceil_div(places_down, step), cvp_max(cvp_ceil_div(places_down / step, bands), 1) * bands);
    int64_t found = 0;
    memset(d->accepted, 0, (size_t)(across * down));
#pragma omp parallel for schedule(dynamic) reduction(+ : found) if (across * down > PARALLEL_WINDOWS)
    for (int64_t y = 0; y < down; y++) {
        for (int64_t x = 0; x < across; x++) {
            const int32_t passed = stages_passed(d, x * step, y * step);
            d->accepted[y * across + x] = passed == shape->stages;
            found += passed == shape->stages;
            x += passed == 0;
        }
    }
    cvp_cascade_object *larger = realloc(d->objects, (size_t)(d->count + found + 1) * sizeof *larger);
    if (!larger)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no memory for the windows that passed");
    d->objects = larger;
    for (int64_t i = 0; i < across * down; i++)
        if (d->accepted[i])
            larger[d->count++] =
                (cvp_cascade_object){scaled(i % across * step, scale), scaled(i / across * step, scale),
                                     scaled(shape->width, scale), scaled(shape->height, scale), 1};
    return cvp_ok();
}

static cvp_status find_windows(detector *d) {
    const cvp_cascade *cascade = &d->call->cascade;
    const cvp_mat *src = &d->call->src;
    d->votes = calloc((size_t)cascade->shape.nodes, sizeof *d->votes);
    d->accepted = malloc((size_t)(src->rows * src->cols + 1));
    if (!d->votes || !d->accepted)
        return cvp_fail(CVP_OUT_OF_MEMORY, "src: no memory for its windows");
    CVP_TRY(cvp_level_open(&d->level, src, cascade->shape.tilted));
    for (int32_t i = 0; i < cascade->shape.nodes; i++)
        for (int32_t branch = 0; branch < 2; branch++)
            d->votes[i][branch] = llrint((double)cvp_cascade_nodes(cascade)[i].votes[branch] * VOTE_UNITS);
    float scales[CVP_CASCADE_MAX_LEVELS];
    const int32_t levels = choose_scales(d->call, scales);
    int64_t bands = 0;
    for (int32_t i = 0; i < levels; i++) {
        cvp_level_fill(&d->level, src, scales[i]);
        if (i == 0)
            bands = cvp_ceil_div(d->level.cols - cascade->shape.width + 1, BAND_COLS);
        CVP_TRY(search_level(d, scales[i], bands));
    }
    return cvp_ok();
}

static cvp_status find_objects(detector *d) {
    const cvp_cascade_detect_args *call = d->call;
    if (!is_sound(&call->cascade)) {
        d->count = CVP_CASCADE_CORRUPT;
        return cvp_ok();
    }
    CVP_TRY(find_windows(d));
    if (!cvp_cascade_lists_windows(call) && d->count > call->max_grouped)
        d->count = CVP_CASCADE_OVERFLOW;
    if (d->count <= 0)
        return cvp_ok();
    if (call->min_neighbours > 0)
        CVP_TRY(cvp_group_windows(d->objects, &d->count, call->min_neighbours));
    const cvp_cascade_object *largest = d->objects;
    for (cvp_cascade_object *object = d->objects; object < d->objects + d->count; object++) {
        object->width = (int32_t)cvp_min(object->width, call->src.cols - object->x);
        object->height = (int32_t)cvp_min(object->height, call->src.rows - object->y);
        if (object->width * object->height > largest->width * largest->height)
            largest = object;
    }
    if (call->largest_only && d->count > 0) {
        d->objects[0] = *largest;
        d->count = 1;
    }
    return cvp_ok();
}

cvp_status cvp_ref_cascade_detect(const cvp_cascade_detect_args *args) {
    cvp_cascade_detect_args call;
    CVP_TRY(cvp_validate_cascade_detect(args, CVP_HOST, &call));
    detector d = {.call = &call};
    const cvp_status status = find_objects(&d);
    if (status.code == CVP_OK) {
        *(int32_t *)call.count.data = d.count;
        for (int64_t i = 0; i < call.dst.rows; i++)
            *(cvp_cascade_object *)cvp_row(&call.dst, i) = i < d.count ? d.objects[i] : (cvp_cascade_object){0};
    }
    cvp_level_close(&d.level);
    free(d.votes);
    free(d.accepted);
    free(d.objects);
    return status;
}
