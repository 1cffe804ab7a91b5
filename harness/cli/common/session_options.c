/* What the options ask of a session. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/suggest.h"
#include "harness/cli/common/file_case.h"
#include "harness/cli/common/loading.h"
#include "harness/cli/common/session.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/cases/param.h"
#include "harness/engine/cases/suite.h"

static cvp_status copy_value(const char *what, const char *value, char *field, size_t size) {
    if (strlen(value) >= size)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s has at most %zu characters", what, size - 1);
    memcpy(field, value, strlen(value) + 1);
    return cvp_ok();
}

static cvp_status add_backend(void *context, const char *name) {
    run_plan *plan = context;
    if (plan->backend_count == MAX_BACKENDS)
        return cvp_fail(CVP_BAD_ARGUMENT, "--against: a run takes at most %d backends", MAX_BACKENDS);
    return copy_value("a backend's path", name, plan->backends[plan->backend_count++], PATH_SIZE);
}

static cvp_status choose_profile(const options *o, profile *chosen) {
    const char *const names[] = {
        [PROFILE_STRICT] = profile_name(PROFILE_STRICT), [PROFILE_PORTABLE] = profile_name(PROFILE_PORTABLE), NULL};
    int32_t index = 0;
    CVP_TRY(choice_parse(option_name(OPTION_PROFILE), names, option_text(o, OPTION_PROFILE, names[PROFILE_STRICT]),
                         &index));
    *chosen = (profile)index;
    return cvp_ok();
}

cvp_status session_plan(const options *o, const session_kind *kind, run_plan *plan) {
    *plan = (run_plan){
        .tuned = o->tuned,
        .device = (int32_t)option_number(o, OPTION_DEVICE, 0),
        .tolerance = option_number(o, OPTION_TOLERANCE, 0),
        .bare = o->given[OPTION_BARE] != NULL,
        .warm_cache = o->given[OPTION_WARM] != NULL,
        .cuts_short = kind->cuts_short,
        .sample_seconds = option_number(o, OPTION_SECONDS, kind->seconds),
        .timeout_seconds = option_number(o, OPTION_TIMEOUT, 120),
    };
    CVP_TRY(choose_profile(o, &plan->profile));
    CVP_TRY(copy_value("--variant", option_text(o, OPTION_VARIANT, kind->variants), plan->variants, NAME_SIZE));
    CVP_TRY(copy_value("--table", option_text(o, OPTION_TABLE, ""), plan->table, PATH_SIZE));
    const cvp_backend *gpu = cvp_gpu_backend();
    CVP_TRY(add_backend(plan, option_text(o, OPTION_BACKEND, gpu->name)));
    /* The worker checks any backend's, but only once it has a device. */
    if (strcmp(plan->backends[0], gpu->name) == 0)
        CVP_TRY(backend_check_variants(gpu, plan->variants));
    CVP_TRY(for_each_item(option_text(o, OPTION_AGAINST, ""), add_backend, plan));
    return build_backends(o, plan);
}

static cvp_status add_mode(void *context, const char *name) {
    session *s = context;
    suggestion near = {.typed = name};
    int32_t mode = 0;
    for (; mode_name(mode) && strcmp(mode_name(mode), name) != 0; mode++)
        suggest(&near, mode_name(mode));
    if (!mode_name(mode))
        return cvp_fail(CVP_BAD_ARGUMENT, "--modes: there is no mode '%s'%s; `cvparity info` lists them", name,
                        near.hint);
    for (int32_t i = 0; i < s->mode_count; i++)
        if (s->modes[i] == mode)
            return cvp_ok();
    s->modes[s->mode_count++] = mode;
    return cvp_ok();
}

static cvp_status choose_modes(session *s) {
    const char *list = option_text(s->options, OPTION_MODES, mode_name(MODE_DEFAULT));
    if (strcmp(list, "all") != 0)
        return for_each_item(list, add_mode, s);
    for (; mode_name(s->mode_count); s->mode_count++)
        s->modes[s->mode_count] = s->mode_count;
    return cvp_ok();
}

static cvp_status add_waivers(void *list, const char *path) {
    return waivers_read(path, list);
}

cvp_status session_read_waivers(session *s) {
    return for_each_item(option_text(s->options, OPTION_WAIVERS, ""), add_waivers, &s->waivers);
}

/* Its id stands as the one filter, so nothing is fitted or added. */
static cvp_status choose_files(session *s) {
    test_case c;
    CVP_TRY(read_file_case(s->options, &c, &s->given));
    case_list_add(&s->cases, &c);
    text_pool_number(&s->filters, case_format(&c).text);
    CVP_TRY(choose_shard(s->options, &s->scope.shard));
    return choose_selection(s->options, s->options->command->name, &s->filters, &s->wanted);
}

cvp_status session_choose(session *s) {
    CVP_TRY(choose_modes(s));
    CVP_TRY(session_read_waivers(s));
    if (names_files(s->options))
        return choose_files(s);
    CVP_TRY(gather_filters(s->options, 0, &s->filters));
    CVP_TRY(choose_shard(s->options, &s->scope.shard));
    CVP_TRY(choose_selection(s->options, s->options->command->name, &s->filters, &s->wanted));
    return select_cases(&s->wanted, &s->cases);
}

char *named_routines(const char *const *filters, int64_t count, uint64_t suites) {
    char *list = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&list, &size);
    for (int32_t i = 0, written = 0; all_suites[i]; i++)
        if (suites >> i & 1 && is_named_by(all_suites[i], filters, count))
            fprintf(stream, "%s%s", written++ ? " " : "", all_suites[i]->name);
    fclose(stream);
    return list;
}
