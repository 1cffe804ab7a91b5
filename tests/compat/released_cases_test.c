/* A released id keeps its spelling, its defaults and its data, or stored runs would be compared with something else. */
#include <inttypes.h>
#include <stdio.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/engine/cases/suite.h"
#include "tests/testing.h"

/* FNV-1a, written here so that no change to the product can change it. */
static uint64_t digest_bytes(uint64_t digest, const void *bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return digest;
}

static uint64_t digest_inputs(const test_case *c) {
    problem p = {.c = *c};
    assert_ok(c->suite->generate(&p));
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (const operand *o = p.operands; o < p.operands + p.count; o++) {
        const int64_t shape[] = {o->mat.rows, o->mat.cols, o->mat.channels, o->mat.type};
        uint8_t bytes[sizeof shape];
        digest = digest_bytes(digest, memcpy(bytes, shape, sizeof shape), sizeof shape);
        if (o->mat.data)
            digest = digest_bytes(digest, o->mat.data, cvp_span_bytes(&o->mat));
    }
    problem_free(&p);
    return digest;
}

static test_case parse_canonical(const char *id) {
    test_case c;
    assert_ok(case_parse(id, &c));
    const case_id canonical = case_format(&c);
    assert_string_equal(canonical.text, id);
    return c;
}

/* Gives `check` the one or two words of each line but comments, and returns how many lines there were. */
static int32_t each_line(const char *path, void (*check)(const char *id, const char *second)) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    int32_t count = 0;
    for (char line[2048]; fgets(line, sizeof line, file);) {
        char id[1024], second[1024] = "";
        if (*line != '#' && sscanf(line, "%1023s %1023s", id, second) >= 1)
            check(id, second), count++;
    }
    fclose(file);
    return count;
}

static void check_defaults(const char *id, const char *spelled_out) {
    const test_case c = parse_canonical(id);
    test_case whole, bare;
    assert_ok(case_parse(spelled_out, &whole));
    assert_ok(case_parse(c.suite->name, &bare));
    if (!case_equals(&whole, &c) || !case_equals(&bare, &c))
        fail_msg("the defaults of %s are no longer %s", c.suite->name, spelled_out);
}

static void check_data(const char *id, const char *wanted) {
    const test_case c = parse_canonical(id);
    const uint64_t digest = digest_inputs(&c);
    if (digest != strtoull(wanted, NULL, 16))
        fail_msg("the inputs of %s have the digest %016" PRIx64 ", not %s", id, digest, wanted);
}

static void check_spelling(const char *id, const char *second) {
    (void)second;
    parse_canonical(id);
}

TEST(defaults_stay) {
    assert_int_equal(each_line(FROZEN "/defaults.txt", check_defaults), 41);
}

TEST(data_stay) {
    assert_int_equal(each_line(FROZEN "/data.txt", check_data), 493);
}

TEST(must_pass_ids_stay_canonical) {
    char *path = dataset_path("must-pass/1.txt");
    assert_int_equal(each_line(path, check_spelling), 16092);
    free(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(defaults_stay), cmocka_unit_test(data_stay),
                                       cmocka_unit_test(must_pass_ids_stay_canonical)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
