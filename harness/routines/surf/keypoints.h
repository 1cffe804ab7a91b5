/* Keypoints as CSV (x, y, size, angle, response, octave, laplacian), and drawn on their image. */
#ifndef HARNESS_ROUTINES_SURF_KEYPOINTS_H
#define HARNESS_ROUTINES_SURF_KEYPOINTS_H

#include "core/base/view.h"
#include "harness/formats/matrix_keys.h"

/* Gives a contiguous list of cvp_keypoint; free its data. Only x, y and size are required. */
cvp_status keypoints_read(const char *path, cvp_mat *list);

/* The same, with what the user says of empty cells. */
cvp_status keypoints_read_with(const char *path, const matrix_keys *keys, cvp_mat *list);

/* These take every row of `list`. */
cvp_status keypoints_write(const char *path, const cvp_mat *list);
cvp_status keypoints_draw(const char *path, const cvp_mat *grey_image, const cvp_mat *list);

/* Two images side by side, with a line from each query keypoint to the train keypoint that `matches` (s32) names. */
cvp_status keypoints_draw_matches(const char *path, const cvp_mat images[2], const cvp_mat lists[2],
                                  const cvp_mat *matches);

#endif
