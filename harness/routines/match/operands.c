#include "harness/routines/match/operands.h"

#include <string.h>

#include "harness/routines/common/operands.h"
#include "harness/routines/match/recipe.h"
#include "harness/routines/match/suites.h"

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
    const int32_t trains = count_named(p, "train"), masks = count_named(p, "mask");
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

/* All four structs begin as that of `distances` does. A collection's arrays lie behind the struct. */
void match_finish_args(const problem *p, const cvp_mat *views, void *untyped) {
    cvp_distances_args *args = untyped;
    match_inputs inputs = match_inputs_of(p, views);
    if (inputs.image_count == 1 && !is_collection(p)) {
        args->mask = inputs.images[0].mask;
        if (case_integer(&p->c, "self")) { /* the operand "query" holds a copy, for the judge */
            args->query.data = args->train.data;
            args->query.pitch = args->train.pitch;
        }
    } else {
        cvp_mat *trains = (cvp_mat *)((uint8_t *)untyped + args->size), *masks = trains + inputs.image_count;
        for (int32_t i = 0; i < inputs.image_count; i++) {
            trains[i] = inputs.images[i].train;
            masks[i] = inputs.images[i].mask;
        }
        args->train = args->mask = (cvp_mat){0};
        args->collection = (cvp_collection){trains, count_named(p, "mask") ? masks : NULL, inputs.image_count};
    }
    match_inputs_free(&inputs);
}
