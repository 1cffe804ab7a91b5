/* The canonical form of an id means the same case, and is its own canonical form. */
#include "harness/engine/cases/param.h"
#include "harness/engine/cases/suite.h"
#include "tests/fuzz/fuzz.h"

static void check_canonical_form(const test_case *c) {
    const case_id id = case_format(c);
    test_case again;
    EXPECT(accepted(case_parse(id.text, &again)));
    EXPECT(case_equals(c, &again) && strcmp(case_format(&again).text, id.text) == 0);
}

/* Mutation seldom spells a routine or its keys, so the values also go to the parameters of one that `choice` picks. */
static void try_values_elsewhere(char *text, size_t choice) {
    const suite *const *routine = all_suites;
    for (; choice > 0; choice--)
        routine = routine[1] ? routine + 1 : all_suites;
    test_case c = case_defaults(*routine);
    for (int32_t i = 0; text && c.suite->params[i].key; i++) {
        const param *p = &c.suite->params[i];
        const char *part = strsep(&text, "/"), *equals = strchr(part, '=');
        const char *value = equals ? equals + 1 : part;
        if (p->kind != PARAM_CHOICE)
            accepted(param_parse(p, value, &c.values[i]));
        else
            for (int32_t index = 0; p->choices[index] && index <= (uint8_t)*value % 16; index++)
                c.values[i] = index;
    }
    if (accepted(case_refuse(&c)))
        check_canonical_form(&c);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_text(data, size);
    test_case c;
    if (accepted(case_parse(text, &c)))
        check_canonical_form(&c);
    try_values_elsewhere(text, size > 0 ? data[0] : 0);
    free(text);
    return 0;
}
