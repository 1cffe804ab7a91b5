/* A backend in Python needs the user's own interpreter, which may be one that cannot be embedded. So the program
 * becomes that interpreter, which loads the program again as a library (python/host) and calls its main function. */
#ifndef HARNESS_ENGINE_CALLS_PYTHON_HOST_H
#define HARNESS_ENGINE_CALLS_PYTHON_HOST_H

#include "cvparity/backend.h"
#include "harness/base/tunables.h"

#define PYTHON_ENDING ".py"
#define WORKER_IN_PYTHON "python" /* a worker's further argument */

typedef cvp_status (*python_loader)(const char *path, const tunables *tuned, cvp_backend *backend);

bool is_python_file(const char *path);

/* Starts the command line anew inside the interpreter. Returns only if it is there already, or cannot get there. */
cvp_status python_enter(char *const *argv);

/* For the library, before it calls main. */
void python_set_loader(python_loader load);

bool python_is_host(void);

cvp_status python_backend_load(const char *path, const tunables *tuned, cvp_backend *backend);

#endif
