#include "harness/cli/conformance.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/random.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/mode.h"

enum { MOST_WAIVERS_SHOWN = 20 };

cvp_status conformance_begin(conformance *c, session *s) {
    const options *o = s->options;
    if (!o->given[OPTION_MUST_PASS])
        return cvp_ok();
    const uint64_t narrowing = SELECTING_OPTIONS | TAKES(OPTION_VARIANT) | TAKES(OPTION_BARE);
    CVP_TRY(allow_only(o, ~narrowing, "--must-pass runs its whole list as it is"));
    if (o->word_count > 0)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "--must-pass runs its whole list as it is, so it takes no filter such as '%s'", o->words[0]);
    if (s->modes[0] != MODE_DEFAULT)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "--must-pass counts the mode default, so --modes must start with that, not %s",
                        mode_name(s->modes[0]));
    for (int64_t i = 0; i < s->cases.count; i++)
        c->list_digest = random_key(c->list_digest, case_format(&s->cases.cases[i]).text);
    return cvp_ok();
}

void conformance_withdraw(const session *s) {
    char *path = format_text("%s/verdict.txt", s->folder);
    unlink(path);
    free(path);
}

void conformance_add(conformance *c, const session *s, const result_row *row) {
    const outcome *o = row->outcome;
    c->verdicts[s->modes_done][o->verdict]++;
    if (s->modes_done == 0 && strcmp(o->variant, AUTO_VARIANT) == 0 && row->c != c->last_counted) {
        c->last_counted = row->c;
        c->reached++;
        c->required_passed += o->verdict == VERDICT_PASS;
        c->excused += row->c->drill == DRILL_LATE && o->verdict == VERDICT_UNSUPPORTED &&
                      !s->supervisor.setting.backends[0].on_device;
        c->required_waived += o->verdict == VERDICT_WAIVED;
    }
}

static void put_setting(FILE *page, const session *s) {
    static const char *const keys[][2] = {{"Card", "device"},
                                          {"Driver", "driver"},
                                          {"Toolkit", "toolkit"},
                                          {"Processor", "cpu"},
                                          {"Suite", "version"},
                                          {"Commit", "commit"},
                                          {"Backend", "check.backends"},
                                          {"Profile", "check.profile"},
                                          {"Started", "check.started"},
                                          {"Command", "check.command"}};
    for (int32_t i = 0; i < CVP_COUNT(keys); i++) {
        const char *value = run_file_value(&s->run, keys[i][1]);
        fprintf(page, "%-10s %s\n", keys[i][0], *value ? value : "none");
    }
    if (*run_file_value(&s->run, "check.shard"))
        fprintf(page, "%-10s %s: only a part of the run\n", "Shard", run_file_value(&s->run, "check.shard"));
    if (*run_file_value(&s->run, "check.table"))
        fprintf(page, "%-10s %s\n", "Table", run_file_value(&s->run, "check.table"));
}

static void put_counts(FILE *page, const conformance *c, const session *s) {
    fprintf(page, "\n%-18s", "mode");
    for (verdict v = 0; v < VERDICT_COUNT; v++)
        fprintf(page, " %11s", verdict_name(v));
    for (int32_t i = 0; i < s->mode_count; i++) {
        fprintf(page, "\n%-18s", mode_name(s->modes[i]));
        for (verdict v = 0; v < VERDICT_COUNT; v++)
            fprintf(page, " %11" PRId64, c->verdicts[i][v]);
    }
    fputs("\nA count is of cases times variants.\n", page);
}

static void put_waivers(FILE *page, const waiver_list *list) {
    int64_t shown = 0;
    for (int64_t i = 0; i < list->count; i++) {
        const waiver *w = &list->items[i];
        if (w->fired > 0 && shown++ < MOST_WAIVERS_SHOWN)
            fprintf(page, "%s%6" PRId64 "  %s: %s %s\n", shown == 1 ? "\nWaived:\n" : "", w->fired, w->cases, w->reason,
                    w->link);
    }
    if (shown > MOST_WAIVERS_SHOWN)
        fprintf(page, "%" PRId64 " further waivers fired; see check.csv.\n", shown - MOST_WAIVERS_SHOWN);
}

static bool put_conclusion(FILE *page, const conformance *c, const session *s) {
    const char *list = s->options->given[OPTION_MUST_PASS];
    const int64_t faults = count_faults(s->verdicts), skipped = s->verdicts[VERDICT_SKIPPED];
    const int64_t required = s->cases.count - c->excused;
    const bool is_finished = s->ending.code == CVP_OK;
    const int64_t unreached = is_finished ? 0 : s->cases.count - c->reached;
    const int64_t lacking = required - unreached - c->required_passed - c->required_waived;
    if (!is_finished)
        fprintf(page, "\nThe run broke off: %s\n", s->ending.message);
    if (!list) {
        const bool passed = is_finished && skipped == 0 && s->verdicts[VERDICT_PASS] > 0;
        fprintf(page, "\n%s. Only a run with --must-pass shows conformance.\n",
                faults > 0 ? "FAILED"
                : passed   ? "PASSED"
                           : "INCOMPLETE");
        return true;
    }
    fprintf(page,
            "\nMust-pass list %s (digest %016" PRIx64 "): %" PRId64 " cases; %" PRId64 " passed, %" PRId64
            " waived, %" PRId64 " failed, skipped or unsupported",
            list, c->list_digest, required, c->required_passed, c->required_waived, lacking);
    if (unreached > 0)
        fprintf(page, ", %" PRId64 " not reached", unreached);
    const bool conforms = is_finished && faults == 0 && skipped == 0 && lacking == 0 && c->required_passed > 0;
    fprintf(page, "\n\n%s%s%s%s\n", conforms ? "CONFORMANT" : "NOT CONFORMANT",
            is_finished ? "" : ": the run is unfinished",
            conforms && s->supervisor.plan.profile != PROFILE_STRICT ? " to the portable profile" : "",
            conforms && s->verdicts[VERDICT_WAIVED] > 0 ? " with waivers" : "");
    return conforms;
}

cvp_status conformance_report(const conformance *c, const session *s, bool *conforms) {
    char *text = NULL, *path = format_text("%s/verdict.txt", s->folder);
    size_t size = 0;
    FILE *page = text_stream(&text, &size);
    fputs("cvparity verdict\n\n", page);
    put_setting(page, s);
    put_counts(page, c, s);
    put_waivers(page, &s->waivers);
    *conforms = put_conclusion(page, c, s);
    fclose(page);
    if (s->options->given[OPTION_MUST_PASS])
        printf("\n%s", text);

    new_file file;
    cvp_status status = new_file_open(&file, path);
    if (status.code == CVP_OK) {
        fputs(text, file.stream);
        status = new_file_commit(&file);
    }
    free(text);
    free(path);
    return status;
}
