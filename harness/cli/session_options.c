/* What the options ask of a session. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/cli/session.h"
#include "harness/engine/memory.h"
#include "harness/engine/mode.h"

static cvp_status add_backend(run_plan *plan, const char *name, size_t length) {
    if (plan->backend_count == MAX_BACKENDS)
        return cvp_fail(CVP_BAD_ARGUMENT, "--against: a run takes at most %d backends", MAX_BACKENDS);
    if (length >= PATH_SIZE)
        return cvp_fail(CVP_BAD_ARGUMENT, "a backend's path has at most %d characters", PATH_SIZE - 1);
    memcpy(plan->backends[plan->backend_count++], name, length);
    return cvp_ok();
}

cvp_status session_plan(const options *o, const session_kind *kind, run_plan *plan) {
    *plan = (run_plan){
        .device = (int32_t)option_number(o, OPTION_DEVICE, 0),
        .bare = o->given[OPTION_BARE] != NULL,
        .warm_cache = o->given[OPTION_WARM] != NULL,
        .cuts_short = kind->cuts_short,
        .sample_seconds = option_number(o, OPTION_SECONDS, kind->seconds),
        .timeout_seconds = option_number(o, OPTION_TIMEOUT, 120),
    };
    const char *wanted = option_text(o, OPTION_PROFILE, profile_name(PROFILE_STRICT));
    plan->profile = strcmp(wanted, profile_name(PROFILE_PORTABLE)) == 0 ? PROFILE_PORTABLE : PROFILE_STRICT;
    if (strcmp(wanted, profile_name(plan->profile)) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "--profile is strict or portable, not '%s'", wanted);
    append_text(plan->variants, sizeof plan->variants, "%s", option_text(o, OPTION_VARIANT, kind->variants));
    append_text(plan->table, sizeof plan->table, "%s", option_text(o, OPTION_TABLE, ""));
    const char *first = option_text(o, OPTION_BACKEND, "gpu");
    CVP_TRY(add_backend(plan, first, strlen(first)));
    for (const char *name = option_text(o, OPTION_AGAINST, ""); *name; name += *name == ',') {
        const size_t length = strcspn(name, ",");
        CVP_TRY(add_backend(plan, name, length));
        name += length;
    }
    return cvp_ok();
}

static cvp_status add_mode(session *s, const char *name, size_t length) {
    int32_t mode = 0;
    while (mode_name(mode) && (strlen(mode_name(mode)) != length || strncmp(mode_name(mode), name, length) != 0))
        mode++;
    if (!mode_name(mode))
        return cvp_fail(CVP_BAD_ARGUMENT, "--modes: there is no mode '%.*s'; `cvparity info` lists them",
                        (int32_t)length, name);
    for (int32_t i = 0; i < s->mode_count; i++)
        if (s->modes[i] == mode)
            return cvp_ok();
    s->modes[s->mode_count++] = mode;
    return cvp_ok();
}

static cvp_status choose_modes(session *s) {
    const char *name = option_text(s->options, OPTION_MODES, mode_name(MODE_DEFAULT));
    if (strcmp(name, "all") == 0) {
        for (; mode_name(s->mode_count); s->mode_count++)
            s->modes[s->mode_count] = s->mode_count;
        return cvp_ok();
    }
    for (; *name; name += *name == ',') {
        const size_t length = strcspn(name, ",");
        CVP_TRY(add_mode(s, name, length));
        name += length;
    }
    return cvp_ok();
}

static cvp_status read_waivers(session *s) {
    for (const char *name = option_text(s->options, OPTION_WAIVERS, ""); *name; name += *name == ',') {
        /* A file's own name may have a comma. */
        const size_t length = access(name, F_OK) == 0 ? strlen(name) : strcspn(name, ",");
        char *path = format_text("%.*s", (int32_t)length, name);
        const cvp_status status = waivers_read(path, &s->waivers);
        free(path);
        CVP_TRY(status);
        name += length;
    }
    return cvp_ok();
}

cvp_status session_choose(session *s) {
    CVP_TRY(choose_modes(s));
    CVP_TRY(read_waivers(s));
    return choose_selection(s->options, s->options->command->name, &s->cases);
}
