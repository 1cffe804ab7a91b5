#include "python/extension/call.h"

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/engine/calls/backend.h"
#include "python/extension/plan.h"
#include "python/extension/settings.h"
#include "python/host/describe.h"

typedef struct call {
    const request *asked;
    test_case settings;
    plan *plan;
    held_array *held; /* one for each operand; the inputs come first */
    int32_t held_count, held_room;
    held_array lead;      /* borrowed: an array on the device if there is any, whose library makes the outputs */
    held_array first_out; /* of `out`, which may be the only one on the device */
} call;

static held_array *next_held(call *c) {
    enum { USUAL_OPERANDS = 6 };
    if (c->held_count == c->held_room) {
        c->held_room = 2 * c->held_room + USUAL_OPERANDS;
        held_array *larger = allocate(c->held_room, sizeof *larger);
        for (int32_t i = 0; i < c->held_count; i++)
            larger[i] = c->held[i];
        free(c->held);
        c->held = larger;
    }
    c->held[c->held_count] = (held_array){0};
    return &c->held[c->held_count++];
}

/* None in a list is an image without a mask. */
static bool add_input(call *c, const cvp_field *field, PyObject *given) {
    held_array *held = next_held(c);
    held->field = field;
    return given == Py_None || hold_array(held, c->asked->libraries, given, field);
}

/* A loaded file comes as a pair, of which the suite reads the second, on the host. The caller keeps both alive. */
static bool add_loaded(call *c, const cvp_field *field, PyObject *pair) {
    held_array on_host = {0};
    PyObject *second = PyTuple_GetItem(pair, 1);
    const bool is_held = second && hold_array(&on_host, c->asked->libraries, second, field) &&
                         add_input(c, field, PyTuple_GetItem(pair, 0));
    if (is_held)
        c->held[c->held_count - 1].loaded = on_host.view;
    release_array(&on_host);
    return is_held;
}

static bool add_list(call *c, const cvp_field *field, PyObject *list) {
    const Py_ssize_t count = PySequence_Size(list), room = (Py_ssize_t)(field->bytes / sizeof(cvp_mat));
    if (room > 1 && count > room)
        return RAISE(PyExc_ValueError, "%s: has %zd arrays, and at most %zd are taken", field->name, count, room);
    /* A list gives the same outputs however long it is. */
    if (case_param(&c->settings, "with_image"))
        case_set(&c->settings, "with_image", 1);
    bool is_added = true;
    for (Py_ssize_t i = 0; is_added && i < count; i++) {
        PyObject *item = PySequence_GetItem(list, i);
        if (item == Py_None && !(field->flags & CVP_MASK))
            is_added = RAISE(PyExc_TypeError, "%s[%zd]: is None", field->name, i);
        else
            is_added = item && add_input(c, field, item);
        Py_XDECREF(item);
    }
    return is_added;
}

static bool add_given(call *c, const cvp_field *field, PyObject *given) {
    const bool is_list = field->flags & CVP_REPEATS && (PyList_Check(given) || PyTuple_Check(given));
    if (given == Py_None || (is_list && PySequence_Size(given) == 0))
        return field->flags & CVP_OPTIONAL || RAISE(PyExc_TypeError, "%s: needs an array", field->name);
    if (is_loaded(c->asked->routine, field))
        return add_loaded(c, field, given);
    return is_list ? add_list(c, field, given) : add_input(c, field, given);
}

static bool add_inputs(call *c) {
    Py_ssize_t place = 0;
    for (const cvp_field *field = c->asked->routine->contract->fields; field->name; field++) {
        if (!cvp_is_input(field))
            continue;
        PyObject *given = PyTuple_GetItem(c->asked->inputs, place++);
        if (!given || !add_given(c, field, given))
            return false;
    }
    return true;
}

static bool choose_lead(call *c) {
    c->lead = c->held[0];
    for (int32_t i = 1; i < c->held_count && c->lead.view.memory != CVP_DEVICE; i++)
        if (c->held[i].view.memory == CVP_DEVICE)
            c->lead = c->held[i];
    if (c->lead.view.memory == CVP_DEVICE || c->asked->out == Py_None || PyTuple_Size(c->asked->out) == 0)
        return true;
    static const cvp_field any = {.name = "out", .role = CVP_ROLE_OUTPUT};
    if (!hold_array(&c->first_out, c->asked->libraries, PyTuple_GetItem(c->asked->out, 0), &any))
        return false;
    if (c->first_out.view.memory == CVP_DEVICE)
        c->lead = c->first_out;
    return true;
}

static bool hold_given_output(call *c, int32_t index, Py_ssize_t place) {
    const operand *wanted = &c->plan->problem.operands[index];
    if (place >= PyTuple_Size(c->asked->out))
        return RAISE(PyExc_ValueError, "out: has no array for %s", wanted->name);
    held_array *held = &c->held[index];
    if (!hold_array(held, c->asked->libraries, PyTuple_GetItem(c->asked->out, place), c->plan->fields[index]))
        return false;
    const cvp_mat *has = &held->view, *needs = &wanted->mat;
    if (have_same_format(has, needs))
        return true;
    return RAISE(PyExc_ValueError, "out: %s is %lld x %lld x %d %s, and must be %lld x %lld x %d %s", wanted->name,
                 (long long)has->rows, (long long)has->cols, has->channels, cvp_type_name(has->type),
                 (long long)needs->rows, (long long)needs->cols, needs->channels, cvp_type_name(needs->type));
}

/* An updated output starts as zero. So do lists on the host, whose rows past their count are never written. */
static bool hold_new_output(call *c, int32_t index) {
    const operand *wanted = &c->plan->problem.operands[index];
    const bool on_host = c->lead.view.memory == CVP_HOST;
    const bool is_zeroed = wanted->role == ROLE_UPDATED || (on_host && case_param(&c->plan->problem.c, "capacity"));
    static const cvp_field pattern = {.name = "host"};
    held_array host = {0};
    const bool leaves_device = !on_host && wanted->placement != PLACE_WITH_BACKEND;
    PyObject *made = NULL;
    if (!leaves_device || hold_array(&host, c->asked->libraries, c->asked->host, &pattern))
        made = new_array(leaves_device ? &host : &c->lead, &wanted->mat, is_zeroed);
    const bool is_held = made && hold_array(&c->held[index], c->asked->libraries, made, c->plan->fields[index]);
    Py_XDECREF(made);
    release_array(&host);
    return is_held;
}

static bool add_outputs(call *c) {
    Py_ssize_t place = 0;
    for (int32_t i = c->plan->input_count; i < c->plan->problem.count; i++) {
        next_held(c);
        if (c->plan->problem.operands[i].role ==
            ROLE_INPUT) /* the suite spells out an optional count, which may stay away */
            continue;
        if (!(c->asked->out == Py_None ? hold_new_output(c, i) : hold_given_output(c, i, place++)))
            return false;
    }
    if (c->asked->out != Py_None && place != PyTuple_Size(c->asked->out))
        return RAISE(PyExc_ValueError, "out: has %zd arrays, and the call makes %zd", PyTuple_Size(c->asked->out),
                     place);
    return true;
}

/* Each library has a current stream of its own, and the call can follow only one. */
static bool gather_views(call *c) {
    for (int32_t i = 0; i < c->plan->problem.count; i++) {
        const held_array *held = &c->held[i];
        c->plan->views[i] = held->view;
        if (held->view.memory == CVP_DEVICE && (held->library != c->lead.library || held->device != c->lead.device))
            return RAISE(PyExc_ValueError, "%s: is from another library or device than the call's other tensors",
                         c->plan->problem.operands[i].name);
    }
    return true;
}

static bool run_on_host(const suite *routine, const void *args) {
    const cvp_call how = {.size = sizeof how, .routine = routine->name};
    PyThreadState *paused = PyEval_SaveThread();
    const cvp_status status = backend_routine(cvp_ref_backend(), routine->name).run(&how, args);
    PyEval_RestoreThread(paused);
    return succeeded(status);
}

/* It only enqueues. The interpreter's lock stays held, and so keeps threads apart that share a context. */
static bool run_on_device(const call *c, const void *args) {
    static cvp_backend_routine found[ROUTINE_COUNT];
    cvp_backend_routine *routine = &found[c->asked->number];
    if (!routine->run)
        *routine = backend_routine(cvp_gpu_backend(), c->asked->routine->name);
    const cvp_call how = {
        .size = sizeof how, .device = c->lead.device, .state = context_for(&c->lead), .routine = routine->name};
    return how.state && succeeded(routine->run(&how, args));
}

static bool run_once(call *c) {
    c->plan = plan_take(&c->settings, c->held, c->held_count);
    if (!c->plan || !add_outputs(c) || !gather_views(c))
        return false;
    void *args = plan_bind(c->plan);
    return read_channel_settings(c->asked->routine, c->asked->settings, c->held[0].view.channels, args) &&
           (c->lead.view.memory == CVP_HOST ? run_on_host(c->asked->routine, args) : run_on_device(c, args));
}

static void release_all_but(call *c, int32_t count) {
    while (c->held_count > count)
        release_array(&c->held[--c->held_count]);
}

/* On the device, reading the count would mean waiting for it. */
static bool run_until_all_fits(call *c) {
    const suite *routine = c->asked->routine;
    const bool may_enlarge = routine->enlarge && c->lead.view.memory == CVP_HOST && c->asked->out == Py_None;
    if (!run_once(c))
        return false;
    if (!may_enlarge || !routine->enlarge(&c->plan->problem, c->plan->views, &c->settings))
        return true;
    release_all_but(c, c->plan->input_count);
    plan_keep(c->plan);
    return run_once(c);
}

static PyObject *results_of(const call *c) {
    Py_ssize_t count = 0;
    for (int32_t i = 0; i < c->plan->problem.count; i++)
        count += c->plan->problem.operands[i].role != ROLE_INPUT;
    PyObject *arrays = PyTuple_New(count), *fields = PyBytes_FromStringAndSize(NULL, count);
    for (int32_t i = 0, place = 0; arrays && fields && i < c->plan->problem.count; i++) {
        if (c->plan->problem.operands[i].role == ROLE_INPUT)
            continue;
        Py_INCREF(c->held[i].array);
        PyTuple_SetItem(arrays, place, c->held[i].array);
        PyBytes_AsString(fields)[place++] = (char)(c->plan->fields[i] - c->asked->routine->contract->fields);
    }
    return Py_BuildValue("(NN)", arrays, fields);
}

PyObject *call_routine(const request *asked) {
    call c = {.asked = asked};
    const bool has_run = read_keywords(asked->routine, asked->settings, &c.settings) && add_inputs(&c) &&
                         choose_lead(&c) && run_until_all_fits(&c);
    PyObject *results = has_run ? results_of(&c) : NULL;

    plan_keep(c.plan);
    release_all_but(&c, 0);
    release_array(&c.first_out);
    free(c.held);
    return results;
}
