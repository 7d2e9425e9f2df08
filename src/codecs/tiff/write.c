#include "codecs/tiff/write.h"

#include <stdlib.h>
#include <string.h>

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
    uint8_t *band; /* a strip or a row of tiles; NULL if rows are stored as they come */
    uint8_t *tile;
};

static bool write_tiles(struct encoder *e, int top, size_t rows)
{
    TIFF *handle = e->tiff.handle;
    const size_t stride = pxl_tiff_row_size(&e->form, e->form.block_width);
    const size_t height = (size_t)e->form.block_height;
    uint32_t number = TIFFComputeTile(handle, 0, (uint32_t)top, 0, 0);
    for (size_t left = 0; left < e->row_size; left += stride) {
        const size_t size = PXL_MIN(stride, e->row_size - left);
        if (size < stride || rows < height)
            memset(e->tile, 0, stride * height);
        for (size_t y = 0; y < rows; y++)
            memcpy(e->tile + y * stride, e->band + y * e->row_size + left, size);
        if (TIFFWriteEncodedTile(handle, number++, e->tile, (tmsize_t)(stride * height)) <= 0)
            return false;
    }
    return true;
}

/* Takes one row; or if there is no band, packed rows that lie within one strip. */
static bool add_rows(struct encoder *e, const uint8_t *rows, int count)
{
    const int height = e->form.block_height, band = e->next_row / height;
    const size_t held = (size_t)(e->next_row % height);
    e->next_row += count;
    if (!e->band) /* libtiff appends raw bytes to the strip, with no copy */
        return TIFFWriteRawStrip(e->tiff.handle, (uint32_t)band, (void *)rows,
                                 (tmsize_t)((size_t)count * e->row_size)) > 0;
    pxl_tiff_pack_row(e->encoding, &e->form, e->band + held * e->row_size, rows);
    if (e->next_row % height && e->next_row < e->encoding->height)
        return true;
    return e->tile ? write_tiles(e, band * height, held + 1)
                   : TIFFWriteEncodedStrip(e->tiff.handle, (uint32_t)band, e->band,
                                           (tmsize_t)((held + 1) * e->row_size)) > 0;
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    for (int y = 0, run; y < count; y += run) {
        const int room = e->form.block_height - e->next_row % e->form.block_height;
        run = !e->band && stride == e->row_size ? PXL_MIN(count - y, room) : 1;
        TRY(pxl_tiff_check(&e->tiff, add_rows(e, rows + (size_t)y * stride, run), err));
    }
    if (e->next_row < e->encoding->height)
        return PIXCL_OK;
    TRY(pxl_tiff_check(&e->tiff, TIFFWriteDirectory(e->tiff.handle), err));
    return pxl_tiff_chain_add(e->chain, &e->tiff, err);
}

static void close_encoder(struct pxl_encoder *encoder)
{
    struct encoder *e = (struct encoder *)encoder;
    pxl_tiff_close(&e->tiff);
    free(e->band);
    free(e->tile);
    free(e);
}

static bool make_room(struct encoder *e)
{
    const struct pxl_tiff_settings *settings = e->encoding->settings;
    const struct pxl_tiff_form *form = &e->form;
    if (form->scheme == COMPRESSION_NONE && !form->is_tiled && !settings->fill_order &&
        !TIFFIsByteSwapped(e->tiff.handle) && pxl_tiff_is_packed(e->encoding, form))
        return true;
    e->band = malloc((size_t)PXL_MIN(form->block_height, e->encoding->height) * e->row_size);
    if (e->band && form->is_tiled)
        e->tile = malloc((size_t)form->block_height * pxl_tiff_row_size(form, form->block_width));
    return form->is_tiled ? e->tile : e->band;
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
    if (!make_room(e))
        return pxl_out_of_memory(err);
    pxl_tiff_set_form(e->tiff.handle, encoding, &e->form);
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
