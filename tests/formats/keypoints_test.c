#include "tests/testing.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "cvparity/surf.h"
#include "harness/base/random.h"
#include "harness/formats/picture.h"
#include "harness/routines/surf/keypoints.h"

enum { SIDE = 41 };

static const char path[] = "keypoints_test.tmp";

static cvp_mat list_of(void *keypoints, int64_t count) {
    return cvp_mat_view(keypoints, count, CVP_KEYPOINT_COLUMNS, 1, CVP_F32, CVP_HOST);
}

static cvp_status read_text(const char *text, cvp_mat *list) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
    return keypoints_read(path, list);
}

TEST(every_value_survives_the_round_trip) {
    static uint32_t bits[500 * CVP_KEYPOINT_COLUMNS] = {0x7FC00000, 0xFF800000, 0x80000000};
    for (int i = 3; i < CVP_COUNT(bits); i++)
        bits[i] = (uint32_t)random_bits(1, i) & ~(UINT32_C(1) << (23 + i % 8)); /* finite */
    for (int count = 0; count <= 500; count += 500) {
        const cvp_mat written = list_of(bits, count);
        cvp_mat read;
        assert_ok(keypoints_write(path, &written));
        assert_ok(keypoints_read(path, &read));
        assert_int_equal(read.rows, count);
        assert_memory_equal(read.data, bits, cvp_span_bytes(&written));
        free(read.data);
    }
}

TEST(spreadsheet_habits_give_the_same_list) {
    static const char *const texts[] = {
        "x,y,size\n1.125,2.5,9\n3,4,15\n",
        "\xEF\xBB\xBFSize, Y ,note,X\r\n9,2.5,\"a;b\",1.125\r\n15,4,,3",
        "\n;;\nx;y;size\n1,125;2,5;9\n \n\n3;4;15;\n",
        "x;y;size\n1.125;2.5;9\n3;4;1.5E+01\n",
        "note\tx\ty\tsize\n\t1,125\t2,5\t9\nb\t3\t4\t15\n",
        "\"x\",\"y\",\"size\"\n\"1,125\",\"2,5\",9\n3,4,15\n",
        "# from frame 12\n# x,y,size\n1.125e+00,2.5e+00,9\n3,4,15\n",
        "# x y size\n1.125e+00 2.5e+00 9\n3 4 15\n",
        "# x y size\n1.125,2.5,9\n3,4,15\n",
        "# x, y, size\n1.125 2.5 9\n3 4 15\n",
        "# x,y,size\r\n1.125 2.5 9\r\n3 4 15\r\n",
        "    x    y  size \n1.125  2.5     9\n    3    4    15\n",
        "# x,y,size\nsize,y,x\n9,2.5,1.125\n15,4,3\n",
    };
    const cvp_keypoint wanted[] = {{1.125F, 2.5F, 9, -1, 0, 0, 0}, {3, 4, 15, -1, 0, 0, 0}};
    for (int i = 0; i < CVP_COUNT(texts); i++) {
        cvp_mat list;
        assert_ok(read_text(texts[i], &list));
        assert_int_equal(list.rows, 2);
        assert_memory_equal(list.data, wanted, sizeof wanted);
        free(list.data);
    }
}

TEST(a_wrong_list_names_its_line_and_fault) {
    static const char *const wrong[][2] = {
        {"", "is empty: it has no header with the column 'x'"},
        {"\nx,y\n1,2\n", "line 2: the header has no column 'size'"},
        {"x,y,size,X\n1,2,9,4\n", "line 1: the header names 'X' twice"},
        {"x,y,size\n1,2,9\n\n1,2\n", "line 4: size is empty"},
        {"x,y,size\n1,2px,9\n", "line 2: y is '2px'"},
        {"x,y,size\n1,2,1e99\n", "line 2: size is 1e+99"},
        {"x,y,size\n1,5,2,9\n", "line 2: more fields"},
        {"x,y,size\n\"1,234\",2,9\n", "line 2: x is '1,234'"},
        {"x;y;size\n1.234;2;9\n", "line 2: x is '1.234'"},
        {"x;y;size\n1,5;2;9\n1.234,5;2;9\n", "line 3: x is '1.234,5'"},
    };
    for (int i = 0; i < CVP_COUNT(wrong); i++) {
        cvp_mat list;
        assert_refused(read_text(wrong[i][0], &list), wrong[i][1]);
        assert_null(list.data);
    }
}

TEST(an_empty_row_is_nan_or_blank_as_the_user_says) {
    cvp_mat list;
    assert_refused(read_text("x,y,size\n1,2,9\n,,\n3,4,15\n", &list), "line 3: the empty cells may be NaN or blank");
    for (empty_key said = EMPTY_NAN; said <= EMPTY_SKIP; said++) {
        assert_ok(keypoints_read_with(path, &(matrix_keys){.empty = said}, &list));
        const cvp_keypoint *read = list.data;
        assert_int_equal(list.rows, said == EMPTY_NAN ? 3 : 2);
        assert_true(read[list.rows - 1].x == 3 && (said == EMPTY_SKIP || isnan(read[1].x)));
        free(list.data);
    }
}

/* On black, so whatever is not zero was drawn. */
static void assert_drawn(int cols, const int (*marked)[2], const int (*blank)[2]) {
    cvp_mat drawing;
    assert_ok(picture_read_grey(path, &drawing));
    assert_true(drawing.rows == SIDE && drawing.cols == cols);
    const uint8_t *pixels = drawing.data;
    for (int i = 0; i < 3; i++) {
        assert_true(pixels[marked[i][1] * cols + marked[i][0]] > 50);
        assert_int_equal(pixels[blank[i][1] * cols + blank[i][0]], 0);
    }
    free(drawing.data);
}

TEST(drawings_show_size_angle_and_partner) {
    static uint8_t black[SIDE * SIDE];
    const cvp_mat image = cvp_mat_view(black, SIDE, SIDE, 1, CVP_U8, CVP_HOST);
    cvp_keypoint keypoints[] = {{20, 20, 20, 90, 0, 0, 1}, {NAN, 1, 9, 0, 0, 0, 0}, {-1e30F, 3e38F, 9, 0, 0, 0, 0}};
    const cvp_mat list = list_of(keypoints, CVP_COUNT(keypoints));
    assert_ok(keypoints_draw(path, &image, &list));
    assert_drawn(SIDE, (const int[][2]){{30, 20}, {20, 10}, {20, 25}}, (const int[][2]){{20, 15}, {25, 20}, {33, 20}});

    const cvp_mat matches = cvp_mat_view((int32_t[]){0, -1, 7}, 3, 1, 1, CVP_S32, CVP_HOST);
    assert_ok(keypoints_draw_matches(path, (cvp_mat[]){image, image}, (cvp_mat[]){list, list}, &matches));
    assert_drawn(2 * SIDE, (const int[][2]){{10, 20}, {40, 20}, {71, 20}},
                 (const int[][2]){{15, 20}, {40, 23}, {66, 20}});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_value_survives_the_round_trip),
                                       cmocka_unit_test(spreadsheet_habits_give_the_same_list),
                                       cmocka_unit_test(a_wrong_list_names_its_line_and_fault),
                                       cmocka_unit_test(an_empty_row_is_nan_or_blank_as_the_user_says),
                                       cmocka_unit_test(drawings_show_size_angle_and_partner)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failed;
}
