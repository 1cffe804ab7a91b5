#include "harness/cli/common/repro.h"

#include <stdlib.h>

#include "harness/base/quote.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/compiled/build.h"

char *repro_command(const session *s, const test_case *c, const outcome *result, int32_t mode) {
    const options *o = s->options;
    const case_id id = case_format(c);
    const char *words[32 + 2 * MOST_TUNABLES] = {
        o->argv[0],  o->command->name, id.text, "--backend", s->supervisor.plan.backends[result->backend],
        "--variant", result->variant};
    int32_t count = 7;
    static const option_id carried[] = {OPTION_PROFILE, OPTION_BARE, OPTION_WARM, OPTION_DEVICE, OPTION_TIMEOUT};
    for (int32_t i = 0; i < CVP_COUNT(carried); i++) {
        const char *value = o->given[carried[i]];
        if (value)
            words[count++] = option_name(carried[i]);
        if (value && *value)
            words[count++] = value;
    }
    if (o->given[OPTION_TABLE] && result->backend == 0) {
        words[count++] = option_name(OPTION_TABLE);
        words[count++] = o->given[OPTION_TABLE];
    }
    if (mode != MODE_DEFAULT) {
        words[count++] = option_name(OPTION_MODES);
        words[count++] = mode_name(mode);
    }
    const char *backend = s->supervisor.plan.backends[result->backend];
    if (o->given[OPTION_FLAGS] && is_compiled_source(backend)) {
        words[count++] = option_name(OPTION_FLAGS);
        words[count++] = o->given[OPTION_FLAGS];
    }
    char *definitions[MOST_TUNABLES] = {0};
    for (int32_t i = 0; i < o->tuned.count && backend_is_source(backend); i++) {
        words[count++] = option_name(OPTION_DEFINE);
        words[count++] = definitions[i] = tunable_definition(&o->tuned.items[i]);
    }
    char *line = shell_line(words, count);
    for (int32_t i = 0; i < MOST_TUNABLES; i++)
        free(definitions[i]);
    return line;
}
