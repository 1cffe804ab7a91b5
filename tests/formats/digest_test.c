#include "harness/results/digest.h"

#include "harness/base/memory.h"
#include "tests/testing.h"

static uint64_t digest_of(const char *text) {
    csv_table table;
    const cvp_csv_form form = {.needed = (const char *const[]){"case", NULL}};
    assert_ok(cvp_csv_with_header("a table", format_text("%s", text), form, &table));
    const uint64_t digest = table_digest(&table, table.rows);
    csv_free_table(&table);
    return digest;
}

#define HEADER "case,verdict,median_ns,operations,error,detail\n"
#define FIRST "knn/len=1,pass,5792,137438953472,1.192e-07,\n"
#define SECOND "knn/len=2,fail,,,0.5,off by one\n"

TEST(a_spreadsheets_saving_keeps_the_digest) {
    static const char *const saved[] = {
        HEADER SECOND FIRST, HEADER "knn/len=1,pass,5792.00,1.37439E+11,1.19E-07,\n" SECOND,
        ("Error;Operations;Median_ns;Verdict;Case;mine\r\n1,19E-07;1,37439E+11;5,792E+03;PASS;\"knn/len=1\";a note\r\n"
         ";;;fail;knn/len=2;\r\n")};
    for (int32_t i = 0; i < CVP_COUNT(saved); i++)
        assert_int_equal(digest_of(saved[i]), digest_of(HEADER FIRST SECOND));
}

TEST(another_value_changes_the_digest) {
    static const char *const changed[] = {HEADER FIRST,
                                          HEADER FIRST SECOND SECOND,
                                          HEADER FIRST "knn/len=2,pass,,,0.5,off by one\n",
                                          HEADER "knn/len=1,pass,5793,137438953472,,\n" SECOND,
                                          HEADER "knn/len=1,pass,5792,137437953472,,\n" SECOND,
                                          HEADER "knn/len=2,pass,5792,137438953472,,\nknn/len=1,fail,,,,\n"};
    for (int32_t i = 0; i < CVP_COUNT(changed); i++)
        assert_int_not_equal(digest_of(changed[i]), digest_of(HEADER FIRST SECOND));
}

/* If these changed, every stored run would read as damaged. */
TEST(digests_stay_as_they_were_stored) {
    assert_string_equal(digest_text(digest_of(HEADER FIRST SECOND)).text, "x1e2430f4be4b30a2");
    run_file facts = run_file_new(".", "check");
    run_file_set(&facts, "device", "A card");
    run_file_set_own(&facts, "memory", "device");
    run_file_set_own(&facts, "rows", "2");
    assert_string_equal(digest_text(facts_digest(&facts, "check")).text, "x8367c13af425dd56");
    run_file_free(&facts);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_spreadsheets_saving_keeps_the_digest),
                                       cmocka_unit_test(another_value_changes_the_digest),
                                       cmocka_unit_test(digests_stay_as_they_were_stored)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
