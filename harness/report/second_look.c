#include "harness/report/second_look.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text/text_file.h"
#include "harness/base/memory.h"

static bool is_cleared(const compared_case *c, const comparison *second) {
    for (int64_t i = 0; i < second->count; i++) {
        const compared_case *again = &second->cases[i];
        if (strcmp(again->id, c->id) == 0 && strcmp(again->backend, c->backend) == 0 &&
            strcmp(again->variant, c->variant) == 0)
            return !isnan(again->ratio) && !is_bad(again->verdict);
    }
    return false;
}

static void clear_cases(comparison *first, const comparison *second) {
    const int64_t regressions = bad_count(first);
    for (int64_t i = regressions - 1; i >= 0; i--) {
        compared_case c = first->cases[i];
        if (c.verdict != COMPARED_SLOWER || !is_cleared(&c, second))
            continue;
        c.verdict = COMPARED_UNCLEAR;
        c.detail = "slower at first, but not when measured again";
        first->counts[COMPARED_SLOWER]--;
        first->counts[COMPARED_UNCLEAR]++;
        /* It moves behind the regressions that remain. */
        const int64_t place = bad_count(first);
        memmove(&first->cases[i], &first->cases[i + 1], (size_t)(place - i) * sizeof c);
        first->cases[place] = c;
    }
}

void take_second_look(const comparison_request *request, comparison *first) {
    char *folder = format_text("%s/again", request->new_run->folder);
    stored_run again;
    if (stored_run_read(folder, STORED_TIMES, &again).code == CVP_OK && again.is_finished) {
        comparison_request repeated = *request;
        repeated.new_run = &again;
        comparison second = compare_runs(&repeated);
        clear_cases(first, &second);
        comparison_free(&second);
    }
    stored_run_free(&again);
    free(folder);
}

int64_t confirmed_slowdowns(const stored_run *run) {
    char *path = format_text("%s/slower.txt", run->folder), *ids = NULL;
    int64_t count = 0;
    if (cvp_text_read(path, CVP_MOST_LIST_MIB, &ids).code == CVP_OK)
        for (const char *at = ids; *at; at++)
            count += *at == '\n';
    free(ids);
    free(path);
    return count;
}
