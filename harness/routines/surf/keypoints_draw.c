#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cvparity/surf.h"
#include "harness/formats/canvas.h"
#include "harness/formats/picture.h"
#include "harness/routines/surf/keypoints.h"

/* After Okabe and Ito, whose colours stay apart for the colour-blind. */
enum { ORANGE, SKY_BLUE, YELLOW, GREEN, PURPLE, COLOUR_COUNT };
static const uint8_t colours[COLOUR_COUNT][3] = {
    {230, 159, 0}, {86, 180, 233}, {240, 228, 66}, {0, 158, 115}, {204, 121, 167}};

/* A large picture is looked at reduced, so its strokes are wider. The first rows of a list are the strongest: they are
 * drawn last, and the later ones fade, so that a crowd does not hide them. */
static pen pen_for(const cvp_mat *canvas, int32_t colour, int64_t row, int64_t rows) {
    pen chosen = {.width = fmax(1.1, (double)cvp_min(canvas->rows, canvas->cols) / 900),
                  .opacity = fmax(0.3, 1 - (double)row / (double)cvp_max(rows / 3, 300))};
    memcpy(chosen.rgb, colours[colour], sizeof chosen.rgb);
    return chosen;
}

static void draw_keypoint(const cvp_mat *canvas, pen with, const cvp_keypoint *k, double left) {
    const point centre = {left + (double)k->x, (double)k->y};
    const double radius = (double)k->size / 2, angle = (double)k->angle * M_PI / 180;
    if (!isfinite(centre.x + centre.y + radius))
        return;
    canvas_circle(canvas, with, centre, radius);
    if (angle >= 0 && isfinite(angle))
        canvas_line(canvas, with, centre, (point){centre.x + radius * cos(angle), centre.y + radius * sin(angle)});
}

static cvp_status save(const char *path, const cvp_mat *canvas) {
    const cvp_status status = picture_write_png(path, canvas);
    free(canvas->data);
    return status;
}

cvp_status keypoints_draw(const char *path, const cvp_mat *grey_image, const cvp_mat *list) {
    cvp_mat canvas;
    CVP_TRY(canvas_open(grey_image, 1, &canvas));
    for (int64_t row = list->rows - 1; row >= 0; row--) {
        const cvp_keypoint *k = cvp_row(list, row);
        draw_keypoint(&canvas, pen_for(&canvas, k->laplacian < 0 ? SKY_BLUE : ORANGE, row, list->rows), k, 0);
    }
    return save(path, &canvas);
}

cvp_status keypoints_draw_matches(const char *path, const cvp_mat images[2], const cvp_mat lists[2],
                                  const cvp_mat *matches) {
    cvp_mat canvas;
    CVP_TRY(canvas_open(images, 2, &canvas));
    const double left = (double)images[0].cols;
    for (int64_t row = cvp_min(matches->rows, lists[0].rows) - 1; row >= 0; row--) {
        const int32_t partner = *(const int32_t *)cvp_row(matches, row);
        if (partner < 0 || partner >= lists[1].rows)
            continue;
        const cvp_keypoint *query = cvp_row(&lists[0], row), *train = cvp_row(&lists[1], partner);
        pen with = pen_for(&canvas, (int32_t)(row % COLOUR_COUNT), row, lists[0].rows);
        draw_keypoint(&canvas, with, query, 0);
        draw_keypoint(&canvas, with, train, left);
        with.opacity *= 0.6;
        canvas_line(&canvas, with, (point){(double)query->x, (double)query->y},
                    (point){left + (double)train->x, (double)train->y});
    }
    return save(path, &canvas);
}
