#include "harness/judges/exact.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/base/hot.h"
#include "core/base/types.h"
#include "harness/judges/parts.h"
#include "harness/judges/values.h"

enum { MOST_PIECE_BYTES = CVP_PIECE_VALUES * sizeof(double) };

typedef struct comparison {
    const exact_trial *trial;
    const cvp_mat *source;
    const uint8_t *constant; /* without a source: a whole piece of the wanted pixel */
    uint32_t free_channels;  /* a bit for each channel in which any value may be written */
} comparison;

static inline uint64_t value_bits(const uint8_t *values, int64_t index, int64_t size) {
    uint64_t bits = 0;
    memcpy(&bits, values + index * size, (size_t)size);
    return bits;
}

static inline void merge_values(uint8_t *restrict merged, const uint8_t *chosen, const uint8_t *kept,
                                const uint8_t *flags, int64_t count, int64_t size) {
    for (int64_t i = 0; i < count; i++) {
        const uint64_t all = -(uint64_t)(flags[i] != 0);
        const uint64_t bits = (value_bits(chosen, i, size) & all) | (value_bits(kept, i, size) & ~all);
        memcpy(merged + i * size, &bits, (size_t)size);
    }
}

/* A constant size makes each access a single load or store. */
CVP_HOT static void merge(uint8_t *merged, const uint8_t *chosen, const uint8_t *kept, const uint8_t *flags,
                          int64_t count, int64_t size) {
    if (size == 1)
        merge_values(merged, chosen, kept, flags, count, 1);
    else if (size == 2)
        merge_values(merged, chosen, kept, flags, count, 2);
    else if (size == 4)
        merge_values(merged, chosen, kept, flags, count, 4);
    else
        merge_values(merged, chosen, kept, flags, count, 8);
}

/* The piece's mask with a byte per value, or NULL. `spread` has room for three bytes more than that. */
static const uint8_t *flags_of(const exact_trial *trial, cvp_piece piece, uint8_t *spread) {
    const uint8_t *mask = cvp_piece_of(&trial->mask, piece);
    const int64_t channels = trial->got.channels;
    if (!mask || trial->mask.channels == channels)
        return mask;
    for (int64_t pixel = 0; pixel < piece.pixels; pixel++)
        memset(spread + pixel * channels, mask[pixel], 4);
    return spread;
}

static void find_difference(const comparison *c, cvp_piece piece, uint8_t *wanted, const uint8_t *flags, finding *f) {
    const cvp_mat *got = &c->trial->got;
    const cvp_mat row = cvp_mat_view(wanted, 1, piece.pixels, got->channels, got->type, CVP_HOST);
    const int64_t size = cvp_type_size(got->type);
    double is[CVP_PIECE_VALUES], must[CVP_PIECE_VALUES];
    const int64_t count = read_piece(got, piece, is);
    read_piece(&row, (cvp_piece){.pixels = piece.pixels}, must);
    for (int64_t i = 0; i < count && !f->wrong; i++) {
        const uint64_t is_bits = value_bits(cvp_piece_of(got, piece), i, size), must_bits = value_bits(wanted, i, size);
        const bool selected = !flags || flags[i];
        const bool is_free =
            (c->constant && isnan(is[i]) && isnan(must[i])) || c->free_channels >> i % got->channels & 1;
        if (is_bits != must_bits && !(selected && is_free))
            finding_object(f, fabs(is[i] - must[i]), 0,
                           "%s is %.17g (0x%" PRIx64 "), and must %s %.17g (0x%" PRIx64 ")",
                           place_of(c->trial->name, got, piece, i).text, is[i], is_bits,
                           selected ? "be" : "stay, being masked out,", must[i], must_bits);
    }
}

static void compare_pieces(const void *context, int64_t begin, int64_t end, finding *f) {
    const comparison *c = context;
    const cvp_mat *got = &c->trial->got;
    const int64_t size = cvp_type_size(got->type);
    _Alignas(double) uint8_t merged[MOST_PIECE_BYTES];
    uint8_t spread[CVP_PIECE_VALUES + 3] = {0};
    for (int64_t index = begin; index < end && !f->wrong; index++) {
        const cvp_piece piece = cvp_piece_at(got, index);
        const int64_t count = piece.pixels * got->channels;
        const uint8_t *flags = flags_of(c->trial, piece, spread);
        const uint8_t *wanted = c->source ? cvp_piece_of(c->source, piece) : c->constant;
        if (flags) {
            merge(merged, wanted, cvp_piece_of(&c->trial->before, piece), flags, count, size);
            wanted = merged;
        }
        if (memcmp(cvp_piece_of(got, piece), wanted, (size_t)(count * size)) != 0)
            find_difference(c, piece, memmove(merged, wanted, (size_t)(count * size)), flags, f);
    }
}

void judge_copy(const exact_trial *trial, const cvp_mat *source, finding *f) {
    judge_pieces(compare_pieces, &(comparison){trial, source, NULL, 0}, &trial->got, f);
}

void judge_constant(const exact_trial *trial, const double value[4], profile rules, finding *f) {
    const cvp_mat *got = &trial->got;
    double values[CVP_PIECE_VALUES];
    _Alignas(double) uint8_t constant[MOST_PIECE_BYTES];
    for (int32_t i = 0; i < CVP_PIECE_VALUES; i++)
        values[i] = value[i % got->channels];
    round_values(got->type, values, CVP_PIECE_VALUES);
    cvp_traits_of(got->type)->store(values, CVP_PIECE_VALUES, constant); /* has nothing left to round */
    uint32_t free_channels = 0;
    if (rules == PROFILE_PORTABLE && !cvp_traits_of(got->type)->is_float)
        for (int32_t channel = 0; channel < got->channels; channel++)
            free_channels |= isnan(value[channel]) ? 1U << channel : 0;
    judge_pieces(compare_pieces, &(comparison){trial, NULL, constant, free_channels}, got, f);
}
