#include "gpu/common/map_plan.h"

#include "gpu/runtime/context.h"

enum {
    LINE_BYTES = 128,
    LINE_GROUPS = LINE_BYTES / CVP_GROUP_BYTES,
};

static bool is_contiguous(const cvp_mat *view) {
    return view->rows == 1 || view->pitch == view->cols * view->channels * cvp_type_size(view->type);
}

static int64_t address_in_values(const cvp_mat *view) {
    return (int64_t)(uintptr_t)view->data / cvp_type_size(view->type);
}

static int64_t pitch_in_values(const cvp_mat *view) {
    return view->pitch / cvp_type_size(view->type);
}

/* Whether the input's groups are aligned wherever the destination's are. */
static bool is_in_step(const cvp_mat *input, const cvp_mat *dst, int64_t rows, int64_t group) {
    return input->channels == dst->channels && (address_in_values(input) - address_in_values(dst)) % group == 0 &&
           (rows == 1 || (pitch_in_values(input) - pitch_in_values(dst)) % group == 0);
}

/* The first value from `from` on whose address in row 0 is a multiple of `step` values. */
static int64_t next_aligned(const cvp_mat *view, int64_t from, int64_t step) {
    return cvp_round_up(address_in_values(view) + from, step) - address_in_values(view);
}

/* An input that is out of step is read as the two aligned groups around the wanted one. The run keeps far enough from
 * both ends of the row for these to lie inside it. */
static void divide_rows(const cvp_mat *dst, const cvp_mat *inputs, int32_t input_count, int64_t width, int64_t group,
                        cvp_map_plan *plan) {
    int64_t lead = 0, reach = group;
    for (int32_t i = 0; i < input_count; i++) {
        if (is_in_step(&inputs[i], dst, plan->rows, group))
            continue;
        lead = cvp_max(lead, (group - 1) * plan->inputs[i].spread);
        reach = cvp_max(reach, (2 * group - 1) * plan->inputs[i].spread);
    }
    /* A single row can afford a longer edge, after which every warp writes whole cache lines. */
    if (plan->rows == 1)
        lead = next_aligned(dst, lead, LINE_BYTES / cvp_type_size(dst->type));

    const bool rows_start_alike = plan->rows == 1 || pitch_in_values(dst) % group == 0;
    const int64_t latest_start = rows_start_alike ? next_aligned(dst, lead, group) : lead + group - 1;
    plan->lead = (int32_t)lead;
    plan->groups = cvp_max(width - latest_start - reach + group, 0) / group;
    plan->edges = (int32_t)(width - plan->groups * group);
}

static int32_t lane_bits(int64_t wanted, int32_t threads) {
    int32_t bits = 0;
    while ((INT64_C(1) << bits) < cvp_min(wanted, threads))
        bits++;
    return bits;
}

/* Short rows share a block, but keep enough lanes each to cover a cache line at a time. */
static cvp_status lay_out_grid(const cvp_map_shape *shape, cvp_map_plan *plan) {
    const int64_t lanes = cvp_max(cvp_ceil_div(plan->groups, shape->items), cvp_min(plan->groups, LINE_GROUPS));
    plan->group_lane_bits = lane_bits(lanes, shape->threads);
    plan->edge_lane_bits = lane_bits(plan->edges, shape->threads);

    const int64_t tiles = cvp_ceil_div(plan->groups, (int64_t)shape->items << plan->group_lane_bits);
    const int64_t edge_blocks = plan->edges ? cvp_ceil_div(plan->rows, shape->threads >> plan->edge_lane_bits) : 0;
    const int64_t blocks = edge_blocks + tiles * cvp_ceil_div(plan->rows, shape->threads >> plan->group_lane_bits);
    if (blocks > INT32_MAX)
        return cvp_fail(CVP_UNSUPPORTED, "dst: needs more blocks of %s than a grid has", shape->name);
    plan->items = shape->items;
    plan->threads = (uint32_t)shape->threads;
    plan->tiles = (uint32_t)tiles;
    plan->edge_blocks = (uint32_t)edge_blocks;
    plan->blocks = (uint32_t)blocks;
    return cvp_ok();
}

cvp_status cvp_plan_map(cvp_gpu_context *context, cvp_features features, const cvp_mat *dst, const cvp_mat *inputs,
                        int32_t input_count, cvp_map_plan *plan) {
    *plan = (cvp_map_plan){.dst = {dst->data, dst->pitch, 1}, .channels = dst->channels, .stream = context->stream};
    bool contiguous = is_contiguous(dst);
    int64_t widest = cvp_type_size(dst->type);
    for (int32_t i = 0; i < input_count; i++) {
        plan->inputs[i] =
            (cvp_map_operand){inputs[i].data, inputs[i].pitch, inputs[i].channels == 1 ? dst->channels : 1};
        contiguous = contiguous && is_contiguous(&inputs[i]);
        widest = cvp_max(widest, cvp_type_size(inputs[i].type));
    }

    const int64_t values = dst->rows * dst->cols * dst->channels, group = CVP_GROUP_BYTES / widest;
    const cvp_map_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, features, (const void **)&shape));
    plan->is_forced = context->variant[0] != '\0';
    if (values == 0 || context->reserving)
        return cvp_ok();

    plan->rows = contiguous ? 1 : dst->rows;
    divide_rows(dst, inputs, input_count, values / plan->rows, group, plan);
    return lay_out_grid(shape, plan);
}
