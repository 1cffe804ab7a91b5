/* Freezes a release's cases. It prints one of three files, for scripts/freeze-cases:
 *   next_list cases N      must-pass list N: list N - 1, the written cases of `full`, and a draw from `quick`
 *   next_list data N       the digests of the inputs of a sample of the cases that list N adds
 *   next_list defaults N   each routine's defaults */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/draw.h"
#include "harness/engine/cases/select.h"
#include "harness/results/case_lists.h"
#include "tests/compat/input_digest.h"

enum { DRAW_ONE_IN = 16, NEW_ROUTINE_ONE_IN = 4, DIGEST_ONE_IN = 17 };

static bool is_one_in(const test_case *c, int64_t count) {
    return random_below(random_key((uint64_t)count, case_format(c).text), 0, count) == 0;
}

static bool add_text(text_pool *pool, const char *text) {
    const int64_t before = pool->count;
    text_pool_number(pool, text);
    return pool->count > before;
}

/* Notes each choice of the case together with `partner`, and gives whether one of those pairs is new. */
static bool add_choices(text_pool *met, const test_case *c, const char *partner) {
    bool is_new = false;
    for (int32_t axis = 0; suite_axis(c->suite, axis); axis++) {
        if (!suite_axis(c->suite, axis)->choices)
            continue;
        char *pair = format_text("%s %d=%g", partner, axis, case_on_axis(c, axis));
        is_new |= add_text(met, pair);
        free(pair);
    }
    char *drilled = format_text("%s %s", partner, drill_names[c->drill]);
    is_new |= add_text(met, drilled);
    free(drilled);
    return is_new;
}

static bool add_choices_of_type(text_pool *met, const test_case *c) {
    return add_choices(met, c, case_has(c, "type") ? case_choice(c, "type") : "");
}

static cvp_status read_list(long version, text_pool *ids) {
    char *name = format_text("%ld", version);
    const cvp_status status = must_pass_read(name, ids);
    free(name);
    return status;
}

/* Those of the ids from `first` on that are the routine's. */
static cvp_status cases_among(const text_pool *ids, int64_t first, const suite *routine, case_list *found) {
    for (int64_t i = first; i < ids->count; i++) {
        const size_t length = strlen(routine->name);
        if (strncmp(ids->texts[i], routine->name, length) != 0 || ids->texts[i][length] != '/')
            continue;
        test_case c;
        CVP_TRY(case_parse(ids->texts[i], &c));
        case_list_add(found, &c);
    }
    return cvp_ok();
}

static void print_once(text_pool *listed, const test_case *c) {
    if (add_text(listed, case_format(c).text))
        puts(case_format(c).text);
}

/* Beyond its share of the drawn cases, a routine gets those in which a type first meets a choice or a drill. */
static cvp_status print_cases(const suite *routine, text_pool *listed) {
    case_list earlier = {0}, written = {0}, quick = {0};
    const char *const *name = &routine->name;
    CVP_TRY(cases_among(listed, 0, routine, &earlier));
    CVP_TRY(select_cases(&(selection){GRID_FULL, .written_only = true, .filters = name, .filter_count = 1}, &written));
    CVP_TRY(select_cases(&(selection){GRID_QUICK, .filters = name, .filter_count = 1}, &quick));
    text_pool met = {0};
    for (int64_t i = 0; i < earlier.count; i++)
        add_choices_of_type(&met, &earlier.cases[i]);
    for (int64_t i = 0; i < written.count; i++) {
        add_choices_of_type(&met, &written.cases[i]);
        print_once(listed, &written.cases[i]);
    }
    for (const test_case *c = quick.cases; c < quick.cases + quick.count; c++) {
        if (is_one_in(c, earlier.count > 0 ? DRAW_ONE_IN : NEW_ROUTINE_ONE_IN)) {
            add_choices_of_type(&met, c);
            print_once(listed, c);
        }
    }
    for (const test_case *c = quick.cases; c < quick.cases + quick.count; c++)
        if (add_choices_of_type(&met, c))
            print_once(listed, c);
    text_pool_free(&met);
    free(earlier.cases);
    free(written.cases);
    free(quick.cases);
    return cvp_ok();
}

static int by_cost(const void *left, const void *right) {
    const double a = check_cost(left), b = check_cost(right);
    return a != b ? (a > b) - (a < b) : strcmp(case_format(left).text, case_format(right).text);
}

/* A share of the cheap cases, and the cheapest with each choice that is large enough to show its data. */
static cvp_status print_data(const suite *routine, const text_pool *ids, int64_t first) {
    static const double CHEAP_NS = 2e7, FEWEST_VALUES = 200;
    case_list added = {0};
    CVP_TRY(cases_among(ids, first, routine, &added));
    if (added.count > 0)
        qsort(added.cases, (size_t)added.count, sizeof(test_case), by_cost);
    text_pool met = {0};
    for (int64_t i = 0; i < added.count; i++) {
        const test_case *c = &added.cases[i];
        const bool is_f16 = case_has(c, "type") && strcmp(case_choice(c, "type"), "f16") == 0; /* has its own fills */
        const bool is_first = case_values(c) >= FEWEST_VALUES && add_choices(&met, c, is_f16 ? "f16" : "");
        if (!is_first && !(is_one_in(c, DIGEST_ONE_IN) && check_cost(c) < CHEAP_NS))
            continue;
        uint64_t digest = 0;
        CVP_TRY(digest_inputs(c, &digest));
        printf("%s %016" PRIx64 "\n", case_format(c).text, digest);
    }
    text_pool_free(&met);
    free(added.cases);
    return cvp_ok();
}

static void print_defaults(const suite *routine) {
    const test_case c = case_defaults(routine);
    printf("%s %s", case_format(&c).text, routine->name);
    for (const param *p = routine->params; p->key; p++)
        if (p->fallback)
            printf("/%s=%s", p->key, p->fallback);
    putchar('\n');
}

static cvp_status print_file(const char *kind, long version, text_pool *ids) {
    CVP_TRY(read_list(version - 1, ids));
    const int64_t earlier = ids->count;
    if (strcmp(kind, "cases") == 0) {
        printf("# cvparity must-pass list, version %ld: the version on the next line, and the cases after it\n%ld\n",
               version, version - 1);
        for (const suite *const *routine = all_suites; *routine; routine++)
            CVP_TRY(print_cases(*routine, ids));
    } else if (strcmp(kind, "data") == 0) {
        CVP_TRY(read_list(version, ids));
        printf("# An id of must-pass list %ld, and the digest of its inputs.\n", version);
        for (const suite *const *routine = all_suites; *routine; routine++)
            CVP_TRY(print_data(*routine, ids, earlier));
    } else if (strcmp(kind, "defaults") == 0) {
        puts("# Per routine: the id that its bare name stands for, and the same with every default spelled out.");
        for (const suite *const *routine = all_suites; *routine; routine++)
            print_defaults(*routine);
    } else {
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not cases, data or defaults", kind);
    }
    return cvp_ok();
}

int main(int argc, char **argv) {
    text_pool ids = {0};
    const cvp_status status = argc == 3 ? print_file(argv[1], strtol(argv[2], NULL, 10), &ids)
                                        : cvp_fail(CVP_BAD_ARGUMENT, "usage: next_list cases|data|defaults VERSION");
    text_pool_free(&ids);
    if (status.code != CVP_OK)
        fprintf(stderr, "next_list: %s\n", status.message);
    return status.code != CVP_OK;
}
