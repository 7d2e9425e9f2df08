/* Writing TIFF, in strips. */
#include <stdlib.h>
#include <string.h>

#include "io/exif.h"
#include "io/tiff_file.h"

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
    size_t row_size;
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
        run = stride == e->row_size ? PXL_MIN(count - y, room) : 1;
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

static void set_pixel_fields(TIFF *handle, const struct pxl_encoding *encoding)
{
    const struct pxl_layout layout = encoding->layout;
    TIFFSetField(handle, TIFFTAG_IMAGEWIDTH, encoding->width);
    TIFFSetField(handle, TIFFTAG_IMAGELENGTH, encoding->height);
    TIFFSetField(handle, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    TIFFSetField(handle, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(handle, TIFFTAG_SAMPLESPERPIXEL, layout.channels);
    TIFFSetField(handle, TIFFTAG_BITSPERSAMPLE, 8 * layout.sample);
    TIFFSetField(handle, TIFFTAG_SAMPLEFORMAT,
                 layout.sample == PXL_F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(handle, TIFFTAG_PHOTOMETRIC,
                 layout.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    if (layout.channels % 2 == 0)
        TIFFSetField(handle, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
}

static void set_compression(TIFF *handle, const struct pxl_encoding *encoding)
{
    const int scheme = schemes[encoding->compression], quality = encoding->quality;
    TIFFSetField(handle, TIFFTAG_COMPRESSION, scheme);
    if (scheme == COMPRESSION_JPEG)
        TIFFSetField(handle, TIFFTAG_JPEGQUALITY, quality ? quality : DEFAULT_JPEG_QUALITY);
    else if (scheme != COMPRESSION_NONE && scheme != COMPRESSION_PACKBITS &&
             encoding->layout.sample != PXL_F32)
        TIFFSetField(handle, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    if (scheme == COMPRESSION_ADOBE_DEFLATE && quality)
        TIFFSetField(handle, TIFFTAG_ZIPQUALITY, PXL_CLAMP(quality / 10, 1, 9));
}

static void set_tags(TIFF *handle, const struct pxl_tags *tags)
{
    if (tags->icc.size)
        TIFFSetField(handle, TIFFTAG_ICCPROFILE, (uint32_t)tags->icc.size, tags->icc.bytes);
    if (tags->xmp.size)
        TIFFSetField(handle, TIFFTAG_XMLPACKET, (uint32_t)tags->xmp.size, tags->xmp.bytes);
    if (tags->x_dpi > 0) {
        TIFFSetField(handle, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
        TIFFSetField(handle, TIFFTAG_XRESOLUTION, tags->x_dpi);
        TIFFSetField(handle, TIFFTAG_YRESOLUTION, tags->y_dpi);
    }
    for (const uint16_t *tag = pxl_exif_text_tags; *tag; tag++)
        if (pxl_exif_text(tags->exif, *tag))
            TIFFSetField(handle, *tag, pxl_exif_text(tags->exif, *tag));
}

/* EXIF's offsets count from a header like the file's own, so they hold if it is put straight after
 * that, and its directories can be pointed to where they lie. */
static pixcl_status embed_exif(const struct pxl_tiff *tiff, struct pxl_blob exif, pixcl_error *err)
{
    static const ttag_t pointers[] = {TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD};
    bool needed = false;
    for (int i = 0; i < COUNT(pointers); i++) {
        const uint64_t offset = (uint64_t)pxl_exif_number(exif, pointers[i]);
        if (offset >= PXL_EXIF_HEADER_BYTES && offset < exif.size)
            needed |= TIFFSetField(tiff->handle, pointers[i], offset);
    }
    return needed ? pxl_output_write(tiff->output, exif.bytes + PXL_EXIF_HEADER_BYTES,
                                     exif.size - PXL_EXIF_HEADER_BYTES, err)
                  : PIXCL_OK;
}

pixcl_status pxl_encode_tiff(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                             pixcl_error *err)
{
    const size_t row_size = (size_t)encoding->width * pxl_pixel_size(encoding->layout);
    const int scheme = schemes[encoding->compression];
    const int rows =
        pxl_round_up((int)(STRIP_BYTES / row_size) + 1, scheme == COMPRESSION_JPEG ? JPEG_ROWS : 1);
    struct encoder *e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    *e = (struct encoder){{{write_rows}, close_encoder},
                          {.output = encoding->output},
                          row_size,
                          PXL_MIN(rows, encoding->height),
                          .height = encoding->height};
    *encoder = &e->base;

    /* Offsets have 32 bits, and LZW can make noise half as large again. */
    const bool big =
        (double)row_size * encoding->height * (scheme == COMPRESSION_NONE ? 1 : 1.5) > 0xf0000000;
    const struct pxl_blob exif = encoding->tags->exif;
    TRY(pxl_tiff_open(&e->tiff, big ? "w8" : pxl_exif_is_big_endian(exif) ? "wb" : "wl", err));
    const bool raw = scheme == COMPRESSION_NONE && !TIFFIsByteSwapped(e->tiff.handle);
    if (!raw && !(e->strip = malloc((size_t)e->strip_rows * row_size)))
        return pxl_out_of_memory(err);
    set_pixel_fields(e->tiff.handle, encoding);
    set_compression(e->tiff.handle, encoding);
    TIFFSetField(e->tiff.handle, TIFFTAG_ROWSPERSTRIP, e->strip_rows);
    set_tags(e->tiff.handle, encoding->tags);
    if (!big)
        TRY(embed_exif(&e->tiff, exif, err));
    return pxl_tiff_check(&e->tiff, true, err);
}
