#include "tests/testing.h"

#include <ftw.h>
#include <math.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/memory_limit.h"
#include "harness/base/paths.h"
#include "harness/engine/cases/suite.h"

static void put(const char *folder, const char *name, const char *text) {
    assert_ok(make_folder(folder));
    char *path = format_text("%s/%s", folder, name);
    FILE *file = fopen(path, "we");
    free(path);
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static double limit_of(const char *membership) {
    put("groups", "membership", membership);
    return control_group_limit("groups/membership", "groups");
}

TEST(the_lowest_limit_above_the_process_counts) {
    put("groups/job", "memory.max", "3000\n");
    put("groups/job/step", "memory.max", "5000\n");
    put("groups/job/step/task", "memory.max", "max\n");
    put("groups/other", "memory.max", "1000\n");
    assert_true(limit_of("0::/job/step/task\n") == 3000);
    assert_true(isinf(limit_of("0::/\n")));
    assert_true(isinf(control_group_limit("groups/absent", "groups")));
}

TEST(a_container_of_version_1_shows_its_group_at_the_top) {
    put("groups/memory", "memory.limit_in_bytes", "7000\n");
    assert_true(limit_of("5:cpu,cpuacct:/other\n4:memory:/docker/a:b\nnonsense\n") == 7000);
}

TEST(a_vast_output_is_refused_before_any_input_exists) {
    problem p = {0};
    assert_ok(case_parse("distances/type=u8/norm=l1/len=1/nq=9000000/nt=9000000", &p.c));
    assert_int_equal(p.c.suite->generate(&p).code, CVP_OUT_OF_MEMORY);
    assert_int_equal(p.count, 0);
    problem_free(&p);
}

TEST(operands_that_fit_one_by_one_are_refused_together) {
    int64_t fitting = 1;
    while (memory_admits("", 2 * (double)fitting).code == CVP_OK)
        fitting *= 2;
    problem p = {0};
    const cvp_mat shape = shape_of(1, fitting, 1, CVP_U8);
    assert_ok(problem_add(&p, "first", ROLE_OUTPUT, shape, NULL));
    assert_contains(problem_add(&p, "second", ROLE_OUTPUT, shape, NULL).message, "GB with its working copies");
    problem_free(&p);
}

/* Two inputs of `share` times the limit each, of which one is also the output. */
static cvp_code foresee_in_place(double share) {
    double most = 1e6;
    while (memory_admits("", 1.01 * most).code == CVP_OK)
        most *= 1.01;
    problem p = {0};
    assert_ok(case_parse("min/type=u8/cn=1/rows=65536/in_place=1", &p.c));
    case_set(&p.c, "cols", floor(share * most / 65536));
    const cvp_code code = problem_add(&p, "first", ROLE_OUTPUT, shape_of(1, 1, 1, CVP_U8), NULL).code;
    problem_free(&p);
    return code;
}

TEST(an_operand_that_is_read_and_written_counts_once) {
    assert_int_equal(foresee_in_place(0.45), CVP_OK);
    assert_int_equal(foresee_in_place(0.55), CVP_OUT_OF_MEMORY);
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place) {
    (void)found, (void)kind, (void)place;
    return remove(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_limit_above_the_process_counts),
        cmocka_unit_test(a_container_of_version_1_shows_its_group_at_the_top),
        cmocka_unit_test(a_vast_output_is_refused_before_any_input_exists),
        cmocka_unit_test(operands_that_fit_one_by_one_are_refused_together),
        cmocka_unit_test(an_operand_that_is_read_and_written_counts_once),
    };
    char scratch[] = "/tmp/cvparity-groups-XXXXXX";
    if (!mkdtemp(scratch) || chdir(scratch) != 0)
        return 1;
    const int32_t failed = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failed;
}
