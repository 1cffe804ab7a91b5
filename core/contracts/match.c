#include "core/contracts/match.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "core/base/types.h"

#define INPUTS_OF(args)                                                                                                \
    .norm = (args).norm, .query = (args).query, .train = (args).train, .mask = (args).mask,                            \
    .collection = (args).collection

typedef struct image_names {
    char train[48], mask[48];
} image_names;

static image_names names_of_image(const cvp_match_call *call, int64_t image) {
    image_names names = {"train", "mask"};
    if (!cvp_is_given(&call->train)) {
        snprintf(names.train, sizeof names.train, "trains[%" PRId64 "]", image);
        snprintf(names.mask, sizeof names.mask, "masks[%" PRId64 "]", image);
    }
    return names;
}

cvp_status cvp_check_descriptors(const char *name, const cvp_mat *view, cvp_norm norm, cvp_memory memory) {
    CVP_TRY(cvp_check_view(name, view, memory));
    if (view->channels != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: has %d channels, and must have 1", name, view->channels);
    if (view->cols < 1 || view->cols > CVP_MATCH_MAX_LENGTH)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: descriptors have %" PRId64 " elements, not 1 to %d", name, view->cols,
                        CVP_MATCH_MAX_LENGTH);
    if (view->rows > CVP_MATCH_MAX_ROWS)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: has more than %d rows", name, CVP_MATCH_MAX_ROWS);
    if (!(CVP_DESCRIPTOR_TYPES & CVP_BIT(view->type)))
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %s; descriptors are u8, s8, u16, s16, s32, f16 or f32", name,
                        cvp_type_name(view->type));
    if (norm < CVP_NORM_L1 || norm > CVP_NORM_HAMMING)
        return cvp_fail(CVP_BAD_ARGUMENT, "norm: %d is unset or unknown", (int32_t)norm);
    if (norm == CVP_NORM_HAMMING && view->type == CVP_F32)
        return cvp_fail(CVP_BAD_ARGUMENT, "norm: hamming needs integer descriptors, and %s is f32", name);
    if (norm != CVP_NORM_L2 && view->type == CVP_F16)
        return cvp_fail(CVP_BAD_ARGUMENT, "norm: f16 descriptors need l2, not %s", cvp_norm_names[norm - CVP_NORM_L1]);
    return cvp_ok();
}

static cvp_status check_one_source(const cvp_match_call *call) {
    const cvp_collection *collection = &call->collection;
    const bool has_collection = collection->trains || collection->masks || collection->count != 0;
    if (!has_collection)
        return cvp_is_given(&call->train) ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "train: is not given");
    if (cvp_is_given(&call->train) || cvp_has_mask(&call->mask))
        return cvp_fail(CVP_BAD_ARGUMENT, "collection: cannot be given together with train or mask");
    if (collection->count < 0 || collection->count > CVP_MATCH_MAX_ROWS)
        return cvp_fail(CVP_BAD_ARGUMENT, "collection.count: %" PRId64 " is not a possible count", collection->count);
    if (!collection->trains)
        return cvp_fail(CVP_BAD_ARGUMENT, "collection.trains: is NULL");
    return cvp_ok();
}

static cvp_status check_inputs(cvp_match_call *call, cvp_memory memory) {
    CVP_TRY(cvp_check_descriptors("query", &call->query, call->norm, memory));
    CVP_TRY(check_one_source(call));
    const cvp_mat *query = &call->query;
    for (int64_t image = 0; image < cvp_image_count(call); image++) {
        const image_names names = names_of_image(call, image);
        const cvp_mat *train = cvp_image_train(call, image), *mask = cvp_image_mask(call, image);
        /* An image without keypoints usually comes as 0 x 0, with no type. */
        if (train->rows != 0 || train->cols != 0)
            CVP_TRY(cvp_check_like(names.train, train,
                                   cvp_mat_view(NULL, train->rows, query->cols, 1, query->type, memory)));
        if (mask)
            CVP_TRY(cvp_check_like(names.mask, mask, cvp_mat_view(NULL, query->rows, train->rows, 1, CVP_U8, memory)));
        call->train_rows += train->rows;
        if (call->train_rows > CVP_MATCH_MAX_ROWS)
            return cvp_fail(CVP_BAD_ARGUMENT, "%s: brings the train rows to more than %d", names.train,
                            CVP_MATCH_MAX_ROWS);
    }
    return cvp_ok();
}

static cvp_status check_clear_of_inputs(const cvp_match_call *call, const char *name, const cvp_mat *output) {
    CVP_TRY(cvp_check_apart(name, output, "query", &call->query));
    for (int64_t image = 0; image < cvp_image_count(call); image++) {
        const cvp_mat *mask = cvp_image_mask(call, image);
        if (cvp_overlap(output, cvp_image_train(call, image)))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s: overlaps %s", name, names_of_image(call, image).train);
        if (mask && cvp_overlap(output, mask))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s: overlaps %s", name, names_of_image(call, image).mask);
    }
    return cvp_ok();
}

static cvp_status check_outputs(const cvp_match_call *call, cvp_memory memory) {
    const bool ranks = call->goal != CVP_GOAL_ALL;
    const struct {
        const char *name;
        const cvp_mat *view;
        cvp_type type;
        int64_t cols;
        bool used;
    } outputs[] = {
        {"index", &call->index, CVP_S32, call->slots, ranks},
        {"distance", &call->distance, CVP_F32, call->slots, true},
        {"image", &call->image, CVP_S32, call->slots, ranks && (cvp_is_given(&call->image) || call->collection.trains)},
        {"count", &call->count, CVP_S32, 1, call->goal == CVP_GOAL_WITHIN},
    };
    for (int32_t i = 0; i < CVP_COUNT(outputs); i++) {
        if (!outputs[i].used)
            continue;
        const cvp_mat wanted = cvp_mat_view(NULL, call->query.rows, outputs[i].cols, 1, outputs[i].type, memory);
        CVP_TRY(cvp_check_like(outputs[i].name, outputs[i].view, wanted));
        CVP_TRY(check_clear_of_inputs(call, outputs[i].name, outputs[i].view));
        for (int32_t j = 0; j < i; j++)
            CVP_TRY(cvp_check_apart(outputs[i].name, outputs[i].view, outputs[j].name, outputs[j].view));
    }
    return cvp_ok();
}

static cvp_status check_call(cvp_match_call *call, cvp_memory memory) {
    CVP_TRY(check_inputs(call, memory));
    if (call->goal == CVP_GOAL_ALL)
        call->slots = call->train_rows;
    return check_outputs(call, memory);
}

cvp_status cvp_validate_match(const cvp_match_args *args, cvp_memory memory, cvp_match_call *call) {
    cvp_match_args own;
    CVP_TRY(CVP_LOAD_ARGS(&own, args));
    *call = (cvp_match_call){.goal = CVP_GOAL_NEAREST,
                             INPUTS_OF(own),
                             .slots = 1,
                             .index = own.index,
                             .distance = own.distance,
                             .image = own.image};
    return check_call(call, memory);
}

cvp_status cvp_validate_knn(const cvp_knn_args *args, cvp_memory memory, cvp_match_call *call) {
    cvp_knn_args own;
    CVP_TRY(CVP_LOAD_ARGS(&own, args));
    if (own.k < 1 || own.k > CVP_MATCH_MAX_K)
        return cvp_fail(CVP_BAD_ARGUMENT, "k: is %" PRId64 ", not 1 to %d", own.k, CVP_MATCH_MAX_K);
    *call = (cvp_match_call){.goal = CVP_GOAL_NEAREST,
                             INPUTS_OF(own),
                             .slots = own.k,
                             .index = own.index,
                             .distance = own.distance,
                             .image = own.image};
    return check_call(call, memory);
}

cvp_status cvp_validate_radius(const cvp_radius_args *args, cvp_memory memory, cvp_match_call *call) {
    cvp_radius_args own;
    CVP_TRY(CVP_LOAD_ARGS(&own, args));
    if (isnan(own.limit) || own.limit < 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "limit: is %g, and must be 0 or more", own.limit);
    if (own.index.cols > CVP_MATCH_MAX_ROWS)
        return cvp_fail(CVP_BAD_ARGUMENT, "index: has more than %d columns", CVP_MATCH_MAX_ROWS);
    *call = (cvp_match_call){.goal = CVP_GOAL_WITHIN,
                             INPUTS_OF(own),
                             .slots = own.index.cols,
                             .limit = own.limit,
                             .index = own.index,
                             .distance = own.distance,
                             .image = own.image,
                             .count = own.count};
    return check_call(call, memory);
}

cvp_status cvp_validate_distances(const cvp_distances_args *args, cvp_memory memory, cvp_match_call *call) {
    cvp_distances_args own;
    CVP_TRY(CVP_LOAD_ARGS(&own, args));
    *call = (cvp_match_call){.goal = CVP_GOAL_ALL, INPUTS_OF(own), .distance = own.distance};
    return check_call(call, memory);
}

const char *const cvp_norm_names[] = {"l1", "l2", "hamming", NULL};

static void add_inputs(cvp_features *found, const cvp_match_call *call) {
    int64_t train_rows = 0;
    for (int64_t image = 0; image < cvp_image_count(call); image++) {
        train_rows += cvp_image_train(call, image)->rows;
        found->is_masked |= cvp_image_train(call, image)->rows > 0 && cvp_image_mask(call, image);
    }
    cvp_add_word(found, "type", cvp_type_name(call->query.type));
    cvp_add_word(found, "norm", cvp_norm_names[call->norm - CVP_NORM_L1]);
    cvp_add_number(found, "len", call->query.cols);
    cvp_add_number(found, "nq", call->query.rows);
    cvp_add_number(found, "nt", train_rows);
}

static void add_ranking(cvp_features *found, const cvp_match_call *call, int64_t slots) {
    add_inputs(found, call);
    cvp_add_number(found, "k", slots);
}

/* clang-format off */
#define DESCRIPTORS(more) .types = CVP_DESCRIPTOR_TYPES, .channels = CVP_ONE_CHANNEL,                                  \
    .flags = CVP_TYPED | CVP_DESCRIPTORS | (more)
/* Several trains, and their masks, go into `collection`. */
#define SHARED_FIELDS(routine)                                                                                         \
    {CVP_DATA(routine, query), DESCRIPTORS(0)},                                                                        \
    {CVP_DATA(routine, train), DESCRIPTORS(CVP_REPEATS)},                                                              \
    {CVP_DATA(routine, mask), CVP_PLANE(CVP_U8), .flags = CVP_OPTIONAL | CVP_MASK | CVP_REPEATS},                      \
    {CVP_SETTING(routine, norm)},                                                                                      \
    {CVP_OUTPUT(routine, distance), CVP_PLANE(CVP_F32)}
#define RANKING_FIELDS(routine)                                                                                        \
    SHARED_FIELDS(routine),                                                                                            \
    {CVP_OUTPUT(routine, index), CVP_PLANE(CVP_S32)},                                                                  \
    {CVP_OUTPUT(routine, image), CVP_PLANE(CVP_S32), .flags = CVP_OPTIONAL}
#define INPUTS &(cvp_match_call){INPUTS_OF(*args)}

CVP_CONTRACT(match, CVP_MATCH_DEFAULTS, cvp_match_call, add_ranking(found, INPUTS, 1), RANKING_FIELDS(match));

CVP_CONTRACT(knn, CVP_KNN_DEFAULTS, cvp_match_call, add_ranking(found, INPUTS, args->k),
    RANKING_FIELDS(knn),
    {CVP_SETTING(knn, k)});

CVP_CONTRACT(radius, CVP_RADIUS_DEFAULTS, cvp_match_call, add_ranking(found, INPUTS, args->index.cols),
    RANKING_FIELDS(radius),
    {CVP_SETTING(radius, limit)},
    {CVP_OUTPUT(radius, count), CVP_PLANE(CVP_S32)});

CVP_CONTRACT(distances, CVP_DISTANCES_DEFAULTS, cvp_match_call, add_inputs(found, INPUTS), SHARED_FIELDS(distances));
/* clang-format on */
