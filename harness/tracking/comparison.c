#include "harness/tracking/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/results/seal.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/id_filter.h"
#include "harness/tracking/pairing.h"
#include "harness/tracking/ratio.h"

enum { SPREAD_RUNS = 60 }; /* how far back a case's spread is taken */

typedef struct comparer {
    const comparison_request *request;
    comparison result;
    measured_ratio *ratios; /* of the cases with two times, in their order */
    text_pool known;        /* the series of the new run's device */
    spread *spreads;        /* by their number in `known` */
    bool misses_checks;     /* whether a checked case that the new run lacks is `missing` */
} comparer;

/* The new run must not vouch for itself, and later runs were not known when it was made. */
static void learn_spreads(comparer *c, const history *h) {
    const stored_run *new_run = c->request->new_run;
    const char *device = device_of(new_run);
    int32_t earlier_runs = 0;
    while (earlier_runs < h->run_count && stored_run_order(&h->runs[earlier_runs], new_run) < 0)
        earlier_runs++;
    c->spreads = allocate(h->series_count, sizeof(spread));
    for (const history_series *s = h->series; s < h->series + h->series_count; s++) {
        if (strcmp(s->device, device) != 0)
            continue;
        int32_t end = s->count;
        while (end > 0 && s->points[end - 1].run >= earlier_runs)
            end--;
        const int32_t used = (int32_t)cvp_min(end, SPREAD_RUNS);
        c->spreads[row_key_number(&c->known, s->id, s->backend, s->variant)] = spread_of(s->points + end - used, used);
    }
    pool_spreads(c->spreads, c->known.count);
}

static spread spread_for(comparer *c, const stored_row *old_row, const stored_row *new_row) {
    const char *const variants[] = {new_row->variant, old_row->variant};
    for (int32_t i = 0; i < CVP_COUNT(variants) && c->spreads; i++) {
        char *key = stored_row_key(new_row->id, new_row->backend, variants[i]);
        const int64_t number = text_pool_find(&c->known, key);
        free(key);
        if (number >= 0 && c->spreads[number].freedom > 0) {
            c->result.from_history++;
            return c->spreads[number];
        }
    }
    return (spread){c->request->noise > 0 ? c->request->noise : DEFAULT_NOISE, .freedom = 1e9};
}

/* Such as "fail in tiled-64x128, mode graph: index 3 is 7". */
static const char *describe_row(comparer *c, const char *when, const stored_row *row) {
    const bool has_mode = has_own_mode(row);
    char *text =
        format_text("%s%s%s%s%s%s%s%s", when, verdict_name(row->verdict), *row->variant ? " in " : "", row->variant,
                    has_mode ? ", mode " : "", has_mode ? row->mode : "", *row->detail ? ": " : "", row->detail);
    const char *kept = text_pool_keep(&c->result.texts, text);
    free(text);
    return kept;
}

static compared_case *add_case(comparer *c, const stored_row *row, compared_verdict judged, const char *detail) {
    const double none = (double)NAN;
    c->result.cases = grow(c->result.cases, c->result.count, sizeof(compared_case));
    compared_case *added = &c->result.cases[c->result.count++];
    *added = (compared_case){row->id, row->backend, row->variant, detail, judged, none, none, none, none, none, none};
    return added;
}

/* A case with two times stays `same` until all ratios are known. */
static void add_time(comparer *c, const stored_row *old_row, const stored_row *new_row, const stored_row *broken) {
    const bool had_time = old_row && old_row->verdict == VERDICT_PASS, has_time = new_row->verdict == VERDICT_PASS;
    compared_case *added = add_case(c, new_row, COMPARED_SAME, "");
    added->old_ns = had_time ? old_row->median_ns : (double)NAN;
    added->new_ns = new_row->median_ns;
    if (had_time && has_time) {
        const spread between_runs = spread_for(c, old_row, new_row);
        added->spread = between_runs.deviation;
        c->ratios[c->result.timed++] = measure_ratio(old_row, new_row, between_runs);
    } else if (!old_row || has_time) {
        added->verdict = COMPARED_NEW;
    } else if (old_row->verdict != new_row->verdict) {
        added->verdict = COMPARED_UNCLEAR;
    }

    if (broken) {
        added->verdict = COMPARED_BROKEN;
        added->detail = describe_row(c, "", broken);
    } else if (!has_time) {
        added->detail = describe_row(c, "", new_row);
    } else if (old_row && !had_time) {
        added->detail = describe_row(c, "before: ", old_row);
    } else if (old_row && *old_row->variant && strcmp(old_row->variant, new_row->variant) != 0) {
        short_text text = {""};
        append_text(text.text, sizeof text.text, "before: variant %s", old_row->variant);
        added->detail = text_pool_keep(&c->result.texts, text.text);
    }
}

static void add_paired(comparer *c, const paired_case *p) {
    const stored_row *broken = broken_check(p);
    bool is_broken = broken != NULL, *has_partner = allocate(p->old_times.count, sizeof(bool));
    for (int32_t i = 0; i < p->new_times.count; i++) {
        const int32_t partner = time_partner(p, i);
        const stored_row *old_row = partner < 0 ? NULL : p->old_times.rows[partner], *new_row = p->new_times.rows[i];
        const bool lost_pass = is_broken_time(p, new_row, old_row);
        add_time(c, old_row, new_row, lost_pass ? new_row : broken);
        is_broken |= lost_pass;
        if (old_row)
            has_partner[partner] = true;
    }
    const bool is_told_by_check = broken && p->new_times.count == 0;
    if (is_told_by_check)
        add_case(c, broken, COMPARED_BROKEN, describe_row(c, "", broken));
    for (int32_t i = 0; i < p->old_times.count && !is_told_by_check; i++)
        if (!has_partner[i])
            add_case(c, p->old_times.rows[i], COMPARED_MISSING, "")->old_ns = p->old_times.rows[i]->median_ns;
    free(has_partner);

    if (c->misses_checks && p->new_checks.count + p->new_times.count + p->old_times.count == 0)
        add_case(c, p->old_checks.rows[0], COMPARED_MISSING, "no longer checked")->variant = "";
    c->result.checked += has_pass(p->old_checks) && p->new_checks.count > 0;
    c->result.failing += !is_broken && (has_fault(p->new_checks) || has_fault(p->new_times));
}

/* The allowance is for all of the old run's times, so that a second look at a few is as strict as the first. */
static void judge_times(comparer *c) {
    const stored_table *old_times = &c->request->old_run->times;
    int64_t family = 0, next = 0;
    for (int64_t i = 0; i < old_times->count; i++)
        family += old_times->rows[i].verdict == VERDICT_PASS;
    const double critical = critical_deviations(c->ratios, c->result.timed, family);
    for (int64_t i = 0; i < c->result.count; i++) {
        compared_case *one = &c->result.cases[i];
        if (!isnan(one->spread)) {
            const compared_verdict judged = judge_ratio(c->ratios[next++], critical, one);
            one->verdict = one->verdict == COMPARED_BROKEN ? COMPARED_BROKEN : judged;
        }
        c->result.counts[one->verdict]++;
    }
}

static int worst_first(const void *left, const void *right) {
    const compared_case *a = left, *b = right;
    if (a->verdict != b->verdict)
        return a->verdict < b->verdict ? -1 : 1;
    const double size_a = isnan(a->ratio) ? 0 : fabs(log(a->ratio)), size_b = isnan(b->ratio) ? 0 : fabs(log(b->ratio));
    if (size_a != size_b)
        return size_a > size_b ? -1 : 1;
    const int by_id = strverscmp(a->id, b->id), by_backend = strcmp(a->backend, b->backend);
    return by_id ? by_id : by_backend ? by_backend : strcmp(a->variant, b->variant);
}

cvp_status compared_integrity(const stored_run *run) {
    if (run->checks.path)
        CVP_TRY(table_integrity(run, TABLE_CHECK));
    return run->times.path ? table_integrity(run, TABLE_BENCH) : cvp_ok();
}

/* With --minutes, a check adds cases by chance. A run of the same plan lacks only those, and has lost nothing. */
static bool lacks_only_fresh_cases(const run_file *old_facts, const run_file *new_facts) {
    const char *old_plan = run_file_value(old_facts, "check.planned_hash");
    const char *new_plan = run_file_value(new_facts, "check.planned_hash");
    if (!*new_plan)
        new_plan = run_file_value(new_facts, "check.selection");
    return *old_plan && strcmp(old_plan, new_plan) == 0 && !*run_file_value(new_facts, "check.shard") &&
           strcmp(run_file_value(old_facts, "check.variants"), run_file_value(new_facts, "check.variants")) == 0;
}

comparison compare_runs(const comparison_request *request) {
    const stored_run *old_run = request->old_run, *new_run = request->new_run;
    comparer c = {.request = request, .ratios = allocate(new_run->times.count, sizeof(measured_ratio))};
    c.misses_checks = new_run->checks.exists && !lacks_only_fresh_cases(&old_run->facts, &new_run->facts);
    id_filter chosen = id_filter_of(request->filters, request->filter_count);
    if (request->history)
        learn_spreads(&c, request->history);
    pairing pairs = pair_runs(old_run, new_run);
    for (int64_t i = 0; i < pairs.count; i++)
        if (id_filter_accepts(&chosen, pairs.cases[i].id))
            add_paired(&c, &pairs.cases[i]);
    judge_times(&c);
    if (c.result.cases)
        qsort(c.result.cases, (size_t)c.result.count, sizeof(compared_case), worst_first);

    const int32_t idle = first_idle_filter(&chosen, request->filters, request->filter_count);
    c.result.idle_filter = idle < 0 ? NULL : request->filters[idle];
    const char *old_device = device_of(old_run);
    const char *new_device = device_of(new_run);
    c.result.devices_differ = *old_device && *new_device && strcmp(old_device, new_device) != 0;
    const bool is_whole = new_run->is_finished && compared_integrity(new_run).code == CVP_OK;
    c.result.is_conclusive = is_whole && c.result.timed + c.result.checked > 0;
    c.result.environment = environment_between(&old_run->facts, &new_run->facts);
    pairing_free(&pairs);
    text_pool_free(&c.known);
    id_filter_free(&chosen);
    free(c.spreads);
    free(c.ratios);
    return c.result;
}

void comparison_free(comparison *c) {
    free(c->cases);
    text_pool_free(&c->texts);
    *c = (comparison){0};
}
