/* Finding backends and their routines. */
#ifndef HARNESS_ENGINE_CALLS_BACKEND_H
#define HARNESS_ENGINE_CALLS_BACKEND_H

#include "core/base/platform.h"
#include "cvparity/backend.h"
#include "harness/base/tunables.h"

/* The name of the variant that a backend picks by itself. */
#define AUTO_VARIANT "auto"

/* `name` is "ref", "gpu", "planted:NAME", or the path of a plug-in or of a source file. Only a source file uses
 * `tuned`, which must last as long as the backend. For C and CUDA, give the path that build_source made. */
cvp_status backend_load(const char *name, const tunables *tuned, cvp_backend *backend);

/* Whether the name's ending is that of a source file. */
bool backend_is_source(const char *name);

/* Whether the name stands for a part of this program, and not for a file. */
bool backend_is_built_in(const char *name);

/* The backend's row for a routine; all zero if it has none. */
cvp_backend_routine backend_routine(const cvp_backend *backend, const char *name);

/* AUTO_VARIANT at index 0, then the routine's own variants, then NULL. */
const char *routine_variant(const cvp_backend_routine *routine, int32_t index);

/* Fails, and suggests the nearest name, unless some routine has a variant that matches the glob. */
cvp_status backend_check_variants(const cvp_backend *backend, const char *glob);

bool routine_has_variant(const cvp_backend_routine *routine, const char *variant);

#endif
