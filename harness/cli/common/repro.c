#include "harness/cli/common/repro.h"

#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/compiled/build.h"

char *repro_command(const session *s, const test_case *c, const outcome *result, int32_t mode) {
    const options *o = s->options;
    const case_id id = case_format(c);
    const char *backend = s->supervisor.plan.backends[result->backend];
    const char **words = allocate(o->word_count + 2 * (OPTION_COUNT + MOST_TUNABLES), sizeof(char *));
    int32_t count = 0;
    words[count++] = o->argv[0];
    words[count++] = o->command->name;
    for (int32_t i = 0; i < (c->files ? o->word_count : 1); i++)
        words[count++] = c->files ? o->words[i] : id.text;
    words[count++] = option_name(OPTION_BACKEND);
    words[count++] = backend;
    words[count++] = option_name(OPTION_VARIANT);
    words[count++] = result->variant;
    static const option_id carried[] = {OPTION_PROFILE, OPTION_TOLERANCE, OPTION_BARE,
                                        OPTION_WARM,    OPTION_DEVICE,    OPTION_TIMEOUT};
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
    free((void *)words);
    return line;
}
