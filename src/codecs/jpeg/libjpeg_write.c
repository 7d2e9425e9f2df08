#include "codecs/jpeg/libjpeg_write.h"

#include <math.h>
#include <stdlib.h>

#include "codecs/jpeg/markers.h"

enum { DEFAULT_QUALITY = 92, FULL_CHROMA_QUALITY = 90 };

static void start_buffer(j_compress_ptr jpeg)
{
    struct pxl_libjpeg_writer *e = jpeg->client_data;
    e->destination.next_output_byte = e->buffer;
    e->destination.free_in_buffer = sizeof e->buffer;
}

static void write_used_buffer(j_compress_ptr jpeg)
{
    struct pxl_libjpeg_writer *e = jpeg->client_data;
    const size_t size = sizeof e->buffer - e->destination.free_in_buffer;
    pxl_jpeg_jump_if(pxl_output_write(e->encoding->output, e->buffer, size, &e->trap.error),
                     &e->trap);
}

static boolean write_full_buffer(j_compress_ptr jpeg)
{
    jpeg->dest->free_in_buffer = 0;
    write_used_buffer(jpeg);
    start_buffer(jpeg);
    return TRUE;
}

static pixcl_status write_marker(void *user, int code, struct pxl_blob label, struct pxl_blob data,
                                 pixcl_error *err)
{
    struct pxl_libjpeg_writer *e = user;
    if (setjmp(e->trap.jump))
        return pxl_error_copy(err, &e->trap.error);
    jpeg_write_m_header(&e->jpeg, code, (unsigned)(label.size + data.size));
    for (size_t i = 0; i < label.size + data.size; i++)
        jpeg_write_m_byte(&e->jpeg, i < label.size ? label.bytes[i] : data.bytes[i - label.size]);
    return PIXCL_OK;
}

static pixcl_status start(struct pxl_libjpeg_writer *e, pixcl_error *err)
{
    if (setjmp(e->trap.jump))
        return pxl_error_copy(err, &e->trap.error);
    jpeg_start_compress(&e->jpeg, TRUE);
    return pxl_jpeg_write_tags(e->encoding->tags, (struct pxl_marker_writer){write_marker, e}, err);
}

pixcl_status pxl_libjpeg_write_header(struct pxl_libjpeg_writer *e, pixcl_error *err)
{
    e->jpeg.optimize_coding = FALSE;
    TRY(start(e, err));
    if (setjmp(e->trap.jump))
        return pxl_error_copy(err, &e->trap.error);
    /* The frame's header and the scan's wait for the first call that gives rows, however few. */
    jpeg_write_scanlines(&e->jpeg, &(JSAMPROW){NULL}, 0);
    write_used_buffer(&e->jpeg);
    return PIXCL_OK;
}

static void encode_rows(struct pxl_libjpeg_writer *e, const uint8_t *rows, size_t stride, int count)
{
    for (int y = 0; y < count; y++)
        jpeg_write_scanlines(&e->jpeg, &(JSAMPROW){(JSAMPROW)rows + (size_t)y * stride}, 1);
    if (e->jpeg.next_scanline == e->jpeg.image_height)
        jpeg_finish_compress(&e->jpeg);
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct pxl_libjpeg_writer *e = (struct pxl_libjpeg_writer *)writer;
    if (e->jpeg.next_scanline == 0)
        TRY(start(e, err));
    if (setjmp(e->trap.jump))
        return pxl_error_copy(err, &e->trap.error);
    encode_rows(e, rows, stride, count);
    return PIXCL_OK;
}

static void close_encoder(struct pxl_encoder *encoder)
{
    jpeg_destroy_compress(&((struct pxl_libjpeg_writer *)encoder)->jpeg);
    free(encoder);
}

/* Colour keeps the detail that it came with. Only a low quality that was asked for halves it. */
static void set_sampling(jpeg_component_info *luma, const struct pxl_encoding *encoding,
                         int quality)
{
    const struct pxl_jpeg_settings *settings = encoding->settings;
    const struct pxl_tags *tags = encoding->tags;
    const int pixels = tags->chroma_x * tags->chroma_y;
    const bool repeats = pixels > 1 || (pixels == 1 && !settings->quality);
    const int usual = quality < FULL_CHROMA_QUALITY ? 2 : 1;
    const bool gray = encoding->layout.channels == 1;
    const int most = pixels > C_MAX_BLOCKS_IN_MCU - 2 ? 2 : MAX_SAMP_FACTOR;
    luma->h_samp_factor = gray ? 1 : repeats ? PXL_MIN(tags->chroma_x, most) : usual;
    luma->v_samp_factor = gray ? 1 : repeats ? PXL_MIN(tags->chroma_y, most) : usual;
}

static void set_parameters(struct jpeg_compress_struct *jpeg, const struct pxl_encoding *encoding)
{
    const struct pxl_jpeg_settings *settings = encoding->settings;
    const struct pxl_tags *tags = encoding->tags;
    jpeg->image_width = (JDIMENSION)encoding->width;
    jpeg->image_height = (JDIMENSION)encoding->height;
    jpeg->input_components = encoding->layout.channels;
    jpeg->in_color_space = encoding->layout.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);

    const int usual = tags->jpeg_quality ? tags->jpeg_quality : DEFAULT_QUALITY;
    const int quality = settings->quality ? settings->quality : usual;
    jpeg_set_quality(jpeg, quality, TRUE);
    set_sampling(jpeg->comp_info, encoding, quality);
    jpeg->optimize_coding = settings->optimize;
    if (fmin(tags->x_dpi, tags->y_dpi) >= 1 && fmax(tags->x_dpi, tags->y_dpi) <= UINT16_MAX) {
        jpeg->density_unit = 1;
        jpeg->X_density = (UINT16)lround(tags->x_dpi);
        jpeg->Y_density = (UINT16)lround(tags->y_dpi);
    }
}

pixcl_status pxl_libjpeg_create(const struct pxl_encoding *encoding,
                                struct pxl_libjpeg_writer **writer, pixcl_error *err)
{
    struct pxl_libjpeg_writer *const e = *writer = calloc(1, sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    e->base = (struct pxl_encoder){{write_rows}, close_encoder};
    e->destination = (struct jpeg_destination_mgr){.init_destination = start_buffer,
                                                   .empty_output_buffer = write_full_buffer,
                                                   .term_destination = write_used_buffer};
    e->encoding = encoding;
    e->jpeg.client_data = e;
    e->jpeg.err = pxl_jpeg_trap_init(&e->trap);
    if (setjmp(e->trap.jump))
        return pxl_error_copy(err, &e->trap.error);
    jpeg_create_compress(&e->jpeg);
    e->jpeg.dest = &e->destination;
    set_parameters(&e->jpeg, encoding);
    return PIXCL_OK;
}
