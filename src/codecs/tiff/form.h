/* How a page's pixels are to be stored, which follows from the picture and the settings. */
#ifndef PXL_CODECS_TIFF_FORM_H
#define PXL_CODECS_TIFF_FORM_H

#include "codecs/tiff/file.h"

/* In libtiff's numbers. */
struct pxl_tiff_form {
    int scheme, predictor, photometric, format;
    int extra;                     /* the kind of its alpha, or -1 */
    int samples, bits;             /* of a pixel, and of a sample */
    int block_width, block_height; /* of a tile or a strip */
    bool is_tiled;
};

/* What to call the compression that libtiff numbers `scheme`, or 0. */
enum pxl_compression pxl_tiff_compression(unsigned scheme);

/* An encoding that has a palette has indices of its `bits`. */
pixcl_status pxl_tiff_choose_form(const struct pxl_encoding *encoding, struct pxl_tiff_form *form,
                                  pixcl_error *err);

/* Tells libtiff. */
void pxl_tiff_set_form(TIFF *handle, const struct pxl_encoding *encoding,
                       const struct pxl_tiff_form *form);

static inline size_t pxl_tiff_row_size(const struct pxl_tiff_form *form, int width)
{
    return ((size_t)width * (size_t)(form->samples * form->bits) + 7) / 8;
}

static inline bool pxl_tiff_is_lossy(const struct pxl_tiff_form *form)
{
    return form->scheme == COMPRESSION_JPEG || form->scheme == COMPRESSION_WEBP;
}

#endif
