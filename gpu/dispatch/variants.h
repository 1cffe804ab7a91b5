/* What dispatch needs from each family of core/routines.h. */
#ifndef GPU_DISPATCH_VARIANTS_H
#define GPU_DISPATCH_VARIANTS_H

#include "core/dispatch/choice.h"
#include "core/routines.h"

/* cvp_FAMILY_variant gives the names, from index 0 up, then NULL. cvp_FAMILY_choose gives the default among them. */
#define CVP_DECLARE_FAMILY(routine, family)                                                                            \
    CVP_INTERNAL const char *cvp_##family##_variant(int32_t index);                                                    \
    CVP_INTERNAL const char *cvp_##family##_choose(const cvp_features *features, cvp_card card);
CVP_ROUTINES(CVP_DECLARE_FAMILY)

#endif
