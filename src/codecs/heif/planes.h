/* A decoded picture's planes of luma and chroma, and the pixels that they stand for. */
#ifndef PXL_CODECS_HEIF_PLANES_H
#define PXL_CODECS_HEIF_PLANES_H

#include "base/error.h"
#include "base/pixels.h"
#include "codecs/tags/code_points.h"

/* As an `nclx` box has them, or a coded picture. */
struct pxl_video_colors {
    struct pxl_code_points points;
    int matrix;
    bool is_full_range;
};

struct pxl_plane {
    const uint8_t *samples; /* of two bytes each, past 8 bits; NULL if there is no such plane */
    int stride, width, height, bits;
};

struct pxl_planes {
    struct pxl_plane of[3]; /* luma, blue and red chroma; or with no matrix, green, blue and red */
    struct pxl_video_colors colors;

    /* What pxl_planes_prepare() works out */
    int count;
    float weights[3][4]; /* of the planes and of 1, in each channel's share of full scale */
};

pixcl_status pxl_check_matrix(struct pxl_video_colors colors, pixcl_error *err);

/* For grey or alpha from the first plane, if `count` is 1, or for RGB from all 3. */
pixcl_status pxl_planes_prepare(struct pxl_planes *planes, int count, pixcl_error *err);

/* Fills in as many channels, the first of which is at `to`, from `width` pixels at (x, y). */
void pxl_planes_read(const struct pxl_planes *planes, int x, int y, int width, uint8_t *to,
                     struct pxl_layout layout);

#endif
