#include "harness/engine/compiled/loaded.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "core/text/text_file.h"
#include "harness/base/memory.h"
#include "harness/engine/compiled/build.h"

/* Scratch memory starts as this byte, so that a kernel cannot count on zeros. As f32 or f64 it is NaN. */
enum { SCRATCH_FILL = 0xff, GUARD_BYTES = 4096, MOST_BUILDS = 8 };

typedef struct loaded_build {
    char *text, *folder;
    const char **libraries; /* of each combination */
    cvp_backend table;
} loaded_build;

/* One variant of one routine, between `open` and `close`. */
typedef struct kernel {
    cvp_memory memory;
    cvp_status (*run)(const cvp_call *call, const void *args);
    int64_t (*scratch_wanted)(const void *args);
    /* Those of glue.cu, or the host's. */
    cvp_status (*enter)(const cvp_call *call);
    cvp_status (*check)(void);
    cvp_status (*renew)(const cvp_call *call, void **memory, int64_t bytes, int32_t fill);
    cvp_status (*fetch)(const cvp_call *call, void *to, const void *from, int64_t bytes);
    cvp_call opening;
    void *guarded; /* NULL, or the scratch memory between two guard bands */
    int64_t scratch_bytes;
} kernel;

/* A table's functions get no context before `open` has made one. */
static loaded_build builds[MOST_BUILDS];
static int32_t build_count;
static const tunables *shared_tunables;

static const char *variant_name(int32_t index) {
    static short_text names[MOST_COMBINATIONS];
    if (shared_tunables->count == 0 || index >= tunables_combinations(shared_tunables))
        return NULL;
    if (!*names[index].text)
        names[index] = tunables_variant(shared_tunables, index);
    return names[index].text;
}

static bool has_failed(const loaded_build *b, int32_t combination) {
    return strcmp(b->libraries[combination], BUILD_FAILED) == 0;
}

/* It is never unloaded. */
static cvp_status open_library(const loaded_build *b, int32_t combination, void **library) {
    if (has_failed(b, combination))
        return cvp_fail(CVP_BAD_ARGUMENT, "the variant %s does not compile", variant_name(combination));
    char *path = format_text("%s/%s", b->folder, b->libraries[combination]);
    *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    return *library ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "cannot load %s: %s", b->table.name, dlerror());
}

/* ISO C has no cast from an object pointer to a function pointer. `function` may be NULL, and stays if there is none.
 */
static bool find_function(void *library, const char *prefix, const char *name, void *function) {
    char *symbol = format_text("%s%s", prefix, name);
    const void *address = dlsym(library, symbol);
    free(symbol);
    if (address && function)
        memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

static cvp_status enter_host(const cvp_call *call) {
    (void)call;
    return cvp_ok();
}

static cvp_status renew_on_host(const cvp_call *call, void **memory, int64_t bytes, int32_t fill) {
    enum { ALIGNMENT = 256 }; /* as cudaMalloc's */
    (void)call;
    free(*memory);
    *memory = NULL;
    if (bytes <= 0)
        return cvp_ok();
    if (posix_memalign(memory, ALIGNMENT, (size_t)bytes) != 0)
        return cvp_fail(CVP_OUT_OF_MEMORY, "there is no room for the kernel's scratch memory");
    memset(*memory, fill, (size_t)bytes);
    return cvp_ok();
}

static cvp_status fetch_on_host(const cvp_call *call, void *to, const void *from, int64_t bytes) {
    (void)call;
    memcpy(to, from, (size_t)bytes);
    return cvp_ok();
}

static cvp_status open_kernel(const loaded_build *b, const cvp_call *call, void **state) {
    void *library = NULL;
    CVP_TRY(open_library(b, tunables_find(shared_tunables, call->variant), &library));
    kernel k = {.memory = b->table.memory,
                .enter = enter_host,
                .check = cvp_ok,
                .renew = renew_on_host,
                .fetch = fetch_on_host,
                .opening = *call};
    if (!find_function(library, "cvp_kernel_", call->routine, (void *)&k.run))
        return cvp_fail(CVP_UNSUPPORTED, "this variant does not define cvp_kernel_%s", call->routine);
    find_function(library, "cvp_scratch_", call->routine, (void *)&k.scratch_wanted);
    find_function(library, "cvp_glue_", "enter", (void *)&k.enter);
    find_function(library, "cvp_glue_", "check", (void *)&k.check);
    find_function(library, "cvp_glue_", "renew", (void *)&k.renew);
    find_function(library, "cvp_glue_", "fetch", (void *)&k.fetch);
    CVP_TRY(k.enter(call));
    *state = memcpy(allocate(1, sizeof k), &k, sizeof k);
    return cvp_ok();
}

#define EACH_BUILD(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define OPENER(n)                                                                                                      \
    static cvp_status open_##n(const cvp_call *call, void **state) {                                                   \
        return open_kernel(&builds[n], call, state);                                                                   \
    }
#define OPENER_NAME(n) open_##n,
EACH_BUILD(OPENER)
static cvp_status (*const openers[MOST_BUILDS])(const cvp_call *, void **) = {EACH_BUILD(OPENER_NAME)};

static void close_kernel(void *state) {
    kernel *k = state;
    if (k->guarded)
        k->renew(&k->opening, &k->guarded, 0, 0);
    free(k);
}

static cvp_status prepare_kernel(const cvp_call *call, const void *args) {
    kernel *k = call->state;
    CVP_TRY(cvp_validate(call->routine, args, k->memory));
    CVP_TRY(k->enter(call));
    const int64_t guards = 2 * (int64_t)GUARD_BYTES, wanted = k->scratch_wanted(args);
    if (wanted < 0 || wanted > INT64_MAX - guards)
        return cvp_fail(CVP_BAD_ARGUMENT, "cvp_scratch_%s asks for %" PRId64 " bytes", call->routine, wanted);
    k->scratch_bytes = wanted;
    return k->renew(call, &k->guarded, wanted > 0 ? wanted + guards : 0, SCRATCH_FILL);
}

static cvp_status prepare_if_wanted(const cvp_call *call, const void *args) {
    const kernel *k = call->state;
    return k->scratch_wanted ? prepare_kernel(call, args) : cvp_ok();
}

static cvp_status run_kernel(const cvp_call *call, const void *args) {
    const kernel *k = call->state;
    CVP_TRY(cvp_validate(call->routine, args, k->memory));
    CVP_TRY(k->enter(call));
    cvp_call own = *call;
    own.state = k->guarded ? (uint8_t *)k->guarded + GUARD_BYTES : NULL;
    const cvp_status answer = k->run(&own, args);
    CVP_TRY(k->check());
    return answer;
}

static bool has_row(const cvp_backend *table, const char *routine) {
    for (int32_t i = 0; i < table->routine_count; i++)
        if (strcmp(table->routines[i].name, routine) == 0)
            return true;
    return false;
}

static cvp_status add_routines(loaded_build *b, int32_t combination, cvp_backend_routine *rows) {
    void *library = NULL;
    CVP_TRY(open_library(b, combination, &library));
    const cvp_backend *reference = cvp_ref_backend();
    b->table.memory = find_function(library, "cvp_glue_", "enter", NULL) ? CVP_DEVICE : CVP_HOST;
    for (int32_t i = 0; i < reference->routine_count; i++) {
        const cvp_backend_routine *known = &reference->routines[i];
        if (!has_row(&b->table, known->name) && find_function(library, "cvp_kernel_", known->name, NULL))
            rows[b->table.routine_count++] = (cvp_backend_routine){
                .name = known->name,
                .args_size = known->args_size,
                .synchronises = find_function(library, "cvp_glue_", "synchronises", NULL),
                .variant = variant_name,
                .prepare = prepare_if_wanted,
                .run = run_kernel,
            };
    }
    return cvp_ok();
}

/* A tunable may decide whether a routine is defined, so every combination is asked. */
static cvp_status list_routines(loaded_build *b) {
    cvp_backend_routine *rows = allocate(cvp_ref_backend()->routine_count, sizeof *rows);
    b->table.routines = rows;
    for (int32_t i = 0; i < tunables_combinations(shared_tunables); i++)
        if (!has_failed(b, i))
            CVP_TRY(add_routines(b, i, rows));
    if (b->table.routine_count > 0)
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT,
                    "%s defines no `cvp_status cvp_kernel_ROUTINE(const cvp_call *, const cvp_ROUTINE_args *)` for a "
                    "routine of `cvparity list --routines`",
                    b->table.name);
}

cvp_status build_load(const char *build, const tunables *tuned, cvp_backend *backend) {
    if (build_count == MOST_BUILDS)
        return cvp_fail(CVP_BAD_ARGUMENT, "a run takes at most %d source files", MOST_BUILDS);
    shared_tunables = tuned;
    loaded_build *b = &builds[build_count];
    b->table = (cvp_backend){.size = sizeof(cvp_backend),
                             .routine_size = sizeof(cvp_backend_routine),
                             .open = openers[build_count++],
                             .close = close_kernel};
    CVP_TRY(cvp_text_read(build, CVP_MOST_LIST_MIB, &b->text));
    char *path = format_text("%s", build), *rest = b->text;
    b->folder = format_text("%s", dirname(path));
    free(path);
    b->table.name = strsep(&rest, "\n");
    b->table.version = strsep(&rest, "\n");
    b->libraries = allocate(tunables_combinations(tuned), sizeof(char *));
    for (int32_t i = 0; i < tunables_combinations(tuned); i++)
        b->libraries[i] = strsep(&rest, "\n");
    if (!rest || *rest)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is damaged; delete it", build);
    CVP_TRY(list_routines(b));
    *backend = b->table;
    return cvp_ok();
}

bool build_lacks(const cvp_backend *backend, const char *variant) {
    for (const loaded_build *b = builds; b < builds + build_count; b++)
        if (b->table.routines == backend->routines)
            return tunables_find(shared_tunables, variant) >= 0 &&
                   has_failed(b, tunables_find(shared_tunables, variant));
    return false;
}

char *build_library(const cvp_backend *backend, const char *variant) {
    for (const loaded_build *b = builds; b < builds + build_count; b++)
        if (b->table.routines == backend->routines && tunables_find(shared_tunables, variant) >= 0)
            return format_text("%s/%s", b->folder, b->libraries[tunables_find(shared_tunables, variant)]);
    return NULL;
}

/* `start` counts from the scratch memory's first byte. */
static cvp_status check_guard(const kernel *k, int64_t start, finding *f) {
    uint8_t band[GUARD_BYTES];
    CVP_TRY(k->fetch(&k->opening, band, (const uint8_t *)k->guarded + GUARD_BYTES + start, GUARD_BYTES));
    for (int64_t i = 0; i < GUARD_BYTES && !f->wrong; i++)
        if (band[i] != SCRATCH_FILL)
            finding_object(f, 0, 0, "scratch memory: byte %" PRId64 " was written, outside the %" PRId64 " asked for",
                           start + i, k->scratch_bytes);
    return cvp_ok();
}

cvp_status build_check_scratch(const cvp_backend *backend, const void *state, finding *f) {
    const kernel *k = state;
    if (backend->close != close_kernel || !k->guarded)
        return cvp_ok();
    CVP_TRY(check_guard(k, k->scratch_bytes, f));
    return check_guard(k, -GUARD_BYTES, f);
}
