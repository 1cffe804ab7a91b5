#include "harness/engine/calls/user_table.h"

#include <stdlib.h>

#include "core/dispatch/choice.h"
#include "harness/engine/calls/backend.h"

bool is_gpu_backend(const cvp_backend *backend) {
    return backend->routines == cvp_gpu_backend()->routines;
}

static bool is_known(const void *backend, const char *name, const char *variant) {
    const cvp_backend_routine routine = backend_routine(backend, name);
    return routine.run && (!variant || routine_has_variant(&routine, variant));
}

static cvp_status read_named(const cvp_backend *backend, const char *origin, const char *path, cvp_table **rules) {
    const cvp_status status = path && *path ? cvp_table_read(path, is_known, backend, rules) : cvp_ok();
    return status.code == CVP_OK ? status : cvp_fail(status.code, "%s: %s", origin, status.message);
}

cvp_status user_table_read(const cvp_backend *backend, const char *path, user_table *table) {
    *table = (user_table){0};
    if (is_gpu_backend(backend))
        CVP_TRY(read_named(backend, CVP_TABLE_VARIABLE, getenv(CVP_TABLE_VARIABLE), &table->rules));
    if (!path || !*path)
        return cvp_ok();
    cvp_table_free(table->rules);
    *table = (user_table){.path = path};
    return read_named(backend, "--table", path, &table->rules);
}
