#include "harness/results/merge/merge.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"

static cvp_status add_part(merged_command *c, merge_input *input) {
    const char *text = run_file_value_of(&input->run.facts, c->name, "shard");
    merge_part part = {.input = input};
    const cvp_status parsed = shard_parse(*text ? text : "0/1", &part.shard);
    if (parsed.code != CVP_OK)
        return cvp_fail(parsed.code, "'%s': %s.shard: %s", input->run.facts.path, c->name, parsed.message);
    if (strcmp(run_file_value_of(&input->run.facts, c->name, "finished"), "yes") != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is unfinished: its %s did not run to the end; run that shard again",
                        input->run.folder, c->name);
    int32_t at = c->count++;
    for (; at > 0 && c->parts[at - 1].shard.index > part.shard.index; at--)
        c->parts[at] = c->parts[at - 1];
    c->parts[at] = part;
    return cvp_ok();
}

static cvp_status add_input(merger *m, const char *folder) {
    merge_input *input = &m->inputs[m->count++];
    CVP_TRY(folder_lock(folder, FOLDER_READ, &input->lock));
    CVP_TRY(stored_run_read(folder, 0, &input->run));
    int32_t parts = 0, commands = 0;
    for (merged_command *c = m->commands; c < m->commands + MERGED_COMMANDS; c++) {
        if (*run_file_value_of(&input->run.facts, c->name, "started")) {
            CVP_TRY(add_part(c, input));
            parts++;
        }
    }
    for (int64_t i = 0; i < input->run.facts.count; i++)
        commands += is_per_command(input->run.facts.entries[i].key, "started");
    if (parts == 0 || parts < commands)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' records %s check, bench or sweep, and only those can be merged",
                        input->run.facts.path, commands ? "a command other than" : "no");
    if (strcmp(run_file_value(&input->run.facts, "finished"), "yes") != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is unfinished; run that shard again", folder);
    return cvp_ok();
}

static cvp_status refuse_missing(const merged_command *c) {
    enum { MOST_NAMED = 12 };
    const int32_t count = c->parts[0].shard.count;
    short_text missing = {""};
    int32_t named = 0;
    for (int32_t index = 0, part = 0; index < count && named < MOST_NAMED; index++) {
        if (part < c->count && c->parts[part].shard.index == index)
            part++;
        else
            append_text(missing.text, sizeof missing.text, "%s%d/%d", named++ ? ", " : "", index, count);
    }
    return cvp_fail(CVP_BAD_ARGUMENT, "%s: %s %s%s %s missing", c->name, named == 1 ? "shard" : "shards", missing.text,
                    named < count - c->count ? " and more" : "", named == 1 ? "is" : "are");
}

static cvp_status check_coverage(const merged_command *c) {
    for (int32_t i = 1; i < c->count; i++) {
        const merge_part *a = &c->parts[i - 1], *b = &c->parts[i];
        if (a->shard.count != b->shard.count)
            return cvp_fail(CVP_BAD_ARGUMENT, "%s: the number of shards differs: %d in '%s', and %d in '%s'", c->name,
                            a->shard.count, a->input->run.folder, b->shard.count, b->input->run.folder);
        if (a->shard.index == b->shard.index)
            return cvp_fail(CVP_BAD_ARGUMENT, "%s: shard %d/%d is doubled: it is in '%s' and in '%s'%s", c->name,
                            a->shard.index, a->shard.count, a->input->run.folder, b->input->run.folder,
                            a->shard.count == 1 ? ", each a whole run" : "");
    }
    return c->count > 0 && c->count < c->parts[0].shard.count ? refuse_missing(c) : cvp_ok();
}

static cvp_status read_all(merger *m, const char *const *folders, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        CVP_TRY(add_input(m, folders[i]));
    for (int32_t i = 0; i < MERGED_COMMANDS; i++)
        CVP_TRY(check_coverage(&m->commands[i]));
    CVP_TRY(merge_check_facts(m));
    for (int32_t i = 0; i < count; i++)
        CVP_TRY(merge_read_tables(&m->inputs[i].run));
    for (int32_t i = 0; i < MERGED_COMMANDS; i++)
        CVP_TRY(merge_read_attempts(&m->commands[i]));
    return cvp_ok();
}

cvp_status merge_read(merger *m, const char *const *folders, int32_t count) {
    *m = (merger){.inputs = allocate(count, sizeof(merge_input)),
                  .commands = {{.name = "check"}, {.name = "bench"}, {.name = "sweep"}}};
    for (int32_t i = 0; i < MERGED_COMMANDS; i++)
        m->commands[i].parts = allocate(count, sizeof(merge_part));
    const cvp_status status = read_all(m, folders, count);
    return status.code == CVP_OK ? status : cvp_with_code(CVP_BAD_ARGUMENT, status);
}

void merge_free(merger *m) {
    for (merged_command *c = m->commands; c < m->commands + MERGED_COMMANDS; c++) {
        for (int32_t i = 0; i < c->attempt_count; i++)
            merge_attempt_free(&c->attempts[i]);
        free(c->attempts);
        free(c->parts);
    }
    for (int32_t i = 0; i < m->count; i++) {
        stored_run_free(&m->inputs[i].run);
        folder_unlock(m->inputs[i].lock);
    }
    free(m->inputs);
}
