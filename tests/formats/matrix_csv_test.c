#include "tests/testing.h"

#include <stdio.h>

#include "harness/formats/matrix_csv.h"

static FILE *create(void) {
    FILE *file = tmpfile();
    assert_non_null(file);
    return file;
}

static cvp_status read_and_close(FILE *file, cvp_mat *mat) {
    rewind(file);
    const cvp_status status = matrix_csv_read_stream(file, "a.csv", mat);
    fclose(file);
    return status;
}

static cvp_status read_text(const char *text, cvp_mat *mat) {
    FILE *file = create();
    fputs(text, file);
    return read_and_close(file, mat);
}

TEST(every_way_to_save_it_gives_the_same_matrix) {
    static const char *const texts[] = {
        "1.125,-2.5,120000\n0,1,7\n",
        "\xEF\xBB\xBF+1,125;-2,5;1,2E+05;;\r\n;;;;\r\n\r\nFALSE;TRUE;7,0;;",
        "sep=;\na;b;c\n1,125;-2,5;120000\n0;1;7\n",
        "Camera; left, raw\n\nd0\td1\td2\n1,125\t-2,5\t120000\n0\t1\t7\n",
        "Descriptors,,\n\"1,125\",\"-2,5\",120000\n0,1,7\n",
        ",0,1,2\n0,1.125,-2.5,120000\n1,0,1,7\n",
        "Unnamed: 0,0,1,2,Label\n0,1.125,-2.5,120000,cat\n1,0,1,7,\n",
        "d0, image_id ,d1,d2\n1.125,41,-2.5,120000\n0,42,1,7\n",
        "D10,d2,d1,id\n120000,-2.5,1.125,a\n7,1,0,b\n",
        ";0,0;1,0;2,0\n0,0;1,125;-2,5;120000,0\n1,0;0,0;1,0;7,0\n",
        "# made on Monday, twice\n# id,a,b,c\n5,1.125e+00,-2.5e+00,1.2e+05\n9,0,1,7\n",
        "1.125 -2.5e+00 1.2e+05\n0 1 7\n",
        "# name: \"A\", 2 x 3\n# columns: 3\n   1.125  -2.5   120000 \r\n\n   0       1          7\n# end; 5\n\n",
        "# id d0 d1 d2\n5 1.125 -2.5 120000\n9 0 1 7\n",
        "# 2,3\n1.125,\t-2.5,\t120000\n# 4,5,6\n0,\t1,\t7\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1.125 -2.5 120000\n\"2\" 0 1 7\n",
        "V1\tV2\tV3\n\"a b\"\t1.1250\t-2.5\t120000\nc\t0\t1\t7\n",
        "id;e1;e2;e3\n#1;1,125;-2,5;120000\n#2;FALSCH;WAHR;7\n",
    };
    const double wanted[] = {1.125, -2.5, 120000, 0, 1, 7};
    for (int32_t i = 0; i < CVP_COUNT(texts); i++) {
        cvp_mat mat;
        assert_ok(read_text(texts[i], &mat));
        assert_true(mat.rows == 2 && mat.cols == 3 && mat.type == CVP_F64);
        assert_memory_equal(mat.data, wanted, sizeof wanted);
        free(mat.data);
    }
}

TEST(column_numbers_above_fractions_are_a_header) {
    for (int32_t start = 0; start < 3; start++) {
        FILE *file = create();
        for (int32_t row = 0; row < 2; row++)
            for (int32_t col = 0; col < 16; col++)
                fprintf(file, "%d%s%c", start + col, row ? ".5" : "", col < 15 ? ',' : '\n');
        cvp_mat mat;
        assert_ok(read_and_close(file, &mat));
        assert_true(mat.rows == 1 && mat.cols == 16 && ((const double *)mat.data)[15] == start + 15.5);
        free(mat.data);
    }
}

TEST(the_remedies_that_messages_name_work) {
    static const struct {
        const char *text;
        int64_t cols;
        double last;
    } mended[] = {{"sep=;\nWert\n0,25\n0,05\n", 1, 0.05}, {"d0,d1\n0,25\n0,05\n", 2, 5}, {"d0\n0\n0.5\n", 1, 0.5}};
    for (int32_t i = 0; i < CVP_COUNT(mended); i++) {
        cvp_mat mat;
        assert_ok(read_text(mended[i].text, &mat));
        assert_true(mat.rows == 2 && mat.cols == mended[i].cols);
        assert_true(((const double *)mat.data)[2 * mat.cols - 1] == mended[i].last);
        free(mat.data);
    }
}

TEST(what_may_not_be_data_is_refused_with_its_line) {
    static const char *const wrong[][2] = {
        {"", "has no row of numbers"},
        {"a,b\n", "has no row of numbers"},
        {"1 2 3\n# note\n4  6\n", "line 3: the row has 2 cells"},
        {"d0,d1\n7,5,6\n", "line 2: the row has 3 cells"},
        {"NA,NA\n4,5\n", "line 1: column 1: the cell is 'NA'"},
        {"#DIV/0!,#N/A\n4,5\n", "line 1: column 1: the cell is '#DIV/0!'"},
        {"4,5\n#N/A,5\n", "line 2: column 1: the cell is '#N/A'"},
        {"−1,−2\n4,5\n", "line 1: column 1"},
        {"\"1,234.5\"\n4\n", "thousands separators"},
        {"0\n0.5\n", "line 1: 0 may be the columns' names"},
        {"0,25\n0,5\n0,25\n", "line 1: the comma may be a decimal mark"},
        {"3,5\n1,05\n", "the comma may be a decimal mark"},
        {"3,5\n-0,5\n", "the comma may be a decimal mark"},
        {"Wert\n3,5\n1,25\n", "line 2: the comma may be a decimal mark"},
        {"1,2,3\n\n4,5\n", "line 3: the row has 2 cells, and line 1 has 3"},
        {"1,2\n4,5,6\n", "line 2: the row has 3 cells"},
        {"a,b\n\"r1\",5,6\n", "line 2: the row has 3 cells, and line 1 has 2"},
        {"1,,3\n", "line 1: column 2: the cell is empty"},
        {"1,2x,3\n4,5,6\n", "line 1: column 2: the cell is '2x'"},
        {"cat,2,3\ndog,5,6\n", "needs the header 'label'"},
        {"0,1,2\n4,5,6\n", "line 1: 0 and the numbers after it may be the columns' names"},
        {"0,7,7\n1,8,8\n2,9,9\n", "line 1: column 1 counts the rows"},
        {"d0,d1,kind\n4,5,6\n", "line 1: column 3, 'kind', is not numbered"},
        {"a,b\npx,px\n4,5\n", "line 2: a second row of names"},
        {"id,a\n7,5\nTotal,5\n", "line 3: a row of totals"},
        {"4\t1,234\n", "line 1: column 2: the cell is '1,234', where ',' may part thousands"},
        {"4,0x10\n", "'0x10', which is not a number"},
        {"4,1e999\n", "too large"},
    };
    for (int32_t i = 0; i < CVP_COUNT(wrong); i++) {
        cvp_mat mat;
        assert_refused(read_text(wrong[i][0], &mat), wrong[i][1]);
        assert_null(mat.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_way_to_save_it_gives_the_same_matrix),
                                       cmocka_unit_test(column_numbers_above_fractions_are_a_header),
                                       cmocka_unit_test(the_remedies_that_messages_name_work),
                                       cmocka_unit_test(what_may_not_be_data_is_refused_with_its_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
