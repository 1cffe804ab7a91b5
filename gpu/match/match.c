/* The GPU matchers' entry points, and their choice of a variant. */
#include "gpu/dispatch/variants.h"
#include "gpu/match/batches.h"
#include "gpu/match/launch.h"
#include "gpu/runtime/device.h"

typedef struct request {
    const cvp_contract *contract;
    const void *args;
    cvp_match_call call;
} request;

/* CVP_UNSUPPORTED comes before any launch. */
static cvp_status enqueue_variant(cvp_gpu_context *context, const cvp_match_call *call, cvp_match_problem problem,
                                  cvp_card card, const char *variant) {
    const cvp_match_shape *shape = cvp_shape_named("match", variant);
    if (!shape)
        return cvp_fail(CVP_UNSUPPORTED, "variant: the matchers have none named \"%s\"", variant);
    const char *obstacle = cvp_shape_obstacle(shape, problem, card);
    if (obstacle)
        return cvp_fail(CVP_UNSUPPORTED, "variant: %s %s", shape->name, obstacle);
    const int32_t shared_bytes = cvp_match_shared_bytes(shape);
    if (shared_bytes > card.shared_bytes_per_block)
        return cvp_fail(CVP_UNSUPPORTED, "variant: %s needs %d bytes of shared memory, and the device has %d",
                        shape->name, shared_bytes, card.shared_bytes_per_block);
    return call->query.rows > 0 ? cvp_enqueue_fitted(context, call, problem, card, shape) : cvp_ok();
}

static cvp_status find_warpgroups(cvp_card *card) {
    enum { HOPPER = 90, HOPPER_SHARED_BYTES = 227 << 10 };
    const bool is_whole_hopper = card->architecture == HOPPER && card->shared_bytes_per_block >= HOPPER_SHARED_BYTES;
    return is_whole_hopper ? cvp_runs_warpgroups(&card->has_warpgroups) : cvp_ok();
}

/* Only a tensor kernel knows its shared memory, so a rule can still turn out not to fit the card. */
static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const request *asked = validated;
    const cvp_features features = cvp_features_of(asked->contract, asked->args);
    const cvp_match_problem problem = cvp_match_problem_of(&features);
    cvp_dispatch dispatch;
    CVP_TRY(cvp_gpu_dispatch(context, &dispatch));
    if (problem.unit != CVP_UNIT_NONE)
        CVP_TRY(find_warpgroups(&dispatch.card));
    cvp_choice choice = cvp_choose(&dispatch, &features, NULL);
    for (;;) {
        const cvp_status status = enqueue_variant(context, &asked->call, problem, dispatch.card, choice.variant);
        if (status.code != CVP_UNSUPPORTED || !choice.rule)
            return status;
        const cvp_choice refused = choice;
        choice = cvp_choose(&dispatch, &features, &refused);
    }
}

static cvp_status describe_card(cvp_gpu_context *context, const void *found) {
    cvp_card *card = *(cvp_card *const *)found;
    CVP_TRY(cvp_describe_code(&context->limits));
    *card = cvp_card_of(&context->limits);
    return find_warpgroups(card);
}

cvp_status cvp_card_of_device(int32_t device, cvp_card *card) {
    cvp_gpu_context context = {.device = device};
    CVP_TRY(cvp_find_device(device, &context.limits));
    return cvp_gpu_enter(&context, describe_card, (const void *)&card);
}

cvp_status cvp_gpu_match(cvp_gpu_context *context, const cvp_match_args *args) {
    request asked = {.contract = &cvp_match_contract, .args = args};
    CVP_TRY(cvp_validate_match(args, CVP_DEVICE, &asked.call));
    return cvp_gpu_enter(context, enqueue, &asked);
}

cvp_status cvp_gpu_knn(cvp_gpu_context *context, const cvp_knn_args *args) {
    request asked = {.contract = &cvp_knn_contract, .args = args};
    CVP_TRY(cvp_validate_knn(args, CVP_DEVICE, &asked.call));
    return cvp_gpu_enter(context, enqueue, &asked);
}

cvp_status cvp_gpu_radius(cvp_gpu_context *context, const cvp_radius_args *args) {
    request asked = {.contract = &cvp_radius_contract, .args = args};
    CVP_TRY(cvp_validate_radius(args, CVP_DEVICE, &asked.call));
    return cvp_gpu_enter(context, enqueue, &asked);
}

cvp_status cvp_gpu_distances(cvp_gpu_context *context, const cvp_distances_args *args) {
    request asked = {.contract = &cvp_distances_contract, .args = args};
    CVP_TRY(cvp_validate_distances(args, CVP_DEVICE, &asked.call));
    return cvp_gpu_enter(context, enqueue, &asked);
}
