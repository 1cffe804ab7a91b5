/* What the library knows of each architecture without a device. */
#include "gpu/dispatch/built_in.h"

#include "core/dispatch/choice.h"
#include "core/dispatch/table_rules.h"

/* The architecture whose table knows every cost. */
enum { USUAL_ARCHITECTURE = 90 };

static cvp_status parse_table(int32_t architecture, cvp_table **table) {
    static const char no_rules[] = "routine,variant\n";
    for (const cvp_embedded_table *file = cvp_embedded_tables; file->name; file++)
        if (file->architecture == architecture)
            return cvp_table_parse(file->text, file->size, file->name, cvp_is_gpu_variant, NULL, table);
    return cvp_table_parse(no_rules, sizeof no_rules - 1, "none", cvp_is_gpu_variant, NULL, table);
}

cvp_status cvp_built_in_table(int32_t architecture, cvp_table **table) {
    CVP_TRY(parse_table(architecture, table));
    if (architecture == USUAL_ARCHITECTURE)
        return cvp_ok();
    cvp_table *usual = NULL;
    const cvp_status status = parse_table(USUAL_ARCHITECTURE, &usual);
    if (status.code == CVP_OK) {
        cvp_complete_costs(&(*table)->costs, &usual->costs);
    } else {
        cvp_table_free(*table);
        *table = NULL;
    }
    cvp_table_free(usual);
    return status;
}

cvp_status cvp_card_of_architecture(int32_t architecture, cvp_card *card) {
    static const cvp_card cards[] = {
        {40, 64 << 10, 75, 75, false},     /* T4 */
        {108, 163 << 10, 80, 80, false},   /* A100 */
        {82, 99 << 10, 86, 86, false},     /* RTX 3090 */
        {16, 163 << 10, 87, 87, false},    /* Jetson AGX Orin */
        {128, 99 << 10, 89, 89, false},    /* RTX 4090 */
        {132, 227 << 10, 90, 90, true},    /* H100 SXM */
        {148, 227 << 10, 100, 100, false}, /* B200 */
        {170, 99 << 10, 120, 120, false},  /* RTX 5090 */
        {48, 99 << 10, 121, 121, false},   /* GB10 */
    };
    for (int32_t i = 0; i < CVP_COUNT(cards); i++) {
        if (cards[i].architecture == architecture) {
            *card = cards[i];
            return cvp_ok();
        }
    }
    return cvp_fail(CVP_BAD_ARGUMENT, "no card of sm_%d is known; give 75, 80, 86, 87, 89, 90, 100, 120 or 121",
                    architecture);
}
