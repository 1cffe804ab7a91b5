/* The dispatch table that --table names, for any backend. */
#ifndef HARNESS_ENGINE_CALLS_USER_TABLE_H
#define HARNESS_ENGINE_CALLS_USER_TABLE_H

#include "core/dispatch/table.h"
#include "cvparity/backend.h"

/* All zero if there is none. */
typedef struct user_table {
    const char *path; /* NULL if the rules are the environment's, which a GPU context finds by itself */
    cvp_table *rules; /* free with cvp_table_free */
} user_table;

bool is_gpu_backend(const cvp_backend *backend);

/* Checks the table against the backend's variants. `path` may be NULL or empty, and must outlive the table. For the gpu
 * backend, the environment's table is checked too, so that a fault in it does not pass for the backend's. */
cvp_status user_table_read(const cvp_backend *backend, const char *path, user_table *table);

#endif
