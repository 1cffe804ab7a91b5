#include "harness/formats/canvas.h"

#include <math.h>
#include <string.h>

#include "harness/base/memory.h"

cvp_status canvas_open(const cvp_mat *images, int32_t count, cvp_mat *canvas) {
    int64_t rows = 1, cols = 0;
    for (int32_t i = 0; i < count; i++) {
        rows = cvp_max(rows, images[i].rows);
        cols += images[i].cols;
    }
    CVP_TRY(host_matrix("the drawing", cvp_mat_view(NULL, rows, cvp_max(cols, 1), 3, CVP_U8, CVP_HOST), canvas));
    memset(canvas->data, 0, (size_t)cvp_span_bytes(canvas));
    int64_t left = 0;
    for (const cvp_mat *image = images; image < images + count; left += image++->cols)
        for (int64_t row = 0; row < image->rows; row++)
            for (int64_t col = 0; col < image->cols; col++)
                memset((uint8_t *)cvp_row(canvas, row) + 3 * (left + col),
                       ((const uint8_t *)cvp_row(image, row))[col] * 3 / 4, 3);
    return cvp_ok();
}

typedef struct span {
    int64_t first, end;
} span;

/* The pixels, of `count`, within `margin` of the stretch between a and b. */
static span span_of(double a, double b, double margin, int64_t count) {
    return (span){(int64_t)fmin(fmax(fmin(a, b) - margin, 0), (double)count),
                  (int64_t)fmin(fmax(fmax(a, b) + margin + 1, 0), (double)count)};
}

/* `distance` is the pixel's from the middle of the stroke. */
static void paint(const cvp_mat *canvas, pen with, int64_t row, int64_t col, double distance) {
    const double cover = with.width / 2 + 0.5 - distance;
    uint8_t *pixel = (uint8_t *)cvp_row(canvas, row) + 3 * col;
    for (int32_t i = 0; cover > 0 && i < 3; i++)
        pixel[i] = (uint8_t)lround(pixel[i] + (with.rgb[i] - pixel[i]) * fmin(cover, 1) * with.opacity);
}

void canvas_circle(const cvp_mat *canvas, pen with, point centre, double radius) {
    const span rows = span_of(centre.y, centre.y, radius + with.width, canvas->rows);
    const double outer = radius + with.width, inner = fmax(radius - with.width, 0);
    for (int64_t row = rows.first; row < rows.end; row++) {
        /* Only the two stretches in which the ring crosses this row. */
        const double dy = (double)row - centre.y;
        const double far = sqrt(fmax(outer * outer - dy * dy, 0)), near = sqrt(fmax(inner * inner - dy * dy, 0));
        const span left = span_of(centre.x - far, centre.x - near, 0, canvas->cols);
        const span right = span_of(centre.x + near, centre.x + far, 0, canvas->cols);
        for (int64_t col = left.first; col < right.end; col++) {
            if (col == left.end)
                col = cvp_max(col, right.first);
            if (col < right.end)
                paint(canvas, with, row, col, fabs(hypot((double)col - centre.x, dy) - radius));
        }
    }
}

static double within_0_and_1(double value) {
    return fmin(fmax(value, 0), 1);
}

void canvas_line(const cvp_mat *canvas, pen with, point from, point to) {
    const double dx = to.x - from.x, dy = to.y - from.y;
    const span rows = span_of(from.y, to.y, with.width, canvas->rows);
    for (int64_t row = rows.first; row < rows.end; row++) {
        /* Only the part of the line that comes near this row. */
        const double y = (double)row - from.y;
        const double enters = dy == 0 ? 0 : within_0_and_1((y - with.width) / dy);
        const double leaves = dy == 0 ? 1 : within_0_and_1((y + with.width) / dy);
        const span cols = span_of(from.x + enters * dx, from.x + leaves * dx, with.width, canvas->cols);
        for (int64_t col = cols.first; col < cols.end; col++) {
            const double x = (double)col - from.x, along = within_0_and_1((x * dx + y * dy) / (dx * dx + dy * dy));
            paint(canvas, with, row, col, hypot(x - along * dx, y - along * dy));
        }
    }
}
