#include "harness/cli/common/resume.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/cli/common/display.h"
#include "harness/results/resume/reopen.h"
#include "harness/results/seal.h"

char *request_line(const options *o) {
    const uint64_t of_check = TAKES(OPTION_OUT) | TAKES(OPTION_DEVICE) | TAKES(OPTION_JOBS) | TAKES(OPTION_JUNIT) |
                              TAKES(OPTION_SHRINK) | TAKES(OPTION_REPEATS) | TAKES(OPTION_KEEP_FINISHED);
    int32_t count = 0;
    const char **words = arguments_without(o, o->given[OPTION_MUST_PASS] ? of_check : TAKES(OPTION_STOP_AFTER), &count);
    char *line = shell_line(words + 1, count - 1);
    free((void *)words);
    return line;
}

static bool is_sweep(const run_file *file) {
    return table_of_command(file->command) == TABLE_SWEEP;
}

/* A sweep may go on with another card of its model. A verdict is about one card. */
static bool may_differ(const run_file *file, const char *key) {
    const char *dot = strchr(key, '.'), *name = dot ? dot + 1 : key;
    if (!dot)
        return has_word("tables started finished command seed shard uuid bus_id", key);
    if (strncmp(key, file->command, (size_t)(dot - key)) != 0)
        return true;
    return has_word("started first_started finished command host bus_id ending rows unsteady_hash", name) ||
           strstr(key, ".ceiling.") || strstr(key, ".waiver.") || strstr(key, ".digest.") ||
           (is_sweep(file) && has_word("uuid place", name));
}

/* The first key of `of` to which `other` gives another value. */
static const char *difference_from(const run_file *file, const run_file *of, const run_file *other) {
    for (const run_entry *entry = of->entries; entry < of->entries + of->count; entry++) {
        const bool is_of_the_folder = of != file && !strchr(entry->key, '.'); /* perhaps another command's card */
        if (*entry->value && !is_of_the_folder && !may_differ(file, entry->key) &&
            strcmp(entry->value, run_file_value(other, entry->key)) != 0)
            return entry->key;
    }
    return NULL;
}

static bool has_rows(const char *folder, table_id id) {
    char *path = table_path(folder, id);
    FILE *stream = fopen(path, "rbe");
    free(path);
    if (!stream)
        return false;
    int32_t lines = 0;
    for (int32_t byte; lines < 2 && (byte = getc(stream)) != EOF;)
        lines += byte == '\n';
    fclose(stream);
    return lines == 2;
}

/* The run will get new digests, so no damage may go into it. */
static bool is_as_written(const char *folder, table_id id, bool is_finished) {
    if (!is_finished)
        return result_table_can_resume(folder, id);
    stored_run run;
    const bool is_intact = stored_run_read(folder, STORED_WHOLE, &run).code == CVP_OK &&
                           table_integrity(&run, id).code == CVP_OK && result_table_can_resume(folder, id);
    stored_run_free(&run);
    return is_intact;
}

static cvp_status start_over(run_file *file, claim *c, const char *command_line, const char *differing) {
    if (differing)
        print_line(stderr, "cvparity: the %s in --out is not resumed, since its %s was '%s' and is now '%s'",
                   file->command, differing, run_file_value(&c->facts, differing), run_file_value(file, differing));
    else
        print_line(stderr, "cvparity: the %s in --out is not resumed, since it is not as it was written",
                   file->command);
    return claim_set_aside(c, command_line);
}

cvp_status meet_earlier_run(run_file *file, claim *c, const char *command_line) {
    const table_id id = table_of_command(file->command);
    if (!c->has_left_results)
        return cvp_ok();
    const char *differing = difference_from(file, file, &c->facts);
    differing = differing ? differing : difference_from(file, &c->facts, file);
    if (differing && !has_rows(c->aside.folder, id))
        return cvp_ok();
    if (differing && is_sweep(file))
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "--out holds an unfinished %s with another %s (see its run.csv); repeat that run to resume "
                        "it, choose another --out, or delete its %s.csv",
                        file->command, differing, file->command);
    const bool is_finished = strcmp(run_file_value_of(&c->facts, file->command, "finished"), "no") != 0;
    if (differing || (!is_sweep(file) && !is_as_written(c->aside.folder, id, is_finished)))
        return start_over(file, c, command_line, differing);

    file->continues = true;
    file->had_finished = is_finished;
    const char *first = run_file_value_of(&c->facts, file->command, "first_started");
    run_file_set_own(file, "first_started", "%s",
                     *first ? first : run_file_value_of(&c->facts, file->command, "started"));
    const char *unsteady = run_file_value_of(&c->facts, file->command, "unsteady_hash");
    if (is_finished && *unsteady)
        run_file_set_own(file, "unsteady_hash", "%s", unsteady);
    return cvp_ok();
}
