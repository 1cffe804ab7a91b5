#include "harness/engine/calls/backend.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "faults/table.h"
#include "harness/base/memory.h"
#include "harness/base/suggest.h"
#include "harness/engine/calls/outcome.h"
#include "harness/engine/calls/python_host.h"
#include "harness/engine/compiled/build.h"
#include "harness/engine/compiled/loaded.h"
#include "harness/engine/devices/device.h"

#define REBUILD "rebuild it with this release's headers"

enum { MOST_VARIANTS = 1000 };

static const char *table_fault(const cvp_backend *backend) {
    if (backend->size != sizeof *backend || backend->routine_size != sizeof *backend->routines)
        return "does not set `size` and `routine_size` to the sizes of their structs; " REBUILD;
    if (!backend->name || !*backend->name || !backend->version)
        return "has no name or no version";
    if (backend_is_built_in(backend->name))
        return "takes the name of a built-in backend";
    if (backend->memory != CVP_HOST && backend->memory != CVP_DEVICE)
        return "sets `memory` to neither CVP_HOST nor CVP_DEVICE";
    if (backend->routine_count < 1 || !backend->routines)
        return "lists no routines";
    for (int32_t i = 0; i < backend->routine_count; i++) {
        const cvp_backend_routine routine = backend->routines[i];
        if (!routine.name || !routine.run || routine.args_size == 0)
            return "has a routine without `name`, `args_size` or `run`";
    }
    return NULL;
}

/* A variant's name is its key in results, so it must be unlike the others and fit its field. */
static const char *variant_fault(const cvp_backend_routine *routine, int32_t index) {
    char name[NAME_SIZE]; /* a plug-in may format each name into one buffer */
    const int32_t length = snprintf(name, sizeof name, "%s", routine_variant(routine, index));
    if (index > MOST_VARIANTS)
        return "is the 1001st; the list must end with NULL";
    if (length < 1 || length >= NAME_SIZE)
        return "needs a name of 1 to 95 characters";
    for (int32_t earlier = 0; earlier < index; earlier++)
        if (strcmp(routine_variant(routine, earlier), name) == 0)
            return earlier == 0 ? "takes the name of the backend's own choice" : "is listed twice";
    return NULL;
}

static cvp_status refuse_unknown_routine(const char *path, const char *name) {
    const cvp_backend *reference = cvp_ref_backend();
    suggestion near = {.typed = name};
    for (int32_t i = 0; i < reference->routine_count; i++)
        suggest(&near, reference->routines[i].name);
    return cvp_fail(CVP_BAD_ARGUMENT, "the plug-in '%s' lists '%s', which is no routine%s", path, name, near.hint);
}

static cvp_status check_routines(const char *path, const cvp_backend *backend) {
    for (int32_t i = 0; i < backend->routine_count; i++) {
        const cvp_backend_routine routine = backend->routines[i];
        for (int32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(backend->routines[earlier].name, routine.name) == 0)
                return cvp_fail(CVP_BAD_ARGUMENT, "the plug-in '%s' lists %s twice", path, routine.name);
        const cvp_backend_routine known = backend_routine(cvp_ref_backend(), routine.name);
        if (!known.name)
            return refuse_unknown_routine(path, routine.name);
        if (routine.args_size != known.args_size)
            return cvp_fail(CVP_BAD_ARGUMENT, "the plug-in '%s': `args_size` of %s is %u, not %u; " REBUILD, path,
                            routine.name, routine.args_size, known.args_size);
        for (int32_t v = 1; routine_variant(&routine, v); v++) {
            const char *flaw = variant_fault(&routine, v);
            if (flaw)
                return cvp_fail(CVP_BAD_ARGUMENT, "the plug-in '%s': the variant '%s' of %s %s", path,
                                routine_variant(&routine, v), routine.name, flaw);
        }
    }
    return cvp_ok();
}

static cvp_status check_table(const char *path, const cvp_backend *table) {
    const char *flaw = table_fault(table);
    return flaw ? cvp_fail(CVP_BAD_ARGUMENT, "the plug-in '%s' %s", path, flaw) : check_routines(path, table);
}

typedef union entry_point {
    void *address;
    const cvp_backend *(*backend)(void);
    const cvp_device_table *(*devices)(void);
} entry_point;

static cvp_status load_plugin(const char *path, cvp_backend *backend) {
    /* Without a slash, dlopen would search the system's folders and not the current one. */
    char *explicit_path = format_text("%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(explicit_path, RTLD_NOW | RTLD_LOCAL);
    free(explicit_path);
    if (!library)
        return cvp_fail(CVP_BAD_ARGUMENT, "cannot load the plug-in: %s", dlerror());

    const entry_point entry = {dlsym(library, "cvp_backend_entry")};
    const cvp_backend *table = entry.backend ? entry.backend() : NULL;
    if (!table)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' gives no table through cvp_backend_entry", path);
    CVP_TRY(check_table(path, table));
    *backend = *table;
    const entry_point own = {dlsym(library, "cvp_device_entry")};
    return own.devices ? device_table_adopt(path, backend, own.devices()) : cvp_ok();
}

static bool is_planted(const char *name) {
    return strncmp(name, PLANTED_PREFIX, strlen(PLANTED_PREFIX)) == 0;
}

bool backend_is_built_in(const char *name) {
    return strcmp(name, "ref") == 0 || strcmp(name, "gpu") == 0 || is_planted(name);
}

static cvp_status load_planted(const char *name, cvp_backend *backend) {
    const cvp_status status = planted_backend(name, backend);
    suggestion near = {.typed = name};
    for (int32_t i = 0; status.code != CVP_OK && fault_at(i); i++)
        suggest(&near, fault_at(i)->name);
    return near.distance > 0 ? cvp_fail(status.code, "%s%s", status.message, near.hint) : status;
}

typedef struct source_kind {
    const char *ending;
    cvp_status (*load)(const char *path, const tunables *tuned, cvp_backend *backend);
} source_kind;

/* A loader's table is checked like a plug-in's. */
static const source_kind source_kinds[] = {
    {PYTHON_ENDING, python_backend_load},
    {BUILD_ENDING, build_load},
    {NULL, NULL},
};

static const source_kind *source_kind_of(const char *name) {
    const char *ending = strrchr(name, '.');
    for (const source_kind *kind = source_kinds; ending && kind->ending; kind++)
        if (strcmp(ending, kind->ending) == 0)
            return kind;
    return NULL;
}

bool backend_is_source(const char *name) {
    return source_kind_of(name) || is_compiled_source(name);
}

cvp_status backend_load(const char *name, const tunables *tuned, cvp_backend *backend) {
    const cvp_backend *const built_in[] = {cvp_ref_backend(), cvp_gpu_backend()};
    suggestion near = {.typed = name};
    for (int32_t i = 0; i < CVP_COUNT(built_in); i++) {
        suggest(&near, built_in[i]->name);
        if (strcmp(built_in[i]->name, name) == 0) {
            *backend = *built_in[i];
            return cvp_ok();
        }
    }
    if (is_planted(name))
        return load_planted(name + strlen(PLANTED_PREFIX), backend);
    if (source_kind_of(name)) {
        CVP_TRY(source_kind_of(name)->load(name, tuned, backend));
        return check_table(name, backend);
    }
    if (strcasecmp(name, "cpu") == 0) /* one letter from the backend that is not meant */
        return cvp_fail(CVP_BAD_ARGUMENT, "there is no backend '%s'; the one that runs on the CPU is ref", name);
    if (!strchr(name, '/') && !strstr(name, ".so"))
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "there is no backend '%s'%s; give ref, gpu or the path of a source file or plug-in", name,
                        near.hint);
    return load_plugin(name, backend);
}

cvp_backend_routine backend_routine(const cvp_backend *backend, const char *name) {
    for (int32_t i = 0; i < backend->routine_count; i++)
        if (strcmp(backend->routines[i].name, name) == 0)
            return backend->routines[i];
    return (cvp_backend_routine){0};
}

const char *routine_variant(const cvp_backend_routine *routine, int32_t index) {
    if (index == 0)
        return AUTO_VARIANT;
    return routine->variant ? routine->variant(index - 1) : NULL;
}

cvp_status backend_check_variants(const cvp_backend *backend, const char *glob) {
    suggestion near = {.typed = glob};
    for (int32_t i = 0; i < backend->routine_count; i++) {
        const cvp_backend_routine routine = backend->routines[i];
        for (int32_t v = 0; routine_variant(&routine, v); v++) {
            if (fnmatch(glob, routine_variant(&routine, v), 0) == 0)
                return cvp_ok();
            suggest(&near, routine_variant(&routine, v));
        }
    }
    return cvp_fail(CVP_BAD_ARGUMENT, "%s has no variant '%s'%s; `cvparity info` lists them", backend->name, glob,
                    near.hint);
}

bool routine_has_variant(const cvp_backend_routine *routine, const char *variant) {
    int32_t index = 0;
    while (routine_variant(routine, index) && strcmp(routine_variant(routine, index), variant) != 0)
        index++;
    return routine_variant(routine, index) != NULL;
}
