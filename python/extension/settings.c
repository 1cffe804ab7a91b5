#include "python/extension/settings.h"

#include <math.h>

#include "harness/engine/cases/param.h"
#include "python/host/describe.h"

static bool read_number(const char *name, PyObject *given, double *value) {
    *value = PyFloat_AsDouble(given);
    if (!PyErr_Occurred())
        return true;
    PyErr_Clear();
    return RAISE(PyExc_TypeError, "%s: must be a number, not %R", name, given);
}

static bool read_choice(const param *p, PyObject *given, double *value) {
    PyObject *word = PyObject_Str(given);
    PyObject *bytes = word ? PyUnicode_AsUTF8String(word) : NULL;
    char *text = NULL;
    const bool is_read =
        bytes && PyBytes_AsStringAndSize(bytes, &text, NULL) == 0 && succeeded(param_parse(p, text, value));
    Py_XDECREF(bytes);
    Py_XDECREF(word);
    return is_read;
}

static bool read_keyword(const param *p, PyObject *given, double *value) {
    if (given == Py_None && !p->fallback) {
        *value = (double)NAN;
        return true;
    }
    if (p->kind == PARAM_CHOICE)
        return read_choice(p, given, value);
    if (!read_number(p->key, given, value))
        return false;
    if (*value >= p->lowest && *value <= p->highest && (p->kind == PARAM_REAL || *value == floor(*value)))
        return true;
    return RAISE(PyExc_ValueError, "%s: %R is not %s", p->key, given, param_range(p).text);
}

static bool is_immutable(PyObject *given) {
    return given == Py_None || PyLong_CheckExact(given) || PyFloat_CheckExact(given) || PyUnicode_CheckExact(given) ||
           PyBool_Check(given);
}

/* Reading them would take a good part of a short call, so each keyword's last object is kept with its value. The
 * interpreter's lock guards them. */
bool read_keywords(const suite *routine, PyObject *settings, test_case *c) {
    static struct known_keywords {
        test_case c;
        PyObject *objects[CASE_MAX_PARAMS];
    } all_known[ROUTINE_COUNT];
    struct known_keywords *known = &all_known[suite_index(routine)];
    if (!known->c.suite)
        known->c = case_defaults(routine);
    *c = known->c;
    Py_ssize_t place = 0;
    for (int32_t i = 0; routine->params[i].key; i++) {
        if (!is_keyword(&routine->params[i]))
            continue;
        PyObject *given = PyTuple_GetItem(settings, place++);
        if (given && given == known->objects[i]) {
            c->values[i] = known->c.values[i];
            continue;
        }
        if (!given || !read_keyword(&routine->params[i], given, &c->values[i]))
            return false;
        if (is_immutable(given)) {
            Py_INCREF(given);
            Py_XDECREF(known->objects[i]);
            known->objects[i] = given;
            known->c.values[i] = c->values[i];
        }
    }
    return true;
}

static bool store_number(const cvp_field *field, PyObject *given, int32_t channel, void *args) {
    void *member = (uint8_t *)args + field->offset;
    double value = 0;
    if (!read_number(field->name, given, &value))
        return false;
    if (field->kind == CVP_FIELD_F64)
        ((double *)member)[channel] = value;
    else if (field->kind == CVP_FIELD_S32 && fabs(value) <= INT32_MAX && value == floor(value))
        ((int32_t *)member)[channel] = (int32_t)value;
    else
        return RAISE(PyExc_ValueError, "%s: %R is no whole number of 32 bits", field->name, given);
    return true;
}

static bool read_channels(const cvp_field *field, PyObject *given, int32_t channels, void *args) {
    const Py_ssize_t count = PySequence_Check(given) ? PySequence_Size(given) : -1;
    PyErr_Clear(); /* an array without dimensions has no length, and is a number */
    if (count >= 0 && count != channels)
        return RAISE(PyExc_ValueError, "%s: has %zd values for %d channels", field->name, count, channels);
    bool is_read = true;
    for (int32_t channel = 0; is_read && channel < channels; channel++) {
        PyObject *item = count >= 0 ? PySequence_GetItem(given, channel) : NULL;
        is_read = (count < 0 || item) && store_number(field, item ? item : given, channel, args);
        Py_XDECREF(item);
    }
    return is_read;
}

bool read_channel_settings(const suite *routine, PyObject *settings, int32_t channels, void *args) {
    Py_ssize_t place = 0;
    for (const param *p = routine->params; p->key; p++)
        place += is_keyword(p);
    for (const cvp_field *field = routine->contract->fields; field->name; field++) {
        if (!is_per_channel(field))
            continue;
        PyObject *given = PyTuple_GetItem(settings, place++);
        if (!given || !read_channels(field, given, channels, args))
            return false;
    }
    return true;
}
