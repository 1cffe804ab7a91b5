#include "harness/tracking/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/results/rerun.h"
#include "harness/results/seal.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/history/coverage.h"
#include "harness/tracking/history/id_filter.h"
#include "harness/tracking/pairing.h"
#include "harness/tracking/ratio.h"

typedef struct comparer {
    const comparison_request *request;
    comparison result;
    measured_ratio *ratios;     /* of the cases with two times, in their order */
    shift_member *members;      /* the same */
    int32_t card, earlier_runs; /* the part of the history that tells the spreads */
    text_pool known;            /* that card's series */
    spread *spreads;            /* by their number in `known` */
    turnover of_checks, of_times;
    bool is_as_strict; /* the new run has no wider a tolerance */
} comparer;

/* The new run's own, or else that of its model with the most runs. */
static int32_t telling_card(const history *h, int32_t own) {
    int32_t found = own;
    if (h->cards[found].run_count > FEWEST_SPREAD_RUNS)
        return found;
    for (int32_t card = 0; card < h->card_count; card++)
        if (strcmp(h->cards[card].model, h->cards[found].model) == 0 &&
            h->cards[card].run_count > h->cards[found].run_count)
            found = card;
    return found;
}

/* The new run must not vouch for itself. */
static void learn_spreads(comparer *c, const history *h) {
    c->card = telling_card(h, c->request->card);
    while (c->earlier_runs < h->run_count && stored_run_order(&h->runs[c->earlier_runs], c->request->new_run) < 0)
        c->earlier_runs++;
    c->spreads = allocate(h->series_count, sizeof(spread));
    for (const history_series *s = h->series; s < h->series + h->series_count; s++) {
        if (s->card != c->card)
            continue;
        int32_t end = s->count;
        while (end > 0 && s->points[end - 1].run >= c->earlier_runs)
            end--;
        const int32_t used = (int32_t)cvp_min(end, SPREAD_RUNS);
        c->spreads[row_key_number(&c->known, s->id, s->backend, s->variant)] = spread_of(s->points + end - used, used);
    }
    pool_spreads(c->spreads, c->known.count);
}

static double noise_of(const comparison_request *request) {
    return request->noise > 0 ? request->noise : DEFAULT_NOISE;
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
    return (spread){noise_of(c->request), .freedom = 1e9};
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
        const measured_ratio ratio = measure_ratio(old_row, new_row, between_runs);
        const double deviation = ratio.value > 0 ? ratio.below : ratio.above;
        c->members[c->result.timed] = (shift_member){new_row->id, new_row->backend, ratio.value, deviation, -1};
        c->ratios[c->result.timed++] = ratio;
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

/* Gives the verdict to the case's rows from `first` on, or to a row of its own if it has none. */
static void mark_case(comparer *c, int64_t first, const stored_row *row, compared_verdict judged, const char *detail) {
    if (first == c->result.count)
        add_case(c, row, judged, detail);
    for (int64_t i = first; i < c->result.count; i++) {
        c->result.cases[i].verdict = judged;
        c->result.cases[i].detail = detail;
    }
}

static void add_old_fault(comparer *c, const paired_case *p, int64_t first) {
    const stored_row *fault = first_fault(p->new_checks) ? first_fault(p->new_checks) : first_fault(p->new_times);
    if (fault)
        mark_case(c, first, fault, COMPARED_FAILING, describe_row(c, "", fault));
    else if (c->is_as_strict && is_mended(p))
        mark_case(c, first, p->new_checks.count > 0 ? p->new_checks.rows[0] : p->new_times.rows[0], COMPARED_FIXED, "");
}

/* A case that failed is missing however it was chosen, since it has not been shown to pass. */
static bool may_lack(const turnover *change, const paired_case *p, row_list before, row_list now) {
    return now.count == 0 && !first_fault(before) && turnover_excuses(change, p->id, p->backend);
}

static void add_paired(comparer *c, const paired_case *p) {
    const int64_t first = c->result.count;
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
    if (!is_broken)
        add_old_fault(c, p, first);
    const bool is_excused = is_told_by_check || may_lack(&c->of_times, p, p->old_times, p->new_times);
    for (int32_t i = 0; i < p->old_times.count && !is_excused; i++)
        if (!has_partner[i])
            add_case(c, p->old_times.rows[i], COMPARED_MISSING, "")->old_ns = p->old_times.rows[i]->median_ns;
    free(has_partner);

    const bool is_listed = p->new_times.count + p->old_times.count > 0;
    const bool was_checked = p->old_checks.count > 0 && (!is_listed || first_fault(p->old_checks));
    if (c->request->new_run->checks.exists && was_checked && p->new_checks.count == 0 &&
        !may_lack(&c->of_checks, p, p->old_checks, p->new_checks)) {
        const char *detail = first_fault(p->old_checks) ? "it failed, and was not checked again" : "no longer checked";
        add_case(c, p->old_checks.rows[0], COMPARED_MISSING, detail)->variant = "";
    }
    c->result.checked += (has_pass(p->old_checks) || has_fault(p->old_checks)) && p->new_checks.count > 0;
}

static void add_lost_settings(comparer *c) {
    const stored_run *old_run = c->request->old_run, *new_run = c->request->new_run;
    if (c->result.checked == 0)
        return;
    text_pool before = checked_settings(old_run), now = checked_settings(new_run);
    for (int64_t i = 0; i < before.count; i++) {
        if (text_pool_find(&now, before.texts[i]) >= 0)
            continue;
        const stored_row row = {text_pool_keep(&c->result.texts, before.texts[i]), old_run->checks.rows->backend,
                                .variant = ""};
        add_case(c, &row, COMPARED_MISSING, "no longer checked");
    }
    text_pool_free(&now);
    text_pool_free(&before);
}

static compared_verdict judge_time(comparer *c, int64_t index, double critical, compared_case *one) {
    compared_verdict judged = judge_ratio(c->ratios[index], critical, one);
    const int64_t place = c->members[index].shift;
    if (place >= 0 && (judged == COMPARED_SAME || judged == COMPARED_UNCLEAR)) {
        const shift *common = &c->result.shifts.items[place];
        judged = common->ratio > 1 ? COMPARED_SLOWER : COMPARED_FASTER;
        if (one->verdict == COMPARED_SAME)
            one->detail = text_pool_keep(&c->result.texts, shift_text(common).text);
    }
    const bool outranks =
        one->verdict == COMPARED_SAME || (one->verdict == COMPARED_FIXED && judged == COMPARED_SLOWER);
    return outranks ? judged : one->verdict;
}

/* The allowance is for all of the old run's times, so that a second look at a few is as strict as the first. */
static void judge_times(comparer *c) {
    const stored_table *old_times = &c->request->old_run->times;
    int64_t family = 0, next = 0;
    for (int64_t i = 0; i < old_times->count; i++)
        family += old_times->rows[i].verdict == VERDICT_PASS;
    const double critical = critical_deviations(c->ratios, c->result.timed, family);
    c->result.shifts = find_shifts((shift_request){c->members, c->result.timed, noise_of(c->request),
                                                   c->request->history, c->card, c->earlier_runs});
    for (int64_t i = 0; i < c->result.count; i++) {
        compared_case *one = &c->result.cases[i];
        if (!isnan(one->spread))
            one->verdict = judge_time(c, next++, critical, one);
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

static bool has_judged(row_list list) {
    return has_pass(list) || has_fault(list);
}

static void count_turnover(comparer *c, const pairing *pairs) {
    const run_file *before = &c->request->old_run->facts, *after = &c->request->new_run->facts;
    c->of_checks = turnover_between(before, after, TABLE_CHECK);
    c->of_times = turnover_between(before, after, TABLE_BENCH);
    for (const paired_case *p = pairs->cases; p < pairs->cases + pairs->count; p++) {
        turnover_count(&c->of_checks, p->id, p->backend, has_judged(p->old_checks), has_judged(p->new_checks));
        turnover_count(&c->of_times, p->id, p->backend, has_judged(p->old_times), has_judged(p->new_times));
    }
}

comparison compare_runs(const comparison_request *request) {
    const stored_run *old_run = request->old_run, *new_run = request->new_run;
    comparer c = {.request = request, .ratios = allocate(new_run->times.count, sizeof(measured_ratio))};
    c.is_as_strict = recorded_tolerance(&new_run->facts, "check") <= recorded_tolerance(&old_run->facts, "check");
    c.members = allocate(new_run->times.count, sizeof(shift_member));
    id_filter chosen = id_filter_of(request->filters, request->filter_count);
    if (request->history)
        learn_spreads(&c, request->history);
    pairing pairs = pair_runs(old_run, new_run);
    count_turnover(&c, &pairs);
    for (int64_t i = 0; i < pairs.count; i++)
        if (id_filter_accepts(&chosen, pairs.cases[i].id))
            add_paired(&c, &pairs.cases[i]);
    add_lost_settings(&c);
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
    turnover_free(&c.of_checks);
    turnover_free(&c.of_times);
    free(c.members);
    free(c.spreads);
    free(c.ratios);
    return c.result;
}

void comparison_free(comparison *c) {
    free(c->cases);
    shift_list_free(&c->shifts);
    text_pool_free(&c->texts);
    *c = (comparison){0};
}
