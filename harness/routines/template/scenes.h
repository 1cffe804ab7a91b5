/* The recipes for an image and its template, described in docs/routines/template.md. */
#ifndef HARNESS_ROUTINES_TEMPLATE_SCENES_H
#define HARNESS_ROUTINES_TEMPLATE_SCENES_H

#include "cvparity/mat.h"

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
    TEMPLATE_WIDE, /* this and the rest are for f32 */
    TEMPLATE_TINY,
    TEMPLATE_HOLES,
    TEMPLATE_INFINITE
} template_scene;

extern const char *const template_scene_names[];

void fill_template_scene(const cvp_mat *src, const cvp_mat *templ, template_scene scene, uint64_t key);

#endif
