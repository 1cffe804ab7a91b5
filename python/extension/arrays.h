/* Arrays of any library as matrices, through DLPack. */
#ifndef PYTHON_EXTENSION_ARRAYS_H
#define PYTHON_EXTENSION_ARRAYS_H

#include "python/extension/errors.h"

#include "core/contracts/contract.h"

/* The places in a library's tuple; see Library in cvparity/_libraries.py. */
enum { LIBRARY_EXPORT, LIBRARY_PACK, LIBRARY_ALLOCATE, LIBRARY_CONTEXT, LIBRARY_EXCHANGE, LIBRARY_NEEDS_PACKING };

#define CONTEXT_CAPSULE "cvp_gpu_context"

/* Starts as all zero, and is released whatever became of it. */
typedef struct held_array {
    PyObject *array, *library;
    PyObject *owner; /* keeps the memory that `view` shows */
    const cvp_field *field;
    cvp_mat view;
    cvp_mat loaded; /* the same values on the host, if they are a file's */
    int32_t device;
} held_array;

static inline bool have_same_format(const cvp_mat *a, const cvp_mat *b) {
    return a->rows == b->rows && a->cols == b->cols && a->channels == b->channels && a->type == b->type;
}

/* `libraries` maps an array's type to its library. An input that no matrix can describe as it lies is copied. */
bool hold_array(held_array *held, PyObject *libraries, PyObject *object, const cvp_field *field);

/* A new array with the size, channels and type of `shape`, from the library and on the device of `like`. */
PyObject *new_array(const held_array *like, const cvp_mat *shape, bool is_zeroed);

/* The GPU context on the current stream of the array's library and device. It lasts. */
void *context_for(const held_array *held);

void release_array(held_array *held);

#endif
