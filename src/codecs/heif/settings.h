/* The settings of HEIC and AVIF, which ImageMagick spells alike. */
#ifndef PXL_CODECS_HEIF_SETTINGS_H
#define PXL_CODECS_HEIF_SETTINGS_H

#include "codecs/encoding.h"
#include "codecs/tags/code_points.h"

struct pxl_heif_settings {
    int quality;
    enum pxl_compression compress;
    int speed;
    int chroma; /* 420, 422 or 444 */
};

extern const struct pxl_param pxl_heif_params[4];

/* What they come to for one picture. */
struct pxl_heif_coding {
    bool is_lossless;
    int quality, speed, chroma, bits;
    struct pxl_code_points points;
    int matrix;
    struct pxl_blob icc; /* the tags', or nothing */
};

/* `layout` is that of the pixels that are to be coded. */
struct pxl_heif_coding pxl_heif_coding(const struct pxl_encoding *encoding,
                                       struct pxl_layout layout);

/* Copies one channel into a plane of the coding's bits. */
void pxl_fill_plane(uint8_t *plane, size_t stride, int bits, const struct pxl_pixels *pixels,
                    int channel);

#endif
