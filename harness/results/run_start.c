#include "harness/results/run_start.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cvparity/version.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/random.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/ceiling.h"
#include "harness/engine/calls/mode.h"
#include "harness/results/digest.h"
#include "harness/results/machine.h"

/* For what all results in a folder must have in common. A command that used no card leaves the card's keys alone. */
static cvp_status agree(run_file *file, const char *key, const char *value) {
    const char *earlier = run_file_value(file, key);
    if (!*earlier)
        run_file_set(file, key, value);
    else if (*value && strcmp(earlier, value) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "'%s' describes results with %s '%s', and this run has '%s'; choose another --out", file->path,
                        key, earlier, value);
    return cvp_ok();
}

/* The commands of a folder may have used several cards of one model. */
static void add_card_fact(run_file *file, const char *key, const char *value) {
    if (*value)
        run_file_set_own(file, key, "%s", value);
    char *all = format_text("%s", "");
    for (const run_entry *entry = file->entries; entry < file->entries + file->count; entry++) {
        if (!is_per_command(entry->key, key) || strstr(all, entry->value))
            continue;
        char *longer = format_text("%s%s%s", all, *all ? "; " : "", entry->value);
        free(all);
        all = longer;
    }
    run_file_set(file, key, all);
    free(all);
}

static const char *holding_of(const run_description *run) {
    if (run->setting->device.serialises)
        return "not held because launches are serialised";
    return run->plan->bare ? "not held" : "held unless the backend synchronises";
}

static void describe_timing(run_file *file, const run_description *run) {
    short_text method = {""};
    const cvp_device_info *device = &run->setting->device;
    if (device->is_foreign)
        append_text(method.text, sizeof method.text, "device: %s; ", device->timing);
    else if (*device->name)
        append_text(method.text, sizeof method.text, "device: CUDA events, %s, stream %s; ",
                    run->plan->warm_cache ? "warm L2" : "L2 flushed by reading", holding_of(run));
    append_text(method.text, sizeof method.text, "host: wall clock; median to 1%% or %g s", run->plan->sample_seconds);
    run_file_set_own(file, "timing", "%s", method.text);
    for (cvp_ceiling c = 0; c < CVP_CEILING_COUNT && run->setting->ceilings[c] > 0; c++) {
        char *key = format_text("ceiling.%s", ceiling_name(c));
        run_file_set_own(file, key, "%.4g", run->setting->ceilings[c]);
        free(key);
    }
}

static cvp_status hash_file(const char *path, uint64_t *hash) {
    *hash = 0;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return io_failure("read", path);
    for (int32_t byte; (byte = getc_unlocked(stream)) != EOF;)
        *hash = random_bits(*hash, (uint64_t)byte);
    const cvp_status status = ferror(stream) ? io_failure("read", path) : cvp_ok();
    fclose(stream);
    return status;
}

static void describe_file(run_file *file, const char *key, const char *path) {
    uint64_t hash;
    struct stat found; /* a pipe was read already */
    if (stat(path, &found) == 0 && S_ISREG(found.st_mode) && hash_file(path, &hash).code == CVP_OK)
        run_file_set_own(file, key, "%016" PRIx64, hash);
}

static uint64_t hash_waivers(const waiver_list *list) {
    uint64_t hash = 0;
    for (const waiver *w = list->items; w < list->items + list->count; w++) {
        const char *const globs[] = {w->cases, w->backend, w->variant, w->mode, w->profile, w->detail};
        for (int32_t i = 0; i < CVP_COUNT(globs); i++)
            hash = random_key(hash + 1, globs[i]);
        const char *const cards[] = {strcmp(w->device, "*") == 0 ? "" : w->device, w->first_driver, w->last_driver};
        for (int32_t i = 0; i < CVP_COUNT(cards); i++)
            hash = *cards[i] ? random_key(hash + 2 + (uint64_t)i, cards[i]) : hash;
    }
    return hash;
}

void record_cases(run_file *file, const run_scope *scope) {
    run_file_set_own(file, "cases", "%" PRId64, scope->cases);
    run_file_set_own(file, "selection", "%016" PRIx64, scope->digest);
}

static void describe_scope(run_file *file, const run_scope *scope, const run_plan *plan) {
    record_cases(file, scope);
    run_file_set_own(file, "variants", "%s", plan->variants);
    char modes[1024] = "";
    for (int32_t i = 0; i < scope->mode_count; i++)
        append_text(modes, sizeof modes, "%s%s", i ? " " : "", mode_name(scope->modes[i]));
    run_file_set_own(file, "modes", "%s%s", modes, plan->bare ? " bare" : "");
    if (scope->waivers->count > 0)
        run_file_set_own(file, "waivers_hash", "%016" PRIx64, hash_waivers(scope->waivers));
    if (scope->shard.count == 1)
        return;
    run_file_set_own(file, "shard", "%d/%d", scope->shard.index, scope->shard.count);
    /* Such a commit does not tell two builds apart. */
    if (strstr(build_commit(), "-dirty") || strcmp(build_commit(), "unknown") == 0) {
        char *program = program_path();
        describe_file(file, "program_hash", program);
        free(program);
    }
}

/* A plug-in's version says nothing of a rebuild, so its file is hashed. */
static cvp_status describe_plugins(run_file *file, const run_plan *plan) {
    char hashes[MAX_BACKENDS * 20] = "";
    for (int32_t i = 0; i < plan->backend_count; i++) {
        const char *path = plan->backends[i];
        if (backend_is_built_in(path))
            continue;
        uint64_t hash;
        CVP_TRY(hash_file(path, &hash));
        append_text(hashes, sizeof hashes, "%s%016" PRIx64, *hashes ? "; " : "", hash);
    }
    if (*hashes)
        run_file_set_own(file, "plugin_hash", "%s", hashes);
    return cvp_ok();
}

/* One commit can be built in many ways, and a plug-in's device may have no UUID. */
static void describe_for_resuming(run_file *file, const run_description *run) {
    char *program = program_path();
    describe_file(file, "build_hash", program);
    free(program);
    if (*run->setting->device.name && !*run->setting->device.uuid)
        run_file_set_own(file, "place", "device %d of %s", run->plan->device,
                         run_file_value_of(file, file->command, "host"));
}

static void describe_demands(run_file *file, const run_description *run) {
    if (run->routines && *run->routines)
        run_file_set_own(file, "routines", "%s", run->routines);
    if (run->must_pass) {
        run_file_set_own(file, "must_pass", "%s", run->must_pass);
        run_file_set_own(file, "must_pass_digest", "%s", digest_text(run->scope->list_digest).text);
        describe_for_resuming(file, run);
    }
}

static const char *memory_of_subject(const greeting *setting) {
    if (!setting->backends[0].on_device)
        return "host";
    if (!setting->device.is_foreign)
        return "device";
    return setting->device.is_cpu ? "cpu-device" : "own-device";
}

cvp_status run_file_describe(run_file *file, const char *folder, const run_file *earlier, const run_description *run) {
    *file = run_file_new(folder, run->command);
    run_file_copy_keys(file, earlier, OTHERS_KEYS);
    CVP_TRY(agree(file, "version", CVP_VERSION));
    CVP_TRY(agree(file, "commit", build_commit()));
    CVP_TRY(agree(file, "device", run->setting->device.name));
    CVP_TRY(agree(file, "driver", run->setting->device.driver));
    CVP_TRY(agree(file, "toolkit", run->setting->device.toolkit));
    add_card_fact(file, "uuid", run->setting->device.uuid);
    add_card_fact(file, "bus_id", run->setting->device.bus_id);
    CVP_TRY(agree(file, "cpu", processor_name().text));
    char threads[16];
    snprintf(threads, sizeof threads, "%d", omp_get_max_threads());
    CVP_TRY(agree(file, "threads", threads));

    run_file_begin(file, run->command_line);
    struct utsname system;
    run_file_set_own(file, "host", "%s", uname(&system) == 0 ? system.nodename : "");
    run_file_set_own(file, "seed", "%" PRIu32, run->seed);
    char backends[MAX_BACKENDS * 2 * (NAME_SIZE + 2)] = "";
    for (int32_t i = 0; i < run->plan->backend_count; i++)
        append_text(backends, sizeof backends, "%s%s %s", i ? "; " : "", run->setting->backends[i].name,
                    run->setting->backends[i].version);
    run_file_set_own(file, "backends", "%s", backends);
    run_file_set_own(file, "memory", "%s", memory_of_subject(run->setting));
    run_file_set_own(file, "profile", "%s", profile_name(run->plan->profile));
    if (run->plan->tolerance > 0)
        run_file_set_own(file, "tolerance", "%s", number_text(run->plan->tolerance).text);
    const char *table = *run->plan->table ? run->plan->table : getenv("CVPARITY_TABLE");
    if (table && *table) {
        run_file_set_own(file, "table", "%s", table);
        describe_file(file, "table_hash", table);
    }
    describe_demands(file, run);
    if (run->scope)
        describe_scope(file, run->scope, run->plan);
    if (run->plan->sample_seconds > 0)
        describe_timing(file, run);
    CVP_TRY(describe_plugins(file, run->plan));
    if (run->request)
        run_file_set_own(file, "request", "%s", run->request);
    return cvp_ok();
}
