#include "harness/tuning/unseen.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"

enum { TRIES_PER_SHAPE = 100 };

static bool is_listed(const case_list *list, const test_case *c) {
    for (int64_t i = 0; i < list->count; i++)
        if (case_equals(&list->cases[i], c))
            return true;
    return false;
}

static cvp_status move_into_ranges(const char *ranges, uint64_t key, test_case *c, bool *is_possible) {
    domain within = {.suite = c->suite};
    if (ranges) {
        CVP_TRY(check_fixed_keys(&(selection){.filters = &c->suite->name, .filter_count = 1, .fixed = ranges}));
        CVP_TRY(domain_parse(c->suite, ranges, &within));
    }
    *is_possible = domain_fit(&within, random_bits(key, 0), c);
    return cvp_ok();
}

static cvp_status draw_beside(const case_list *swept, uint32_t seed, int64_t count, fixed_values fixed,
                              case_list *drawn) {
    for (int64_t attempt = 0; attempt < TRIES_PER_SHAPE * count; attempt++) {
        for (const suite *const *s = all_suites; *s && drawn->count < count; s++) {
            test_case c = case_defaults(*s);
            if (!(*s)->draw_shape ||
                !(*s)->draw_shape(random_bits(random_key(seed, (*s)->name), (uint64_t)attempt), &c))
                continue;
            for (int32_t i = 0; i < fixed.count; i++)
                CVP_TRY(case_assign(&c, fixed.assignments[i]));
            bool is_possible = false;
            CVP_TRY(move_into_ranges(fixed.ranges, (uint64_t)attempt, &c, &is_possible));
            if (is_possible && !is_listed(swept, &c) && !is_listed(drawn, &c))
                drawn->cases[drawn->count++] = c;
        }
    }
    if (drawn->count == count)
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT, "the fixed values leave %" PRId64 " unseen shapes, not %" PRId64, drawn->count,
                    count);
}

cvp_status draw_unseen(uint32_t seed, int64_t count, fixed_values fixed, case_list *drawn) {
    *drawn = (case_list){.cases = allocate(count, sizeof(test_case))};
    case_list swept = {0};
    cvp_status status = select_cases(&(selection){.kind = GRID_SWEEP}, &swept);
    if (status.code == CVP_OK)
        status = draw_beside(&swept, seed, count, fixed, drawn);
    free(swept.cases);
    return status;
}
