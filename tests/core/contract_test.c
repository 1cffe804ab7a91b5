/* A routine's description must be true of the calls that its cases make. */
#include "tests/testing.h"

#include "core/contracts/validate.h"
#include "core/dispatch/table_rules.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/select.h"

enum { CASES_A_ROUTINE = 12, MOST_BYTES = 1 << 16 };

typedef void (*call_test)(const problem *p, void *args);

static void with_call(const test_case *c, call_test test) {
    problem p = {.c = *c};
    cvp_mat *views = NULL;
    assert_ok(c->suite->generate(&p));
    assert_ok(problem_add_outputs(&p));
    assert_ok(host_views_open(&p, &views));
    void *args = problem_bind(&p, views);
    assert_ok(c->suite->contract->validate(args, CVP_HOST));
    test(&p, args);
    free(args);
    host_views_free(&p, views);
    problem_free(&p);
}

static void for_sampled_calls(call_test test) {
    for (const suite *const *s = all_suites; *s; s++) {
        case_list list;
        assert_ok(select_cases(&(selection){.kind = GRID_QUICK, .filters = &(*s)->name, .filter_count = 1}, &list));
        int32_t tried = 0;
        for (int64_t i = 0; i < list.count; i++) {
            const work size = (*s)->estimate(&list.cases[i]);
            if (size.bytes_read + size.bytes_written <= MOST_BYTES) {
                with_call(&list.cases[i], test);
                tried++;
                i += list.count / CASES_A_ROUTINE;
            }
        }
        assert_true(tried > 0);
        free(list.cases);
    }
}

static void compare_features(const problem *p, void *args) {
    const cvp_features foreseen = case_features(&p->c), found = cvp_features_of(p->c.suite->contract, args);
    assert_string_equal(foreseen.routine, found.routine);
    assert_int_equal(foreseen.count, found.count);
    for (int32_t i = 0; i < found.count; i++) {
        const cvp_feature *a = &foreseen.items[i], *b = &found.items[i];
        if (strcmp(a->key, b->key) != 0 || a->number != b->number || (a->text && strcmp(a->text, b->text) != 0))
            fail_msg("%s: the feature %s differs", case_format(&p->c).text, a->key);
        if (cvp_key_index(a->key) < 0)
            fail_msg("%s: tune would write the key %s, which no table may have", found.routine, a->key);
    }
}

/* A tuned table is only right if the harness and the library describe a problem alike. */
TEST(a_case_foresees_the_features_of_its_call) {
    for_sampled_calls(compare_features);
}

static void compare_operands(const problem *p, void *args) {
    (void)args;
    for (const operand *o = p->operands; o < p->operands + p->count; o++) {
        const cvp_field *field = cvp_operand_named(p->c.suite->contract, o->name);
        assert_non_null(field);
        assert_int_equal(o->role == ROLE_INPUT, field->role <= CVP_ROLE_SETTING);
        assert_int_equal(o->is_setting, field->role == CVP_ROLE_SETTING);
        if (!cvp_is_empty(&o->mat))
            assert_ok(cvp_check_format(field, &o->mat));
    }
}

TEST(every_operand_is_as_its_field_says) {
    for_sampled_calls(compare_operands);
}

static void try_other_types(const problem *p, void *args) {
    const cvp_contract *contract = p->c.suite->contract;
    for (const cvp_field *field = contract->fields; field->name; field++) {
        cvp_mat *view =
            (cvp_mat *)((uint8_t *)args + ((const uint8_t *)cvp_views_of(field, args).items - (uint8_t *)args));
        if (field->kind != CVP_FIELD_MATRIX || cvp_is_empty(view))
            continue;
        const cvp_type right = view->type;
        for (view->type = CVP_U8; view->type <= CVP_U32; view->type++)
            if (!(field->types & CVP_BIT(view->type)) && contract->validate(args, CVP_HOST).code == CVP_OK)
                fail_msg("%s: %s may be of type %d", case_format(&p->c).text, field->name, view->type);
        view->type = right;
    }
}

TEST(a_type_that_a_field_lacks_is_refused) {
    for_sampled_calls(try_other_types);
}

/* What the fields leave out is the struct's size, padding, and the few parts that `finish_args` makes. */
TEST(the_fields_cover_the_struct_without_overlap) {
    for (const suite *const *s = all_suites; *s; s++) {
        const cvp_contract *contract = (*s)->contract;
        assert_int_equal(*(const uint32_t *)contract->defaults, contract->args_size);
        uint32_t covered = 0;
        for (const cvp_field *a = contract->fields; a->name; a++) {
            covered += a->bytes;
            for (const cvp_field *b = contract->fields; b < a; b++) {
                assert_string_not_equal(a->name, b->name);
                assert_true(a->offset >= b->offset + b->bytes || b->offset >= a->offset + a->bytes);
            }
        }
        assert_in_range(contract->args_size - covered, sizeof(uint32_t), sizeof(cvp_mat) - 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_case_foresees_the_features_of_its_call),
                                       cmocka_unit_test(every_operand_is_as_its_field_says),
                                       cmocka_unit_test(a_type_that_a_field_lacks_is_refused),
                                       cmocka_unit_test(the_fields_cover_the_struct_without_overlap)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
