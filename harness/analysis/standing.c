#include "harness/analysis/standing.h"

#include <math.h>
#include <string.h>

#include "harness/engine/backend.h"
#include "harness/engine/memory.h"

const char *const dispatcher_names[DISPATCHER_COUNT] = {AUTO_VARIANT, "legacy"};

static bool is_dispatcher(const char *variant) {
    for (dispatcher d = 0; d < DISPATCHER_COUNT; d++)
        if (strcmp(variant, dispatcher_names[d]) == 0)
            return true;
    return false;
}

static standing rank(const sweep_row *rows, int64_t count) {
    standing s = {.rows = rows, .count = count};
    for (const sweep_row *row = rows; row < rows + count; row++) {
        if (row->verdict != VERDICT_PASS)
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
    for (int64_t first = 0, end; first < file->count; first = end) {
        end = sweep_case_end(file, first);
        const standing s = rank(&file->rows[first], end - first);
        if (!s.best)
            continue;
        all.items = grow(all.items, all.count, sizeof(standing));
        all.items[all.count++] = s;
    }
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
