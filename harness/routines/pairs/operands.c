#include "harness/routines/pairs/operands.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/routines/common/lists.h"
#include "harness/routines/common/operands.h"

void pairs_share_rows(const test_case *c, cvp_mat *images, int64_t count) {
    for (int64_t odd = 1; odd < count && case_integer(c, "shared"); odd += 2) {
        cvp_mat *view = &images[odd];
        const cvp_mat *whole = view - 1;
        const bool fits = view->rows == 0 || (view->rows <= whole->rows && cvp_row_bytes(view) == cvp_row_bytes(whole));
        if (fits && view->type == whole->type) {
            view->data = whole->data;
            view->pitch = whole->pitch;
        }
    }
}

static pairs_inputs images_of(const problem *p) {
    pairs_inputs inputs = {.images = allocate(p->count, sizeof(cvp_mat))};
    for (const operand *o = p->operands; o < p->operands + p->count; o++)
        if (strcmp(o->name, "descriptors") == 0)
            inputs.images[inputs.image_count++] = o->mat;
    pairs_share_rows(&p->c, inputs.images, inputs.image_count);
    const cvp_mat list = view_of(p, NULL, "pairs");
    inputs.pair_count = cvp_is_given(&list) ? list.rows : inputs.image_count * (inputs.image_count - 1) / 2;
    return inputs;
}

/* Not through cvp_pair_at, which the backends share. */
pairs_inputs pairs_inputs_of(const problem *p) {
    pairs_inputs inputs = images_of(p);
    const cvp_mat list = view_of(p, NULL, "pairs");
    cvp_image_pair *next = inputs.pairs = allocate(inputs.pair_count, sizeof *next);
    for (int32_t query = 0; query < inputs.image_count && !cvp_is_given(&list); query++)
        for (int32_t train = query + 1; train < inputs.image_count; train++)
            *next++ = (cvp_image_pair){query, train};
    for (int64_t row = 0; row < list.rows; row++) {
        double images[2];
        cvp_traits_of(list.type)->load(cvp_row(&list, row), 2, images);
        *next++ = (cvp_image_pair){(int32_t)images[0], (int32_t)images[1]};
    }
    return inputs;
}

void pairs_inputs_free(pairs_inputs *inputs) {
    free(inputs->images);
    free(inputs->pairs);
}

pairs_outputs pairs_outputs_of(const problem *p, const cvp_mat *views) {
    return (pairs_outputs){view_of(p, views, "matches"), view_of(p, views, "distance"), view_of(p, views, "counts")};
}

cvp_status pairs_add_lists(problem *p, int64_t capacity, int64_t pair_count) {
    CVP_TRY(problem_add(p, "matches", ROLE_OUTPUT, shape_of(capacity, 3, 1, CVP_S32), NULL));
    CVP_TRY(problem_add(p, "distance", ROLE_OUTPUT, shape_of(capacity, 1, 1, CVP_F32), NULL));
    return problem_add(p, "counts", ROLE_OUTPUT, shape_of(pair_count, 1, 1, CVP_S32), NULL);
}

/* A query matches once in a pair. Only sizes are read, so a listed pair may have any image's queries. */
cvp_status pairs_add_outputs(problem *p) {
    pairs_inputs inputs = images_of(p);
    int64_t most_rows = 0, all_queries = 0;
    for (int64_t image = 0; image < inputs.image_count; image++) {
        most_rows = cvp_max(most_rows, inputs.images[image].rows);
        all_queries += inputs.images[image].rows * (inputs.image_count - 1 - image);
    }
    pairs_inputs_free(&inputs);
    const int64_t most_matches = problem_find(p, "pairs", 0) < 0 ? all_queries : inputs.pair_count * most_rows;
    return pairs_add_lists(p, capacity_or(&p->c, most_matches), inputs.pair_count);
}
