/* The GPU cascade detector: plan the levels and the tile, lay out the scratch memory, and enqueue the kernels. */
#include <math.h>

#include "gpu/cascade/job.h"
#include "gpu/cascade/variants.h"
#include "gpu/runtime/arena.h"

/* More would only push each other's tiles out of the cache. */
enum { SPILLED_BLOCKS_PER_MULTIPROCESSOR = 2 };

static int32_t nearest(float value) {
    return (int32_t)nearbyintf(value);
}

/* Sets the scales alone, and returns their number. */
static int32_t list_scales(const cvp_cascade_detect_args *call, cvp_cascade_level *levels) {
    const cvp_cascade_shape *shape = &call->cascade.shape;
    const double cols = (double)call->src.cols, rows = (double)call->src.rows;
    double factor = 1, closest_gap = HUGE_VAL;
    float closest = 0;
    int32_t count = 0;
    while (nearbyint(shape->width * factor) <= cols && nearbyint(shape->height * factor) <= rows) {
        const float scale = (float)factor;
        const double width = nearest((float)shape->width * scale), height = nearest((float)shape->height * scale);
        const double gap = pow(width - call->min_width, 2) + pow(height - call->min_height, 2);
        if (gap < closest_gap)
            closest_gap = gap, closest = scale;
        if (width >= call->min_width && height >= call->min_height && width <= cols && height <= rows)
            levels[count++].scale = scale;
        factor *= call->scale_factor;
    }
    if (count == 0 && closest > 0)
        levels[count++].scale = closest;
    return count;
}

static void plan_levels(cvp_cascade_job *job, cvp_cascade_level *levels) {
    const cvp_mat *src = &job->call.src;
    job->level_count = list_scales(&job->call, levels);
    int32_t bands = 1;
    for (cvp_cascade_level *level = levels; level < levels + job->level_count; level++) {
        const int32_t cols = nearest((float)src->cols / level->scale), rows = nearest((float)src->rows / level->scale);
        const int32_t last_x = cols - job->call.cascade.shape.width, last_y = rows - job->call.cascade.shape.height;
        if (level == levels)
            bands = last_x / 32 + 1;
        level->stride_x = 1 / (cols / (double)src->cols);
        level->stride_y = 1 / (rows / (double)src->rows);
        level->step = level->scale >= 2 ? 1 : 2;
        level->across = last_x / level->step + 1;
        level->down = last_y / level->step + 1;
        /* The contract's bands leave out a last row that lies half a step beyond them. */
        if (level->step == 2 && last_y > 0 && last_y % (2 * bands) == 0)
            level->down--;
        level->first_tile = job->tiles;
        level->first_word = job->words;
        const int64_t strips = cvp_ceil_div(level->across, CVP_CASCADE_TILE_COLS);
        job->tiles += (int32_t)(strips * cvp_ceil_div(level->down, job->tile.rows));
        job->words += (int32_t)(strips * level->down);
    }
}

static cvp_cascade_tile tile_of(const cvp_cascade_shape *shape, int32_t rows) {
    const int32_t width = 2 * (CVP_CASCADE_TILE_COLS - 1) + shape->width, height = 2 * (rows - 1) + shape->height;
    cvp_cascade_tile tile = {.rows = rows, .pitch = (width + 1) | 1};
    tile.tilted = tile.pitch * (height + 1);
    tile.norms = tile.tilted * (1 + shape->tilted);
    tile.taps = tile.norms + rows * CVP_CASCADE_TILE_COLS;
    tile.pixels = tile.taps + height;
    tile.control = tile.pixels + (width * height + 3) / 4;
    tile.words = tile.control + CVP_CASCADE_TILE_COLS + 1;
    return tile;
}

/* A large window gets a lower tile. If even the lowest is too large for shared memory, the tile goes to scratch memory
 * at its full height, and this is false. A node's offsets into the tile have 16 bits, which hold the 58,018 words of
 * the largest window's highest tile. */
static bool fit_tile(cvp_cascade_job *job, int32_t rows, const cvp_gpu_limits *limits) {
    const cvp_cascade_shape *shape = &job->call.cascade.shape;
    for (int32_t lower = rows; lower >= CVP_CASCADE_WARP_ROWS; lower /= 2) {
        job->tile = tile_of(shape, lower);
        if (job->tile.words * (int64_t)sizeof(uint32_t) <= limits->shared_bytes_per_block)
            return true;
    }
    job->tile = tile_of(shape, rows);
    return false;
}

static int64_t lay_out(cvp_cascade_job *job, void *base) {
    const cvp_cascade_shape *shape = &job->call.cascade.shape;
    const int64_t grouped = job->lists_windows ? 0 : job->call.max_grouped;
    cvp_arena scratch = {base, 0};
    job->state = cvp_take(&scratch, 1, sizeof *job->state);
    job->levels = cvp_take(&scratch, job->level_count, sizeof *job->levels);
    job->goals = cvp_take(&scratch, shape->stages, sizeof *job->goals);
    job->nodes =
        cvp_take(&scratch, (int64_t)shape->nodes * CVP_CASCADE_STEPS * CVP_CASCADE_NODE_QUADS, sizeof *job->nodes);
    job->passed = cvp_take(&scratch, job->words, sizeof *job->passed);
    job->failed = cvp_take(&scratch, job->words, sizeof *job->failed);
    job->block_counts = cvp_take(&scratch, job->words / CVP_CASCADE_LIST_THREADS + 1, sizeof *job->block_counts);
    job->windows = cvp_take(&scratch, grouped, sizeof *job->windows);
    job->groups = cvp_take(&scratch, grouped, sizeof *job->groups);
    job->earlier = cvp_take(&scratch, grouped, sizeof *job->earlier);
    job->spilled_tiles = cvp_take(&scratch, (int64_t)job->spilled_blocks * job->tile.words, sizeof *job->spilled_tiles);
    return scratch.used;
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const cvp_cascade_detect_args *call = validated;
    const cvp_cascade_tuning *tuning = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_cascade_detect_contract, call), (const void **)&tuning));
    cvp_cascade_job job = {.call = *call, .few = tuning->few, .lists_windows = cvp_cascade_lists_windows(call)};
    cvp_cascade_level levels[CVP_CASCADE_MAX_LEVELS];
    const bool fits = fit_tile(&job, tuning->tile_rows, &context->limits);
    plan_levels(&job, levels);
    if (!fits)
        job.spilled_blocks =
            (int32_t)cvp_min(job.tiles, (int64_t)SPILLED_BLOCKS_PER_MULTIPROCESSOR * context->limits.multiprocessors);
    void *scratch = NULL;
    CVP_TRY(cvp_gpu_scratch(context, lay_out(&job, NULL), &scratch));
    lay_out(&job, scratch);
    CVP_TRY(cvp_cascade_allow_shared(&context->limits));
    if (!context->reserving) {
        cvp_launch_cascade_search(context->stream, &job, levels);
        cvp_launch_cascade_list(context->stream, &job);
    }
    return cvp_ok();
}

cvp_status cvp_gpu_cascade_detect(cvp_gpu_context *context, const cvp_cascade_detect_args *args) {
    cvp_cascade_detect_args call;
    CVP_TRY(cvp_validate_cascade_detect(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}
