/* A released id keeps its spelling, its defaults and its data, or stored runs would be compared with something else.
 * frozen.sh sees that the files themselves stay whole. */
#include <inttypes.h>
#include <stdio.h>

#include "harness/base/memory.h"
#include "harness/results/case_lists.h"
#include "tests/compat/input_digest.h"
#include "tests/testing.h"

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
    uint64_t digest = 0;
    assert_ok(digest_inputs(&c, &digest));
    if (digest != strtoull(wanted, NULL, 16))
        fail_msg("the inputs of %s have the digest %016" PRIx64 ", not %s", id, digest, wanted);
}

TEST(defaults_stay) {
    assert_int_equal(each_line(FROZEN "/1.0/defaults.txt", check_defaults), 41);
    assert_true(each_line(FROZEN "/1.1/defaults.txt", check_defaults) > 41);
}

TEST(data_stay) {
    assert_int_equal(each_line(FROZEN "/1.0/data.txt", check_data), 493);
    assert_true(each_line(FROZEN "/1.1/data.txt", check_data) > 493);
}

TEST(must_pass_ids_stay_canonical) {
    text_pool ids = {0};
    assert_ok(must_pass_read("1", &ids));
    assert_int_equal(ids.count, 16092);
    assert_ok(must_pass_read("2", &ids));
    assert_true(ids.count > 16092);
    for (int64_t i = 0; i < ids.count; i++)
        parse_canonical(ids.texts[i]);
    text_pool_free(&ids);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(defaults_stay), cmocka_unit_test(data_stay),
                                       cmocka_unit_test(must_pass_ids_stay_canonical)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
