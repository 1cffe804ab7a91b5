/* Which variant the GPU backend gives a problem, and why. gpu/dispatch/ implements this in every build, CUDA or not. */
#ifndef CORE_DISPATCH_CHOICE_H
#define CORE_DISPATCH_CHOICE_H

#include "core/dispatch/table.h"

/* The environment variable that names the user's table. */
#define CVP_TABLE_VARIABLE "CVPARITY_TABLE"

typedef struct cvp_card {
    int32_t multiprocessors;
    int32_t shared_bytes_per_block;
    int32_t architecture, compiled_architecture; /* of the device, and of the code that it runs; 90 for sm_90 */
    bool has_warpgroups;                         /* that code is machine code for sm_90a */
} cvp_card;

typedef enum cvp_origin { CVP_FROM_USER, CVP_FROM_BUILT_IN, CVP_FROM_DEFAULT, CVP_FROM_CALLER } cvp_origin;

typedef struct cvp_choice {
    const char *variant; /* empty for a routine without variants */
    cvp_origin origin;
    const cvp_rule *rule; /* NULL unless a table chose */
} cvp_choice;

typedef struct cvp_dispatch {
    const char *forced;               /* NULL or empty if none */
    const cvp_table *user, *built_in; /* either may be NULL */
    cvp_card card;
} cvp_dispatch;

/* The forced variant, else the first rule of the user's table, then of the built-in one, whose variant can run the
 * problem, else the default. With `refused`, a table's earlier choice, the search goes on after that rule. */
CVP_INTERNAL cvp_choice cvp_choose(const cvp_dispatch *dispatch, const cvp_features *features,
                                   const cvp_choice *refused);

/* What the variant would do on the call. False unless the routine's default rests on estimates, and considers it. */
CVP_INTERNAL bool cvp_count_operations(const cvp_features *features, const char *variant, cvp_card card,
                                       cvp_terms *terms);

/* Whether there is a choice to make. */
CVP_INTERNAL bool cvp_has_gpu_variants(const char *routine);

/* A cvp_variant_test for the GPU backend; it needs no context. */
CVP_INTERNAL bool cvp_is_gpu_variant(const void *unused, const char *routine, const char *variant);

/* An architecture without a table gets one without rules. Costs that its table lacks are those of sm_90. */
CVP_INTERNAL cvp_status cvp_built_in_table(int32_t architecture, cvp_table **table);

/* CVP_NO_DEVICE if there is no such device, or the build has no CUDA. */
CVP_INTERNAL cvp_status cvp_card_of_device(int32_t device, cvp_card *card);

/* A well-known card of that architecture, with code compiled for it. */
CVP_INTERNAL cvp_status cvp_card_of_architecture(int32_t architecture, cvp_card *card);

#endif
