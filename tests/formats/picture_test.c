#include "tests/testing.h"

#include <png.h>
#include <stdio.h>
#include <unistd.h>

#include <jpeglib.h>

#include "harness/base/paths.h"
#include "harness/base/random.h"
#include "harness/formats/input_file.h"
#include "harness/formats/npy.h"
#include "harness/formats/picture.h"

enum { ROWS = 16, COLS = 24, BLOCK = 8, MOST_BYTES = 8192 };

static const char path[] = "picture_test.tmp";

static FILE *create(void) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    return file;
}

static void write_bytes(const void *bytes, size_t count) {
    FILE *file = create();
    fwrite(bytes, 1, count, file);
    fclose(file);
}

#define WRITE_LITERAL(text) write_bytes(text, sizeof(text) - 1)

static size_t read_back(uint8_t bytes[MOST_BYTES]) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t count = fread(bytes, 1, MOST_BYTES, file);
    fclose(file);
    assert_in_range(count, 1, MOST_BYTES - 1);
    return count;
}

static void assert_reads(bool as_mask, int rows, int cols, const void *wanted) {
    array a;
    assert_ok(picture_read(path, as_mask ? PICTURE_MASK : PICTURE_8_BITS, &a));
    const cvp_mat mat = a.mat;
    assert_true(mat.rows == rows && mat.cols == cols && mat.channels == 1 && mat.type == CVP_U8);
    assert_memory_equal(mat.data, wanted, (size_t)(rows * cols));
    free(mat.data);
}

static void assert_unreadable(const char *cause) {
    cvp_mat mat;
    assert_refused(picture_read_grey(path, &mat), cause);
    assert_null(mat.data);
}

static uint8_t grey_of(int red, int green, int blue) {
    return (uint8_t)((9798 * red + 19235 * green + 3735 * blue + 16384) >> 15);
}

/* Random pixels, with a gamma and a transparency that must change nothing. */
static void write_png(int type, int depth, int interlace, int rows, int cols, uint8_t wanted[ROWS * COLS]) {
    FILE *file = create();
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, cols, rows, depth, type, interlace, 0, 0);
    png_set_gAMA(png, info, 1);
    png_color palette[256];
    for (int i = 0; i < 256; i++)
        palette[i] = (png_color){(uint8_t)(i * 77), (uint8_t)(200 - i), (uint8_t)(i * 13)};
    if (type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, 1 << depth);
    if (!(type & PNG_COLOR_MASK_ALPHA))
        png_set_tRNS(png, info, (const png_byte[]){0}, 1, &(png_color_16){0});

    const int channels = png_get_channels(png, info), bytes = depth == 16 ? 2 : 1, most = depth < 8 ? 1 << depth : 256;
    static uint8_t data[ROWS][COLS * 8];
    png_bytep lines[ROWS];
    for (int row = 0; row < rows; row++) {
        lines[row] = data[row];
        for (int i = 0; i < COLS * 8; i++)
            data[row][i] = (uint8_t)random_below(row, i, most);
        for (int col = 0; col < cols; col++) {
            const uint8_t *v = &data[row][col * channels * bytes];
            wanted[row * cols + col] = type == PNG_COLOR_TYPE_PALETTE
                                           ? grey_of(palette[*v].red, palette[*v].green, palette[*v].blue)
                                       : channels >= 3 ? grey_of(v[0], v[bytes], v[2 * bytes])
                                                       : *v * 255 / (most - 1);
        }
    }
    png_set_rows(png, info, lines);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

TEST(png_of_every_kind) {
    static const int depths[][2] = {[PNG_COLOR_TYPE_GRAY] = {1, 16},
                                    [PNG_COLOR_TYPE_PALETTE] = {1, 8},
                                    [PNG_COLOR_TYPE_RGB] = {8, 16},
                                    [PNG_COLOR_TYPE_GA] = {8, 16},
                                    [PNG_COLOR_TYPE_RGBA] = {8, 16}};
    static const int sizes[][2] = {{1, 1}, {9, 1}, {2, 3}, {13, 21}};
    uint8_t wanted[ROWS * COLS];
    for (int type = 0; type < CVP_COUNT(depths); type++)
        for (int depth = depths[type][0]; depth > 0 && depth <= depths[type][1]; depth *= 2)
            for (int i = 0; i < 2 * CVP_COUNT(sizes); i++) {
                write_png(type, depth, i % 2, sizes[i / 2][0], sizes[i / 2][1], wanted);
                assert_reads(false, sizes[i / 2][0], sizes[i / 2][1], wanted);
            }
}

TEST(the_colour_photograph_gives_the_grey_one) {
    char *paths[] = {dataset_path("images/chelsea_colour.png"), dataset_path("images/chelsea.png")};
    cvp_mat mats[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(picture_read_grey(paths[i], &mats[i]));
        assert_true(mats[i].rows == 300 && mats[i].cols == 451);
    }
    assert_memory_equal(mats[0].data, mats[1].data, 300 * 451);
    free(mats[0].data), free(mats[1].data), free(paths[0]), free(paths[1]);
}

/* Flat blocks, 2 x 3 of them, which JPEG keeps but for rounding. Block n has the value 40 n in its first channel. */
static void write_jpeg(J_COLOR_SPACE space, int channels, bool progressive, const uint8_t *exif, unsigned exif_size) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    FILE *file = create();
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_height = ROWS, jpeg.image_width = COLS, jpeg.input_components = channels;
    jpeg.in_color_space = space == JCS_YCCK ? JCS_CMYK : space;
    jpeg_set_defaults(&jpeg);
    if (space == JCS_YCCK)
        jpeg_set_colorspace(&jpeg, space);
    for (int i = 0; i < channels; i++)
        jpeg.comp_info[i].h_samp_factor = jpeg.comp_info[i].v_samp_factor = 1;
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    if (exif)
        jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif, exif_size);
    uint8_t line[COLS * 4];
    for (int row = 0; row < ROWS; row++) {
        for (int col = 0; col < COLS; col++)
            memcpy(&line[col * channels], (uint8_t[]){40 * (row / BLOCK * 3 + col / BLOCK), 100, 220, 170}, channels);
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){line}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(file);
}

TEST(jpeg_of_every_kind) {
    static const int kinds[][2] = {{JCS_GRAYSCALE, 1}, {JCS_RGB, 3}, {JCS_CMYK, 4}, {JCS_YCCK, 4}};
    for (int i = 0; i < 2 * CVP_COUNT(kinds); i++) {
        const int channels = kinds[i / 2][1];
        write_jpeg(kinds[i / 2][0], channels, i % 2, NULL, 0);
        cvp_mat mat;
        assert_ok(picture_read_grey(path, &mat));
        assert_true(mat.rows == ROWS && mat.cols == COLS);
        for (int at = 0; at < ROWS * COLS; at++) {
            const int first = 40 * (at / COLS / BLOCK * 3 + at % COLS / BLOCK);
            const int wanted =
                channels == 1 ? first : (grey_of(first, 100, 220) * (channels == 4 ? 170 : 255) + 127) / 255;
            assert_in_range(abs(((const uint8_t *)mat.data)[at] - wanted), 0, 1);
        }
        free(mat.data);
    }
}

static void write_turned_jpeg(uint8_t orientation, bool big_endian, bool progressive) {
    uint8_t little[32] = "Exif\0\0II*\0\10\0\0\0\1\0\22\1\3\0\1",
            big[32] = "Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1";
    little[24] = big[25] = orientation;
    write_jpeg(JCS_GRAYSCALE, 1, progressive, big_endian ? big : little, sizeof big);
}

TEST(jpeg_is_turned_as_its_exif_says) {
    static const char *const blocks[] = {"012345", "012345", "210543", "543210", "345012",
                                         "031425", "304152", "524130", "251403", "012345"};
    for (int i = 0; i < 2 * CVP_COUNT(blocks); i++) {
        const int orientation = i / 2, cols = orientation >= 5 && orientation <= 8 ? ROWS : COLS;
        uint8_t wanted[ROWS * COLS];
        for (int at = 0; at < ROWS * COLS; at++)
            wanted[at] = 40 * (blocks[orientation][at / cols / BLOCK * (cols / BLOCK) + at % cols / BLOCK] - '0');
        write_turned_jpeg(orientation, i % 2, false);
        assert_reads(false, ROWS * COLS / cols, cols, wanted);
    }
}

TEST(pgm_of_every_kind) {
    WRITE_LITERAL("P5 # a\n3#b\n1\n255\n\n #");
    assert_reads(false, 1, 3, "\n #");
    WRITE_LITERAL("P2\r\n# 9 9\r\n2 2\r\n1023\r\n0 1023 # c\r\n512\t4");
    assert_reads(false, 2, 2, "\0\xFF\x80\1");
    WRITE_LITERAL("P5 1 2 65535 \x12\xFF\0\1");
    assert_reads(false, 2, 1, "\x12\0");
    assert_reads(true, 2, 1, "\x12\1");
    WRITE_LITERAL("P5 2 1 1 \1\0");
    assert_reads(false, 1, 2, "\xFF\0");
}

static array read_as(picture_use use, const char *remarks) {
    array a;
    assert_ok(picture_read(path, use, &a));
    assert_string_equal(a.remarks.text, remarks);
    return a;
}

TEST(more_than_8_bits_are_kept_on_request) {
    WRITE_LITERAL("P2 2 1 1023 1 1023");
    array a = read_as(PICTURE_ANY_DEPTH, "its values from 0 to 1023 are kept unscaled in 16 bits");
    assert_true(a.mat.type == CVP_U16);
    assert_memory_equal(a.mat.data, ((uint16_t[]){1, 1023}), 4);
    free(a.mat.data);

    uint8_t upper[ROWS * COLS];
    write_png(PNG_COLOR_TYPE_GA, 16, PNG_INTERLACE_ADAM7, ROWS, COLS, upper);
    a = read_as(PICTURE_ANY_DEPTH, "its alpha is dropped");
    for (int i = 0; i < ROWS * COLS; i++) {
        const int64_t lower = random_below(i / COLS, i % COLS * 4 + 1, 256);
        assert_int_equal(((const uint16_t *)a.mat.data)[i], 256 * upper[i] + lower);
    }
    free(a.mat.data);
}

TEST(every_change_is_remarked) {
    static const struct {
        int type, depth;
        const char *remarks;
    } pngs[] = {
        {PNG_COLOR_TYPE_RGBA, 16, "its colour is made grey; its alpha is dropped; of its 16 bits the upper 8 are kept"},
        {PNG_COLOR_TYPE_PALETTE, 2, "its palette's colours are made grey; its alpha is dropped"},
        {PNG_COLOR_TYPE_GRAY, 4, "its alpha is dropped; its values from 0 to 15 are scaled to 8 bits"}};
    uint8_t wanted[ROWS * COLS];
    for (int i = 0; i < CVP_COUNT(pngs); i++) {
        write_png(pngs[i].type, pngs[i].depth, PNG_INTERLACE_NONE, 2, 3, wanted);
        free(read_as(PICTURE_8_BITS, pngs[i].remarks).mat.data);
    }
    write_jpeg(JCS_CMYK, 4, false, NULL, 0);
    free(read_as(PICTURE_ANY_DEPTH, "its colour is made grey").mat.data);
    write_turned_jpeg(6, false, false);
    free(read_as(PICTURE_ANY_DEPTH, "it is turned as its EXIF data say").mat.data);
    WRITE_LITERAL("P5 1 1 255 x\n");
    free(read_as(PICTURE_ANY_DEPTH, "").mat.data);
}

TEST(colour_is_written_and_a_faint_mask_survives) {
    const cvp_mat colour = cvp_mat_view((uint8_t[]){0, 0, 1, 0, 0, 0, 255, 0, 0}, 3, 1, 3, CVP_U8, CVP_HOST);
    for (int i = 0; i < 2; i++) {
        assert_ok((i ? npy_write : picture_write_png)(path, &colour));
        assert_reads(false, 3, 1, "\0\0\x4C");
        assert_reads(true, 3, 1, "\1\0\x4C");
    }
}

static array read_in(picture_colours colours) {
    array a;
    assert_ok(input_file_read(path, &(reading){.picture = PICTURE_ANY_DEPTH, .colours = colours}, &a));
    return a;
}

TEST(every_format_that_is_written_is_read_again) {
    uint16_t values[ROWS * COLS * 4];
    for (uint64_t i = 0; i < CVP_COUNT(values); i++)
        values[i] = (uint16_t)random_bits(1, i);
    for (int32_t turn = 0; turn < 8; turn++) {
        const bool has_alpha = turn & 1, is_blue_first = turn & 2;
        const cvp_mat mat = cvp_mat_view(values, ROWS, COLS, 3 + has_alpha, turn & 4 ? CVP_U16 : CVP_U8, CVP_HOST);
        assert_ok((is_blue_first ? picture_write_blue_first : picture_write_png)(path, &mat));
        const picture_colours blue_first = has_alpha ? PICTURE_BGRA : PICTURE_BGR;
        const array a = read_in(is_blue_first ? blue_first : PICTURE_OWN_COLOURS);
        assert_int_equal(cvp_span_bytes(&a.mat), cvp_span_bytes(&mat));
        assert_memory_equal(a.mat.data, values, (size_t)cvp_span_bytes(&mat));
        assert_string_equal(a.remarks.text, "");
        free(a.mat.data);
    }
}

TEST(a_wrong_file_names_its_fault) {
    static const char *const wrong[][2] = {{"", "empty"},
                                           {"GIF89a", "not a PNG"},
                                           {"P5 2000000000 2 255 ", "claims 2000000000 x 2"},
                                           {"P5 0 1 255 ", "0 x 1"},
                                           {"P5 30000 30000 9 ", "short"},
                                           {"P5 1 1 0 x", "maxval"},
                                           {"P2 2 1 9 1 10", "x 1, y 0"},
                                           {"P2 2 1 9 1 ", "short"},
                                           {"P5 1 1 255 xP5 1 1 255 y", "one picture a file"}};
    for (int i = 0; i < CVP_COUNT(wrong); i++) {
        write_bytes(wrong[i][0], strlen(wrong[i][0]));
        assert_unreadable(wrong[i][1]);
    }
    assert_ok(npy_write(path, &(cvp_mat){.channels = 1, .type = CVP_F32, .memory = CVP_HOST}));
    assert_unreadable("f32");

    uint8_t bytes[MOST_BYTES];
    write_jpeg(JCS_GRAYSCALE, 1, true, NULL, 0);
    const size_t size = read_back(bytes);
    uint8_t *frame = memmem(bytes, size, "\xFF\xC2", 2);
    memset(frame + 5, 0xF0, 4);
    write_bytes(bytes, size);
    assert_unreadable("claims 61680 x 61680");
}

/* Every proper prefix is refused. A changed file is read or refused, and the sanitizers watch how. */
static void damage_in_every_way(uint64_t key) {
    uint8_t whole[MOST_BYTES], changed[MOST_BYTES];
    const size_t size = read_back(whole);
    for (size_t kept = 0; kept < size; kept++) {
        write_bytes(whole, kept);
        assert_unreadable(path);
    }
    for (uint64_t round = 0; size > 0 && round < 500; round++) {
        memcpy(changed, whole, size);
        for (uint64_t i = 0; i <= round % 3; i++)
            changed[random_below(key + i, round, (int64_t)size)] = (uint8_t)random_bits(~key - i, round);
        write_bytes(changed, size);
        cvp_mat mat;
        const cvp_status status = picture_read_grey(path, &mat);
        if (status.code == CVP_OK)
            assert_true(mat.data && !cvp_is_empty(&mat));
        else
            assert_true(!mat.data && strstr(status.message, path));
        free(mat.data);
    }
}

TEST(damaged_files_do_no_harm) {
    uint8_t unused[ROWS * COLS];
    for (int i = 0; i < 2; i++) {
        write_png(i ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_RGBA, i ? 4 : 16, i, 5, 7, unused);
        damage_in_every_way(10 + i);
        write_turned_jpeg(6, i, i);
        damage_in_every_way(20 + i);
    }
    write_jpeg(JCS_RGB, 3, true, NULL, 0);
    damage_in_every_way(30);
    WRITE_LITERAL("P5\n# c\n2 2\n999\n\1\2\3\4\0\6\1\7");
    damage_in_every_way(40);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(png_of_every_kind),
                                       cmocka_unit_test(the_colour_photograph_gives_the_grey_one),
                                       cmocka_unit_test(jpeg_of_every_kind),
                                       cmocka_unit_test(jpeg_is_turned_as_its_exif_says),
                                       cmocka_unit_test(pgm_of_every_kind),
                                       cmocka_unit_test(more_than_8_bits_are_kept_on_request),
                                       cmocka_unit_test(every_change_is_remarked),
                                       cmocka_unit_test(colour_is_written_and_a_faint_mask_survives),
                                       cmocka_unit_test(every_format_that_is_written_is_read_again),
                                       cmocka_unit_test(a_wrong_file_names_its_fault),
                                       cmocka_unit_test(damaged_files_do_no_harm)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failed;
}
