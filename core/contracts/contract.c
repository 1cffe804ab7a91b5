#include "core/contracts/contract.h"

#include <string.h>

#include "cvparity/backend.h"

#define ROW(routine, variants) &cvp_##routine##_contract,
static const cvp_contract *const contracts[] = {CVP_ROUTINES(ROW)};

cvp_status cvp_validate(const char *routine, const void *args, cvp_memory memory) {
    if (!routine)
        return cvp_fail(CVP_BAD_ARGUMENT, "routine: is NULL");
    if (memory != CVP_HOST && memory != CVP_DEVICE)
        return cvp_fail(CVP_BAD_ARGUMENT, "memory: %d is unset or unknown", (int32_t)memory);
    for (int32_t i = 0; i < CVP_COUNT(contracts); i++)
        if (strcmp(contracts[i]->name, routine) == 0)
            return contracts[i]->validate(args, memory);
    return cvp_fail(CVP_BAD_ARGUMENT, "routine: there is none named \"%s\"", routine);
}

cvp_features cvp_features_of(const cvp_contract *contract, const void *args) {
    cvp_features features = {.routine = contract->name};
    contract->add_features(args, &features);
    cvp_derive_features(&features);
    return features;
}

const cvp_field *cvp_operand_named(const cvp_contract *contract, const char *name) {
    for (const cvp_field *field = contract->fields; field->name; field++)
        if (field->kind == CVP_FIELD_MATRIX && strcmp(field->name, name) == 0)
            return field;
    return NULL;
}
