#include "harness/formats/raster.h"

#include <setjmp.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "harness/base/memory.h"
#include "harness/base/memory_limit.h"

typedef struct jpeg_job {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
} jpeg_job;

static void give_up(j_common_ptr jpeg) {
    longjmp(((jpeg_job *)jpeg->client_data)->escape, 1);
}

/* libjpeg makes up the pixels that it cannot read, and only warns. The oddities listed here lose none. */
static void weigh_message(j_common_ptr jpeg, int level) {
    const int32_t code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM &&
        code != JWRN_NOT_SEQUENTIAL)
        give_up(jpeg);
}

static void put_line(const struct jpeg_decompress_struct *jpeg, const JSAMPLE *pixel, const raster *r, int64_t row) {
    const int32_t stored = jpeg->output_components;
    /* Adobe's CMYK holds what the inks leave white, and plain CMYK the inks. */
    const uint32_t invert = jpeg->saw_Adobe_marker ? 0 : UINT8_MAX;
    for (int64_t col = 0; col < r->image.cols; col++, pixel += stored) {
        uint32_t values[3] = {0};
        for (int32_t i = 0; i < r->channels; i++)
            values[i] = stored == 4 ? ((pixel[i] ^ invert) * (pixel[3] ^ invert) + 127) / UINT8_MAX : pixel[i];
        raster_put(r, row, col, values);
    }
}

/* Huffman coding spends at least a bit on each block of the first scan; arithmetic coding has no such floor. */
static double least_unread_bytes(const struct jpeg_decompress_struct *jpeg) {
    double blocks = 0;
    for (int32_t i = 0; !jpeg->arith_code && i < jpeg->comps_in_scan; i++)
        blocks += (double)jpeg->cur_comp_info[i]->width_in_blocks * jpeg->cur_comp_info[i]->height_in_blocks;
    return blocks / 8 - (double)jpeg->src->bytes_in_buffer;
}

static cvp_status read_pixels(struct jpeg_decompress_struct *jpeg, FILE *file, raster *r) {
    static const char exif_mark[] = "Exif\0";
    jpeg_create_decompress(jpeg);
    jpeg_stdio_src(jpeg, file);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return cvp_fail(CVP_BAD_ARGUMENT, "its %d channels are not grey, colour or CMYK", jpeg->num_components);
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && r->orientation == 0; marker = marker->next)
        if (marker->data_length > sizeof exif_mark && memcmp(marker->data, exif_mark, sizeof exif_mark) == 0)
            raster_read_exif(r, marker->data + sizeof exif_mark, marker->data_length - sizeof exif_mark);
    r->channels = jpeg->num_components == 1 ? 1 : 3;
    CVP_TRY(raster_open(r, jpeg->image_height, jpeg->image_width, file, least_unread_bytes(jpeg)));
    if (jpeg_has_multiple_scans(jpeg)) /* libjpeg then keeps every coefficient */
        CVP_TRY(memory_admits("decoding it",
                              matrix_bytes(&r->image) / r->image.channels * jpeg->num_components * sizeof(JCOEF)));

    jpeg_start_decompress(jpeg);
    JSAMPARRAY line = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE,
                                              jpeg->output_width * (JDIMENSION)jpeg->output_components, 1);
    for (int64_t row = 0; row < r->image.rows; row++) {
        jpeg_read_scanlines(jpeg, line, 1);
        put_line(jpeg, line[0], r, row);
    }
    jpeg_finish_decompress(jpeg);
    return cvp_ok();
}

static cvp_status try_reading(jpeg_job *job, FILE *file, raster *r) {
    if (setjmp(job->escape) == 0)
        return read_pixels(&job->jpeg, file, r);
    if (job->errors.msg_code == JWRN_JPEG_EOF)
        return cvp_fail(CVP_BAD_ARGUMENT, "it is cut short");
    char message[JMSG_LENGTH_MAX];
    job->errors.format_message((j_common_ptr)&job->jpeg, message);
    return cvp_fail(CVP_BAD_ARGUMENT, "libjpeg: %s", message);
}

cvp_status decode_jpeg(FILE *file, raster *r) {
    jpeg_job job = {0};
    job.jpeg.err = jpeg_std_error(&job.errors);
    job.jpeg.client_data = &job;
    job.errors.error_exit = give_up;
    job.errors.emit_message = weigh_message;
    const cvp_status status = try_reading(&job, file, r);
    jpeg_destroy_decompress(&job.jpeg);
    return status;
}
