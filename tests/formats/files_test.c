#include "tests/testing.h"

#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/base/random.h"
#include "harness/formats/csv.h"
#include "harness/formats/npy.h"

static const char path[] = "files_test.tmp";

static FILE *create(void) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    return file;
}

static cvp_status read_npy(const char *dictionary, const char *data, size_t bytes, cvp_mat *mat) {
    FILE *file = create();
    fprintf(file, "\x93NUMPY%c%c%c%c%s", 1, 0, (int)strlen(dictionary), 0, dictionary);
    fwrite(data, 1, bytes, file);
    fclose(file);
    return npy_read(path, mat);
}

TEST(npy_round_trips_every_type_and_shape) {
    static uint64_t data[400];
    for (uint64_t round = 0; round < 200; round++) {
        for (int i = 0; i < 400; i++)
            data[i] = random_bits(round, i);
        const cvp_mat written =
            cvp_mat_view(data, random_below(1, round, 9), random_below(2, round, 9), 1 + (int)random_below(3, round, 4),
                         1 + random_below(4, round, 9), CVP_HOST);
        cvp_mat read;
        assert_ok(npy_write(path, &written));
        assert_ok(npy_read(path, &read));
        assert_true(read.rows == written.rows && read.cols == written.cols && read.channels == written.channels &&
                    read.type == written.type);
        assert_memory_equal(read.data, data, cvp_span_bytes(&written));
        free(read.data);
    }
}

TEST(npy_reads_fortran_order_and_big_endian) {
    cvp_mat mat;
    assert_ok(
        read_npy("{'descr': '>u2', 'fortran_order': True, 'shape': (2, 3), }", "\0\1\0\4\0\2\0\5\0\3\1\0", 12, &mat));
    assert_memory_equal(mat.data, ((uint16_t[]){1, 2, 3, 4, 5, 256}), 12);
    free(mat.data);
}

TEST(a_wrong_npy_names_its_fault) {
    cvp_mat mat;
    assert_refused(read_npy("{'descr': '<f4', 'shape': (9000000000, 8), }", "", 0, &mat), "claims 288000000000 bytes");
    assert_refused(read_npy("{'descr': '<c8', 'shape': (1, 1), }", "", 0, &mat), "'<c8'");
    assert_refused(read_npy("{'descr': '|u1', 'shape': (2, 1, 1, 1), }", "xy", 2, &mat), "shape");
    assert_refused(read_npy("{'descr': '|u1', 'shape': (-1, 1), }", "x", 1, &mat), "shape");
    assert_refused(read_npy("{'descr': '|u1'", "", 0, &mat), "no shape");
    assert_refused(npy_read("no such file", &mat), "'no such file': No such file");
}

TEST(csv_round_trips_awkward_text) {
    const char *const texts[] = {"plain", "a,b",   "say \"hi\"", "two\nlines", " padded ", "",   "é",
                                 "=1+1",  "'=1+1", "''-a",       "'",          "'quoted'", "-5", "'-5",
                                 "\t=a",  "\r",    " @a",        "-",          "\xff"};
    csv_row row = {.stream = create()};
    fputs("\xEF\xBB\xBFNumber,text\r\n", row.stream);
    for (int i = 0; i < CVP_COUNT(texts); i++) {
        csv_put_number(&row, i, 3);
        csv_put_text(&row, texts[i]);
        csv_end_row(&row);
    }
    fclose(row.stream);
    csv_table table;
    assert_ok(csv_read_table(path, &table));
    assert_int_equal(table.rows, CVP_COUNT(texts));
    for (int i = 0; i < CVP_COUNT(texts); i++)
        assert_string_equal(csv_cell(&table, i, "text"), texts[i]);
    assert_string_equal(csv_cell(&table, 3, "number"), "3");
    csv_free_table(&table);
}

TEST(a_wrong_csv_names_its_line) {
    const char *const wrong[] = {"a,b\n1,2\n1,\"2\n", "a,b\n\n1,2,3\n"};
    for (int i = 0; i < CVP_COUNT(wrong); i++) {
        FILE *file = create();
        fputs(wrong[i], file);
        fclose(file);
        csv_table table;
        assert_refused(csv_read_table(path, &table), "line 3");
        csv_free_table(&table);
    }
}

static void assert_quoted(void (*put)(FILE *, const char *), const char *text, const char *wanted) {
    char *quoted = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&quoted, &size);
    put(stream, text);
    fclose(stream);
    assert_string_equal(quoted, wanted);
    free(quoted);
}

static void put_cell(FILE *stream, const char *text) {
    csv_put_text(&(csv_row){.stream = stream}, text);
}

TEST(a_spreadsheet_sees_no_formula) {
    const char *const cells[][2] = {{"=A1", "'=A1"},        {"+1+1", "'+1+1"},   {"-1-1", "'-1-1"},
                                    {"@SUM", "'@SUM"},      {"\t1", "\"'\t1\""}, {"\r1", "\"'\r1\""},
                                    {" =A1", "' =A1"},      {"'=A1", "''=A1"},   {"a;=A1", "\"a;=A1\""},
                                    {"-1.5e-3", "-1.5e-3"}, {"-inf", "-inf"},    {"'text", "'text"}};
    for (int i = 0; i < CVP_COUNT(cells); i++)
        assert_quoted(put_cell, cells[i][0], cells[i][1]);
}

TEST(text_stays_text) {
    assert_quoted(put_shell_word, "knn/k=2", "knn/k=2");
    assert_quoted(put_shell_word, "it's $(x)", "'it'\\''s $(x)'");
    assert_quoted(put_xml_text, "<é&\x01\xff\xc3", "&#60;é&#38;???");
    assert_quoted(put_xml_text, "€😀é", "€😀é");
    /* Overlong, a surrogate, beyond Unicode, no XML character, and a control. */
    assert_quoted(put_xml_text, "\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xef\xbf\xbe \xc2\x85", "?? ??? ???? ??? ??");
    assert_quoted(put_gnuplot_string, "a`b`\"\n", "\"a\\140b\\140\\042?\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(npy_round_trips_every_type_and_shape),
                                       cmocka_unit_test(npy_reads_fortran_order_and_big_endian),
                                       cmocka_unit_test(a_wrong_npy_names_its_fault),
                                       cmocka_unit_test(csv_round_trips_awkward_text),
                                       cmocka_unit_test(a_wrong_csv_names_its_line),
                                       cmocka_unit_test(a_spreadsheet_sees_no_formula),
                                       cmocka_unit_test(text_stays_text)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failed;
}
