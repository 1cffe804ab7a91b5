#include "harness/routines/surf/parts.h"

#include <stdlib.h>
#include <string.h>

#include "cvparity/reduce.h"
#include "cvparity/surf_stages.h"
#include "harness/base/memory.h"
#include "harness/routines/common/lists.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/surf/recipe.h"

/* An integral must stay that of some image, so the image is visited. */
static void visit_image_under(const cvp_mat *integral, part_visitor visit, void *context) {
    const int64_t rows = integral->rows - 1, cols = integral->cols - 1;
    const cvp_mat image = cvp_mat_view(allocate(rows * cols, 1), rows, cols, 1, CVP_U8, CVP_HOST);
    for (int64_t y = 0; y < rows; y++) {
        const uint32_t *above = cvp_row(integral, y), *below = cvp_row(integral, y + 1);
        uint8_t *pixels = cvp_row(&image, y);
        for (int64_t x = 0; x < cols; x++)
            pixels[x] = (uint8_t)(below[x + 1] - below[x] - above[x + 1] + above[x]);
    }
    visit(&image, context);
    (void)cvp_ref_integral(&(cvp_integral_args){sizeof(cvp_integral_args), image, *integral});
    free(image.data);
}

static void visit_layers(const problem *p, const cvp_mat *stack, part_visitor visit, void *context) {
    const cvp_surf_settings s = settings_of(&p->c);
    const int64_t image_rows = case_integer(&p->c, "rows");
    for (int32_t octave = 0; octave < s.octaves && !cvp_is_empty(stack); octave++) {
        for (int32_t layer = 0; layer < s.layers + 2; layer++) {
            cvp_mat part = *stack;
            part.data = cvp_row(stack, cvp_surf_stack_row(image_rows, s.layers, octave, layer));
            part.rows = image_rows >> octave;
            part.cols = stack->cols >> octave;
            visit(&part, context);
        }
    }
}

/* The candidates of surf_refine must be maxima of its responses. */
static void find_candidates_again(const problem *p) {
    const cvp_surf_maxima_args args = {.size = sizeof args,
                                       .settings = settings_of(&p->c),
                                       .image_rows = case_integer(&p->c, "rows"),
                                       .responses = view_of(p, NULL, "responses"),
                                       .mask = view_of(p, NULL, "mask"),
                                       .candidates = view_of(p, NULL, "candidates"),
                                       .count = view_of(p, NULL, "candidate_count")};
    (void)cvp_ref_surf_maxima(&args);
}

static void visit_list(const problem *p, const cvp_mat *list, const char *count_name, part_visitor visit,
                       void *context) {
    const cvp_mat count = view_of(p, NULL, count_name), used = used_rows(*list, &count);
    visit(&used, context);
}

static bool is_named(const operand *o, const char *name) {
    return strcmp(o->name, name) == 0;
}

/* Candidates follow the responses, and a count of 0 must not uncover an entry that was never written. */
static bool must_stay(const operand *o) {
    const bool is_count = strstr(o->name, "count") != NULL;
    return is_named(o, "candidates") || (is_count && count_in(&o->mat) == 0);
}

void visit_stage_data(const problem *p, const operand *o, part_visitor visit, void *context) {
    if (is_named(o, "integral"))
        visit_image_under(&o->mat, visit, context);
    else if (is_named(o, "responses") || is_named(o, "traces"))
        visit_layers(p, &o->mat, visit, context);
    else if (is_named(o, "given"))
        visit_list(p, &o->mat, "given_count", visit, context);
    else if (is_named(o, "keypoints"))
        visit_list(p, &o->mat, "count", visit, context);
    else if (!must_stay(o))
        visit(&o->mat, context);
    if (p->has_other_data && is_named(o, "responses") && problem_find(p, "candidate_count", 0) >= 0)
        find_candidates_again(p);
}
