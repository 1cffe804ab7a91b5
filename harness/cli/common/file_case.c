#include "harness/cli/common/file_case.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/cli/common/run_words.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/given.h"
#include "harness/engine/cases/param.h"

bool names_files(const options *o) {
    const suite *routine = NULL;
    if (o->word_count == 0 || suite_named(o->words[0], &routine).code != CVP_OK)
        return false;
    bool names = false;
    for (int32_t i = 1; i < o->word_count; i++) {
        char *key = format_text("%.*s", (int32_t)strcspn(o->words[i], "="), o->words[i]);
        names |= is_assignment(o->words[i]) && cvp_operand_named(routine->contract, key);
        free(key);
    }
    return names;
}

/* The call's features tell the id's type and sizes. */
static cvp_status describe_call(const problem *p, const void *args, test_case *c) {
    const cvp_contract *contract = c->suite->contract;
    CVP_TRY(contract->validate(args, CVP_HOST));
    const cvp_features features = cvp_features_of(contract, args);
    for (const param *known = p->c.suite->params; known->key; known++) {
        const cvp_feature *feature = cvp_feature_named(&features, known->key);
        if (!feature || !(known->flags & PARAM_RECIPE) || case_leaves_open(c, known))
            continue;
        double value = 0;
        CVP_TRY(param_parse(known, feature->text ? feature->text : number_text(feature->number).text, &value));
        case_set(c, known->key, value);
    }
    return cvp_ok();
}

static cvp_status take_call(problem *p, test_case *c, int32_t *descriptor) {
    *c = p->c;
    CVP_TRY(given_store(p, descriptor, &c->files));
    CVP_TRY(problem_add_outputs(p));
    cvp_mat *views = NULL;
    cvp_status status = host_views_open(p, &views);
    if (status.code == CVP_OK) {
        void *args = problem_bind(p, views);
        status = describe_call(p, args, c);
        free(args);
    }
    host_views_free(p, views);
    return status;
}

cvp_status read_file_case(const options *o, test_case *c, int32_t *descriptor) {
    const uint64_t choosing = SELECTING_OPTIONS | TAKES(OPTION_MINUTES) | TAKES(OPTION_MUST_PASS);
    CVP_TRY(allow_only(o, ~choosing, "this call has one case, made of your files"));
    const suite *routine = NULL;
    CVP_TRY(suite_named(o->words[0], &routine));
    user_call call;
    cvp_status status = user_call_load(&call, routine, o->words + 1, o->word_count - 1);
    if (status.code == CVP_OK)
        status = take_call(&call.problem, c, descriptor);
    user_call_free(&call);
    return status;
}
