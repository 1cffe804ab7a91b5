/* The dispatch against the best variant, on shapes that the sweep lacks. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/cli/audit.h"
#include "harness/engine/calls/backend.h"
#include "harness/tuning/table_file.h"
#include "harness/tuning/unseen.h"

enum { MOST_CONTENDERS = 4 };
static const double CONTENDS_WITHIN = 1.15;

/* Its shapes need no device, so a wrong call is told without one. */
static bool is_gpu(const audit *a) {
    return strcmp(option_text(a->options, OPTION_BACKEND, "gpu"), "gpu") == 0;
}

static cvp_status draw_shapes(audit *a, supervisor *backend) {
    const options *o = a->options;
    return draw_unseen((unseen_request){.seed = (uint32_t)option_number(o, OPTION_SEED, 0),
                                        .count = (int64_t)option_number(o, OPTION_SHAPES, 0),
                                        .suites = backend ? backend->setting.suites : gpu_suites(),
                                        .words = o->words,
                                        .word_count = o->word_count,
                                        .ranges = o->given[OPTION_FIX],
                                        .backend = backend},
                       &a->cases);
}

static cvp_status draw_for_gpu(audit *a) {
    return is_gpu(a) ? draw_shapes(a, NULL) : cvp_ok();
}

static cvp_status draw_for_other(audit *a) {
    return is_gpu(a) ? cvp_ok() : draw_shapes(a, &a->probe.supervisor);
}

/* The fastest named variant after `previous` (NULL: of all), or NULL. */
static const probed *next_fastest(const probe *p, const probed *previous) {
    const probed *found = NULL;
    for (const probed *row = p->results; row < p->results + p->count; row++) {
        const bool is_later =
            !previous || row->ns.value > previous->ns.value || (row->ns.value == previous->ns.value && row > previous);
        if (is_later && row->ns.value > 0 && is_choice(row->variant) && (!found || row->ns.value < found->ns.value))
            found = row;
    }
    return found;
}

/* The least of many rough medians is too low, so the first round only names the contenders. */
static cvp_status try_shape(audit *a, const test_case *c) {
    CVP_TRY(probe_case(&a->probe, c, NULL));
    shortlist finalists = {0};
    shortlist_add(&finalists, AUTO_VARIANT);
    const probed *leader = next_fastest(&a->probe, NULL);
    for (const probed *row = leader;
         row && finalists.count <= MOST_CONTENDERS && row->ns.value <= CONTENDS_WITHIN * leader->ns.value;
         row = next_fastest(&a->probe, row))
        shortlist_add(&finalists, row->variant);
    if (leader)
        CVP_TRY(probe_case(&a->probe, c, &finalists));
    const probed *best = next_fastest(&a->probe, NULL);
    if (best && probe_dispatched_ns(&a->probe) > 0)
        audit_add_row(a, case_format(c), probe_dispatched_ns(&a->probe), best->variant, best->ns.value);
    else
        a->untimed++;
    return cvp_ok();
}

/* Of the rows whose id begins so. The dispatch runs one of the variants, so a ratio below 1 is noise, and must not
 * offset a real loss. */
static regret_summary summary_of(const audit *a, const char *start) {
    regret_summary summary = {0};
    for (int64_t i = 0; i < a->count; i++)
        if (strncmp(a->rows[i].id.text, start, strlen(start)) == 0)
            regret_add(&summary, fmax(log(a->rows[i].ratio), 0));
    return summary;
}

static void report_routines(const audit *a) {
    bool has_heading = false;
    for (const suite *const *s = all_suites; *s; s++) {
        short_text start = {""};
        append_text(start.text, sizeof start.text, "%s/", (*s)->name);
        const regret_summary summary = summary_of(a, start.text);
        if (summary.count == 0 || summary.count == a->count)
            continue;
        if (!has_heading)
            put_regret_heading(stdout);
        has_heading = true;
        put_regret(stdout, (*s)->name, summary);
    }
}

static void report_shapes(audit *a) {
    if (a->count == 0)
        return;
    report_routines(a);
    const regret_summary summary = summary_of(a, "");
    printf("The dispatch's time over the best variant's, on %" PRId64 " unseen shapes:\n"
           "  geometric mean %.3f (allowed: %.2f)\n  worst          %.3f (allowed: %.2f; %" PRId64 " beyond)\n"
           "The worst cases:\n",
           a->count, regret_mean_ratio(&summary), MEAN_RATIO_ALLOWED, exp(summary.worst_log), WORST_RATIO_ALLOWED,
           summary.large);
    audit_print_worst(a, 0, a->count);
    a->missed = regret_mean_ratio(&summary) > MEAN_RATIO_ALLOWED || summary.large > 0;
}

const audit_kind shapes_audit = {"audit",      "a backend with named variants", draw_for_gpu, draw_for_other, try_shape,
                                 report_shapes};
