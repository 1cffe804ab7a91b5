#include "harness/routines/match/operands.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/match/recipe.h"
#include "harness/routines/match/suites.h"

/* The arguments, and behind them the arrays that a collection points to. */
typedef struct bound_call {
    union {
        cvp_match_args match;
        cvp_knn_args knn;
        cvp_radius_args radius;
        cvp_distances_args distances;
    } args;
    cvp_mat images[]; /* the trains, then the masks */
} bound_call;

#define SHARED_FIELDS(type, from)                                                                                      \
    .size = sizeof(type), .norm = (from).norm, .query = (from).query, .train = (from).train, .mask = (from).mask,      \
    .collection = (from).collection, .distance = (from).distance

static int32_t count_named(const problem *p, const char *name) {
    int32_t count = 0;
    for (int32_t i = 0; i < p->count; i++)
        count += strcmp(p->operands[i].name, name) == 0;
    return count;
}

/* Only a generated case can ask for a collection of one image. */
static bool is_collection(const problem *p) {
    return count_named(p, "train") > 1 || case_integer(&p->c, "images") == 1;
}

match_inputs match_inputs_of(const problem *p, const cvp_mat *views) {
    match_inputs inputs = {.profile = p->profile, .norm = match_norm_of(&p->c), .query = view_of(p, views, "query")};
    for (int32_t i = 0; i < p->count; i++)
        if (strcmp(p->operands[i].name, "train") == 0)
            match_inputs_add_image(&inputs, views ? views[i] : p->operands[i].mat, (cvp_mat){0});
    for (int32_t i = 0, image = 0; i < p->count && image < inputs.image_count; i++) {
        if (strcmp(p->operands[i].name, "mask") != 0)
            continue;
        const cvp_mat mask = views ? views[i] : p->operands[i].mat;
        /* Only mask=empty hands a backend a 0 x 0 mask with its type and address. */
        const bool is_kept = mask.rows || mask.cols || (views && case_integer(&p->c, "mask") == MASK_EMPTY);
        inputs.images[image++].mask = is_kept ? mask : (cvp_mat){0};
    }
    return inputs;
}

neighbour_lists match_outputs_of(const problem *p, const cvp_mat *views) {
    return (neighbour_lists){.index = view_of(p, views, "index"),
                             .distance = view_of(p, views, "distance"),
                             .image = view_of(p, views, "image"),
                             .count = view_of(p, views, "count")};
}

static cvp_status check_complete(const problem *p) {
    const int32_t queries = count_named(p, "query"), trains = count_named(p, "train"), masks = count_named(p, "mask");
    if (queries != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "query: %s",
                        queries ? "is given more than once" : "is missing: add query=FILE");
    if (trains == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "train: is missing: add train=FILE, once for each image");
    if (masks != 0 && masks != trains)
        return cvp_fail(CVP_BAD_ARGUMENT, "mask: %d given for %d train matrices; give one for each, or none", masks,
                        trains);
    if (matcher_of(p->c.suite) == MATCHER_RADIUS && !case_has(&p->c, "limit"))
        return cvp_fail(CVP_BAD_ARGUMENT, "limit: is missing: add limit=DISTANCE");
    return cvp_ok();
}

cvp_status match_add_outputs(problem *p) {
    CVP_TRY(check_complete(p));
    const matcher kind = matcher_of(p->c.suite);
    match_inputs inputs = match_inputs_of(p, NULL);
    const int64_t queries = inputs.query.rows, slots = matcher_slots(&p->c, inputs.train_rows);
    match_inputs_free(&inputs);

    if (kind != MATCHER_DISTANCES)
        CVP_TRY(problem_add(p, "index", ROLE_OUTPUT, shape_of(queries, slots, 1, CVP_S32), NULL));
    CVP_TRY(problem_add(p, "distance", ROLE_OUTPUT, shape_of(queries, slots, 1, CVP_F32), NULL));
    if (kind != MATCHER_DISTANCES && (is_collection(p) || case_integer(&p->c, "with_image")))
        CVP_TRY(problem_add(p, "image", ROLE_OUTPUT, shape_of(queries, slots, 1, CVP_S32), NULL));
    if (kind == MATCHER_RADIUS)
        CVP_TRY(problem_add(p, "count", ROLE_OUTPUT, shape_of(queries, 1, 1, CVP_S32), NULL));
    return cvp_ok();
}

/* The arguments of `distances` are those that all four share. `images` has room for the trains and the masks. */
static cvp_distances_args bind_inputs(const problem *p, const match_inputs *inputs, cvp_mat *images) {
    cvp_distances_args args = {.size = sizeof args, .norm = inputs->norm, .query = inputs->query};
    if (inputs->image_count == 1 && !is_collection(p)) {
        args.train = inputs->images[0].train;
        args.mask = inputs->images[0].mask;
        if (case_integer(&p->c, "self")) { /* the operand "query" holds a copy, for the judge */
            args.query.data = args.train.data;
            args.query.pitch = args.train.pitch;
        }
        return args;
    }
    cvp_mat *masks = images + inputs->image_count;
    for (int32_t i = 0; i < inputs->image_count; i++) {
        images[i] = inputs->images[i].train;
        masks[i] = inputs->images[i].mask;
    }
    args.collection = (cvp_collection){images, count_named(p, "mask") ? masks : NULL, inputs->image_count};
    return args;
}

void *match_bind(const problem *p, const cvp_mat *views) {
    match_inputs inputs = match_inputs_of(p, views);
    const neighbour_lists out = match_outputs_of(p, views);
    bound_call *call = allocate(1, sizeof *call + 2 * (size_t)inputs.image_count * sizeof(cvp_mat));
    cvp_distances_args shared = bind_inputs(p, &inputs, call->images);
    shared.distance = out.distance;
    match_inputs_free(&inputs);

    switch (matcher_of(p->c.suite)) {
    case MATCHER_MATCH:
        call->args.match =
            (cvp_match_args){SHARED_FIELDS(cvp_match_args, shared), .index = out.index, .image = out.image};
        break;
    case MATCHER_KNN:
        call->args.knn = (cvp_knn_args){SHARED_FIELDS(cvp_knn_args, shared), .k = case_integer(&p->c, "k"),
                                        .index = out.index, .image = out.image};
        break;
    case MATCHER_RADIUS:
        call->args.radius =
            (cvp_radius_args){SHARED_FIELDS(cvp_radius_args, shared), .limit = case_real(&p->c, "limit"),
                              .index = out.index, .image = out.image, .count = out.count};
        break;
    default:
        call->args.distances = shared;
    }
    return call;
}
