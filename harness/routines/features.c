#include "harness/engine/cases/features.h"

#include <math.h>
#include <string.h>

#include "core/base/types.h"
#include "harness/base/text.h"
#include "harness/engine/cases/suite.h"

static void add_choice(cvp_features *features, const char *key, const char *text) {
    features->items[features->count++] = (cvp_feature){key, text, 0};
}

static void add_number(cvp_features *features, const char *key, double number) {
    features->items[features->count++] = (cvp_feature){key, NULL, number};
}

static void copy_number(cvp_features *features, const test_case *c, const char *key) {
    if (case_has(c, key))
        add_number(features, key, case_real(c, key));
}

static void add_matcher(cvp_features *features, const test_case *c) {
    add_choice(features, "norm", case_choice(c, "norm"));
    copy_number(features, c, "len");
    copy_number(features, c, "nq");
    copy_number(features, c, "nt");
    copy_number(features, c, "k");
    if (strcmp(features->routine, "match") == 0)
        add_number(features, "k", 1);
    if (case_has(c, "capacity"))
        add_number(features, "k", case_real(c, "capacity"));
}

static void add_image(cvp_features *features, const test_case *c) {
    if (strcmp(features->routine, "convert_to") == 0)
        add_choice(features, "to", case_choice(c, case_has(c, "to") ? "to" : "type"));
    copy_number(features, c, "cn");
    copy_number(features, c, "rows");
    copy_number(features, c, "cols");
    copy_number(features, c, "size");
}

cvp_features case_features(const test_case *c) {
    cvp_features features = {.routine = c->suite->name};
    if (case_has(c, "type"))
        add_choice(&features, "type", case_choice(c, "type"));
    if (case_has(c, "nq"))
        add_matcher(&features, c);
    else
        add_image(&features, c);
    cvp_derive_features(&features);
    return features;
}

static void replace(test_case *c, const char *key, double value) {
    if (case_has(c, key))
        case_set(c, key, value);
}

cvp_features loaded_features(const problem *p) {
    static const char *const leading[] = {"query", "src", "dst", "image", "integral"};
    cvp_mat mat = {0};
    for (int32_t i = 0; i < CVP_COUNT(leading) && mat.type == CVP_TYPE_UNSET; i++)
        mat = problem_view(p, NULL, leading[i], 0);
    int64_t train_rows = 0;
    for (int32_t i = 0; problem_find(p, "train", i) >= 0; i++)
        train_rows += problem_view(p, NULL, "train", i).rows;

    test_case c = p->c;
    const bool is_sized = mat.type != CVP_TYPE_UNSET;
    const int64_t border = strncmp(c.suite->name, "surf", 4) == 0 && problem_find(p, "integral", 0) >= 0;
    char type[32] = "";
    append_text(type, sizeof type, "type=%s", is_sized ? cvp_type_name(mat.type) : "");
    /* A type that the routine lacks is refused by the call itself. */
    (void)case_assign(&c, type);
    replace(&c, "rows", is_sized ? (double)(mat.rows - border) : (double)NAN);
    replace(&c, "cols", is_sized ? (double)(mat.cols - border) : (double)NAN);
    replace(&c, "cn", mat.channels);
    if (case_has(&c, "nq")) {
        case_set(&c, "nq", (double)mat.rows);
        case_set(&c, "nt", (double)train_rows);
        case_set(&c, "len", (double)mat.cols);
    }
    return case_features(&c);
}
