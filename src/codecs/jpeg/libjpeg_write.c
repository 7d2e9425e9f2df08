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
    for (int y = 0; y < count; y++, rows += stride) {
        /* Files with Adobe's marker have 255 for no ink. */
        for (size_t i = 0; e->inverted && i < 4 * (size_t)e->jpeg.image_width; i++)
            e->inverted[i] = (JSAMPLE)~rows[i];
        jpeg_write_scanlines(&e->jpeg, &(JSAMPROW){e->inverted ? e->inverted : (JSAMPROW)rows}, 1);
    }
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
static struct pxl_jpeg_sampling choose_sampling(const struct pxl_encoding *encoding, int quality)
{
    const struct pxl_jpeg_settings *settings = encoding->settings;
    const struct pxl_tags *tags = encoding->tags;
    if (*settings->sampling.across)
        return settings->sampling;
    if (*settings->defined_sampling.across)
        return settings->defined_sampling;
    const int pixels = tags->chroma_x * tags->chroma_y;
    const bool repeats = pixels > 1 || (pixels == 1 && !settings->quality);
    const int usual = quality < FULL_CHROMA_QUALITY ? 2 : 1;
    const int most = (pixels << encoding->inks) > C_MAX_BLOCKS_IN_MCU - 2 ? 2 : MAX_SAMP_FACTOR;
    return (struct pxl_jpeg_sampling){{repeats ? PXL_MIN(tags->chroma_x, most) : usual},
                                      {repeats ? PXL_MIN(tags->chroma_y, most) : usual}};
}

/* Grey has nothing to thin out. Black ink has as much detail as luma. */
static pixcl_status set_sampling(struct jpeg_compress_struct *jpeg,
                                 struct pxl_jpeg_sampling sampling, pixcl_error *err)
{
    int blocks = 0;
    for (int c = 0; jpeg->num_components > 1 && c < jpeg->num_components; c++) {
        const int given = c == 3 && !sampling.across[c] ? 0 : c;
        jpeg_component_info *component = &jpeg->comp_info[c];
        component->h_samp_factor = PXL_MAX(sampling.across[given], 1);
        component->v_samp_factor = PXL_MAX(sampling.down[given], 1);
        blocks += component->h_samp_factor * component->v_samp_factor;
    }
    return blocks <= C_MAX_BLOCKS_IN_MCU
               ? PIXCL_OK
               : pxl_fail(err, PIXCL_ERR_ARGUMENT,
                          "its sampling factors make %d blocks an MCU, and JPEG allows %d", blocks,
                          C_MAX_BLOCKS_IN_MCU);
}

static void set_coding(struct jpeg_compress_struct *jpeg, const struct pxl_jpeg_settings *settings)
{
    jpeg->arith_code = settings->arithmetic == PXL_ON;
    jpeg->optimize_coding = settings->optimize && !jpeg->arith_code;
    jpeg->restart_interval = (unsigned)settings->restart_interval;
    if (settings->interlace)
        jpeg_simple_progression(jpeg);
}

static pixcl_status set_parameters(struct jpeg_compress_struct *jpeg,
                                   const struct pxl_encoding *encoding, pixcl_error *err)
{
    const struct pxl_jpeg_settings *settings = encoding->settings;
    const struct pxl_tags *tags = encoding->tags;
    jpeg->image_width = (JDIMENSION)encoding->width;
    jpeg->image_height = (JDIMENSION)encoding->height;
    jpeg->input_components = encoding->layout.channels;
    jpeg->in_color_space = encoding->inks                   ? JCS_CMYK
                           : encoding->layout.channels == 1 ? JCS_GRAYSCALE
                                                            : JCS_RGB;
    jpeg_set_defaults(jpeg);
    if (encoding->inks)
        jpeg_set_colorspace(jpeg, JCS_YCCK);

    const int usual = tags->jpeg_quality ? tags->jpeg_quality : DEFAULT_QUALITY;
    const int quality = settings->quality ? settings->quality : usual;
    jpeg_set_quality(jpeg, quality, TRUE);
    set_coding(jpeg, settings);
    if (fmin(tags->x_dpi, tags->y_dpi) >= 1 && fmax(tags->x_dpi, tags->y_dpi) <= UINT16_MAX) {
        jpeg->write_JFIF_header = TRUE;
        jpeg->density_unit = 1;
        jpeg->X_density = (UINT16)lround(tags->x_dpi);
        jpeg->Y_density = (UINT16)lround(tags->y_dpi);
    }
    return set_sampling(jpeg, choose_sampling(encoding, quality), err);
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
    if (encoding->inks)
        e->inverted = e->jpeg.mem->alloc_large((j_common_ptr)&e->jpeg, JPOOL_PERMANENT,
                                               4 * (size_t)encoding->width);
    return set_parameters(&e->jpeg, encoding, err);
}
