#include "harness/routines/surf/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/paths.h"
#include "harness/formats/input_file.h"
#include "harness/formats/npy.h"
#include "harness/formats/picture.h"
#include "harness/routines/surf/judges/lists.h"
#include "harness/routines/surf/keypoints.h"

static bool is(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

/* NumPy's reals are f64 unless told otherwise. They round to f32, as those of a CSV list do. */
static cvp_status read_keypoint_array(const char *path, array *list) {
    CVP_TRY(input_file_read(path, &(reading){0}, list));
    int64_t rounded = 0;
    const cvp_status status = list->mat.type == CVP_F64 ? array_convert(list, CVP_F32, &rounded) : cvp_ok();
    if (rounded > 0)
        array_remark(list, "its values are rounded to f32");
    if (status.code != CVP_OK)
        free(list->mat.data);
    return status;
}

static cvp_status read_keypoint_list(const char *path, const matrix_keys *keys, array *list) {
    if (keys->header || keys->separator || keys->decimal_mark || keys->columns || keys->skip)
        return cvp_fail(CVP_BAD_ARGUMENT, "a list of keypoints names its columns, and takes only the key empty=");
    list->kind = ARRAY_TEXT;
    return keypoints_read_with(path, keys, &list->mat);
}

cvp_status load_surf_file(const char *name, const char *path, const matrix_keys *keys, array *a) {
    const char *extension = strrchr(path, '.');
    if (is(name, "image") || is(name, "query") || is(name, "train"))
        return picture_read(path, PICTURE_8_BITS, a);
    if (is(name, "mask"))
        return picture_read(path, PICTURE_MASK, a);
    if (is(name, "keypoints") || is(name, "given"))
        return extension && is(extension, ".npy") ? read_keypoint_array(path, a) : read_keypoint_list(path, keys, a);
    return npy_read(path, &a->mat);
}

cvp_status save_features(output_files *out, const char *prefix, const cvp_mat *image, const cvp_surf_features *found) {
    const cvp_mat keypoints = used_rows(found->keypoints, &found->count);
    CVP_TRY(keypoints_write(outputs_add(out, "%skeypoints.csv", prefix), &keypoints));
    if (cvp_is_given(&found->descriptors)) {
        const cvp_mat descriptors = used_rows(found->descriptors, &found->count);
        CVP_TRY(npy_write(outputs_add(out, "%sdescriptors.npy", prefix), &descriptors));
    }
    if (cvp_is_empty(image)) /* a PNG cannot be empty */
        return cvp_ok();
    return keypoints_draw(outputs_add(out, "%skeypoints.png", prefix), image, &keypoints);
}

static cvp_status write_matches(const char *path, const cvp_surf_match_args *job, const cvp_mat lists[2]) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    fprintf(file.stream, "query,train,distance,query_x,query_y,train_x,train_y\n");
    for (int64_t query = 0; query < lists[0].rows; query++) {
        const int32_t train = *(const int32_t *)cvp_row(&job->matches, query);
        if (train < -1 || train >= lists[1].rows) {
            new_file_discard(&file);
            return cvp_fail(CVP_BAD_ARGUMENT, "the backend matched query %" PRId64 " to row %d, which does not exist",
                            query, train);
        }
        if (train == -1)
            continue;
        const cvp_keypoint *from = cvp_row(&lists[0], query), *to = cvp_row(&lists[1], train);
        fprintf(file.stream, "%" PRId64 ",%d,%.9g,%.9g,%.9g,%.9g,%.9g\n", query, train,
                (double)*(const float *)cvp_row(&job->distance, query), (double)from->x, (double)from->y, (double)to->x,
                (double)to->y);
    }
    return new_file_commit(&file);
}

cvp_status save_matches(output_files *out, const cvp_surf_match_args *job) {
    CVP_TRY(save_features(out, "query_", &job->query_image, &job->query));
    CVP_TRY(save_features(out, "train_", &job->train_image, &job->train));
    const cvp_mat images[] = {job->query_image, job->train_image}, matches = used_rows(job->matches, &job->query.count);
    const cvp_mat lists[] = {used_rows(job->query.keypoints, &job->query.count),
                             used_rows(job->train.keypoints, &job->train.count)};
    CVP_TRY(write_matches(outputs_add(out, "matches.csv"), job, lists));
    if (cvp_is_empty(&images[0]) || cvp_is_empty(&images[1]))
        return cvp_ok();
    return keypoints_draw_matches(outputs_add(out, "matches.png"), images, lists, &matches);
}
