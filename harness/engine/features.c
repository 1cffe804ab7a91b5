#include "harness/engine/features.h"

#include <string.h>

#include "harness/engine/suite.h"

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
