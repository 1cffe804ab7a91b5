#include "harness/tracking/history/coverage.h"

#include <float.h>
#include <math.h>

#include "harness/base/text.h"
#include "harness/results/rerun.h"
#include "harness/results/stored_names.h"

static const double KEPT_BY_REDRAWING = 0.5;

text_pool checked_settings(const stored_run *run) {
    text_pool settings = {0}, modes = {0};
    bool is_strict = false;
    for (int64_t i = 0; i < run->checks.count; i++) {
        const stored_row *row = &run->checks.rows[i];
        if (!is_judged(row->verdict))
            continue;
        text_pool_number(&modes, has_own_mode(row) ? row->mode : mode_name(MODE_DEFAULT));
        is_strict |= strcmp(row->profile, profile_name(PROFILE_STRICT)) == 0;
    }
    for (int64_t i = 0; i < modes.count; i++) {
        char *setting = format_text("mode=%s", modes.texts[i]);
        if (strcmp(modes.texts[i], "bare") != 0) /* it tests less than the default does */
            text_pool_number(&settings, setting);
        free(setting);
    }
    if (is_strict)
        text_pool_number(&settings, "profile=strict");
    if (strcmp(run_file_value(&run->facts, "check.variants"), "*") == 0)
        text_pool_number(&settings, "variants=all");
    if (recorded_tolerance(&run->facts, "check") == 0)
        text_pool_number(&settings, "tolerance=none");
    text_pool_free(&modes);
    return settings;
}

/* The filters of a command line and the options that choose cases, in one text; free it. NULL if the line is not
 * recorded or does not tell, since a file of cases may have changed. */
static char *request_of(const run_file *facts, const char *command) {
    recorded_call call = rerun_read(facts, command);
    const bool tells = *call.words && !rerun_option(&call, "--cases") && !rerun_option(&call, "--must-pass");
    const char *level = rerun_option(&call, "--level"), *fixed = rerun_option(&call, "--fix");
    char *text = NULL;
    size_t size = 0;
    if (tells) {
        FILE *stream = text_stream(&text, &size);
        fprintf(stream, "%s\n%s\n%s\n", level ? level : "", fixed ? fixed : "",
                run_file_value_of(facts, command, "shard"));
        bool is_skipped = true; /* the program, and then each option's value */
        for (const char *word = call.words; *word; word += strlen(word) + 1) {
            const bool is_option = !is_skipped && *word == '-';
            if (!is_skipped && !is_option)
                fprintf(stream, "%s\n", word);
            is_skipped = is_option && !strchr(word, '=') && !has_word("--bare --warm", word);
        }
        fclose(stream);
    }
    rerun_free(&call);
    return text;
}

static bool has_same_request(const run_file *before, const run_file *after, const char *command) {
    char *old_request = request_of(before, command), *new_request = request_of(after, command);
    const bool is_same = old_request && new_request && strcmp(old_request, new_request) == 0;
    free(new_request);
    free(old_request);
    return is_same;
}

static bool has_other_build(const run_file *before, const run_file *after, const char *command) {
    static const char *const shared[] = {"version", "commit"}, *const own[] = {"backends", "plugin_hash"};
    bool differs = false;
    for (int32_t i = 0; i < CVP_COUNT(shared); i++)
        differs |= strcmp(run_file_value(before, shared[i]), run_file_value(after, shared[i])) != 0;
    for (int32_t i = 0; i < CVP_COUNT(own); i++)
        differs |= strcmp(run_file_value_of(before, command, own[i]), run_file_value_of(after, command, own[i])) != 0;
    return differs;
}

static double least_kept(const run_file *before, const run_file *after, const char *command) {
    const char *old_plan = run_file_value_of(before, command, "planned_hash");
    const char *new_plan = run_file_value_of(after, command, "planned_hash");
    if (!*new_plan)
        new_plan = run_file_value_of(after, command, "selection");
    const bool had_fresh_cases = *old_plan;
    if (had_fresh_cases && strcmp(old_plan, new_plan) == 0 && !*run_file_value_of(after, command, "shard"))
        return 0;
    if (!has_other_build(before, after, command) || !has_same_request(before, after, command))
        return (double)INFINITY;
    return had_fresh_cases ? DBL_MIN : KEPT_BY_REDRAWING; /* the number of fresh cases tells nothing */
}

turnover turnover_between(const run_file *before, const run_file *after, table_id table) {
    const char *command = table_specs[table].command;
    const char *old_variants = run_file_value_of(before, command, "variants");
    const bool has_same_variants = strcmp(old_variants, run_file_value_of(after, command, "variants")) == 0;
    return (turnover){.least_kept = has_same_variants ? least_kept(before, after, command) : (double)INFINITY};
}

static short_text routine_key(const char *id, const char *backend) {
    short_text key = {""};
    append_text(key.text, sizeof key.text, "%.*s/%s", (int32_t)strcspn(id, "/"), id, backend);
    return key;
}

void turnover_count(turnover *t, const char *id, const char *backend, bool was_judged, bool is_judged_now) {
    if (isinf(t->least_kept))
        return;
    const int64_t known = t->routines.count, routine = text_pool_number(&t->routines, routine_key(id, backend).text);
    if (routine == known) {
        t->sizes = grow(t->sizes, known, sizeof *t->sizes);
        t->sizes[routine] = (struct routine_size){0};
    }
    t->sizes[routine].before += was_judged;
    t->sizes[routine].after += is_judged_now;
}

bool turnover_excuses(const turnover *t, const char *id, const char *backend) {
    const int64_t routine = t->routines.count > 0 ? text_pool_find(&t->routines, routine_key(id, backend).text) : -1;
    return routine >= 0 && (double)t->sizes[routine].after >= t->least_kept * (double)t->sizes[routine].before;
}

void turnover_free(turnover *t) {
    text_pool_free(&t->routines);
    free(t->sizes);
}
