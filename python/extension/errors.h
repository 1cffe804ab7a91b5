/* A status as a Python exception. Throughout the extension, false or NULL means that an exception is set. */
#ifndef PYTHON_EXTENSION_ERRORS_H
#define PYTHON_EXTENSION_ERRORS_H

#include <Python.h>

#include "core/base/base.h"

static inline PyObject *exception_for(cvp_code code) {
    switch (code) {
    case CVP_BAD_ARGUMENT:
        return PyExc_ValueError;
    case CVP_UNSUPPORTED:
        return PyExc_NotImplementedError;
    case CVP_OUT_OF_MEMORY:
        return PyExc_MemoryError;
    case CVP_IO_ERROR:
        return PyExc_OSError;
    default:
        return PyExc_RuntimeError;
    }
}

static inline bool succeeded(cvp_status status) {
    if (status.code != CVP_OK)
        PyErr_Format(exception_for(status.code), "%s", status.message);
    return status.code == CVP_OK;
}

/* Raises, and is false. */
#define RAISE(exception, ...) (PyErr_Format(exception, __VA_ARGS__), false)

#endif
