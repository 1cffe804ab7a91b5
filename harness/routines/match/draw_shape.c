#include "harness/routines/match/draw_shape.h"

#include <math.h>

#include "harness/base/random.h"
#include "harness/routines/match/grids.h"
#include "harness/routines/match/recipe.h"

static double draw_size(uint64_t key, test_case *c, const char *name, double most) {
    const double size = floor(pow(most + 1, random_unit(random_key(key, name), 0)));
    case_set(c, name, size);
    return size;
}

static void draw_choice(uint64_t key, test_case *c, const char *name, const char *const *choices) {
    int64_t count = 1;
    while (choices[count])
        count++;
    case_set(c, name, (double)random_below(random_key(key, name), 0, count));
}

bool knn_draw_shape(uint64_t key, test_case *c) {
    draw_choice(key, c, "type", match_type_names);
    draw_choice(key, c, "norm", cvp_norm_names);
    draw_size(key, c, "k", SWEPT_KEPT);
    return draw_size(key, c, "len", SWEPT_LENGTH) * draw_size(key, c, "nq", SWEPT_QUERIES) *
               draw_size(key, c, "nt", SWEPT_TRAIN_ROWS) <=
           SWEPT_ELEMENTS;
}
