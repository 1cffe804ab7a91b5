/* The table of a backend whose routines are Python functions. The other half is cvparity/_host. */
#ifndef PYTHON_HOST_BACKEND_H
#define PYTHON_HOST_BACKEND_H

#include "core/base/base.h"

/* Each callback answers with a cvp_code, and writes the reason for a failure into `message`. A `module` is a number
 * for a loaded file, and `state` stands for one opening of a variant. */
typedef int32_t (*python_load)(int32_t module, const char *path, const char *definitions, char *message, size_t size);
typedef int32_t (*python_bind)(void *state, int32_t module, const char *routine, int32_t combination, int32_t device,
                               void *stream, const char *call, char *message, size_t size);
typedef int32_t (*python_run)(void *state, char *message, size_t size);
typedef void (*python_forget)(void *state);

/* Runs the program, whose file is `program`, and returns its exit code. */
CVP_API int32_t cvp_python_main(const char *program, int32_t argc, char **argv, python_load load, python_bind bind,
                                python_run run, python_forget forget);

/* For `load` to say what it found. */
CVP_API void cvp_python_declare(int32_t module, const char *name, const char *version, bool on_device);
CVP_API void cvp_python_offer(int32_t module, int32_t routine_index, bool is_tuned, bool synchronises);

#endif
