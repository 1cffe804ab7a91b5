/* A program written against release 1.0. It prints the library's version, and exits with 0 if every answer is right.
 * Each argument struct is passed with nonzero bytes behind it, which a library must not take for later fields. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cvparity/cvparity.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(#condition, "is false"))
#define RUN(function, args) succeed(#function, function(fenced(&(args), sizeof(args))))
#define BLANK(routine, defaults)                                                                                       \
    do {                                                                                                               \
        const cvp_##routine##_args args = defaults;                                                                    \
        refuse_blank(#routine, fenced(&args, sizeof args));                                                            \
    } while (0)

static void fail(const char *what, const char *why) {
    printf("%s: %s\n", what, why);
    exit(1);
}

static void succeed(const char *what, cvp_status status) {
    if (status.code != CVP_OK)
        fail(what, status.message);
}

static const void *fenced(const void *args, size_t size) {
    static int64_t memory[1024];
    memset(memory, 0xa5, sizeof memory);
    return memcpy(memory, args, size);
}

static cvp_mat view(void *data, int64_t rows, int64_t cols, cvp_type type) {
    return cvp_mat_view(data, rows, cols, 1, type, CVP_HOST);
}

/* The struct itself is accepted, so the refusal is for a matrix or a setting that is missing. */
static void refuse_blank(const char *routine, const void *args) {
    const cvp_status status = cvp_validate(routine, args, CVP_HOST);
    if (status.code != CVP_BAD_ARGUMENT || strncmp(status.message, "args", 4) == 0 ||
        strncmp(status.message, "routine", 7) == 0)
        fail(routine, status.message);
}

static void pass_every_struct(void) {
    BLANK(match, CVP_MATCH_DEFAULTS);
    BLANK(knn, CVP_KNN_DEFAULTS);
    BLANK(radius, CVP_RADIUS_DEFAULTS);
    BLANK(distances, CVP_DISTANCES_DEFAULTS);
    BLANK(upload, CVP_UPLOAD_DEFAULTS);
    BLANK(download, CVP_DOWNLOAD_DEFAULTS);
    BLANK(set_to, CVP_SET_TO_DEFAULTS);
    BLANK(copy_to, CVP_COPY_TO_DEFAULTS);
    BLANK(convert_to, CVP_CONVERT_TO_DEFAULTS);
    BLANK(convert_fp16, CVP_CONVERT_FP16_DEFAULTS);
    BLANK(sum, CVP_SUM_DEFAULTS);
    BLANK(abs_sum, CVP_ABS_SUM_DEFAULTS);
    BLANK(sqr_sum, CVP_SQR_SUM_DEFAULTS);
    BLANK(min_max, CVP_MIN_MAX_DEFAULTS);
    BLANK(min_max_loc, CVP_MIN_MAX_LOC_DEFAULTS);
    BLANK(count_non_zero, CVP_COUNT_NON_ZERO_DEFAULTS);
    BLANK(integral, CVP_INTEGRAL_DEFAULTS);
    BLANK(surf_hessian, CVP_SURF_HESSIAN_DEFAULTS);
    BLANK(surf_maxima, CVP_SURF_MAXIMA_DEFAULTS);
    BLANK(surf_refine, CVP_SURF_REFINE_DEFAULTS);
    BLANK(surf_orient, CVP_SURF_ORIENT_DEFAULTS);
    BLANK(surf_describe, CVP_SURF_DESCRIBE_DEFAULTS);
    BLANK(surf, CVP_SURF_DEFAULTS);
    BLANK(surf_match, CVP_SURF_MATCH_DEFAULTS);
    BLANK(min, CVP_MIN_DEFAULTS);
    BLANK(pow, CVP_POW_DEFAULTS);
    BLANK(lshift, CVP_LSHIFT_DEFAULTS);
    BLANK(blend_linear, CVP_BLEND_LINEAR_DEFAULTS);
    BLANK(hist_even, CVP_HIST_EVEN_DEFAULTS);
    BLANK(transpose, CVP_TRANSPOSE_DEFAULTS);
    BLANK(flip, CVP_FLIP_DEFAULTS);
    BLANK(pyramid_build, CVP_PYRAMID_BUILD_DEFAULTS);
    BLANK(pyramid_layer, CVP_PYRAMID_LAYER_DEFAULTS);
    BLANK(box_filter, CVP_BOX_FILTER_DEFAULTS);
    BLANK(filter2d, CVP_FILTER2D_DEFAULTS);
    BLANK(sep_filter2d, CVP_SEP_FILTER2D_DEFAULTS);
    BLANK(remap, CVP_REMAP_DEFAULTS);
    BLANK(connectivity_mask, CVP_CONNECTIVITY_MASK_DEFAULTS);
    BLANK(match_template, CVP_MATCH_TEMPLATE_DEFAULTS);
    BLANK(nl_means, CVP_NL_MEANS_DEFAULTS);
    BLANK(cascade_detect, CVP_CASCADE_DETECT_DEFAULTS);
}

static void find_neighbours(void) {
    float query[] = {0, 0, 6, 8}, train[] = {3, 4, 0, 1, 6, 8}, distance[4];
    int32_t index[4];
    cvp_knn_args args = CVP_KNN_DEFAULTS;
    args.query = view(query, 2, 2, CVP_F32);
    args.train = view(train, 3, 2, CVP_F32);
    args.index = view(index, 2, 2, CVP_S32);
    args.distance = view(distance, 2, 2, CVP_F32);
    RUN(cvp_ref_knn, args);
    EXPECT(index[0] == 1 && index[1] == 0 && index[2] == 2 && index[3] == 0);
    EXPECT(distance[0] == 1 && distance[1] == 5 && distance[2] == 0 && distance[3] == 5);

    args.k = 0;
    const cvp_status refusal = cvp_ref_knn(&args);
    EXPECT(refusal.code == CVP_BAD_ARGUMENT && refusal.message[0] == 'k');
}

static void *allocated;

static cvp_status allocate(void *state, int64_t bytes, void **data) {
    ++*(int *)state;
    *data = allocated = malloc((size_t)bytes);
    return (cvp_status){CVP_OK, ""};
}

static void release(void *state, void *data, int64_t bytes) {
    (void)bytes;
    --*(int *)state;
    free(data);
}

static void convert_and_sum(void) {
    int blocks = 0;
    const cvp_allocator allocator = {
        .size = sizeof allocator, .memory = CVP_HOST, .state = &blocks, .allocate = allocate, .release = release};
    cvp_owned bytes = {.allocator = fenced(&allocator, sizeof allocator)};
    succeed("cvp_owned_create_host", cvp_owned_create_host(&bytes, 1, 4, 1, CVP_U8));
    EXPECT(blocks == 1 && bytes.view.data == allocated);

    int16_t values[] = {-9, 3, 5, 900};
    cvp_convert_to_args convert = CVP_CONVERT_TO_DEFAULTS;
    convert.src = view(values, 1, 4, CVP_S16);
    convert.dst = bytes.view;
    convert.alpha = 0.5;
    convert.beta = 1;
    RUN(cvp_ref_convert_to, convert);
    EXPECT(memcmp(bytes.view.data, "\0\2\4\377", 4) == 0);

    double total = 0;
    cvp_sum_args sum = CVP_SUM_DEFAULTS;
    sum.src = bytes.view;
    sum.sum = view(&total, 1, 1, CVP_F64);
    RUN(cvp_ref_sum, sum);
    EXPECT(total == 261);

    cvp_owned_release(&bytes);
    EXPECT(blocks == 0);
}

int main(void) {
    printf("%s\n", cvp_version());
    pass_every_struct();
    find_neighbours();
    convert_and_sum();
    return 0;
}
