#include "core/dispatch/costs.h"

#include <math.h>
#include <string.h>

#define NAME(name) #name,

const char *cvp_operation_name(cvp_operation operation) {
    static const char *const names[] = {CVP_OPERATIONS(NAME)};
    return names[operation];
}

void cvp_complete_costs(cvp_costs *costs, const cvp_costs *other) {
    for (cvp_operation operation = 0; operation < CVP_OPERATION_COUNT; operation++)
        if (!cvp_knows_cost(costs, operation))
            memcpy(costs->ns[operation], other->ns[operation], sizeof costs->ns[operation]);
}

cvp_estimate cvp_estimate_of(const cvp_terms *terms, const cvp_costs *costs) {
    cvp_estimate estimate = {0};
    for (const cvp_term *term = terms->items; term < terms->items + terms->count; term++)
        for (cvp_limit limit = 0; limit < CVP_LIMIT_COUNT; limit++)
            estimate.limit_ns[term->pass][limit] += term->count[limit] * costs->ns[term->operation][limit];
    for (cvp_pass pass = 0; pass < CVP_PASS_COUNT; pass++) {
        const double latency = estimate.limit_ns[pass][CVP_LATENCY], issue = estimate.limit_ns[pass][CVP_ISSUE];
        estimate.pass_ns[pass] = sqrt(latency * latency + issue * issue);
        estimate.ns += estimate.pass_ns[pass];
    }
    return estimate;
}
