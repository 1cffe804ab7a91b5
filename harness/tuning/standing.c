#include "harness/tuning/standing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/cases/suite.h"
#include "harness/tuning/tuned_as.h"

const char *const dispatcher_names[DISPATCHER_COUNT] = {AUTO_VARIANT, "legacy"};

bool is_dispatcher(const char *variant) {
    for (dispatcher d = 0; d < DISPATCHER_COUNT; d++)
        if (strcmp(variant, dispatcher_names[d]) == 0)
            return true;
    return false;
}

/* A failed row for each variant and routine that has one. */
typedef struct fault_list {
    sweep_row *rows;
    int64_t count;
} fault_list;

static bool has_failed(const fault_list *faults, const sweep_row *row) {
    for (int64_t i = 0; i < faults->count; i++)
        if (strcmp(faults->rows[i].variant, row->variant) == 0 &&
            strcmp(tuned_as(faults->rows[i].c.suite), tuned_as(row->c.suite)) == 0)
            return true;
    return false;
}

static void add_faults(fault_list *faults, const sweep_row *rows, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (is_fault(rows[i].verdict) && !has_failed(faults, &rows[i])) {
            faults->rows = grow(faults->rows, faults->count, sizeof(sweep_row));
            faults->rows[faults->count++] = rows[i];
        }
    }
}

static fault_list faults_of(const sweep_file *file) {
    fault_list faults = {0};
    add_faults(&faults, file->rows, file->count);
    add_faults(&faults, file->other_faults, file->other_fault_count);
    return faults;
}

static standing rank(const sweep_row *rows, int64_t count, const fault_list *faults) {
    standing s = {.rows = rows, .count = count};
    for (const sweep_row *row = rows; row < rows + count; row++) {
        if (row->verdict != VERDICT_PASS || has_failed(faults, row))
            continue;
        if (is_dispatcher(row->variant)) {
            s.best = s.best ? s.best : row;
        } else if (!s.winner || row->median_ns < s.winner->median_ns) {
            s.runner_up = s.winner;
            s.best = s.winner = row;
        } else if (!s.runner_up || row->median_ns < s.runner_up->median_ns) {
            s.runner_up = row;
        }
    }
    return s;
}

standing_list standings_of(const sweep_file *file) {
    standing_list all = {0};
    const fault_list faults = faults_of(file);
    for (int64_t first = 0, end; first < file->count; first = end) {
        end = sweep_case_end(file, first);
        const standing s = rank(&file->rows[first], end - first, &faults);
        if (!s.best)
            continue;
        all.items = grow(all.items, all.count, sizeof(standing));
        all.items[all.count++] = s;
    }
    free(faults.rows);
    return all;
}

const sweep_row *standing_row(const standing *s, const char *variant) {
    for (const sweep_row *row = s->rows; row < s->rows + s->count; row++)
        if (row->verdict == VERDICT_PASS && strcmp(row->variant, variant) == 0)
            return row;
    return NULL;
}

overall_cost overall_cost_of(const standing_list *all, const char *variant) {
    overall_cost cost = {0};
    double logs = 0;
    for (int64_t i = 0; i < all->count; i++) {
        const sweep_row *row = standing_row(&all->items[i], variant), *winner = all->items[i].winner;
        if (!row || !winner)
            continue;
        cost.cases++;
        cost.worst = fmax(cost.worst, row->median_ns / winner->median_ns);
        logs += log(row->median_ns / winner->median_ns);
    }
    cost.geometric_mean = exp(logs / (double)cvp_max(cost.cases, 1));
    return cost;
}
