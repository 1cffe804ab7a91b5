/* The shards' run.csv: what they must agree on, and what the merged run says where they differ. */
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/results/merge/merge.h"
#include "harness/results/seal.h"

typedef struct agreement {
    const char *key, *what;
} agreement;

static const agreement of_runs[] = {{"version", "builds"},
                                    {"commit", "builds"},
                                    {"device", "GPU models"},
                                    {"driver", "drivers"},
                                    {"toolkit", "builds"}};

/* The seed comes before the selection, which it changes. */
static const agreement of_shards[] = {{"seed", "seeds"},
                                      {"cases", "selections of cases"},
                                      {"selection", "selections of cases"},
                                      {"backends", "backends"},
                                      {"plugin_hash", "plug-ins"},
                                      {"program_hash", "builds"},
                                      {"profile", "profiles"},
                                      {"tolerance", "tolerances"},
                                      {"modes", "modes"},
                                      {"variants", "variants"},
                                      {"waivers_hash", "waivers"},
                                      {"table_hash", "dispatch tables"},
                                      {"timing", "timing methods"},
                                      {"must_pass_digest", "must-pass lists"}};

static cvp_status agree(const stored_run *a, const stored_run *b, const char *key, const char *what) {
    const char *first = run_file_value(&a->facts, key), *second = run_file_value(&b->facts, key);
    return strcmp(first, second) == 0
               ? cvp_ok()
               : cvp_fail(CVP_BAD_ARGUMENT, "the runs come from different %s: %s is '%s' in '%s', and '%s' in '%s'",
                          what, key, first, a->folder, second, b->folder);
}

cvp_status merge_check_shard(const merged_command *c, const stored_run *other) {
    const stored_run *first = &c->parts[0].input->run;
    for (int32_t i = 0; i < CVP_COUNT(of_runs); i++)
        CVP_TRY(agree(first, other, of_runs[i].key, of_runs[i].what));
    for (int32_t i = 0; i < CVP_COUNT(of_shards); i++) {
        char key[64];
        snprintf(key, sizeof key, "%s.%s", c->name, of_shards[i].key);
        CVP_TRY(agree(first, other, key, of_shards[i].what));
    }
    /* Without a card, the processor is what was timed. */
    if (*part_value(c, 0, "timing") && !*run_file_value(&first->facts, "device")) {
        CVP_TRY(agree(first, other, "cpu", "processors"));
        CVP_TRY(agree(first, other, "threads", "numbers of threads"));
    }
    return cvp_ok();
}

cvp_status merge_check_facts(const merger *m) {
    for (const merged_command *c = m->commands; c < m->commands + MERGED_COMMANDS; c++)
        for (int32_t i = 1; i < c->count; i++)
            CVP_TRY(merge_check_shard(c, &c->parts[i].input->run));
    /* One command may have used a card and another none, as in a shared folder. */
    for (int32_t k = 0; k < CVP_COUNT(of_runs); k++) {
        for (int32_t i = 0, first = -1; i < m->count; i++) {
            if (!*run_file_value(&m->inputs[i].run.facts, of_runs[k].key))
                continue;
            first = first < 0 ? i : first;
            CVP_TRY(agree(&m->inputs[first].run, &m->inputs[i].run, of_runs[k].key, of_runs[k].what));
        }
    }
    return cvp_ok();
}

/* The different values that are not empty, joined by "; ". */
static char *joined(const char *const *values, int32_t count) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&text, &size);
    for (int32_t i = 0, written = 0; i < count; i++) {
        int32_t first = 0;
        while (strcmp(values[first], values[i]) != 0)
            first++;
        if (first == i && *values[i])
            fprintf(stream, "%s%s", written++ ? "; " : "", values[i]);
    }
    fclose(stream);
    return text;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int by_number(const void *left, const void *right) {
    const double a = strtod(*(const char *const *)left, NULL), b = strtod(*(const char *const *)right, NULL);
    return (a > b) - (a < b);
}

static char *without_shard(const char *command_line) {
    const char *option = strstr(command_line, " --shard");
    if (!option || !option[strlen(" --shard")])
        return format_text("%s", command_line);
    const char *value = option + strlen(" --shard=");
    return format_text("%.*s%s", (int32_t)(option - command_line), command_line, value + strcspn(value, " "));
}

/* For a key in which the shards differ. May reorder the values. */
static char *summary_of(const char *key, const char **values, int32_t count) {
    if (strcmp(key, "command") == 0)
        return without_shard(values[0]);
    const bool is_ceiling = strncmp(key, "ceiling.", strlen("ceiling.")) == 0;
    qsort((void *)values, (size_t)count, sizeof(char *), is_ceiling ? by_number : by_text);
    if (!is_ceiling && strcmp(key, "started") != 0)
        return joined(values, count);
    return format_text("%s", values[is_ceiling ? count / 2 : 0]);
}

static void add_up_key(run_file *out, const merged_command *c, const char *key) {
    int64_t sum = 0;
    for (int32_t i = 0; i < c->count; i++)
        sum += cvp_min(strtoll(part_value(c, i, key), NULL, 10), INT32_MAX);
    run_file_set_own(out, key, "%" PRId64, sum);
}

static void merge_own_key(run_file *out, const merged_command *c, const char *key) {
    if (fnmatch("waiver.*.fired", key, 0) == 0) {
        add_up_key(out, c, key);
        return;
    }
    const char **values = allocate(c->count, sizeof(char *));
    bool differs = false;
    for (int32_t i = 0; i < c->count; i++) {
        values[i] = part_value(c, i, key);
        differs |= strcmp(values[i], values[0]) != 0;
    }
    char *summary = differs ? summary_of(key, values, c->count) : NULL;
    run_file_set_own(out, key, "%s", summary ? summary : part_value(c, 0, key));
    free(summary);
    free((void *)values);
    for (int32_t i = 0; differs && i < c->count; i++) {
        char *own = format_text("part.%d.%s", i, key);
        run_file_set_own(out, own, "%s", part_value(c, i, key));
        free(own);
    }
}

static void merge_command_keys(run_file *out, const merged_command *c, const stored_run *written) {
    out->command = c->name;
    const size_t length = strlen(c->name);
    for (int32_t i = 0; i < c->count; i++) {
        const run_file *facts = &c->parts[i].input->run.facts;
        for (const run_entry *entry = facts->entries; entry < facts->entries + facts->count; entry++)
            if (strncmp(entry->key, c->name, length) == 0 && entry->key[length] == '.' &&
                !*run_file_value(out, entry->key) && !is_per_command(entry->key, "shard") &&
                !is_per_command(entry->key, "request") && !strstr(entry->key, ".digest."))
                merge_own_key(out, c, entry->key + length + 1);
    }
    run_file_set_own(out, "rows", "%" PRId64, written->tables[table_of_command(c->name)].count);
    if (c->count > 1)
        run_file_set_own(out, "merged", "%d", c->count);
}

static bool is_of_a_command(const merger *m, const char *key) {
    for (const merged_command *c = m->commands; c < m->commands + MERGED_COMMANDS; c++)
        if (strncmp(key, c->name, strlen(c->name)) == 0 && key[strlen(c->name)] == '.')
            return true;
    return false;
}

static void merge_plain_keys(run_file *out, const merger *m) {
    const char **values = allocate(m->count, sizeof(char *));
    for (const merge_input *input = m->inputs; input < m->inputs + m->count; input++) {
        for (int64_t e = 0; e < input->run.facts.count; e++) {
            const char *key = input->run.facts.entries[e].key;
            if (is_of_a_command(m, key) || has_word("shard tables", key) || *run_file_value(out, key))
                continue;
            for (int32_t i = 0; i < m->count; i++)
                values[i] = run_file_value(&m->inputs[i].run.facts, key);
            qsort((void *)values, (size_t)m->count, sizeof(char *), by_text); /* whatever the order of the operands */
            char *value = joined(values, m->count);
            run_file_set(out, key, value);
            free(value);
        }
    }
    free((void *)values);
}

/* Digests would vouch for more than is known of shards that have none. */
static bool has_sealed_parts(const merged_command *c) {
    for (int32_t i = 0; i < c->count; i++)
        if (!is_sealed(&c->parts[i].input->run, c->name))
            return false;
    return c->count > 0;
}

cvp_status merge_write_facts(const merger *m, const char *folder) {
    stored_run written;
    cvp_status status = stored_run_read(folder, STORED_LOOSE | STORED_WHOLE, &written);
    run_file out = run_file_new(folder, NULL);
    merge_plain_keys(&out, m);
    for (const merged_command *c = m->commands; c < m->commands + MERGED_COMMANDS; c++) {
        if (c->count > 0)
            merge_command_keys(&out, c, &written);
        if (has_sealed_parts(c))
            seal_command(&out, &written);
    }
    if (status.code == CVP_OK)
        status = run_file_save(&out);
    run_file_free(&out);
    stored_run_free(&written);
    return status;
}
