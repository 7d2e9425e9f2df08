/* Telling damage from the quirks of writers, where libtiff does not. */
#include <stdlib.h>

#include "codecs/jpeg/jpeg.h"
#include "codecs/tiff/decoder.h"
#include "codecs/tiff/zlib_check.h"

/* Fax machines and scanners miscount a line's pixels, or a page's lines, by this much. */
enum { MOST_MISS = 8, MOST_MISSING_LINES = 8 };

/* libtiff stops inflating once it has enough pixels, so damage that makes more of them never meets
 * the checksum. */
static pixcl_status check_deflated(const struct pxl_tiff *tiff, uint32_t number, pixcl_error *err)
{
    bool sound;
    TRY(pxl_zlib_check(tiff->input, TIFFGetStrileOffset(tiff->handle, number),
                       TIFFGetStrileByteCount(tiff->handle, number), &sound, err));
    return pxl_tiff_check(tiff, sound, err);
}

/* libtiff passes on only libjpeg's first warning, so the block is decoded again as a file. */
static pixcl_status check_jpeg(const struct pxl_tiff *tiff, uint32_t number, pixcl_error *err)
{
    enum { MARKER_BYTES = 2 };
    uint32_t table_size = 0;
    const uint8_t *tables = NULL;
    TIFFGetField(tiff->handle, TIFFTAG_JPEGTABLES, &table_size, &tables);
    const uint64_t size =
        PXL_MIN(TIFFGetStrileByteCount(tiff->handle, number), pxl_input_size(tiff->input));
    uint8_t *bytes = malloc(table_size + size + 1);
    if (!bytes)
        return pxl_out_of_memory(err);
    /* The tables' end marker and the block's start marker drop out. */
    const size_t kept = table_size > 2 * MARKER_BYTES ? table_size - MARKER_BYTES : 0;
    const size_t start = kept ? kept - MARKER_BYTES : 0;
    struct pxl_input *file = NULL;
    pixcl_status status = pxl_input_read(tiff->input, TIFFGetStrileOffset(tiff->handle, number),
                                         bytes + start, size, err);
    if (status == PIXCL_OK)
        status =
            pxl_input_copy(kept ? memcpy(bytes, tables, kept) : bytes, start + size, &file, err);
    if (status == PIXCL_OK)
        status = pxl_check_rows(pxl_decode_jpeg, file, err);
    pxl_input_release(file);
    free(bytes);
    return status;
}

/* Whether a strip's lines are all of the one length `width`, and only the header is off. */
static pixcl_status try_width(const struct pxl_tiff_decoder *d, uint32_t number, uint32_t width,
                              bool *fits, pixcl_error *err)
{
    struct pxl_tiff again = {d->tiff.input};
    uint8_t *rows = calloc(d->block_height, width / 8 + 1);
    const pixcl_status status =
        rows ? pxl_tiff_open_page(&again, TIFFCurrentDirOffset(d->tiff.handle), err)
             : pxl_out_of_memory(err);
    if (status == PIXCL_OK && TIFFSetField(again.handle, TIFFTAG_IMAGEWIDTH, width)) {
        TIFFReadEncodedStrip(again.handle, number, rows,
                             (tmsize_t)d->block_height * ((width + 7) / 8));
        *fits = again.error.status == PIXCL_OK && again.fax.worst_miss == 0;
    }
    pxl_tiff_close(&again);
    free(rows);
    return status;
}

static pixcl_status check_fax(const struct pxl_tiff_decoder *d, uint32_t number, uint32_t y,
                              bool succeeded, pixcl_error *err)
{
    const struct pxl_fax_lines *lines = &d->tiff.fax;
    const uint32_t rows_left = d->height - y;
    TRY(pxl_tiff_check(&d->tiff, succeeded || lines->first_missing, err));
    if (lines->first_missing && rows_left - (lines->first_missing - 1) > MOST_MISSING_LINES)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "bad TIFF: the fax data ends at line %u of %u",
                        y + lines->first_missing, d->height);
    bool fits = lines->worst_miss <= MOST_MISS;
    if (!fits && d->method == BY_STRIPS && lines->longest / 2 < d->width)
        TRY(try_width(d, number, lines->longest, &fits, err));
    return fits ? PIXCL_OK : pxl_fail(err, PIXCL_ERR_FORMAT, "bad TIFF: a fax line is damaged");
}

pixcl_status pxl_tiff_judge(struct pxl_tiff_decoder *d, uint32_t number, uint32_t y, bool succeeded,
                            bool fresh, pixcl_error *err)
{
    struct pxl_tiff *tiff = &d->tiff;
    if (pxl_tiff_is_fax(d)) {
        const pixcl_status status = check_fax(d, number, y, succeeded, err);
        tiff->fax = (struct pxl_fax_lines){0};
        return status;
    }
    TRY(pxl_tiff_check(tiff, succeeded, err));
    if (tiff->jpeg_warned) {
        tiff->jpeg_warned = false;
        return check_jpeg(tiff, number, err);
    }
    return fresh && pxl_tiff_is_deflated(d) ? check_deflated(tiff, number, err) : PIXCL_OK;
}
