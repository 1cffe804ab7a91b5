/* cvparity._native, on Python's stable ABI. */
#include "python/extension/call.h"

#include "core/base/types.h"
#include "cvparity/gpu.h"
#include "cvparity/version.h"
#include "python/extension/arrays.h"

static bool find_routine(int32_t number, const suite **routine) {
    if (number < 0 || number >= ROUTINE_COUNT)
        return RAISE(PyExc_IndexError, "there is no routine %d", number);
    *routine = all_suites[number];
    return true;
}

static PyObject *as_tuple(PyObject *out) {
    if (out != Py_None && !PyTuple_Check(out))
        return PyList_Check(out) ? PyList_AsTuple(out) : PyTuple_Pack(1, out);
    Py_INCREF(out);
    return out;
}

/* PyArg_ParseTuple is slow. Whatever is no tuple is refused where it is read. */
static PyObject *call(PyObject *module, PyObject *arguments) {
    (void)module;
    enum { NUMBER, INPUTS, SETTINGS, OUT, LIBRARIES, HOST, ARGUMENT_COUNT };
    if (PyTuple_Size(arguments) != ARGUMENT_COUNT)
        return PyErr_Format(PyExc_TypeError, "call takes %d arguments", ARGUMENT_COUNT);
    request asked = {.number = (int32_t)PyLong_AsLong(PyTuple_GetItem(arguments, NUMBER)),
                     .inputs = PyTuple_GetItem(arguments, INPUTS),
                     .settings = PyTuple_GetItem(arguments, SETTINGS),
                     .libraries = PyTuple_GetItem(arguments, LIBRARIES),
                     .host = PyTuple_GetItem(arguments, HOST)};
    if (!find_routine(asked.number, &asked.routine))
        return NULL;
    asked.out = as_tuple(PyTuple_GetItem(arguments, OUT));
    PyObject *results = asked.out ? call_routine(&asked) : NULL;
    Py_XDECREF(asked.out);
    return results;
}

static PyObject *load(PyObject *module, PyObject *arguments) {
    (void)module;
    int number = 0;
    const char *name = NULL, *path = NULL;
    const suite *routine = NULL;
    array loaded = {0};
    if (!PyArg_ParseTuple(arguments, "isy", &number, &name, &path) || !find_routine(number, &routine))
        return NULL;
    if (!routine->load)
        return PyErr_Format(PyExc_ValueError, "%s loads no files", routine->name);
    if (!succeeded(routine->load(name, path, &(matrix_keys){0}, &loaded)))
        return NULL;
    PyObject *bytes = PyByteArray_FromStringAndSize(loaded.mat.data, cvp_span_bytes(&loaded.mat));
    free(loaded.mat.data);
    return Py_BuildValue("(NLs)", bytes, (long long)loaded.mat.rows, cvp_type_name(loaded.mat.type));
}

/* The context is never destroyed. That would wait for its stream, which may be gone, and take the scratch memory from
 * under graphs that were captured. */
static PyObject *open_context(PyObject *module, PyObject *arguments) {
    (void)module;
    int device = 0;
    PyObject *address = NULL;
    if (!PyArg_ParseTuple(arguments, "iO", &device, &address))
        return NULL;
    void *stream = PyLong_AsVoidPtr(address);
    cvp_gpu_context *context = NULL;
    if (PyErr_Occurred() || !succeeded(cvp_gpu_create_on_stream(device, stream, &context)))
        return NULL;
    return PyCapsule_New(context, CONTEXT_CAPSULE, NULL);
}

static PyMethodDef functions[] = {
    {"call", call, METH_VARARGS, "Runs a routine; see python/extension/call.h."},
    {"load", load, METH_VARARGS, "Reads a routine's file: its bytes, rows and type."},
    {"open_context", open_context, METH_VARARGS, "A GPU context on a device and a stream."},
    {0},
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "cvparity._native", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddStringConstant(module, "VERSION", CVP_VERSION) != 0)
        Py_CLEAR(module);
    return module;
}
