/* One call of a routine on the caller's arrays. The routine's suite says which outputs it has, and binds them. */
#ifndef PYTHON_EXTENSION_CALL_H
#define PYTHON_EXTENSION_CALL_H

#include "python/extension/errors.h"

#include "harness/engine/cases/suite.h"

typedef struct request {
    const suite *routine;
    int32_t number;      /* its place in all_suites */
    PyObject *libraries; /* see hold_array */
    PyObject *inputs;    /* a tuple with an item for each input field: None, an array, or a list of them */
    PyObject *settings;  /* see settings.h */
    PyObject *out;       /* None, or a tuple with an array for each output */
    PyObject *host;      /* any NumPy array, as the pattern of an output that is always on the host */
} request;

/* Returns a tuple of the written arrays, and bytes with the index of each one's field. */
PyObject *call_routine(const request *asked);

#endif
