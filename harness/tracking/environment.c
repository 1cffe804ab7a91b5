#include "harness/tracking/environment.h"

#include <string.h>

environment_changes environment_between(const run_file *before, const run_file *after) {
    static const char *const keys[ENVIRONMENT_KEYS] = {
        "device",         "driver",         "toolkit",           "commit",      "version",      "cpu",
        "threads",        "bench.backends", "bench.plugin_hash", "bench.table", "bench.timing", "bench.profile",
        "bench.tolerance"};
    environment_changes changes = {0};
    for (int32_t i = 0; i < ENVIRONMENT_KEYS; i++) {
        const fact_change change = {keys[i], run_file_value(before, keys[i]), run_file_value(after, keys[i])};
        if (strcmp(change.before, change.after) != 0)
            changes.items[changes.count++] = change;
    }
    return changes;
}
