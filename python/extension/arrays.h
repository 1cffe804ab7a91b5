/* Arrays of any library as matrices, through DLPack. */
#ifndef PYTHON_EXTENSION_ARRAYS_H
#define PYTHON_EXTENSION_ARRAYS_H

#include "python/extension/errors.h"

#include "core/contracts/contract.h"

/* The places of a library's functions in its tuple; see Library in cvparity/_libraries.py. */
enum { LIBRARY_EXPORT, LIBRARY_PACK, LIBRARY_ALLOCATE, LIBRARY_CONTEXT };

/* Starts as all zero, and is released whatever became of it. */
typedef struct held_array {
    PyObject *array, *library;
    PyObject *capsule; /* keeps the memory that `view` shows */
    cvp_mat view;
    int32_t device;
} held_array;

/* `libraries` maps an array's type to its library. An input that no matrix can describe as it lies is copied. */
bool hold_array(held_array *held, PyObject *libraries, PyObject *object, const cvp_field *field);

/* A new array with the size, channels and type of `shape`, from the library and on the device of `like`. */
PyObject *new_array(const held_array *like, const cvp_mat *shape, bool is_zeroed);

void release_array(held_array *held);

#endif
