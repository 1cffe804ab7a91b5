/* With an argument, runs in that locale, as a host program of the library may. */
#include "tests/testing.h"

#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "core/dispatch/table_rules.h"
#include "core/text/csv_table.h"

static cvp_status parse(const char *bytes, size_t size, cvp_csv *csv) {
    char *text = NULL;
    assert_ok(cvp_text_decode("t.csv", bytes, size, &text));
    return cvp_csv_with_header("t.csv", text, (cvp_csv_form){.needed = (const char *const[]){"id", "x", NULL}}, csv);
}

static cvp_status first_x(const cvp_csv *csv, double *x) {
    return cvp_csv_blame(csv, 0, cvp_csv_number(csv, "x", cvp_csv_at(csv, 0, cvp_csv_column(csv, "x")), x));
}

static void expect_sample(const char *bytes, size_t size, int64_t line) {
    cvp_csv csv;
    double x = 0;
    assert_ok(parse(bytes, size, &csv));
    assert_int_equal(csv.rows, 2);
    assert_string_equal(cvp_csv_at(&csv, 0, cvp_csv_column(&csv, "id")), "é");
    assert_int_equal(cvp_csv_row(&csv, 0).line, line);
    assert_ok(first_x(&csv, &x));
    assert_true(x == 1.125);
    cvp_csv_free(&csv);
}

TEST(every_way_to_save_it_gives_the_same_table) {
    static const struct {
        const char *text;
        int64_t line;
    } files[] = {{"id,x\né,1.125\nb,2\n", 2},
                 {"\xEF\xBB\xBF\" X \", ID ,,\r\n,,,\r\n1.125,é,,\r\n \r\n2,\"b\r\nc\"", 3},
                 {"sep=|\rid|x\ré|1.1250\rb|2\r", 3},
                 {"Times, in \"ns;\n;\nid;x\né;1,125\nb;2\n", 4},
                 {"# a, b\nid;x\né;1.125\nb;2.5\n", 3},
                 {"Title\t\t\n\tid\tx\n0\té\t1,125\n1\tb\t2,5E+00\n", 3},
                 {"note; or not,id,x\n,é,\"1,125\"\n,b,\"2,5\"\n", 2}};
    for (int32_t i = 0; i < CVP_COUNT(files); i++)
        expect_sample(files[i].text, strlen(files[i].text), files[i].line);
}

TEST(utf16_is_read_in_either_byte_order) {
    static const char latin1[] = "id\tx\r\n\xE9\t1.1250\r\nb\t2\r\n";
    for (size_t low = 0; low < 2; low++) {
        char bytes[2 * sizeof latin1] = "";
        bytes[low] = '\xFF';
        bytes[1 - low] = '\xFE';
        for (size_t i = 0; latin1[i]; i++)
            bytes[2 + 2 * i + low] = latin1[i];
        expect_sample(bytes, sizeof bytes, 2);
        char *text = NULL;
        assert_refused(cvp_text_decode("t.csv", bytes, sizeof bytes - 5, &text), "line 3: its UTF-16 is damaged");
        assert_refused(cvp_text_decode("t.csv", bytes + 2, sizeof bytes - 2, &text), "line 1: this is not UTF-8 text");
    }
}

TEST(an_ambiguous_file_is_refused_with_its_line) {
    static const char *const wrong[][2] = {
        {"a,1\nid,x\nz,2\n", "line 1: a row of 2 cells is above the header, which is line 2"},
        {"Title\nid;y\na;1\n", "line 2: the header has no column 'x'"},
        {"id,x,\na,1,5\n", "line 2: more fields than the header"},
        {"id,x\na,\"1\nb,2\n", "line 2: a quote"},
        {"id,x\na,\"1,234\"\n", "line 2: x is '1,234', where ',' may part thousands"},
        {"id;x\na;1.234\n", "line 2: x is '1.234', where"},
        {"id\tx\na\t1.234\n", "line 2: x is '1.234', where"},
        {"id,x\na,1.234\nb,1.234.567\n", "line 2: x is '1.234', where"},
        {"id;x\na;1,234\nb;1,234.5\n", "line 2: x is '1,234', where"},
        {"id;x\na;1.234,5\n", "without thousands separators"},
        {"id;x\na;1\xC2\xA0"
         "234\n",
         "without thousands separators"},
        {"id,x\na,TRUE\n", "not a number"},
    };
    for (int32_t i = 0; i < CVP_COUNT(wrong); i++) {
        cvp_csv csv;
        double x = 0;
        const cvp_status status = parse(wrong[i][0], strlen(wrong[i][0]), &csv);
        assert_refused(status.code == CVP_OK ? first_x(&csv, &x) : status, wrong[i][1]);
        cvp_csv_free(&csv);
    }
}

TEST(a_file_over_its_limit_is_refused) {
    char path[] = "/tmp/cvparity-text-XXXXXX", *text = NULL;
    const int descriptor = mkstemp(path);
    assert_int_equal(dprintf(descriptor, "%*s", 1 << 20, ""), 1 << 20);
    assert_ok(cvp_text_read(path, 1, &text));
    assert_int_equal(strlen(text), 1 << 20);
    free(text);
    assert_int_equal(dprintf(descriptor, " "), 1);
    assert_refused(cvp_text_read(path, 1, &text), "the limit for such a file is 1 MiB");
    assert_refused(cvp_text_read("/dev/zero", 1, &text), "too large");
    assert_null(text);
    close(descriptor);
    unlink(path);
}

static bool knows_all(const void *context, const char *routine, const char *variant) {
    (void)context, (void)routine, (void)variant;
    return true;
}

static cvp_status parse_rule(const char *work, cvp_table **table) {
    char text[128];
    snprintf(text, sizeof text, "Tuned on Monday;;\nVariant;ROUTINE;Work;# why\nlegacy;knn;%s;slow\n", work);
    return cvp_table_parse(text, strlen(text), "t.csv", knows_all, NULL, table);
}

TEST(a_rule_keeps_its_number_or_is_refused) {
    static const char *const same[] = {"120000", "1.2E+05", "1,2E+05", "120000.0", "120000,00"};
    cvp_table *table = NULL;
    for (int32_t i = 0; i < CVP_COUNT(same); i++) {
        assert_ok(parse_rule(same[i], &table));
        assert_string_equal(table->rows[0].rule.condition, "work=120000");
        assert_true(table->rows[0].conditions[0].lowest == 120000 && table->rows[0].conditions[0].highest == 120000);
        cvp_table_free(table);
    }
    static const char *const wrong[][2] = {{"01.02.2026", "a date"},   {"1-Feb", "a date"},
                                           {"2/1/26", "a date"},       {"1.000", "thousands"},
                                           {"129.", "line 3: work"},   {".64", "not a whole number"},
                                           {"1.37439E+11", "rounded"}, {"1..2,000", "line 3: work"}};
    for (int32_t i = 0; i < CVP_COUNT(wrong); i++)
        assert_refused(parse_rule(wrong[i][0], &table), wrong[i][1]);
}

static void a_message_has_a_decimal_point(void **state) {
    (void)state;
    assert_string_equal(cvp_fail(CVP_BAD_ARGUMENT, "h is %g", -1.5).message, "h is -1.5");
}

int main(int count, char **arguments) {
    if (count > 1 && !(setlocale(LC_ALL, arguments[1]) && *localeconv()->decimal_point == ',')) {
        fprintf(stderr, "%s is no locale with a decimal comma\n", arguments[1]);
        return 1;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_way_to_save_it_gives_the_same_table),
                                       cmocka_unit_test(utf16_is_read_in_either_byte_order),
                                       cmocka_unit_test(an_ambiguous_file_is_refused_with_its_line),
                                       cmocka_unit_test(a_message_has_a_decimal_point),
                                       cmocka_unit_test(a_file_over_its_limit_is_refused),
                                       cmocka_unit_test(a_rule_keeps_its_number_or_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
