/* The plug-in interface: a shared library that exports cvp_backend_entry can be checked and timed with
 * `--backend PATH.so`. The built-in backends are described by the same table. */
#ifndef CVPARITY_BACKEND_H
#define CVPARITY_BACKEND_H

#include <stdbool.h>
#include <stdint.h>

#include "cvparity/mat.h"

typedef struct cvp_call {
    uint32_t size; /* sizeof(cvp_call) */
    int32_t device;
    void *stream;        /* the cudaStream_t to enqueue on, or the device of cvparity/device.h; else NULL */
    void *state;         /* from the backend's `open` */
    const char *routine; /* so that rows can share functions */
    const char *variant; /* NULL: the backend chooses */
} cvp_call;

/* `args` points to the routine's argument struct: cvp_knn_args for "knn". Only `name`, `args_size` and `run` are
 * required. Returning CVP_UNSUPPORTED from `prepare` or `run` has the same effect as `supports` returning false.
 * `supports` and `prepare` may read no matrix's contents but those of a filter's taps, a warp's `matrix`, a cascade
 * and a list of pairs. The others change after `prepare`, and from one `run` to the next. */
typedef struct cvp_backend_routine {
    const char *name;
    uint32_t args_size; /* sizeof that struct */
    bool synchronises;  /* `run` waits for the device, so the stream must not be held while it is timed */
    const char *(*variant)(int32_t index); /* names from index 0 up, then NULL */
    bool (*supports)(const cvp_call *call, const void *args);
    cvp_status (*prepare)(const cvp_call *call, const void *args); /* untimed, before the first `run` */
    cvp_status (*run)(const cvp_call *call, const void *args);
} cvp_backend_routine;

typedef struct cvp_backend {
    uint32_t size;         /* sizeof(cvp_backend) */
    uint32_t routine_size; /* sizeof(cvp_backend_routine) */
    const char *name;
    const char *version;
    cvp_memory memory; /* where its arguments must be */
    int32_t routine_count;
    const cvp_backend_routine *routines;
    cvp_status (*open)(const cvp_call *call, void **state); /* optional; once per case and variant */
    void (*close)(void *state);                             /* optional */
} cvp_backend;

/* Defined by a plug-in. */
CVP_API const cvp_backend *cvp_backend_entry(void);

/* Checks `args` as the built-in backends do, without touching the matrices' data. `memory` is the backend's. A plug-in
 * gets this function by linking cvparity::validate, which needs no CUDA and exports nothing. */
CVP_API cvp_status cvp_validate(const char *routine, const void *args, cvp_memory memory);

/* The built-in backends. */
CVP_API const cvp_backend *cvp_ref_backend(void);
CVP_API const cvp_backend *cvp_gpu_backend(void);

#endif
