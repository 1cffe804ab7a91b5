#include "harness/tracking/history/environment.h"

#include <string.h>

/* A plug-in that both `bench` and `check` used changed once. */
static bool is_listed(const environment_changes *changes, fact_change change) {
    const char *name = strchr(change.key, '.');
    for (const fact_change *other = changes->items; name && other < changes->items + changes->count; other++)
        if (strstr(other->key, name) && strcmp(other->before, change.before) == 0 &&
            strcmp(other->after, change.after) == 0)
            return true;
    return false;
}

environment_changes environment_between(const run_file *before, const run_file *after) {
    static const char *const keys[ENVIRONMENT_KEYS] = {"device",
                                                       "driver",
                                                       "toolkit",
                                                       "commit",
                                                       "uuid",
                                                       "version",
                                                       "cpu",
                                                       "threads",
                                                       "bench.backends",
                                                       "check.backends",
                                                       "bench.plugin_hash",
                                                       "check.plugin_hash",
                                                       "bench.table",
                                                       "bench.timing",
                                                       "bench.profile",
                                                       "check.profile",
                                                       "bench.tolerance",
                                                       "check.tolerance"};
    environment_changes changes = {0};
    for (int32_t i = 0; i < ENVIRONMENT_KEYS; i++) {
        const fact_change change = {keys[i], run_file_value(before, keys[i]), run_file_value(after, keys[i])};
        const bool is_untold = strcmp(keys[i], "uuid") == 0 && !(*change.before && *change.after);
        if (strcmp(change.before, change.after) != 0 && !is_untold && !is_listed(&changes, change))
            changes.items[changes.count++] = change;
    }
    return changes;
}

const char *unchanged_driver(const run_file *facts, const environment_changes *changes) {
    for (int32_t i = 0; i < changes->count; i++)
        if (strcmp(changes->items[i].key, "driver") == 0)
            return "";
    return run_file_value(facts, "driver");
}
