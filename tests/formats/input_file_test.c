/* The user's arrays: formats, refusals, limits and conversions. */
#include "tests/testing.h"

#include <math.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/formats/input_file.h"

static const char path[] = "input_file_test.tmp";

/* The file is `length` bytes long, with a hole after those given. */
static cvp_status read_padded(const char *prefix, const void *bytes, size_t count, int64_t length, array *a) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_true(fwrite(bytes, 1, count, file) == count && fclose(file) == 0 && truncate(path, length) == 0);
    char *name = format_text("%s%s", prefix, path);
    const cvp_status status = input_file_read(name, &(reading){0}, a);
    free(name);
    unlink(path);
    return status;
}

static cvp_status read_bytes(const char *prefix, const void *bytes, size_t count, array *a) {
    return read_padded(prefix, bytes, count, (int64_t)count, a);
}

/* Its data are `bytes` zeros. */
static cvp_status read_npy(const char *type, const char *shape, int64_t bytes, array *a) {
    char header[160];
    const int32_t length = snprintf(header, sizeof header, "\x93NUMPY\3%c\x74%c%c%c{'descr': %s, 'shape': %-100s", 0, 0,
                                    0, 0, type, shape);
    assert_true(length >= 128);
    return read_padded("", header, 128, 128 + bytes, a);
}

TEST(npy_shapes_and_types) {
    static const struct {
        const char *type, *shape, *name;
        int64_t rows, cols, channels, bytes;
    } files[] = {{"'<u8'", "(2, 3)", "u64", 2, 3, 1, 48},      {"'f4'", "( 2L,\t3L )", "f32", 2, 3, 1, 24},
                 {"'|b1'", "(5,)", "u8", 1, 5, 1, 5},          {"'<f8'", "(0,)", "f64", 0, 0, 1, 0},
                 {"'<f2'", "(1, 2, 8)", "f16", 2, 8, 1, 32},   {"'|u1'", "(1, 2, 4)", "u8", 1, 2, 4, 8},
                 {"'>u4'", "(1, 2, 2, 3)", "u32", 2, 2, 3, 48}};
    for (int32_t i = 0; i < CVP_COUNT(files); i++) {
        array a;
        assert_refused(read_npy(files[i].type, files[i].shape, files[i].bytes + 1, &a), "a second numpy.save()");
        assert_ok(read_npy(files[i].type, files[i].shape, files[i].bytes, &a));
        assert_string_equal(array_type_name(&a), files[i].name);
        assert_true(a.mat.rows == files[i].rows && a.mat.cols == files[i].cols && a.mat.channels == files[i].channels);
        free(a.mat.data);
    }
}

TEST(what_is_no_array_of_numbers_is_named) {
    array a;
    assert_refused(read_npy("'|O'", "(2,)", 99, &a), "pickled");
    assert_refused(read_npy("[('shape', '<f4')]", "(2,)", 99, &a), "structured");
    assert_refused(read_npy("'<U3'", "(2,)", 99, &a), "'<U3'");
    assert_refused(read_npy("'<f16'", "(2,)", 99, &a), "'<f16'");
    assert_refused(read_npy("'<f4'", "()", 99, &a), "shape ()");
    assert_refused(read_npy("'<f4'", "(2, 2, 5)", 99, &a), "shape (2, 2, 5)");
    assert_refused(read_npy("'<f4', 'fortran_order': 1", "(2, 2)", 99, &a), "fortran_order");
    assert_refused(read_bytes("", "PK\3\4\0\0\0\0", 8, &a), ".npz");
    assert_refused(read_bytes("", "\x80\4\x95", 3, &a), "pickle");
    assert_refused(read_bytes("", "\x89HDF\r\n", 6, &a), "HDF5");
    assert_refused(read_bytes("", "\x1F\x8B\10", 3, &a), "gzip");
    assert_refused(read_bytes("", "\x80\0\0\0\1\2\3\4", 8, &a), "the ending .fvecs");
    assert_refused(read_bytes("", "1\0,\0003\0\n\0", 8, &a), "UTF-16 needs a byte-order mark");
    assert_refused(read_bytes("", "", 0, &a), "empty");
    assert_refused(input_file_read(".", &(reading){0}, &a), "Is a directory");
}

TEST(vecs_are_rows_behind_their_lengths) {
    const int32_t words[] = {2, 7, -8, 2, 9, 10, 3, 0, 0};
    array a;
    assert_ok(read_bytes("ivecs:", words, 24, &a));
    assert_true(a.mat.type == CVP_S32 && a.mat.rows == 2 && a.mat.cols == 2);
    assert_memory_equal(a.mat.data, ((int32_t[]){7, -8, 9, 10}), 16);
    free(a.mat.data);
    assert_refused(read_bytes("fvecs:", words, 36, &a), "row 2 claims 3 values");
    assert_refused(read_bytes("fvecs:", words, 28, &a), "2 rows of 2 f32 and 4 bytes more");
    assert_refused(read_bytes("bvecs:", words, 24, &a), "row 1 claims");
    assert_refused(read_bytes("bvecs:", words + 2, 8, &a), "claims -8 values");
    assert_refused(read_bytes("bvecs:", words, 3, &a), "cut short");
}

/* These files are holes, so nothing but a header can have been read. */
TEST(a_claim_beyond_the_file_or_memory_is_refused) {
    array a;
    const int32_t length = 128, most = INT32_MAX;
    assert_status(read_padded("bvecs:", &length, 4, INT64_C(132) * 50000000000, &a), CVP_OUT_OF_MEMORY,
                  "50000000000 x 128");
    assert_status(read_npy("'<f4'", "(10000000000, 128)", INT64_C(5120000000000), &a), CVP_OUT_OF_MEMORY, " GB");
    assert_refused(read_padded("fvecs:", &most, 4, 1000, &a), "claims 2147483647 values");
    assert_refused(read_npy("'<f4'", "(99999999999999999999, 2)", 8, &a), "it holds 8");
    assert_refused(read_npy("'<f4'", "(9999999999, 0)", 0, &a), "it is empty");
    assert_refused(read_padded("", "P5 900 900 999 ", 15, 1000000, &a), "cut short of the 900 x 900");
    assert_refused(read_padded("", "P2 900 900 255 ", 15, 1000000, &a), "cut short of the 900 x 900");
    static const char jpeg[] = "\xFF\xD8\xFF\xC2\0\13\10\x27\x10\x27\x10\1\1\x11\0\xFF\xDA\0\10\1\1\0\0\0\0";
    assert_refused(read_padded("", jpeg, sizeof jpeg - 1, 190000, &a), "cut short of the 10000 x 10000");
}

static array row_of(void *values, int64_t count, cvp_type type, array_kind kind) {
    return (array){.mat = cvp_mat_view(values, 1, count, 1, type, CVP_HOST), .kind = kind};
}

TEST(the_first_change_is_found) {
    int64_t whole[] = {255, 256, -1, (1 << 24) + 1, INT64_C(1) << 31, INT64_MIN, (INT64_C(1) << 53) + 1};
    const array integers = row_of(whole, CVP_COUNT(whole), CVP_S64, ARRAY_TYPED);
    const int64_t expected[] = {[CVP_U8] = 1, [CVP_S8] = 0, [CVP_U16] = 2, [CVP_S16] = 3, 4, 3, 6};
    for (cvp_type to = CVP_U8; to <= CVP_F64; to++)
        assert_int_equal(array_first_change(&integers, to, KEEP_DIGITS), expected[to]);
    assert_int_equal(array_first_change(&integers, CVP_S32, KEEP_BITS), 2);
    assert_string_equal(array_show_value(&integers, 6).text, "9007199254740993 at row 0, column 6");

    const array unsigned_integers = row_of(whole, CVP_COUNT(whole), CVP_S64, ARRAY_U64);
    assert_int_equal(array_first_change(&unsigned_integers, CVP_F64, KEEP_VALUE), 2);
    assert_contains(array_show_value(&unsigned_integers, 2).text, "18446744073709551615");

    double reals[] = {NAN, -INFINITY, 0.5, 0.1, 1e-45, 16777217};
    const array binary = row_of(reals, CVP_COUNT(reals), CVP_F64, ARRAY_TYPED);
    const array text = row_of(reals, CVP_COUNT(reals), CVP_F64, ARRAY_TEXT);
    assert_int_equal(array_first_change(&binary, CVP_S32, KEEP_VALUE), 0);
    assert_int_equal(array_first_change(&binary, CVP_F32, KEEP_DIGITS), 3);
    assert_int_equal(array_first_change(&text, CVP_F32, KEEP_VALUE), 3);
    assert_int_equal(array_first_change(&text, CVP_F32, KEEP_DIGITS), 5);
}

TEST(a_decimal_counts_as_f32_if_it_was_printed_from_one) {
    for (uint64_t i = 0; i < 20000; i++) {
        const double value =
            ldexp(1 + (double)random_below(1, i, INT64_C(1) << 52) * 0x1p-52, (int32_t)(i % 260) - 140);
        char digits[40];
        snprintf(digits, sizeof digits, "%.*e", (int32_t)random_below(2, i, 19), (double)(float)value);
        double read = strtod(digits, NULL);
        const array text = row_of(&read, 1, CVP_F64, ARRAY_TEXT);
        assert_int_equal(array_first_change(&text, CVP_F32, KEEP_DIGITS), -1);
        read = value;
        assert_int_equal(array_first_change(&text, CVP_F32, KEEP_DIGITS), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(npy_shapes_and_types),
                                       cmocka_unit_test(what_is_no_array_of_numbers_is_named),
                                       cmocka_unit_test(vecs_are_rows_behind_their_lengths),
                                       cmocka_unit_test(a_claim_beyond_the_file_or_memory_is_refused),
                                       cmocka_unit_test(the_first_change_is_found),
                                       cmocka_unit_test(a_decimal_counts_as_f32_if_it_was_printed_from_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
