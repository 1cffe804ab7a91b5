#include <png.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/formats/picture.h"
#include "harness/formats/raster.h"

/* The most that deflate can shrink its input by. */
static const double BEST_COMPRESSION = 1032;

enum { FAST_COMPRESSION = 3 };

typedef struct png_job {
    png_structp png;
    png_infop info;
    uint8_t *line;
    cvp_status failure;
} png_job;

static void give_up(png_structp png, png_const_charp message) {
    png_job *job = png_get_error_ptr(png);
    job->failure = cvp_fail(CVP_BAD_ARGUMENT, "libpng: %s", message);
    png_longjmp(png, 1);
}

static void stay_quiet(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

/* The pixels that one pass holds. */
typedef struct lattice {
    int64_t first_row, first_col, row_step, col_step;
} lattice;

static void read_pass(const png_job *job, const raster *r, lattice at) {
    const bool is_deep = png_get_bit_depth(job->png, job->info) == 16;
    const uint32_t step = is_deep ? 1 : UINT8_MAX / r->white; /* by which libpng has widened fewer bits */
    for (int64_t row = at.first_row; row < r->image.rows && at.first_col < r->image.cols; row += at.row_step) {
        png_read_row(job->png, job->line, NULL);
        const uint8_t *next = job->line;
        for (int64_t col = at.first_col; col < r->image.cols; col += at.col_step) {
            uint32_t values[4] = {0};
            for (int32_t channel = 0; channel < r->channels; channel++, next += 1 + is_deep)
                values[channel] = is_deep ? png_get_uint_16(next) : *next / step;
            raster_put(r, row, col, values);
        }
    }
}

static cvp_status read_pixels(png_job *job, FILE *file, raster *r) {
    png_structp png = job->png;
    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* raster_open has the clearer message */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "acTL", 1);
    png_read_info(png, job->info);
    png_unknown_chunkp animation = NULL;
    if (png_get_unknown_chunks(png, job->info, &animation) > 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "it is an animation; give one picture a file");
    r->has_palette = png_get_color_type(png, job->info) == PNG_COLOR_TYPE_PALETTE;
    r->white = r->has_palette ? UINT8_MAX : (1U << png_get_bit_depth(png, job->info)) - 1;
    const int64_t rows = png_get_image_height(png, job->info), cols = png_get_image_width(png, job->info);
    const double bytes = (double)rows * (double)png_get_rowbytes(png, job->info);
    const bool is_colour = png_get_color_type(png, job->info) & PNG_COLOR_MASK_COLOR;
    const bool has_alpha =
        png_get_color_type(png, job->info) & PNG_COLOR_MASK_ALPHA || png_get_valid(png, job->info, PNG_INFO_tRNS);
    r->channels = (is_colour ? 3 : 1) + has_alpha;
    CVP_TRY(raster_open(r, rows, cols, file, bytes / BEST_COMPRESSION));

    png_set_expand(png);
    png_read_update_info(png, job->info);
    job->line = allocate((int64_t)png_get_rowbytes(png, job->info), 1);
    if (png_get_interlace_type(png, job->info) == PNG_INTERLACE_NONE)
        read_pass(job, r, (lattice){0, 0, 1, 1});
    else
        for (int32_t pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            read_pass(job, r,
                      (lattice){PNG_PASS_START_ROW(pass), PNG_PASS_START_COL(pass), PNG_PASS_ROW_OFFSET(pass),
                                PNG_PASS_COL_OFFSET(pass)});
    png_read_end(png, job->info);

    png_bytep exif = NULL;
    png_uint_32 size = 0;
    if (png_get_eXIf_1(png, job->info, &size, &exif))
        raster_read_exif(r, exif, size);
    return cvp_ok();
}

static cvp_status try_reading(png_job *job, FILE *file, raster *r) {
    if (setjmp(png_jmpbuf(job->png)))
        return feof(file) ? cvp_fail(CVP_BAD_ARGUMENT, "it is cut short") : job->failure;
    return read_pixels(job, file, r);
}

cvp_status decode_png(FILE *file, raster *r) {
    png_job job = {0};
    job.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &job, give_up, stay_quiet);
    job.info = png_create_info_struct(job.png);
    const cvp_status status = job.info ? try_reading(&job, file, r) : cvp_fail(CVP_IO_ERROR, "libpng did not start");
    png_destroy_read_struct(&job.png, &job.info, NULL);
    free(job.line);
    return status;
}

static bool try_writing(png_job *job, FILE *file, const cvp_mat *mat, bool is_blue_first) {
    static const int32_t kinds[] = {[1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    if (setjmp(png_jmpbuf(job->png)))
        return false;
    png_init_io(job->png, file);
    png_set_compression_level(job->png, FAST_COMPRESSION);
    png_set_IHDR(job->png, job->info, (png_uint_32)mat->cols, (png_uint_32)mat->rows, 8 * cvp_type_size(mat->type),
                 kinds[mat->channels], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(job->png, job->info);
    png_set_swap(job->png);
    if (is_blue_first)
        png_set_bgr(job->png);
    for (int64_t row = 0; row < mat->rows; row++)
        png_write_row(job->png, cvp_row(mat, row));
    png_write_end(job->png, NULL);
    return true;
}

static cvp_status write_png(const char *path, const cvp_mat *mat, bool is_blue_first) {
    if (!picture_holds(mat))
        return cvp_fail(CVP_BAD_ARGUMENT, "cannot write '%s': a PNG cannot hold this type, size or channel count",
                        path);
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    png_job job = {.failure = cvp_fail(CVP_IO_ERROR, "libpng did not start")};
    job.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &job, give_up, stay_quiet);
    job.info = png_create_info_struct(job.png);
    const bool is_written = job.info && try_writing(&job, file.stream, mat, is_blue_first);
    png_destroy_write_struct(&job.png, &job.info);
    if (is_written || ferror(file.stream))
        return new_file_commit(&file);
    new_file_discard(&file);
    return cvp_fail(CVP_IO_ERROR, "cannot write '%s': %s", path, job.failure.message);
}

cvp_status picture_write_png(const char *path, const cvp_mat *mat) {
    return write_png(path, mat, false);
}

cvp_status picture_write_blue_first(const char *path, const cvp_mat *mat) {
    return write_png(path, mat, true);
}
