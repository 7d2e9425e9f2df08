/* A TIFF that is being read: tiff_read.c works out how it is stored, and tiff_rows.c decodes it. */
#ifndef PXL_IO_TIFF_DECODER_H
#define PXL_IO_TIFF_DECODER_H

#include "io/tiff_file.h"

struct pxl_tiff_decoder {
    struct pxl_reader reader;
    struct pxl_tiff tiff;

    uint32_t width, height;
    uint16_t bits, samples, format, photometric;
    const uint16_t *palette[3];
    int palette_shift;
    struct pxl_layout layout; /* that is delivered */
    int used;                 /* of the samples of each pixel */

    /* libtiff itself turns subsampled YCbCr into RGBA. */
    enum { BY_ROWS, BY_STRIPS, BY_TILES, AS_RGBA } method;
    TIFFRGBAImage converter;
    bool converting;

    /* The band holds each plane's blocks, from left to right. */
    uint32_t block_width, block_height, blocks_across;
    int planes;
    size_t block_stride, block_size;
    uint8_t *band;
    uint32_t next_row;

    bool deflated;
    bool plain; /* its tiles' bytes are the pixels that are delivered */
};

static inline bool pxl_tiff_is_stored_as_delivered(const struct pxl_tiff_decoder *d)
{
    return d->planes == 1 && d->samples == d->layout.channels && d->bits == 8 * d->layout.sample &&
           d->format == (d->bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT) &&
           d->photometric != PHOTOMETRIC_MINISWHITE && !d->palette[0];
}

pixcl_status pxl_tiff_read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                                pixcl_error *err);

#endif
