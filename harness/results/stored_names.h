/* What reports, exports and analyses read from the texts of a stored run. */
#ifndef HARNESS_RESULTS_STORED_NAMES_H
#define HARNESS_RESULTS_STORED_NAMES_H

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/mode.h"
#include "harness/results/stored_run.h"

/* Empty if the run used no card. */
static inline const char *device_of(const stored_run *run) {
    return run_file_value(&run->facts, "device");
}

/* The id's part before the first slash; free it. */
static inline char *routine_of(const char *id) {
    return format_text("%.*s", (int32_t)strcspn(id, "/"), id);
}

/* Whether the row was run in a mode other than the default. */
static inline bool has_own_mode(const stored_row *row) {
    return *row->mode && strcmp(row->mode, mode_name(MODE_DEFAULT)) != 0;
}

/* Empty for `auto`. */
static inline const char *own_variant(const char *variant) {
    return strcmp(variant, AUTO_VARIANT) == 0 ? "" : variant;
}

/* The number in the pool of the row's stored_row_key. */
static inline int64_t row_key_number(text_pool *keys, const char *id, const char *backend, const char *variant) {
    char *key = stored_row_key(id, backend, variant);
    const int64_t number = text_pool_number(keys, key);
    free(key);
    return number;
}

#endif
