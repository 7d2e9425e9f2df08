/* Writing TIFF, in strips. */
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "codecs/datatype.h"
#include "codecs/tags/photoshop.h"
#include "codecs/tiff/file.h"

enum { STRIP_BYTES = 1 << 18, JPEG_ROWS = 16, DEFAULT_JPEG_QUALITY = 92 };

static const uint16_t schemes[] = {
    [PXL_COMPRESS_DEFAULT] = COMPRESSION_NONE,
    [PXL_COMPRESS_NONE] = COMPRESSION_NONE,
    [PXL_COMPRESS_ZIP] = COMPRESSION_ADOBE_DEFLATE,
    [PXL_COMPRESS_LZW] = COMPRESSION_LZW,
    [PXL_COMPRESS_RLE] = COMPRESSION_PACKBITS,
    [PXL_COMPRESS_JPEG] = COMPRESSION_JPEG,
    [PXL_COMPRESS_ZSTD] = COMPRESSION_ZSTD,
    [PXL_COMPRESS_LOSSLESS] = COMPRESSION_ADOBE_DEFLATE,
};

struct encoder {
    struct pxl_encoder base;
    struct pxl_tiff tiff;
    const struct pxl_encoding *encoding;
    size_t row_size; /* as stored */
    int strip_rows, next_row, height;
    uint8_t *strip; /* NULL if rows are stored as they come */
};

/* Takes packed rows that lie within one strip. */
static bool add_to_strip(struct encoder *e, const uint8_t *rows, int count)
{
    const uint32_t strip = (uint32_t)(e->next_row / e->strip_rows);
    const size_t held = (size_t)(e->next_row % e->strip_rows) * e->row_size;
    const size_t size = (size_t)count * e->row_size;
    e->next_row += count;
    if (!e->strip) /* libtiff appends raw bytes to the strip, with no copy */
        return TIFFWriteRawStrip(e->tiff.handle, strip, (void *)rows, (tmsize_t)size) > 0;
    const struct pxl_datatype datatype = e->encoding->datatype;
    if (datatype.bytes && !e->encoding->rows_are_stored)
        pxl_store_floats(e->strip + held, (const float *)rows, size / (size_t)datatype.bytes,
                         datatype);
    else
        memcpy(e->strip + held, rows, size);
    return (e->next_row % e->strip_rows && e->next_row < e->height) ||
           TIFFWriteEncodedStrip(e->tiff.handle, strip, e->strip, (tmsize_t)(held + size)) > 0;
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    for (int y = 0, run; y < count; y += run) {
        const int room = e->strip_rows - e->next_row % e->strip_rows;
        run = stride == e->row_size && !e->encoding->datatype.bytes ? PXL_MIN(count - y, room) : 1;
        TRY(pxl_tiff_check(&e->tiff, add_to_strip(e, rows + (size_t)y * stride, run), err));
    }
    return pxl_tiff_check(&e->tiff, e->next_row < e->height || TIFFWriteDirectory(e->tiff.handle),
                          err);
}

static void close_encoder(struct pxl_encoder *encoder)
{
    struct encoder *e = (struct encoder *)encoder;
    pxl_tiff_close(&e->tiff);
    free(e->strip);
    free(e);
}

static struct pxl_datatype stored_type(const struct pxl_encoding *encoding)
{
    return pxl_stored_datatype(
        &(struct pxl_header){.layout = encoding->layout, .datatype = encoding->datatype});
}

static void set_pixel_fields(TIFF *handle, const struct pxl_encoding *encoding)
{
    static const int formats[] = {[PXL_UNSIGNED] = SAMPLEFORMAT_UINT,
                                  [PXL_SIGNED] = SAMPLEFORMAT_INT,
                                  [PXL_FLOATING] = SAMPLEFORMAT_IEEEFP};
    const struct pxl_layout layout = encoding->layout;
    TIFFSetField(handle, TIFFTAG_IMAGEWIDTH, encoding->width);
    TIFFSetField(handle, TIFFTAG_IMAGELENGTH, encoding->height);
    TIFFSetField(handle, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    TIFFSetField(handle, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(handle, TIFFTAG_SAMPLESPERPIXEL, layout.channels);
    TIFFSetField(handle, TIFFTAG_BITSPERSAMPLE, 8 * stored_type(encoding).bytes);
    TIFFSetField(handle, TIFFTAG_SAMPLEFORMAT, formats[stored_type(encoding).kind]);
    TIFFSetField(handle, TIFFTAG_PHOTOMETRIC,
                 layout.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    if (layout.channels % 2 == 0)
        TIFFSetField(handle, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
}

static void set_compression(TIFF *handle, const struct pxl_encoding *encoding)
{
    const struct pxl_tiff_settings *settings = encoding->settings;
    const int scheme = schemes[settings->compress], quality = settings->quality;
    TIFFSetField(handle, TIFFTAG_COMPRESSION, scheme);
    if (scheme == COMPRESSION_JPEG)
        TIFFSetField(handle, TIFFTAG_JPEGQUALITY, quality ? quality : DEFAULT_JPEG_QUALITY);
    else if (scheme != COMPRESSION_NONE && scheme != COMPRESSION_PACKBITS &&
             encoding->layout.sample != PXL_F32)
        TIFFSetField(handle, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    if (scheme == COMPRESSION_ADOBE_DEFLATE && quality)
        TIFFSetField(handle, TIFFTAG_ZIPQUALITY, PXL_CLAMP(quality / 10, 1, 9));
}

static void set_blob(TIFF *handle, ttag_t tag, struct pxl_blob blob)
{
    if (blob.size)
        TIFFSetField(handle, tag, (uint32_t)blob.size, blob.bytes);
}

static void set_tags(TIFF *handle, const struct pxl_encoding *encoding)
{
    const struct pxl_tags *tags = encoding->tags;
    const struct pxl_rect page = encoding->page;
    set_blob(handle, TIFFTAG_ICCPROFILE, tags->icc);
    set_blob(handle, TIFFTAG_XMLPACKET, tags->xmp);
    set_blob(handle, TIFFTAG_PHOTOSHOP, tags->photoshop);
    set_blob(handle, TIFFTAG_RICHTIFFIPTC, pxl_photoshop_iptc(tags->photoshop));
    /* A position is in the resolution's unit, and cannot be negative. */
    const bool is_placed = page.x0 <= 0 && page.y0 <= 0 && page.x0 + page.y0 < 0;
    const bool has_dpi = tags->x_dpi > 0;
    const bool has_own = tags->unitless[0] > 0;
    const double x = has_dpi ? tags->x_dpi : has_own ? tags->unitless[0] : 1;
    const double y = has_dpi ? tags->y_dpi : has_own ? tags->unitless[1] : 1;
    if (encoding->orientation > PXL_UPRIGHT)
        TIFFSetField(handle, TIFFTAG_ORIENTATION, encoding->orientation);
    if (has_dpi || has_own || is_placed) {
        TIFFSetField(handle, TIFFTAG_RESOLUTIONUNIT, has_dpi ? RESUNIT_INCH : RESUNIT_NONE);
        TIFFSetField(handle, TIFFTAG_XRESOLUTION, x);
        TIFFSetField(handle, TIFFTAG_YRESOLUTION, y);
    }
    if (is_placed) {
        TIFFSetField(handle, TIFFTAG_XPOSITION, -page.x0 / x);
        TIFFSetField(handle, TIFFTAG_YPOSITION, -page.y0 / y);
    }
    struct pxl_blob texts = tags->texts;
    for (struct pxl_item text; pxl_list_next(&texts, &text);)
        if (pxl_same_keyword(text.name, "Comment"))
            TIFFSetField(handle, TIFFTAG_IMAGEDESCRIPTION, text.value);
}

/* Gives libtiff an entry of EXIF's first directory: any text, and what it knows nothing of, such as
 * GeoTIFF's. The others are either set already or not about the picture. */
static void set_entry(TIFF *handle, struct pxl_ifd_entry *entry, bool swaps)
{
    const TIFFField *known = TIFFFindField(handle, entry->tag, TIFF_ANY);
    if (known && TIFFFieldDataType(known) == TIFF_ASCII && entry->type == TIFF_ASCII) {
        if (TIFFFieldPassCount(known))
            TIFFSetField(handle, entry->tag, (uint32_t)entry->count, entry->value);
        else
            TIFFSetField(handle, entry->tag, entry->value);
    }
    if (known || entry->type == TIFF_RATIONAL || entry->type == TIFF_SRATIONAL)
        return;
    const int size = TIFFDataWidth(entry->type);
    for (uint8_t *at = entry->value; swaps && at < entry->value + pxl_ifd_size(entry); at += size)
        pxl_put_number(at, size, true, pxl_get_wide(at, size, false));
    const TIFFFieldInfo field = {entry->tag,  TIFF_VARIABLE2, TIFF_VARIABLE2,
                                 entry->type, FIELD_CUSTOM,   1,
                                 1,           (char *)"other"};
    if (TIFFMergeFieldInfo(handle, &field, 1) == 0)
        TIFFSetField(handle, entry->tag, (uint32_t)entry->count, entry->value);
}

/* EXIF's offsets count from a header like the file's own, so they hold if it is put straight after
 * that, and its directories can be pointed to where they lie. */
static pixcl_status embed_exif(const struct pxl_tiff *tiff, struct pxl_exif *exif, pixcl_error *err)
{
    const struct pxl_ifd first = exif->directories[PXL_EXIF_IMAGE];
    for (int i = 0; i < first.count; i++)
        set_entry(tiff->handle, &first.entries[i], TIFFIsByteSwapped(tiff->handle));
    exif->directories[PXL_EXIF_IMAGE].count = 0;

    const int word = TIFFIsBigTIFF(tiff->handle) ? 8 : 4;
    struct pxl_blob bytes = {0};
    uint64_t offsets[PXL_EXIF_DIRECTORIES];
    TRY(pxl_exif_write(exif, word, &bytes, offsets, err));
    if (offsets[PXL_EXIF_CAMERA])
        TIFFSetField(tiff->handle, TIFFTAG_EXIFIFD, offsets[PXL_EXIF_CAMERA]);
    if (offsets[PXL_EXIF_GPS])
        TIFFSetField(tiff->handle, TIFFTAG_GPSIFD, offsets[PXL_EXIF_GPS]);
    const struct pxl_blob body = pxl_blob_after(bytes, 2 * (size_t)word);
    const pixcl_status status = pxl_output_write(tiff->output, body.bytes, body.size, err);
    pxl_blob_clear(&bytes);
    return status;
}

static pixcl_status start_file(struct encoder *e, struct pxl_exif *exif, pixcl_error *err)
{
    const struct pxl_encoding *encoding = e->encoding;
    const struct pxl_tiff_settings *settings = encoding->settings;
    const int scheme = schemes[settings->compress];
    /* Offsets have 32 bits, and LZW can make noise half as large again. */
    const bool big =
        (double)e->row_size * encoding->height * (scheme == COMPRESSION_NONE ? 1 : 1.5) >
        0xf0000000;
    TRY(pxl_exif_parse(exif, encoding->tags->exif, err));
    TRY(pxl_tiff_open(&e->tiff, (char[]){'w', exif->big_endian ? 'b' : 'l', big ? '8' : '4', '\0'},
                      err));
    const bool raw = scheme == COMPRESSION_NONE && !TIFFIsByteSwapped(e->tiff.handle) &&
                     !encoding->datatype.bytes;
    if (!raw && !(e->strip = malloc((size_t)e->strip_rows * e->row_size)))
        return pxl_out_of_memory(err);
    set_pixel_fields(e->tiff.handle, encoding);
    set_compression(e->tiff.handle, encoding);
    TIFFSetField(e->tiff.handle, TIFFTAG_ROWSPERSTRIP, e->strip_rows);
    set_tags(e->tiff.handle, encoding);
    TRY(embed_exif(&e->tiff, exif, err));
    return pxl_tiff_check(&e->tiff, true, err);
}

pixcl_status pxl_encode_tiff(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                             pixcl_error *err)
{
    const struct pxl_tiff_settings *settings = encoding->settings;
    const size_t row_size =
        (size_t)encoding->width * (size_t)(encoding->layout.channels * stored_type(encoding).bytes);
    const int scheme = schemes[settings->compress];
    const int rows =
        pxl_round_up((int)(STRIP_BYTES / row_size) + 1, scheme == COMPRESSION_JPEG ? JPEG_ROWS : 1);
    struct encoder *e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    *e = (struct encoder){
        {{write_rows}, close_encoder},   {.output = encoding->output}, encoding, row_size,
        PXL_MIN(rows, encoding->height), .height = encoding->height};
    *encoder = &e->base;
    struct pxl_exif exif = {0};
    const pixcl_status status = start_file(e, &exif, err);
    pxl_arena_free(&exif.arena);
    return status;
}
