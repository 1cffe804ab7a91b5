#include "harness/results/resume/kept_rows.h"

#include <inttypes.h>

#include "harness/engine/cases/suite.h"
#include "harness/results/stored_names.h"
#include "harness/results/waivers.h"

cvp_status kept_rows_read(kept_rows *k, const char *folder, const case_list *cases) {
    for (int64_t i = 0; i < cases->count; i++)
        text_pool_number(&k->ids, case_format(&cases->cases[i]).text);
    CVP_TRY(stored_run_read(folder, STORED_CHECKS, &k->run));
    const stored_table *table = &k->run.checks;
    for (const stored_row *row = table->rows; row < table->rows + table->count; row++)
        if (text_pool_find(&k->ids, row->id) < 0)
            return cvp_fail(CVP_BAD_ARGUMENT,
                            "'%s', line %" PRId64 ": this is no case of the run; choose another --out", table->path,
                            row->line);
    return cvp_ok();
}

static outcome outcome_of(const stored_row *row) {
    outcome result = {.verdict = row->verdict};
    append_text(result.variant, sizeof result.variant, "%s", row->variant);
    append_text(result.finding.detail, sizeof result.finding.detail, "%s", row->detail);
    return row->verdict == VERDICT_WAIVED ? unwaived(&result) : result;
}

/* A step has a second row if it met a fault when its case was run again, so only different variants count. */
static int32_t *count_variants(const kept_rows *k, const char *mode) {
    const stored_table *table = &k->run.checks;
    int32_t *counts = allocate(k->ids.count, sizeof(int32_t));
    int64_t *latest = allocate(k->ids.count, sizeof(int64_t));  /* of each case; a row's place plus one */
    int64_t *earlier = allocate(table->count, sizeof(int64_t)); /* of each row's case, likewise */
    for (int64_t i = 0; i < table->count; i++) {
        const stored_row *row = &table->rows[i];
        if (strcmp(row->mode, mode) != 0)
            continue;
        const int64_t index = text_pool_find(&k->ids, row->id);
        int64_t twin = earlier[i] = latest[index];
        while (twin > 0 && strcmp(table->rows[twin - 1].variant, row->variant) != 0)
            twin = earlier[twin - 1];
        counts[index] += twin == 0;
        latest[index] = i + 1;
    }
    free(earlier);
    free(latest);
    return counts;
}

static void find_whole_cases(kept_rows *k, const case_list *cases, const char *mode, const int32_t *step_counts) {
    int32_t *counts = count_variants(k, mode);
    k->is_whole = allocate(cases->count, sizeof(bool));
    for (int64_t i = 0; i < cases->count; i++) {
        k->is_whole[i] = counts[i] >= step_counts[suite_index(cases->cases[i].suite)];
        k->whole_count += k->is_whole[i];
    }
    free(counts);
}

static void forget_mode(kept_rows *k) {
    free(k->is_whole);
    text_pool_free(&k->steps);
    text_pool_free(&k->faulty_steps);
    *k = (kept_rows){.run = k->run, .ids = k->ids};
}

void kept_rows_recall(kept_rows *k, const case_list *cases, const char *mode, const int32_t *step_counts,
                      void (*take)(void *context, const stored_row *row, const test_case *c, const outcome *result),
                      void *context) {
    const stored_table *table = &k->run.checks;
    if (table->count == 0)
        return;
    forget_mode(k);
    find_whole_cases(k, cases, mode, step_counts);
    for (const stored_row *row = table->rows; row < table->rows + table->count; row++) {
        if (strcmp(row->mode, mode) != 0)
            continue;
        const int64_t index = text_pool_find(&k->ids, row->id);
        const outcome result = outcome_of(row);
        if (!k->is_whole[index])
            row_key_number(&k->steps, row->id, "", row->variant);
        if (!k->is_whole[index] && is_fault(result.verdict))
            row_key_number(&k->faulty_steps, row->id, "", row->variant);
        take(context, row, &cases->cases[index], &result);
    }
}

bool kept_rows_cover(const kept_rows *k, const test_case *c, const outcome *result) {
    if (k->steps.count == 0)
        return false;
    char *key = stored_row_key(case_format(c).text, "", result->variant);
    const bool is_known = text_pool_find(is_fault(result->verdict) ? &k->faulty_steps : &k->steps, key) >= 0;
    free(key);
    return is_known;
}

void kept_rows_free(kept_rows *k) {
    forget_mode(k);
    stored_run_free(&k->run);
    text_pool_free(&k->ids);
}
