#include "gpu/surf/variants.h"

#include "gpu/dispatch/variants.h"

static const cvp_detect_shape detectors[] = {
    {"detect-32x256", 32, 256}, {"detect-32x128", 32, 128}, {"detect-16x128", 16, 128}};

static const cvp_describe_shape descriptors[] = {
    {"describe-128", 128}, {"describe-64", 64}, {"describe-256", CVP_DESCRIBE_MOST_THREADS}};

static const cvp_surf_shape pipelines[] = {{"surf-32x256-0", &detectors[0], &descriptors[0]},
                                           {"surf-32x256-1", &detectors[0], &descriptors[1]},
                                           {"surf-32x128-2", &detectors[1], &descriptors[2]},
                                           {"surf-16x128-1", &detectors[2], &descriptors[1]}};

static const void *choose_pipeline(const cvp_features *features, cvp_card card) {
    (void)card;
    enum { FRAME_PIXELS = 1 << 20, USUAL = 0, FOR_FRAMES = 2 };
    const int64_t pixels = cvp_feature_count(features, "rows") * cvp_feature_count(features, "cols");
    return &pipelines[pixels >= FRAME_PIXELS ? FOR_FRAMES : USUAL];
}

CVP_VARIANTS(surf_detector, CVP_SHAPES(detectors));
CVP_VARIANTS(surf_descriptor, CVP_SHAPES(descriptors));
CVP_VARIANTS(surf, CVP_SHAPES(pipelines), .choose = choose_pipeline);
