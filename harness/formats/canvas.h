/* Smooth strokes on an RGB image. Any coordinates will do; what lies outside the image is left out. */
#ifndef HARNESS_FORMATS_CANVAS_H
#define HARNESS_FORMATS_CANVAS_H

#include "core/base/view.h"

typedef struct point {
    double x, y;
} point;

typedef struct pen {
    uint8_t rgb[3];
    double width, opacity;
} pen;

/* Grey images side by side, dimmed so that strokes stand out on white too. Free its data. */
cvp_status canvas_open(const cvp_mat *images, int32_t count, cvp_mat *canvas);

void canvas_circle(const cvp_mat *canvas, pen with, point centre, double radius);
void canvas_line(const cvp_mat *canvas, pen with, point from, point to);

#endif
