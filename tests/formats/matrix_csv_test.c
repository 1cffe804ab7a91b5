#include "tests/testing.h"

#include <math.h>
#include <stdio.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/formats/matrix_csv.h"

/* `words` are the user's keys, parted by spaces. */
static cvp_status read_text(const char *text, const char *words, array *a) {
    *a = (array){0};
    char copy[200];
    snprintf(copy, sizeof copy, "%s", words);
    matrix_keys keys = {0};
    for (char *rest = copy, *word; (word = strtok_r(rest, " ", &rest));) {
        assert_true(is_matrix_key(word));
        CVP_TRY(matrix_keys_assign(&keys, word));
    }
    FILE *file = tmpfile();
    assert_non_null(file);
    fputs(text, file);
    rewind(file);
    const cvp_status status = matrix_csv_read_stream(file, "a.csv", &keys, a);
    fclose(file);
    return status;
}

static bool holds(const array *a, int64_t rows, int64_t cols, const double *wanted) {
    bool is_same = a->mat.rows == rows && a->mat.cols == cols && a->mat.type == CVP_F64;
    const double *got = a->mat.data;
    for (int64_t i = 0; is_same && i < rows * cols; i++)
        is_same = got[i] == wanted[i] || (isnan(got[i]) && isnan(wanted[i]));
    return is_same;
}

/* `matrix` is like "1 2/3 4". */
static void assert_reads(const char *text, const char *words, const char *matrix) {
    double wanted[32];
    int64_t count = 0, rows = 1;
    for (char *end = NULL; *matrix; matrix = end + (*end == '/')) {
        wanted[count++] = strtod(matrix, &end);
        rows += *end == '/';
    }
    array a;
    const cvp_status status = read_text(text, words, &a);
    if (status.code != CVP_OK || !holds(&a, rows, count / rows, wanted))
        fail_msg("with '%s', this is not read right:\n%s\n%s", words, text, status.message);
    free(a.mat.data);
}

TEST(every_way_to_save_it_gives_the_same_matrix) {
    static const char *const texts[] = {
        "1.125,-2.5,120000\n0,1,7\n",
        "\xEF\xBB\xBF+1,125;-2,5;1,2E+05\r\n\r\nFALSE;TRUE;7,0",
        "sep=;\na;b;c;;\n1,125;-2,5;120000;;\n0;1;7;;\n",
        "Camera; left, raw\n\nd0\td1\td2\n1,125\t-2,5\t120000\n0\t1\t7\n",
        "Camera, left\n,,\nx,y,z\n1.125,-2.5,120000\n0,1,7\n",
        "Descriptors,,\n,,\n1.125,-2.5,120000\n0,1,7\n",
        "Descriptors,,\n\"1,125\",\"-2,5\",120000\n0,1,7\n",
        ",0,1,2\n0,1.125,-2.5,120000\n1,0,1,7\n",
        ",x,y,z\n2026-01-01,1.125,-2.5,120000\n2026-01-02,0,1,7\n",
        "d1|d2|d10\n1.125|-2.5|120000\n0|1|7\n",
        "d0,d1,d0\n1.125,-2.5,120000\n0,1,7\n",
        "# made on Monday, twice\n# a,b,c\n1.125e+00,-2.5e+00,1.2e+05\n0,1,7\n",
        "1.125 -2.5e+00 1.2e+05\n0 1 7\n",
        "# name: \"A\", 2 x 3\n# columns: 3\n   1.125  -2.5   120000 \r\n\n   0       1          7\n# end; 5\n\n",
        "# d0 d1 d2\n1.125 -2.5 120000\n0 1 7\n",
        "# 2,3\n1.125,\t-2.5,\t120000\n# 4,5,6\n0,\t1,\t7\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1.125 -2.5 120000\n\"2\" 0 1 7\n",
        "V1\tV2\tV3\n\"a b\"\t1.1250\t-2.5\t120000\nc\t0\t1\t7\n",
        ";e1;e2;e3\n#1;1,125;-2,5;120000\n#2;FALSCH;WAHR;7\n",
    };
    for (int32_t i = 0; i < CVP_COUNT(texts); i++)
        assert_reads(texts[i], "", "1.125 -2.5 120000/0 1 7");
}

TEST(small_tables_of_whole_numbers_need_no_key) {
    static const char *const tables[][2] = {
        {"1,2\n3,4\n", "1 2/3 4"},
        {"1,2,3\n", "1 2 3"},
        {"1,2,3\n4,5,6\n7,8,9\n", "1 2 3/4 5 6/7 8 9"},
        {"1,2,1\n0,0,0\n-1,-2,-1\n", "1 2 1/0 0 0/-1 -2 -1"},
        {"0,1,0\n1,1,1\n0,1,0\n", "0 1 0/1 1 1/0 1 0"},
        {"38,45,58,73,86,96\n37,46,60,73,85,94\n", "38 45 58 73 86 96/37 46 60 73 85 94"},
        {"12,30\n7,4\n", "12 30/7 4"},
        {"d0,d1,d2\n0,1,2\n5,4,3\n", "0 1 2/5 4 3"},
        {"0.0\n1.0\n", "0/1"},
        {"0e0 1e0\n5e0 3e0\n", "0 1/5 3"},
        {"5\n7\n\n", "5/7"},
        {".9,.1,10\n-.1,.9,20\n0,0,1\n", ".9 .1 10/-.1 .9 20/0 0 1"},
        {"a,b,c\n0,1,2\n\n3,4,5\n", "0 1 2/3 4 5"},
    };
    for (int32_t i = 0; i < CVP_COUNT(tables); i++)
        assert_reads(tables[i][0], "", tables[i][1]);
}

TEST(a_file_with_two_readings_is_refused_and_each_key_gives_one) {
    static const struct {
        const char *text, *given, *place, *keys[2], *readings[2];
    } files[] = {
        {"0,1,2\n4,6,5\n", "", "line 1", {"header=yes", "header=no"}, {"4 6 5", "0 1 2/4 6 5"}},
        {"0,1,3\n9,6,5\n", "", "line 1", {"header=yes", "header=no"}, {"9 6 5", "0 1 3/9 6 5"}},
        {"17,3\n.5,2.0\n", "", "line 1", {"header=yes", "header=no"}, {".5 2", "17 3/.5 2"}},
        {"0\n5\n", "", "line 1", {"header=yes", "header=no"}, {"5", "0/5"}},
        {"0,1\n5,6\n0,1\n", "header=yes", "line 3", {"header=repeated", "header=once"}, {"5 6", "5 6/0 1"}},
        {"a,a\n0,1\n.5,.25\n", "", "line 2", {"skip=2", "header=once"}, {".5 .25", "0 1/.5 .25"}},
        {".5,.1,.2\n0,1,2\n", "", "line 2", {"skip=2", "header=no"}, {".5 .1 .2", ".5 .1 .2/0 1 2"}},
        {"level_0,index,d0\n0,9,.5\n", "", "line 1", {"columns=3..3", "columns=all"}, {".5", "0 9 .5"}},
        {"d0,d1,t\n1,2,3\n", "", "line 1", {"columns=1..2", "columns=all"}, {"1 2", "1 2 3"}},
        {"0,5,9\n7,3,1\n", "", "line 1", {"header=yes", "header=no"}, {"7 3 1", "0 5 9/7 3 1"}},
        {"90,17,40\n0,1,2\n", "", "line 2", {"skip=2", "header=no"}, {"90 17 40", "90 17 40/0 1 2"}},
        {"row,col\n5,6\n", "", "line 1", {"columns=2..2", "columns=all"}, {"6", "5 6"}},
        {"0,7,7\n1,8,8\n2,9,9\n", "", "line 1", {"columns=2..3", "columns=all"}, {"7 7/8 8/9 9", "0 7 7/1 8 8/2 9 9"}},
        {".5,.1,.4,.6,7e0\n.2,.3,.7,.8,3e0\n",
         "",
         "line 1",
         {"columns=1..4", "columns=all"},
         {".5 .1 .4 .6/.2 .3 .7 .8", ".5 .1 .4 .6 7/.2 .3 .7 .8 3"}},
        {"d1,d10,d2\n1,3,2\n", "", "line 1", {"columns=sorted", "columns=all"}, {"1 2 3", "1 3 2"}},
        {"a,b\n1,2\n,\n", "", "line 3", {"empty=nan", "empty=skip"}, {"1 2/nan nan", "1 2"}},
        {"a\n\"\"\n2\n", "", "line 2", {"empty=nan", "empty=skip"}, {"nan/2", "2"}},
        {"a b\n \n1 2\n", "", "line 2", {"empty=nan", "empty=skip"}, {"nan nan/1 2", "1 2"}},
        {",,\n5,9,7\n", "", "line 1", {"empty=nan", "empty=skip"}, {"nan nan nan/5 9 7", "5 9 7"}},
        {"1.5,2.5,\n", "", "line 1", {"empty=nan", "empty=skip"}, {"1.5 2.5 nan", "1.5 2.5"}},
        {"3,5\n1,25\n", "", "line 1", {"decimal=comma", "separator=comma"}, {"3.5/1.25", "3 5/1 25"}},
        {"1 234\n12 500\n", "", "line 1", {"separator=none", "separator=space"}, {"1234/12500", "1 234/12 500"}},
    };
    for (int32_t i = 0; i < CVP_COUNT(files); i++) {
        array a;
        const cvp_status status = read_text(files[i].text, files[i].given, &a);
        assert_refused(status, files[i].place);
        for (int32_t way = 0; way < 2; way++) {
            assert_contains(status.message, files[i].keys[way]);
            assert_reads(files[i].text, files[i].keys[way], files[i].readings[way]);
        }
    }
}

TEST(keys_choose_lines_and_columns) {
    assert_reads("2 3\nid,d2,d1\nx,4,NA\nTotal,4,0\n", "skip=1,4.. columns=2..,sorted empty=nan", "nan 4");
    assert_reads("d0,d1,t,d2\n1,2,3,4\n", "columns=1..2,4..", "1 2 4");
    assert_reads("5\n\n7\n", "empty=skip", "5/7");
    assert_reads("5|6|7\n", "separator=bar columns=3,1", "7 5");
    assert_reads("1.125\t2.250\n", "decimal=point", "1.125 2.25");
    assert_reads("1,5 2,25\n", "decimal=comma", "1.5 2.25");
    assert_reads("\"1,125\",\"2,250\"\n", "decimal=comma", "1.125 2.25");
    assert_reads("Wert\n1 234,5\n7\n", "separator=none", "1234.5/7");
}

TEST(a_wrong_file_or_key_is_refused_with_its_cause) {
    static const char *const wrong[][3] = {
        {"", "", "has no row of numbers"},
        {"a,b\n", "", "has no row of numbers"},
        {"0,1\n", "header=yes", "has no row of numbers"},
        {"d0,d1,t,d2,d3\n1,2,3,4,5\n", "", "line 1: column 3 may be an index"},
        {"a\n1.5\n\n2.5\n", "", "line 4: in one column, the blank above may be NaN"},
        {"12 500\n730\n", "", "add separator=none"},
        {"1207,9,50\n1033,80,4\n1950,7,61\n1400,33,2\n", "", "add columns=2..3"},
        {"1 2 3\n# note\n4  6\n", "", "line 3: the row has 2 cells"},
        {"d0,d1\n7,5,6\n", "", "line 1: column 1 may be an index"},
        {"NA,NA\n4,5\n", "", "line 1: column 1: the cell is 'NA', which is not a number; mend it, or add empty=nan"},
        {"#DIV/0!,#N/A\n4,5\n", "", "line 1: column 1: the cell is '#DIV/0!'"},
        {"4,5\n#N/A,5\n", "", "line 2: column 1: the cell is '#N/A'"},
        {"−1,−2\n4,5\n", "", "line 1: column 1"},
        {"\"1,234.5\"\n4\n", "", "thousands separators"},
        {"Wert\n3,5\n1,2\n", "", "line 2: each row may be one number or several; add decimal=comma"},
        {"1,2,3\n\n4,5\n", "", "line 3: the row has 2 cells, and line 1 has 3"},
        {"1,2\n4,5,6\n", "", "line 2: the row has 3 cells"},
        {"1,,3\n", "", "line 1: column 2: the cell is empty"},
        {"1,2x,3\n4,5,6\n", "header=no", "line 1: column 2: the cell is '2x'"},
        {"cat,2,9\ndog,5,6\n", "", "add columns=2..3"},
        {"3,200,90\n1,17,250\n4,99,31\n1,8,140\n5,77,60\n9,240,12\n2,50,181\n6,130,7\n", "", "add columns=2..3"},
        {"a,b\npx,px\n4,5\n", "", "or add skip=2"},
        {"id,a\n7,5\nTotal,5\n", "", "line 3: the row may be totals"},
        {"4\t1,234\n", "", "or add decimal=comma"},
        {"4,5\n4,0x10\n", "", "'0x10', which is not a number"},
        {"4.5,1e999\n", "", "too large"},
        {"4.5,5\n", "columns=2..3", "has no column 3"},
        {"4.5,5\n", "columns=0", "counted from 1"},
        {"4.5,5\n", "columns=2..1", "not a list"},
        {"4.5,5\n", "skip=2", "has no line 2"},
        {"4.5,5\n", "header=0", "must be one of no yes"},
    };
    for (int32_t i = 0; i < CVP_COUNT(wrong); i++) {
        array a;
        assert_refused(read_text(wrong[i][0], wrong[i][1], &a), wrong[i][2]);
        assert_null(a.mat.data);
    }
}

enum { MOST_ROWS = 12, MOST_COLS = 20 };

/* A data frame, and how it is saved. */
typedef struct frame {
    int64_t rows, cols, dropped, nan_row, appended_at; /* the last three may be -1 */
    enum { NO_NAMES, NUMBERS, SERIES, NAMINGS } names;
    enum { NO_INDEX, UNNAMED, RESET, INDEXINGS } index;
    bool is_whole;
    char separator;
    double values[MOST_ROWS * MOST_COLS];
} frame;

static int64_t sometimes_below(uint64_t seed, uint64_t draw, int64_t limit) {
    return random_below(seed, draw, 4) == 0 ? random_below(~seed, draw, limit) : -1;
}

static frame draw_frame(uint64_t seed) {
    frame f = {.rows = 4 + random_below(seed, 0, MOST_ROWS - 3),
               .cols = 5 + random_below(seed, 1, MOST_COLS - 4),
               .names = random_below(seed, 2, NAMINGS),
               .index = random_below(seed, 3, INDEXINGS),
               .is_whole = random_below(seed, 4, 2),
               .separator = ",;\t"[random_below(seed, 5, 3)]};
    f.dropped = sometimes_below(seed, 6, f.cols);
    f.nan_row = sometimes_below(seed, 7, f.rows);
    f.appended_at = f.names == NO_NAMES ? -1 : sometimes_below(seed, 8, f.rows);
    for (int64_t i = 0; i < f.rows * f.cols; i++) {
        const double value = (double)random_below(seed, 100 + (uint64_t)i, 256);
        f.values[i] = f.is_whole ? value : value / 64;
        if (i / f.cols == f.nan_row)
            f.values[i] = NAN;
    }
    return f;
}

static void put_header(FILE *text, const frame *f) {
    if (f->index != NO_INDEX)
        fprintf(text, "%s%c", f->index == RESET ? "level_0" : "", f->separator);
    for (int32_t col = 0; col < f->cols; col++)
        fprintf(text, "%s%d%c", f->names == SERIES ? "d" : "", col + (f->dropped >= 0 && col >= f->dropped),
                col + 1 < f->cols ? f->separator : '\n');
}

static char *save_frame(const frame *f) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&text, &size);
    for (int32_t row = 0; row < f->rows; row++) {
        if (f->names != NO_NAMES && (row == 0 || row == f->appended_at))
            put_header(stream, f);
        if (f->index != NO_INDEX)
            fprintf(stream, "%d%c", row, f->separator);
        for (int64_t col = 0; col < f->cols; col++) {
            if (row != f->nan_row)
                fprintf(stream, "%.*f", f->is_whole ? 0 : 6, f->values[row * f->cols + col]);
            fputc(col + 1 < f->cols ? f->separator : '\n', stream);
        }
    }
    fclose(stream);
    return text;
}

/* The key among those that the message offers which is true of the frame. */
static const char *true_key(const frame *f, const char *message) {
    if (strstr(message, "header=repeated"))
        return "header=repeated";
    if (strstr(message, "header=no"))
        return f->names == NUMBERS ? "header=yes" : "header=no";
    if (strstr(message, "empty=nan"))
        return "empty=nan";
    assert_contains(message, "columns=");
    return f->index == NO_INDEX ? "columns=all" : "columns=2..";
}

TEST(a_saved_frame_is_read_right_or_asks_for_the_keys_that_make_it_so) {
    enum { FRAMES = 2000, MOST_QUESTIONS = 4 };
    for (uint64_t seed = 0; seed < FRAMES; seed++) {
        const frame f = draw_frame(seed);
        char *text = save_frame(&f), keys[200] = "";
        array a;
        int32_t questions = 0;
        for (cvp_status status; (status = read_text(text, keys, &a)).code != CVP_OK; questions++) {
            if (questions == MOST_QUESTIONS)
                fail_msg("'%s' does not settle this:\n%s%s", keys, text, status.message);
            append_text(keys, sizeof keys, " %s", true_key(&f, status.message));
        }
        const bool is_plain = f.names != NUMBERS && f.index == NO_INDEX && f.nan_row < 0 && f.appended_at < 1;
        if (!holds(&a, f.rows, f.cols, f.values) || (is_plain && questions > 0))
            fail_msg("with '%s', this is misread or should need no key:\n%s", keys, text);
        free(a.mat.data);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_save_it_gives_the_same_matrix),
        cmocka_unit_test(small_tables_of_whole_numbers_need_no_key),
        cmocka_unit_test(a_file_with_two_readings_is_refused_and_each_key_gives_one),
        cmocka_unit_test(keys_choose_lines_and_columns),
        cmocka_unit_test(a_wrong_file_or_key_is_refused_with_its_cause),
        cmocka_unit_test(a_saved_frame_is_read_right_or_asks_for_the_keys_that_make_it_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
