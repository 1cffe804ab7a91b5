#include "python/extension/arrays.h"

#include "core/base/types.h"
#include "python/host/describe.h"
#include "python/host/dlpack.h"

/* No real stride comes near it. CuPy exports a negative one as a vast positive number. */
static const int64_t LONGEST_STRIDE = INT64_C(1) << 48;

typedef enum fit { FITS, NEEDS_COPY, REFUSED } fit;

static const dl_tensor *tensor_in(PyObject *capsule, bool *is_read_only) {
    if (PyCapsule_IsValid(capsule, DL_VERSIONED_CAPSULE)) {
        const dl_versioned *versioned = PyCapsule_GetPointer(capsule, DL_VERSIONED_CAPSULE);
        *is_read_only = versioned->flags & DL_READ_ONLY;
        if (versioned->major == DL_MAJOR_VERSION)
            return &versioned->tensor;
    }
    const dl_managed *managed = PyCapsule_GetPointer(capsule, DL_CAPSULE);
    return managed ? &managed->tensor : NULL;
}

static bool read_format(const dl_tensor *t, const cvp_field *field, held_array *held) {
    const bool is_flags = t->type.code == DL_BOOL && t->type.bits == 8 && field->flags & CVP_MASK;
    const cvp_type type = is_flags ? CVP_U8 : type_of_dlpack(t->type);
    if (type == CVP_TYPE_UNSET)
        return RAISE(PyExc_TypeError, "%s: no routine takes an array of this dtype; convert it", field->name);
    if (t->dimensions < 1 || t->dimensions > 3)
        return RAISE(PyExc_ValueError, "%s: has %d dimensions, and must be (rows, cols) or (rows, cols, channels)",
                     field->name, t->dimensions);
    const int64_t channels = t->dimensions == 3 ? t->shape[2] : 1;
    if (channels < 1 || channels > MOST_CHANNELS)
        return RAISE(PyExc_ValueError, "%s: its last axis has %lld channels, not 1 to %d", field->name,
                     (long long)channels, MOST_CHANNELS);
    const bool on_host = t->device_kind == DL_CPU || t->device_kind == DL_CUDA_PINNED;
    if (!on_host && t->device_kind != DL_CUDA && t->device_kind != DL_CUDA_MANAGED)
        return RAISE(PyExc_TypeError, "%s: is neither on the host nor on a CUDA device", field->name);

    const bool is_row = t->dimensions == 1;
    void *data = t->data ? (uint8_t *)t->data + t->byte_offset : NULL;
    const bool is_empty_list = is_row && t->shape[0] == 0 && field->flags & (CVP_LISTED | CVP_ON_HOST);
    held->view = cvp_mat_view(data, is_row ? !is_empty_list : t->shape[0], t->shape[is_row ? 0 : 1], (int32_t)channels,
                              type, on_host ? CVP_HOST : CVP_DEVICE);
    held->device = t->device;
    return true;
}

/* False if the rows are not aligned, packed and in rising order. The stride of an axis of one says nothing. */
static bool read_pitch(const dl_tensor *t, cvp_mat *view) {
    const int64_t size = cvp_type_size(view->type);
    if (cvp_is_empty(view))
        return true;
    if ((uintptr_t)view->data % (uintptr_t)size != 0)
        return false;
    if (!t->strides)
        return true;
    if (view->channels > 1 && t->strides[2] != 1)
        return false;
    if (view->cols > 1 && t->strides[t->dimensions == 1 ? 0 : 1] != view->channels)
        return false;
    if (view->rows == 1)
        return true;
    if (t->strides[0] < view->cols * view->channels || t->strides[0] > LONGEST_STRIDE)
        return false;
    view->pitch = t->strides[0] * size;
    return true;
}

/* NULL if the library has none that serves. */
static const dl_exchange *exchange_of(const held_array *held) {
    PyObject *capsule = PyTuple_GetItem(held->library, LIBRARY_EXCHANGE);
    if (!PyCapsule_IsValid(capsule, DL_EXCHANGE_CAPSULE))
        return NULL;
    const dl_exchange *exchange = PyCapsule_GetPointer(capsule, DL_EXCHANGE_CAPSULE);
    return exchange->major == DL_MAJOR_VERSION && exchange->describe ? exchange : NULL;
}

static bool needs_packing(const held_array *held, PyObject *object) {
    PyObject *asks = PyTuple_GetItem(held->library, LIBRARY_NEEDS_PACKING);
    if (asks == Py_None)
        return false;
    PyObject *answer = PyObject_CallFunctionObjArgs(asks, object, NULL);
    const bool is_needed = answer != Py_False;
    Py_XDECREF(answer);
    return is_needed;
}

/* The tensor lies in `room`, or in a capsule that the held array keeps. */
static const dl_tensor *export_tensor(held_array *held, PyObject *object, dl_tensor *room, bool *is_read_only) {
    const dl_exchange *exchange = exchange_of(held);
    Py_CLEAR(held->owner);
    if (exchange) {
        Py_INCREF(object);
        held->owner = object;
        return exchange->describe(object, room) == 0 ? room : NULL;
    }
    held->owner = PyObject_CallFunctionObjArgs(PyTuple_GetItem(held->library, LIBRARY_EXPORT), object, NULL);
    return held->owner ? tensor_in(held->owner, is_read_only) : NULL;
}

static fit take_view(held_array *held, PyObject *object, const cvp_field *field) {
    if (needs_packing(held, object))
        return PyErr_Occurred() ? REFUSED : NEEDS_COPY;
    dl_tensor room;
    bool is_read_only = false;
    const dl_tensor *t = export_tensor(held, object, &room, &is_read_only);
    if (!t)
        return PyErr_ExceptionMatches(PyExc_BufferError) ? NEEDS_COPY : REFUSED;
    if (!read_format(t, field, held))
        return REFUSED;
    if (is_read_only && field->role >= CVP_ROLE_UPDATED) {
        PyErr_Format(PyExc_ValueError, "%s: is read-only", field->name);
        return REFUSED;
    }
    return read_pitch(t, &held->view) ? FITS : NEEDS_COPY;
}

bool hold_array(held_array *held, PyObject *libraries, PyObject *object, const cvp_field *field) {
    Py_INCREF(object);
    held->array = object;
    held->field = field;
    held->library = PyObject_GetItem(libraries, (PyObject *)Py_TYPE(object));
    const fit first = held->library ? take_view(held, object, field) : REFUSED;
    if (first != NEEDS_COPY)
        return first == FITS;
    PyErr_Clear();
    if (field->role >= CVP_ROLE_UPDATED)
        return RAISE(PyExc_ValueError,
                     "%s: is written in place, so it must be a writable array whose rows are "
                     "packed, aligned and in rising order",
                     field->name);

    PyObject *copy = PyObject_CallFunctionObjArgs(PyTuple_GetItem(held->library, LIBRARY_PACK), object, NULL);
    const fit second = copy ? take_view(held, copy, field) : REFUSED;
    Py_XDECREF(copy);
    if (second != NEEDS_COPY)
        return second == FITS;
    PyErr_Clear();
    return RAISE(PyExc_TypeError, "%s: is no array of numbers with packed, aligned rows", field->name);
}

PyObject *new_array(const held_array *like, const cvp_mat *shape, bool is_zeroed) {
    const long long rows = shape->rows, cols = shape->cols;
    const int device = like->view.memory == CVP_DEVICE ? like->device : -1;
    PyObject *sizes = Py_BuildValue(shape->channels > 1 ? "(LLi)" : "(LL)", rows, cols, shape->channels);
    return PyObject_CallFunction(PyTuple_GetItem(like->library, LIBRARY_ALLOCATE), "OiNsO", like->array, device, sizes,
                                 cvp_type_name(shape->type), is_zeroed ? Py_True : Py_False);
}

static void *ask_for_context(const held_array *held) {
    PyObject *capsule = PyObject_CallFunction(PyTuple_GetItem(held->library, LIBRARY_CONTEXT), "i", held->device);
    void *context = capsule ? PyCapsule_GetPointer(capsule, CONTEXT_CAPSULE) : NULL;
    Py_XDECREF(capsule);
    return context;
}

void *context_for(const held_array *held) {
    static struct {
        int32_t device;
        void *stream, *context;
    } last; /* the interpreter's lock guards it */
    const dl_exchange *exchange = exchange_of(held);
    void *stream = NULL;
    if (exchange && exchange->current_stream(DL_CUDA, held->device, &stream) != 0)
        return NULL;
    if (exchange && last.context && last.device == held->device && last.stream == stream)
        return last.context;
    void *context = ask_for_context(held);
    if (exchange) {
        last.device = held->device;
        last.stream = stream;
        last.context = context;
    }
    return context;
}

void release_array(held_array *held) {
    Py_CLEAR(held->owner);
    Py_CLEAR(held->library);
    Py_CLEAR(held->array);
}
