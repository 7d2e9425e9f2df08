#include "codecs/tiff/write.h"

#include <stdlib.h>

#include "codecs/tiff/compress.h"
#include "codecs/tiff/pack.h"
#include "codecs/tiff/write_tags.h"

struct encoder {
    struct pxl_encoder base;
    struct pxl_tiff tiff;
    struct pxl_tiff_chain *chain;
    const struct pxl_encoding *encoding;
    struct pxl_tiff_form form;
    size_t row_size; /* as stored */
    int next_row;
    struct pxl_tiff_compressor *compressor; /* NULL if rows are stored as they come */
};

/* libtiff appends raw bytes to their strip, with no copy. */
static pixcl_status store_rows(struct encoder *e, const uint8_t *rows, size_t stride, int count,
                               pixcl_error *err)
{
    const int height = e->form.block_height;
    for (int y = 0, run; y < count; y += run) {
        const int row = e->next_row + y;
        run = stride == e->row_size ? PXL_MIN(count - y, height - row % height) : 1;
        const tmsize_t written = TIFFWriteRawStrip(e->tiff.handle, (uint32_t)(row / height),
                                                   (void *)(rows + (size_t)y * stride),
                                                   (tmsize_t)((size_t)run * e->row_size));
        TRY(pxl_tiff_check(&e->tiff, written > 0, err));
    }
    return PIXCL_OK;
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    if (!e->compressor)
        TRY(store_rows(e, rows, stride, count, err));
    for (int y = 0; e->compressor && y < count; y++)
        TRY(pxl_tiff_compress_row(e->compressor, rows + (size_t)y * stride, err));
    e->next_row += count;
    if (e->next_row < e->encoding->height)
        return PIXCL_OK;
    TRY(pxl_tiff_check(&e->tiff, TIFFWriteDirectory(e->tiff.handle), err));
    return pxl_tiff_chain_add(e->chain, &e->tiff, err);
}

static void close_encoder(struct pxl_encoder *encoder)
{
    struct encoder *e = (struct encoder *)encoder;
    pxl_tiff_close(&e->tiff);
    pxl_tiff_compressor_free(e->compressor);
    free(e);
}

static bool is_stored_as_it_comes(const struct encoder *e)
{
    const struct pxl_tiff_settings *settings = e->encoding->settings;
    const struct pxl_tiff_form *form = &e->form;
    return form->scheme == COMPRESSION_NONE && !form->is_tiled && !settings->fill_order &&
           !TIFFIsByteSwapped(e->tiff.handle) && pxl_tiff_is_packed(e->encoding, form);
}

/* LZW can make noise half as large again, and a fax's codes take 4.5 bits for a pixel that differs
 * from both its neighbours. */
static double most_bytes(const struct encoder *e)
{
    const struct pxl_tiff_form *form = &e->form;
    const double growth = form->scheme == COMPRESSION_NONE ? 1 : form->bits == 1 ? 8 : 1.5;
    return growth *
           (double)pxl_tiff_row_size(form, pxl_round_up(e->encoding->width, form->block_width)) *
           pxl_round_up(e->encoding->height, form->is_tiled ? form->block_height : 1);
}

static pixcl_status start_page(struct encoder *e, struct pxl_exif *exif, pixcl_error *err)
{
    const struct pxl_encoding *encoding = e->encoding;
    const struct pxl_tiff_settings *settings = encoding->settings;
    struct pxl_tiff_chain *chain = e->chain;
    TRY(pxl_tiff_choose_form(encoding, &e->form, err));
    e->row_size = pxl_tiff_row_size(&e->form, encoding->width);
    TRY(pxl_exif_parse(exif, encoding->tags->exif, err));
    if (chain->pages == 0)
        chain->big_endian =
            settings->byte_order ? settings->byte_order == TIFF_BIGENDIAN : exif->big_endian;
    TRY(pxl_tiff_chain_prepare(chain, most_bytes(e), err));
    TRY(pxl_tiff_open(
        &e->tiff, (char[]){'w', chain->big_endian ? 'b' : 'l', chain->word == 8 ? '8' : '4', '\0'},
        err));
    pxl_tiff_set_form(e->tiff.handle, encoding, &e->form);
    if (!is_stored_as_it_comes(e))
        TRY(pxl_tiff_compressor_new(&e->tiff, encoding, &e->form, &e->compressor, err));
    /* A compression that needs grey, or colour, leaves the profile with nothing to describe. */
    const bool with_profile = (e->form.samples < 3) == (encoding->layout.channels < 3);
    TRY(pxl_tiff_write_tags(e->tiff.handle, chain, encoding, with_profile, exif, err));
    return pxl_tiff_check(&e->tiff, true, err);
}

pixcl_status pxl_tiff_write_page(struct pxl_tiff_chain *chain, const struct pxl_encoding *encoding,
                                 struct pxl_encoder **encoder, pixcl_error *err)
{
    struct encoder *e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    *e =
        (struct encoder){{{write_rows}, close_encoder}, {.output = chain->output}, chain, encoding};
    *encoder = &e->base;
    struct pxl_exif exif = {0};
    const pixcl_status status = start_page(e, &exif, err);
    pxl_arena_free(&exif.arena);
    return status;
}
