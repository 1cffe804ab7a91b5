/* The digests of the data.txt files. */
#ifndef TESTS_COMPAT_INPUT_DIGEST_H
#define TESTS_COMPAT_INPUT_DIGEST_H

#include <string.h>

#include "harness/engine/cases/suite.h"

/* FNV-1a, written here so that no change to the product can change it. */
static inline uint64_t digest_bytes(uint64_t digest, const void *bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return digest;
}

static inline cvp_status digest_inputs(const test_case *c, uint64_t *result) {
    problem p = {.c = *c};
    CVP_TRY(c->suite->generate(&p));
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (const operand *o = p.operands; o < p.operands + p.count; o++) {
        const int64_t shape[] = {o->mat.rows, o->mat.cols, o->mat.channels, o->mat.type};
        uint8_t bytes[sizeof shape];
        digest = digest_bytes(digest, memcpy(bytes, shape, sizeof shape), sizeof shape);
        if (o->mat.data)
            digest = digest_bytes(digest, o->mat.data, cvp_span_bytes(&o->mat));
    }
    problem_free(&p);
    *result = digest;
    return cvp_ok();
}

#endif
