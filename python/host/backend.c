#include "python/host/backend.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/engine/calls/outcome.h"
#include "harness/engine/calls/python_host.h"
#include "python/host/describe.h"

int main(int argc, char **argv);

typedef struct loaded_module {
    char name[NAME_SIZE], version[NAME_SIZE];
    cvp_memory memory;
    cvp_backend_routine routines[ROUTINE_COUNT];
    int32_t routine_count;
} loaded_module;

typedef struct opening {
    int32_t module;
    const suite *routine;
    void *bound; /* a copy of the arguments that the function is bound to, or NULL */
} opening;

static struct {
    python_load load;
    python_bind bind;
    python_run run;
    python_forget forget;
} python;

static loaded_module modules[MAX_BACKENDS];
static int32_t module_count;
static const tunables *defined;

static const char *variant_name(int32_t index) {
    static _Thread_local short_text name;
    if (index >= tunables_combinations(defined))
        return NULL;
    name = tunables_variant(defined, index);
    return name.text;
}

static cvp_status open_module(int32_t module, const cvp_call *call, void **state) {
    const suite *routine = NULL;
    CVP_TRY(suite_named(call->routine, &routine));
    opening *opened = allocate(1, sizeof *opened);
    *opened = (opening){.module = module, .routine = routine};
    *state = opened;
    return cvp_ok();
}

/* A call does not say which backend it is for, so each needs an `open` of its own. */
#define EACH_MODULE(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define DEFINE_OPENER(module)                                                                                          \
    static cvp_status open_##module(const cvp_call *call, void **state) {                                              \
        return open_module(module, call, state);                                                                       \
    }
EACH_MODULE(DEFINE_OPENER)
#define NAME_OPENER(module) open_##module,
static cvp_status (*const openers[])(const cvp_call *, void **) = {EACH_MODULE(NAME_OPENER)};
_Static_assert(CVP_COUNT(openers) == MAX_BACKENDS, "an opener for each backend");

static void close_module(void *state) {
    opening *opened = state;
    python.forget(opened);
    free(opened->bound);
    free(opened);
}

/* The views are made here, so that they cost a timed call nothing. */
static cvp_status prepare(const cvp_call *call, const void *args) {
    opening *opened = call->state;
    free(opened->bound);
    opened->bound = NULL;
    const cvp_contract *contract = opened->routine->contract;
    CVP_TRY(contract->validate(args, modules[opened->module].memory));

    char *described = describe_call(opened->routine, args);
    cvp_status status = cvp_ok();
    status.code = (cvp_code)python.bind(opened, opened->module, call->routine, tunables_find(defined, call->variant),
                                        call->device, call->stream, described, status.message, sizeof status.message);
    free(described);
    if (status.code == CVP_OK)
        opened->bound = memcpy(allocate(1, contract->args_size), args, contract->args_size);
    return status;
}

static cvp_status run_function(const cvp_call *call, const void *args) {
    opening *opened = call->state;
    if (!opened->bound || memcmp(opened->bound, args, opened->routine->contract->args_size) != 0)
        CVP_TRY(prepare(call, args));
    cvp_status status = cvp_ok();
    status.code = (cvp_code)python.run(opened, status.message, sizeof status.message);
    return status;
}

void cvp_python_declare(int32_t module, const char *name, const char *version, bool on_device) {
    loaded_module *loaded = &modules[module];
    snprintf(loaded->name, sizeof loaded->name, "%s", name);
    snprintf(loaded->version, sizeof loaded->version, "%s", version);
    loaded->memory = on_device ? CVP_DEVICE : CVP_HOST;
}

void cvp_python_offer(int32_t module, int32_t routine_index, bool is_tuned, bool synchronises) {
    const suite *routine = all_suites[routine_index];
    loaded_module *loaded = &modules[module];
    loaded->routines[loaded->routine_count++] = (cvp_backend_routine){.name = routine->name,
                                                                      .args_size = routine->contract->args_size,
                                                                      .synchronises = synchronises,
                                                                      .variant = is_tuned ? variant_name : NULL,
                                                                      .prepare = prepare,
                                                                      .run = run_function};
}

/* A line for each combination, with a word NAME=VALUE for each tunable. Free it. */
static char *list_combinations(void) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    for (int32_t i = 0; i < tunables_combinations(defined); i++) {
        for (int32_t t = 0; t < defined->count; t++)
            fprintf(out, "%s=%s ", defined->items[t].name, tunables_value(defined, i, t));
        fputc('\n', out);
    }
    fclose(out);
    return text;
}

static cvp_status load_module(const char *path, const tunables *tuned, cvp_backend *backend) {
    if (module_count == MAX_BACKENDS)
        return cvp_fail(CVP_BAD_ARGUMENT, "a process loads at most %d Python files", MAX_BACKENDS);
    const int32_t module = module_count++;
    defined = tuned;
    char *definitions = list_combinations();
    cvp_status status = cvp_ok();
    status.code = (cvp_code)python.load(module, path, definitions, status.message, sizeof status.message);
    free(definitions);
    const loaded_module *loaded = &modules[module];
    *backend = (cvp_backend){.size = sizeof(cvp_backend),
                             .routine_size = sizeof(cvp_backend_routine),
                             .name = loaded->name,
                             .version = loaded->version,
                             .memory = loaded->memory,
                             .routine_count = loaded->routine_count,
                             .routines = loaded->routines,
                             .open = openers[module],
                             .close = close_module};
    return status;
}

int32_t cvp_python_main(const char *program, int32_t argc, char **argv, python_load load, python_bind bind,
                        python_run run, python_forget forget) {
    python.load = load;
    python.bind = bind;
    python.run = run;
    python.forget = forget;
    set_program_path(program);
    python_set_loader(load_module);
    const int32_t code = main(argc, argv);
    fflush(NULL);
    return code;
}
