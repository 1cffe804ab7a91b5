/* Each family's variant names: from index 0 up, then NULL. */
#ifndef GPU_DISPATCH_VARIANTS_H
#define GPU_DISPATCH_VARIANTS_H

#include "core/base.h"

CVP_INTERNAL const char *cvp_match_variant(int32_t index);
CVP_INTERNAL const char *cvp_transfer_variant(int32_t index);
CVP_INTERNAL const char *cvp_elementwise_variant(int32_t index);
CVP_INTERNAL const char *cvp_reduce_variant(int32_t index);
CVP_INTERNAL const char *cvp_integral_variant(int32_t index);
CVP_INTERNAL const char *cvp_detect_variant(int32_t index);
CVP_INTERNAL const char *cvp_describe_variant(int32_t index);
CVP_INTERNAL const char *cvp_surf_variant(int32_t index);

#endif
