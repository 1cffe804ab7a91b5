/* A host plug-in with all the reference's routines. SPOIL says what becomes of the first value of the first output:
 *
 * value  it is far off    nudge  its last bit flips    stray  the byte before it changes    crash
 *
 * Only the first shapes that a routine meets in a folder are spoilt, so that the case which is saved stays as it was.
 */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/contracts/contract.h"
#include "cvparity/cvparity.h"

#define CONTRACT(routine, variants) &cvp_##routine##_contract,
static const cvp_contract *const contracts[] = {CVP_ROUTINES(CONTRACT)};

static const cvp_mat *matrix_of(const cvp_field *field, const void *args) {
    const bool is_view = field->kind == CVP_FIELD_MATRIX && field->bytes >= sizeof(cvp_mat); /* and no list */
    return is_view ? (const cvp_mat *)((const char *)args + field->offset) : NULL;
}

static bool has_first_shapes(const cvp_contract *contract, const void *args) {
    uint64_t shapes = 0;
    for (const cvp_field *field = contract->fields; field->name; field++) {
        const cvp_mat *m = matrix_of(field, args);
        if (m)
            shapes = shapes * 1000003 + (uint64_t)(m->rows * 10007 + m->cols * 101 + m->pitch);
    }
    char routine[128], mark[160];
    snprintf(routine, sizeof routine, "%s/%s", getenv("SPOIL_MARKS"), contract->name);
    snprintf(mark, sizeof mark, "%s/%" PRIx64, routine, shapes);
    struct stat found;
    return mkdir(routine, 0777) == 0 ? mkdir(mark, 0777) == 0 : stat(mark, &found) == 0;
}

static void spoil(const cvp_contract *contract, const void *args, const char *how) {
    for (const cvp_field *field = contract->fields; field->name; field++) {
        const cvp_mat *m = matrix_of(field, args);
        if (!m || field->role < CVP_ROLE_UPDATED || m->rows * m->cols == 0)
            continue;
        uint8_t *value = m->data;
        if (strcmp(how, "crash") == 0)
            raise(SIGSEGV);
        if (strcmp(how, "value") == 0)
            value[cvp_type_size(m->type) - 1] ^= 0x40;
        else
            value[strcmp(how, "stray") == 0 ? -1 : 0] ^= 1;
        return;
    }
}

static cvp_status run(const cvp_call *call, const void *args) {
    const cvp_backend_routine *own = cvp_ref_backend()->routines;
    while (strcmp(own->name, call->routine) != 0)
        own++;
    const cvp_status status = own->run(call, args);
    const char *how = getenv("SPOIL");
    for (int32_t i = 0; i < CVP_COUNT(contracts) && how && status.code == CVP_OK; i++)
        if (strcmp(contracts[i]->name, call->routine) == 0 && has_first_shapes(contracts[i], args))
            spoil(contracts[i], args, how);
    return status;
}

const cvp_backend *cvp_backend_entry(void) {
    static cvp_backend_routine rows[CVP_COUNT(contracts)];
    static const cvp_backend backend = {sizeof backend, sizeof *rows,    "spoilt",        "1",
                                        CVP_HOST,       CVP_COUNT(rows), .routines = rows};
    for (int32_t i = 0; i < CVP_COUNT(rows); i++)
        rows[i] = (cvp_backend_routine){contracts[i]->name, contracts[i]->args_size, .run = run};
    return &backend;
}
