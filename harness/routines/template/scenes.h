/* The recipes for an image and its template, described in docs/routines/template.md. */
#ifndef HARNESS_ROUTINES_TEMPLATE_SCENES_H
#define HARNESS_ROUTINES_TEMPLATE_SCENES_H

#include "core/base/view.h"

typedef enum template_scene {
    TEMPLATE_UNIFORM,
    TEMPLATE_CUT,
    TEMPLATE_WHOLE,
    TEMPLATE_BRIGHT,
    TEMPLATE_PATCHES,
    TEMPLATE_FLAT,
    TEMPLATE_BLACK,
    TEMPLATE_INVERSE,
    TEMPLATE_ONE_CHANNEL,
    TEMPLATE_WIDE, /* from here to TEMPLATE_INFINITE, for f32 only */
    TEMPLATE_TINY,
    TEMPLATE_HOLES,
    TEMPLATE_INFINITE,
    TEMPLATE_WHITE,
    TEMPLATE_PHOTO,
    TEMPLATE_AREAS
} template_scene;

extern const char *const template_scene_names[];

bool template_scene_needs_f32(template_scene scene);

cvp_status fill_template_scene(const cvp_mat *src, const cvp_mat *templ, template_scene scene, uint64_t key);

#endif
