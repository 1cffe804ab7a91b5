/* SURF in a reused context and in graphs, against the reference. */
#include <math.h>
#include <stdlib.h>

#include "core/base/view.h"
#include "cvparity/cvparity.h"
#include "harness/base/paths.h"
#include "harness/formats/picture.h"
#include "tests/gpu/gpu_test.h"

enum { CAPACITY = 3000, LENGTH = 64, SIDE = 512, MOST_MATRICES = 48 };

/* How far the few descriptors that are not the reference's may lie from it. */
static const double DESCRIPTOR_BOUND = 0.001;

/* Owns every matrix of a test. */
typedef struct fixture {
    cvp_gpu_context *context;
    cvp_owned matrices[MOST_MATRICES];
    int32_t count;
} fixture;

static int set_up(void **state) {
    fixture *f = *state = test_calloc(1, sizeof *f);
    assert_ok(cvp_gpu_create(0, &f->context));
    return 0;
}

static void release_from(fixture *f, int32_t first) {
    while (f->count > first)
        cvp_owned_release(&f->matrices[--f->count]);
}

static int tear_down(void **state) {
    fixture *f = *state;
    release_from(f, 0);
    cvp_gpu_destroy(f->context);
    test_free(f);
    return 0;
}

static cvp_mat matrix(fixture *f, cvp_memory memory, int64_t rows, int64_t cols, cvp_type type) {
    assert_true(f->count < MOST_MATRICES);
    cvp_owned *made = &f->matrices[f->count++];
    assert_ok(memory == CVP_HOST ? cvp_owned_create_host(made, rows, cols, 1, type)
                                 : cvp_owned_create_device(f->context, made, rows, cols, 1, type));
    return made->view;
}

/* In the order of the stream, and by CUDA alone, so that the context holds nothing but SURF's scratch memory. */
static void transfer(const fixture *f, cvp_mat to, cvp_mat from) {
    const size_t bytes = (size_t)cvp_row_bytes(&from), rows = (size_t)from.rows;
    assert_true(to.rows == from.rows && to.cols == from.cols);
    assert_cuda(cudaMemcpy2DAsync(to.data, (size_t)to.pitch, from.data, (size_t)from.pitch, bytes, rows,
                                  cudaMemcpyDefault, cvp_gpu_stream(f->context)));
    assert_ok(cvp_gpu_synchronize(f->context));
}

static cvp_mat copy_of(fixture *f, cvp_memory memory, cvp_mat from) {
    const cvp_mat to = matrix(f, memory, from.rows, from.cols, from.type);
    transfer(f, to, from);
    return to;
}

static cvp_mat photograph(fixture *f, const char *name) {
    char *path = dataset_path(name);
    cvp_mat read;
    assert_ok(picture_read_grey(path, &read));
    const cvp_mat kept = copy_of(f, CVP_HOST, read);
    free(path), free(read.data);
    return kept;
}

static cvp_surf_features features(fixture *f, cvp_memory memory) {
    return (cvp_surf_features){matrix(f, memory, CAPACITY, CVP_KEYPOINT_COLUMNS, CVP_F32),
                               matrix(f, memory, CAPACITY, LENGTH, CVP_F32), matrix(f, memory, 1, 1, CVP_S32)};
}

static void assert_same_features(fixture *f, const cvp_surf_features *device, const cvp_surf_features *wanted) {
    const int32_t count = *(const int32_t *)wanted->count.data;
    assert_in_range(count, 10, CAPACITY - 1);
    assert_int_equal(*(const int32_t *)copy_of(f, CVP_HOST, device->count).data, count);
    assert_memory_equal(copy_of(f, CVP_HOST, device->keypoints).data, wanted->keypoints.data,
                        CAPACITY * sizeof(cvp_keypoint));
    const float *got = copy_of(f, CVP_HOST, device->descriptors).data, *right = wanted->descriptors.data;
    int32_t inexact = 0;
    for (int32_t row = 0; row < count; row++) {
        double distance = 0;
        for (int32_t i = row * LENGTH; i < (row + 1) * LENGTH; i++)
            distance = hypot(distance, got[i] - right[i]);
        assert_true(distance <= DESCRIPTOR_BOUND);
        inexact += distance > 0;
    }
    assert_in_range(inexact, 0, count / 1000);
    for (int32_t i = count * LENGTH; i < CAPACITY * LENGTH; i++)
        assert_true(isnan(got[i]));
}

static cvp_surf_args surf_call(fixture *f, cvp_memory memory, cvp_mat image) {
    cvp_surf_args args = CVP_SURF_DEFAULTS;
    args.image = image, args.found = features(f, memory);
    return args;
}

static void assert_found(fixture *f, const cvp_surf_features *device, cvp_mat image) {
    const int32_t held = f->count;
    const cvp_surf_args reference = surf_call(f, CVP_HOST, image);
    assert_ok(cvp_ref_surf(&reference));
    assert_same_features(f, device, &reference.found);
    release_from(f, held);
}

static void one_reserved_context_serves_large_small_and_large(void **state) {
    fixture *f = *state;
    const cvp_mat images[] = {photograph(f, "images/camera.png"), photograph(f, "images/astronaut_small.png"),
                              photograph(f, "images/astronaut.png")};
    cvp_surf_args args = surf_call(f, CVP_DEVICE, matrix(f, CVP_DEVICE, SIDE, SIDE, CVP_U8));
    assert_ok(cvp_gpu_reserve(f->context, "surf", &args));
    const int64_t reserved = cvp_gpu_scratch_bytes(f->context);
    assert_true(reserved > 0);
    for (int32_t i = 0; i < CVP_COUNT(images); i++) {
        args.image = copy_of(f, CVP_DEVICE, images[i]);
        assert_ok(cvp_gpu_surf(f->context, &args));
        assert_found(f, &args.found, images[i]);
        assert_int_equal(cvp_gpu_scratch_bytes(f->context), reserved);
    }
}

static void a_graph_of_surf_follows_its_image(void **state) {
    fixture *f = *state;
    const cvp_surf_args args = surf_call(f, CVP_DEVICE, matrix(f, CVP_DEVICE, SIDE, SIDE, CVP_U8));
    assert_ok(cvp_gpu_reserve(f->context, "surf", &args));
    const int64_t reserved = cvp_gpu_scratch_bytes(f->context);
    cudaStream_t stream = cvp_gpu_stream(f->context);
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    cudaGraphExec_t graph = finish_capture(stream, cvp_gpu_surf(f->context, &args));

    static const char *const names[] = {"images/astronaut.png", "images/camera.png", "images/brick.png"};
    for (int32_t i = 0; i < CVP_COUNT(names); i++) {
        const cvp_mat image = photograph(f, names[i]);
        transfer(f, args.image, image);
        assert_cuda(cudaGraphLaunch(graph, stream));
        assert_found(f, &args.found, image);
    }
    assert_int_equal(cvp_gpu_scratch_bytes(f->context), reserved);
    assert_cuda(cudaGraphExecDestroy(graph));
}

/* Each size meets other angles and places: along an axis or nearly so, and inside the image, across its edge or far
 * outside. */
static cvp_keypoint awkward_keypoint(int32_t index) {
    static const float angles[] = {0, 37.3F, 90, 0.05F, 180, 134.9F, 269.95F, 1e-20F, 225, 301.7F, 359.99F};
    static const float places[] = {256, 255.5F, 301.37F, 0.0004F, 190.61F, 500.2F, 230.25F, -3e6F, 281.9F};
    const int32_t sizes = 540; /* in steps of a window's side */
    const int32_t steps = index % sizes / (1 + index / sizes * 3);
    return (cvp_keypoint){.x = places[index % CVP_COUNT(places)],
                          .y = places[index % (CVP_COUNT(places) - 2)],
                          .size = (21.5F + (float)steps) / 2.8F,
                          .angle = angles[index % CVP_COUNT(angles)]};
}

static void windows_of_every_side_have_the_descriptors_of_the_reference(void **state) {
    fixture *f = *state;
    const cvp_mat image = photograph(f, "images/astronaut.png");
    const cvp_surf_features wanted = features(f, CVP_HOST), got = features(f, CVP_DEVICE);
    *(int32_t *)wanted.count.data = 1500;
    for (int32_t i = 0; i < CAPACITY; i++)
        ((cvp_keypoint *)wanted.keypoints.data)[i] = awkward_keypoint(i);
    transfer(f, got.keypoints, wanted.keypoints);
    transfer(f, got.count, wanted.count);

    cvp_surf_describe_args args = CVP_SURF_DESCRIBE_DEFAULTS;
    args.image = image;
    args.keypoints = wanted.keypoints, args.count = wanted.count, args.descriptors = wanted.descriptors;
    assert_ok(cvp_ref_surf_describe(&args));
    args.image = copy_of(f, CVP_DEVICE, image);
    args.keypoints = got.keypoints, args.count = got.count, args.descriptors = got.descriptors;
    assert_ok(cvp_gpu_surf_describe(f->context, &args));
    assert_same_features(f, &got, &wanted);
}

static cvp_surf_match_args match_call(fixture *f, cvp_memory memory, cvp_mat query_image, cvp_mat train_image) {
    cvp_surf_match_args args = CVP_SURF_MATCH_DEFAULTS;
    args.query_image = query_image, args.train_image = train_image;
    args.query = features(f, memory), args.train = features(f, memory);
    args.index = matrix(f, memory, CAPACITY, 2, CVP_S32);
    args.distance = matrix(f, memory, CAPACITY, 2, CVP_F32);
    args.matches = matrix(f, memory, CAPACITY, 1, CVP_S32);
    return args;
}

/* A match may differ only where the descriptors' own bound could turn the ratio test. */
static void assert_same_matches(fixture *f, const cvp_surf_match_args *device, const cvp_surf_match_args *wanted) {
    const int32_t *got = copy_of(f, CVP_HOST, device->matches).data, *right = wanted->matches.data;
    const float *distance = wanted->distance.data;
    int32_t matched = 0;
    for (int32_t row = 0; row < CAPACITY; row++) {
        const bool is_close = fabs(distance[2 * row] - wanted->ratio * distance[2 * row + 1]) < 4 * DESCRIPTOR_BOUND;
        if (!is_close || row >= *(const int32_t *)wanted->query.count.data)
            assert_int_equal(got[row], right[row]);
        matched += got[row] >= 0;
    }
    assert_true(matched > 100);
}

static void a_graph_of_the_whole_job_follows_its_images(void **state) {
    fixture *f = *state;
    const cvp_surf_match_args args =
        match_call(f, CVP_DEVICE, matrix(f, CVP_DEVICE, SIDE, SIDE, CVP_U8), matrix(f, CVP_DEVICE, SIDE, SIDE, CVP_U8));
    assert_ok(cvp_gpu_reserve(f->context, "surf_match", &args));
    const int64_t reserved = cvp_gpu_scratch_bytes(f->context);
    cudaStream_t stream = cvp_gpu_stream(f->context);
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    cudaGraphExec_t graph = finish_capture(stream, cvp_gpu_surf_match(f->context, &args));

    static const char *const names[][2] = {{"images/astronaut.png", "images/astronaut_warp.png"},
                                           {"images/camera.png", "images/camera_warp.png"}};
    const int32_t held = f->count;
    for (int32_t i = 0; i < CVP_COUNT(names); i++) {
        const cvp_surf_match_args reference =
            match_call(f, CVP_HOST, photograph(f, names[i][0]), photograph(f, names[i][1]));
        assert_ok(cvp_ref_surf_match(&reference));
        transfer(f, args.query_image, reference.query_image);
        transfer(f, args.train_image, reference.train_image);
        assert_cuda(cudaGraphLaunch(graph, stream));
        assert_same_features(f, &args.query, &reference.query);
        assert_same_features(f, &args.train, &reference.train);
        assert_same_matches(f, &args, &reference);
        release_from(f, held);
    }
    assert_int_equal(cvp_gpu_scratch_bytes(f->context), reserved);
    assert_cuda(cudaGraphExecDestroy(graph));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_graph_of_surf_follows_its_image, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_graph_of_the_whole_job_follows_its_images, set_up, tear_down),
        cmocka_unit_test_setup_teardown(one_reserved_context_serves_large_small_and_large, set_up, tear_down),
        cmocka_unit_test_setup_teardown(windows_of_every_side_have_the_descriptors_of_the_reference, set_up, tear_down),
    };
    return device_is_absent() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
