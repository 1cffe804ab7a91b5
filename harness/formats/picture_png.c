#include <png.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/formats/picture.h"
#include "harness/formats/raster.h"

/* The most that deflate can shrink its input by. */
static const double BEST_COMPRESSION = 1032;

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
    for (int64_t row = at.first_row; row < r->grey.rows && at.first_col < r->grey.cols; row += at.row_step) {
        png_read_row(job->png, job->line, NULL);
        const uint8_t *next = job->line;
        for (int64_t col = at.first_col; col < r->grey.cols; col += at.col_step) {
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
    CVP_TRY(raster_open(r, rows, cols, file, bytes / BEST_COMPRESSION));

    png_set_expand(png);
    png_read_update_info(png, job->info);
    r->channels = png_get_channels(png, job->info);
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

cvp_status picture_write_png(const char *path, const cvp_mat *mat) {
    if (mat->type != CVP_U8 || (mat->channels != 1 && mat->channels != 3) || cvp_is_empty(mat) ||
        mat->rows > INT32_MAX || cvp_max(mat->pitch, cvp_row_bytes(mat)) > INT32_MAX)
        return cvp_fail(CVP_BAD_ARGUMENT, "cannot write '%s': a PNG needs u8 pixels with 1 or 3 channels", path);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)mat->cols,
                       .height = (png_uint_32)mat->rows,
                       .format = mat->channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY,
                       .flags = PNG_IMAGE_FLAG_FAST};
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    if (png_image_write_to_stdio(&image, file.stream, 0, mat->data, (png_int_32)mat->pitch, NULL) ||
        ferror(file.stream))
        return new_file_commit(&file);
    new_file_discard(&file);
    return cvp_fail(CVP_IO_ERROR, "cannot write '%s': %s", path, image.message);
}
