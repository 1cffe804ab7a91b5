/* Candidates: responses above the threshold and above all 26 neighbours. */
#include <stdlib.h>

#include "ref_cpu/surf/layers.h"

static bool beats_neighbours(const cvp_mat *responses, const cvp_layer *layer, int64_t row, int64_t col) {
    const float value = cvp_layer_value(responses, layer, row, col, 0);
    static const int32_t own_layer_first[] = {0, -1, 1};
    for (int32_t i = 0; i < 3; i++)
        for (int32_t down = -1; down <= 1; down++)
            for (int32_t right = -1; right <= 1; right++)
                if ((i || down || right) &&
                    !(value > cvp_layer_value(responses, layer, row + down, col + right, own_layer_first[i])))
                    return false;
    return true;
}

static bool mask_covers_half(const cvp_mat *mask, const cvp_layer *layer, int64_t row, int64_t col) {
    int32_t allowed = 0;
    for (int64_t y = 0; y < layer->side; y++) {
        const uint8_t *pixels =
            (const uint8_t *)cvp_row(mask, cvp_filter_corner(layer, row) + y) + cvp_filter_corner(layer, col);
        for (int64_t x = 0; x < layer->side; x++)
            allowed += pixels[x] != 0;
    }
    return (float)allowed * (1 / (float)(layer->side * layer->side)) >= 0.5F;
}

/* Counts a grid row's candidates, and stores those that fit from list row `first` on. */
static int64_t search_row(const cvp_surf_maxima_args *call, const cvp_layer *layer, cvp_surf_candidate at,
                          int64_t first) {
    int64_t found = 0;
    for (at.col = (int32_t)layer->border; at.col < layer->cols - layer->border; at.col++) {
        if (cvp_layer_value(&call->responses, layer, at.row, at.col, 0) > call->settings.threshold &&
            beats_neighbours(&call->responses, layer, at.row, at.col) &&
            (!cvp_has_mask(&call->mask) || mask_covers_half(&call->mask, layer, at.row, at.col))) {
            if (first + found < call->candidates.rows)
                *(cvp_surf_candidate *)cvp_row(&call->candidates, first + found) = at;
            found++;
        }
    }
    return found;
}

/* Rows are counted first, so that each knows its place in the list, and then those with something to store are searched
 * again. Returns the new total. */
static int64_t search_layer(const cvp_surf_maxima_args *call, int32_t octave, int32_t index, int64_t *starts,
                            int64_t total) {
    const cvp_layer layer = cvp_layer_of(call->image_rows, call->responses.cols, call->settings.layers, octave, index);
    const int64_t begin = layer.border, end = layer.rows - layer.border, capacity = call->candidates.rows;
    if (begin >= end)
        return total;
#pragma omp parallel for schedule(dynamic, 16)
    for (int64_t row = begin; row < end; row++)
        starts[row + 1] = search_row(call, &layer, (cvp_surf_candidate){octave, index, (int32_t)row, 0}, capacity);
    starts[begin] = total;
    for (int64_t row = begin; row < end; row++)
        starts[row + 1] += starts[row];
#pragma omp parallel for schedule(dynamic, 16)
    for (int64_t row = begin; row < end; row++)
        if (starts[row] < cvp_min(starts[row + 1], capacity))
            search_row(call, &layer, (cvp_surf_candidate){octave, index, (int32_t)row, 0}, starts[row]);
    return starts[end];
}

cvp_status cvp_ref_surf_maxima(const cvp_surf_maxima_args *args) {
    cvp_surf_maxima_args call;
    CVP_TRY(cvp_validate_surf_maxima(args, CVP_HOST, &call));
    int64_t *starts = calloc((size_t)call.image_rows + 1, sizeof *starts), total = 0;
    if (!starts)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory to count candidates");
    for (int32_t octave = 0; octave < call.settings.octaves; octave++)
        for (int32_t layer = 1; layer <= call.settings.layers; layer++)
            total = search_layer(&call, octave, layer, starts, total);
    free(starts);

    for (int64_t row = total; row < call.candidates.rows; row++)
        *(cvp_surf_candidate *)cvp_row(&call.candidates, row) = (cvp_surf_candidate){0};
    *(int32_t *)call.count.data = (int32_t)total;
    return cvp_ok();
}
