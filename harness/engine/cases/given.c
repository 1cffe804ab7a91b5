#include "harness/engine/cases/given.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/random.h"

/* Above those to which a worker's own are moved. */
enum { LOWEST_DESCRIPTOR = 16 };

/* Its values follow it. */
typedef struct stored_input {
    int64_t field, rows, cols, channels, type;
} stored_input;

/* Stored runs have it in their ids, so it never changes. */
static uint64_t add_bytes(uint64_t digest, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        digest = random_bits(digest ^ word, 0);
    }
    return digest;
}

static void put_input(FILE *stream, const problem *p, const operand *o, uint64_t *digest) {
    const cvp_contract *contract = p->c.suite->contract;
    const cvp_mat *mat = &o->mat;
    const stored_input head = {cvp_operand_named(contract, o->name) - contract->fields, mat->rows, mat->cols,
                               mat->channels, mat->type};
    fwrite(&head, sizeof head, 1, stream);
    const int64_t shape[] = {mat->rows, mat->cols, mat->channels, mat->type};
    *digest = add_bytes(random_key(*digest, o->name), shape, sizeof shape);
    for (int64_t row = 0; row < mat->rows && !cvp_is_empty(mat); row++) {
        fwrite(cvp_row(mat, row), (size_t)cvp_row_bytes(mat), 1, stream);
        *digest = add_bytes(*digest, cvp_row(mat, row), (size_t)cvp_row_bytes(mat));
    }
}

cvp_status given_store(const problem *p, int32_t *descriptor, uint64_t *digest) {
    FILE *stream = fdopen(memfd_create("inputs", MFD_CLOEXEC), "wb");
    if (!stream)
        return io_failure("keep", "the inputs");
    *digest = 0;
    /* In the contract's order, so that the order of the user's words does not count. */
    for (const cvp_field *field = p->c.suite->contract->fields; field->name; field++)
        for (const operand *o = p->operands; o < p->operands + p->count; o++)
            if (cvp_is_input(field) && strcmp(o->name, field->name) == 0)
                put_input(stream, p, o, digest);
    *digest += *digest == 0;
    *descriptor = fflush(stream) == 0 && !ferror(stream) ? fcntl(fileno(stream), F_DUPFD, LOWEST_DESCRIPTOR) : -1;
    const cvp_status status = *descriptor < 0 ? io_failure("keep", "the inputs") : cvp_ok();
    fclose(stream);
    return status;
}

static bool read_at(int32_t descriptor, int64_t *offset, void *bytes, int64_t size) {
    for (int64_t done = 0, got = 0; done < size; done += got, *offset += got) {
        got = pread(descriptor, (uint8_t *)bytes + done, (size_t)(size - done), *offset);
        if (got <= 0)
            return false;
    }
    return true;
}

cvp_status given_load(int32_t descriptor, problem *p) {
    int64_t offset = 0;
    p->has_other_data = true;
    for (stored_input head; read_at(descriptor, &offset, &head, sizeof head);) {
        const char *name = p->c.suite->contract->fields[head.field].name;
        cvp_mat mat = shape_of(head.rows, head.cols, (int32_t)head.channels, (cvp_type)head.type);
        CVP_TRY(problem_add(p, name, ROLE_INPUT, mat, &mat));
        if (!read_at(descriptor, &offset, mat.data, (int64_t)matrix_bytes(&mat)))
            return io_failure("read", name);
    }
    return cvp_ok();
}

work case_estimate(const test_case *c) {
    for (const param *p = c->suite->params; p->key; p++)
        if (p->flags & PARAM_HEADLINE && case_leaves_open(c, p))
            return (work){.unit = CVP_CEILING_COUNT};
    return c->suite->estimate(c);
}
