#include "harness/routines/geometry/judge.h"

#include <inttypes.h>
#include <string.h>

#include "harness/judges/parts.h"
#include "harness/judges/values.h"

typedef struct movement {
    const cvp_mat *got, *source;
    pixel_order order;
} movement;

static void compare_pieces(const void *context, int64_t begin, int64_t end, finding *f) {
    const movement *m = context;
    const int64_t size = cvp_type_size(m->got->type), pixel = size * m->got->channels, cols = m->source->cols;
    for (int64_t index = begin; index < end; index++) {
        const cvp_piece piece = cvp_piece_at(m->got, index);
        const uint8_t *is = cvp_piece_of(m->got, piece), *source = m->source->data;
        int64_t from = m->order.origin + piece.row * m->order.per_row + piece.col * m->order.per_col;
        for (int64_t i = 0; i < piece.pixels; i++, from += m->order.per_col)
            for (int64_t byte = 0; byte < pixel; byte++) {
                if (is[i * pixel + byte] == source[from * pixel + byte])
                    continue;
                const int64_t value = (i * pixel + byte) / size;
                uint64_t is_bits = 0, must_bits = 0;
                memcpy(&is_bits, is + value * size, (size_t)size);
                memcpy(&must_bits, source + from * pixel + byte / size * size, (size_t)size);
                finding_object(
                    f, 1, 0, "%s is 0x%" PRIx64 ", and must be 0x%" PRIx64 " from row %" PRId64 ", column %" PRId64,
                    place_of("dst", m->got, piece, value).text, is_bits, must_bits, from / cols, from % cols);
                return;
            }
    }
}

void judge_moved(const cvp_mat *got, const cvp_mat *source, pixel_order order, finding *f) {
    judge_pieces(compare_pieces, &(movement){got, source, order}, got, f);
}
