#include "harness/routines/remap/judge.h"

#include "harness/judges/parts.h"
#include "harness/routines/remap/judge_sample.h"

/* Where other libraries may fairly sample instead. */
static double portable_position(double position, cvp_interpolation interpolation) {
    return interpolation == CVP_INTERPOLATION_NEAREST ? floor(position + 0.5) : nearbyint(position * 32) / 32;
}

static bool is_right_nearby(const remap_trial *trial, double x, double y, const double *got, finding *f) {
    const cvp_interpolation interpolation = trial->call.interpolation;
    wanted_value unused;
    return trial->rules == PROFILE_PORTABLE && wrong_channel(trial, portable_position(x, interpolation),
                                                             portable_position(y, interpolation), got, &unused, f) < 0;
}

static void judge_part(const void *context, int64_t begin, int64_t end, finding *f) {
    const remap_trial *trial = context;
    const cvp_mat *dst = &trial->call.dst;
    double values[CVP_PIECE_VALUES];
    for (int64_t index = begin; index < end; index++) {
        const cvp_piece piece = cvp_piece_at(dst, index);
        const float *map_x = cvp_piece_of(&trial->call.map_x, piece), *map_y = cvp_piece_of(&trial->call.map_y, piece);
        read_piece(dst, piece, values);
        for (int64_t i = 0; i < piece.pixels; i++) {
            const double x = (double)map_x[i], y = (double)map_y[i], *got = &values[i * dst->channels];
            wanted_value wanted = {0};
            const int32_t channel = wrong_channel(trial, x, y, got, &wanted, f);
            if (channel < 0 || is_right_nearby(trial, x, y, got, f))
                continue;
            object_to_sample(dst, piece, i * dst->channels + channel, got[channel], wanted, x, y, f);
            return;
        }
    }
}

void judge_remap(const cvp_remap_args *call, profile rules, finding *f) {
    const remap_trial trial = remap_trial_of(call, rules);
    const double taps = call->interpolation == CVP_INTERPOLATION_CUBIC ? 16 : 4;
    judge_in_parts(judge_part, &trial, cvp_piece_count(&call->dst), taps * (double)cvp_span_bytes(&call->dst), f);
}
