/* JPEG with other settings than those given: progressive, or of the quality that fits a size. */
#include <stdlib.h>

#include "codecs/jpeg/jpeg.h"

struct fitter {
    struct pxl_encoder base;
    struct pxl_encoding encoding;
    struct pxl_jpeg_settings settings;
    struct pxl_encoder *inner; /* if there is no size to fit */
    struct pxl_pixels pixels;  /* if there is */
    int next_row;
};

static pixcl_status try_quality(struct fitter *f, int quality, struct pxl_output *output,
                                pixcl_error *err)
{
    struct pxl_encoding encoding = f->encoding;
    struct pxl_encoder *encoder = NULL;
    encoding.output = output;
    f->settings.quality = quality;
    pixcl_status status = pxl_encode_jpeg(&encoding, &encoder, err);
    if (status == PIXCL_OK)
        status = encoder->writer.write(&encoder->writer, f->pixels.data, f->pixels.stride,
                                       encoding.height, err);
    if (encoder)
        encoder->close(encoder);
    return status;
}

/* `trial` holds the latest attempt. */
static pixcl_status search(struct fitter *f, struct pxl_output *trial, pixcl_error *err)
{
    int fits = 0, too_high = (f->settings.quality ? f->settings.quality : 100) + 1;
    while (too_high - fits > 1) {
        const int quality = (fits + too_high) / 2;
        trial->length = 0;
        TRY(try_quality(f, quality, trial, err));
        *((double)trial->length <= f->settings.extent ? &fits : &too_high) = quality;
    }
    return fits ? try_quality(f, fits, f->encoding.output, err)
                : pxl_fail(err, PIXCL_ERR_LIMIT,
                           "it takes %zu bytes at the lowest quality, and the extent is %.0f",
                           trial->length, f->settings.extent);
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct fitter *f = (struct fitter *)writer;
    if (f->inner)
        return f->inner->writer.write(&f->inner->writer, rows, stride, count, err);
    for (int y = 0; y < count; y++, rows += stride)
        memcpy(pxl_pixel_at(&f->pixels, 0, f->next_row++), rows,
               (size_t)f->encoding.width * pxl_pixel_size(f->encoding.layout));
    if (f->next_row < f->encoding.height)
        return PIXCL_OK;
    struct pxl_output trial = PXL_OUTPUT_TO_MEMORY;
    const pixcl_status status = search(f, &trial, err);
    pxl_output_close(&trial);
    return status;
}

static void close_fitter(struct pxl_encoder *encoder)
{
    struct fitter *f = (struct fitter *)encoder;
    if (f->inner)
        f->inner->close(f->inner);
    free(f->pixels.data);
    free(f);
}

static pixcl_status open_fitter(const struct pxl_encoding *encoding,
                                struct pxl_jpeg_settings settings, struct pxl_encoder **encoder,
                                pixcl_error *err)
{
    struct fitter *f = malloc(sizeof *f);
    if (!f)
        return pxl_out_of_memory(err);
    *f = (struct fitter){{{write_rows}, close_fitter}, *encoding, settings};
    f->encoding.settings = &f->settings;
    *encoder = &f->base;
    if (settings.extent == 0)
        return pxl_encode_jpeg(&f->encoding, &f->inner, err);
    f->pixels =
        pxl_pixels_alloc(encoding->layout, pxl_rect_sized(encoding->width, encoding->height), 0);
    return f->pixels.data ? PIXCL_OK : pxl_out_of_memory(err);
}

pixcl_status pxl_encode_fitted_jpeg(const struct pxl_encoding *encoding,
                                    struct pxl_encoder **encoder, pixcl_error *err)
{
    const struct pxl_jpeg_settings *settings = encoding->settings;
    return settings->extent == 0 ? pxl_encode_jpeg(encoding, encoder, err)
                                 : open_fitter(encoding, *settings, encoder, err);
}

pixcl_status pxl_encode_progressive_jpeg(const struct pxl_encoding *encoding,
                                         struct pxl_encoder **encoder, pixcl_error *err)
{
    struct pxl_jpeg_settings settings = *(const struct pxl_jpeg_settings *)encoding->settings;
    settings.interlace = true;
    return open_fitter(encoding, settings, encoder, err);
}
