/* A TIFF that is being read. read.c works out how it is stored. */
#ifndef PXL_CODECS_TIFF_DECODER_H
#define PXL_CODECS_TIFF_DECODER_H

#include "codecs/tiff/file.h"

struct pxl_tiff_decoder {
    struct pxl_reader reader;
    struct pxl_tiff tiff;

    uint32_t width, height;
    uint16_t bits, samples, format, photometric;
    const uint16_t *palette[3];
    int palette_shift;
    struct pxl_layout layout; /* that is delivered */
    int used;                 /* of the samples of each pixel */
    bool keeps_type;          /* they are delivered as they are stored, and not as floats */
    unsigned compression;

    /* libtiff itself turns subsampled YCbCr into RGBA. */
    enum { BY_ROWS, BY_STRIPS, BY_TILES, AS_RGBA } method;
    TIFFRGBAImage converter;
    bool converting;
    void *tile_room;

    /* The band holds `depth` rows of blocks, and each of those its planes from left to right. */
    uint32_t block_width, block_height, blocks_across, depth;
    int planes;
    size_t block_stride, block_size;
    uint8_t *band;
    uint32_t next_row;
    uint8_t *table; /* the pixels that each byte of a row stands for, if it holds whole ones */

    bool plain; /* its tiles' bytes are the pixels that are delivered */

    /* A libtiff handle serves one thread, so each of the others has a decoder of its own. */
    struct pxl_pool *pool;
    int threads;
    struct pxl_reader **others;

    struct libdeflate_decompressor *inflater;
    uint8_t *packed; /* for it */
};

static inline size_t pxl_tiff_pixel_size(const struct pxl_tiff_decoder *d)
{
    return d->keeps_type ? (size_t)d->used * d->bits / 8 : pxl_pixel_size(d->layout);
}

static inline bool pxl_tiff_is_stored_as_delivered(const struct pxl_tiff_decoder *d)
{
    const bool same_type = d->bits == 8 * d->layout.sample &&
                           d->format == (d->bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    return d->planes == 1 && d->samples == d->layout.channels && (same_type || d->keeps_type) &&
           d->photometric != PHOTOMETRIC_MINISWHITE && !d->palette[0];
}

static inline bool pxl_tiff_is_fax(const struct pxl_tiff_decoder *d)
{
    return (d->compression >= COMPRESSION_CCITTRLE && d->compression <= COMPRESSION_CCITTFAX4) ||
           d->compression == COMPRESSION_CCITTRLEW;
}

static inline bool pxl_tiff_is_deflated(const struct pxl_tiff_decoder *d)
{
    uint16_t order = FILLORDER_MSB2LSB;
    TIFFGetField(d->tiff.handle, TIFFTAG_FILLORDER, &order);
    return (d->compression == COMPRESSION_ADOBE_DEFLATE || d->compression == COMPRESSION_DEFLATE) &&
           order == FILLORDER_MSB2LSB;
}

/* libtiff's number for the strip or tile that holds the pixel at `x` in row `y`. */
static inline uint32_t pxl_tiff_block_number(const struct pxl_tiff_decoder *d, int plane,
                                             uint32_t x, uint32_t y)
{
    TIFF *handle = d->tiff.handle;
    return TIFFIsTiled(handle) ? TIFFComputeTile(handle, x, y, 0, (uint16_t)plane)
                               : TIFFComputeStrip(handle, y, (uint16_t)plane);
}

/* blocks.c. The first sets `depth` and `threads`, and the second fills the band from `next_row` on.
 */
void pxl_tiff_plan_bands(struct pxl_tiff_decoder *d, const struct pxl_port_request *request);
pixcl_status pxl_tiff_read_band(struct pxl_tiff_decoder *d, pixcl_error *err);
void pxl_tiff_free_bands(struct pxl_tiff_decoder *d);

/* inflate.c: decodes a sound block of the usual Zip kinds to `size` bytes. Returns false for any
 * other, which is left to libtiff. */
bool pxl_tiff_inflate(struct pxl_tiff_decoder *d, uint32_t number, uint8_t *block, size_t size);

/* rows.c */
pixcl_status pxl_tiff_read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                                pixcl_error *err);

/* damage.c: judges the strip or tile `number`, of which libtiff has just been asked for the rows
 * from `y` on. `fresh` says that they were its first. */
pixcl_status pxl_tiff_judge(struct pxl_tiff_decoder *d, uint32_t number, uint32_t y, bool succeeded,
                            bool fresh, pixcl_error *err);

/* tags.c */
pixcl_status pxl_tiff_read_tags(const struct pxl_tiff_decoder *d, struct pxl_header *header,
                                pixcl_error *err);

#endif
