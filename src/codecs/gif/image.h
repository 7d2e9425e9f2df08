/* The records of one frame in a GIF, which giflib compresses. */
#ifndef PXL_CODECS_GIF_IMAGE_H
#define PXL_CODECS_GIF_IMAGE_H

#include "codecs/gif/gif.h"

struct pxl_gif_image {
    struct pxl_rect rect;
    enum pxl_disposal disposal;
    double delay;
    bool interlaced;
    const uint8_t *indexes;            /* in packed rows */
    uint8_t stored_as[PXL_MAX_COLORS]; /* for each index */
    int bits;                          /* that those numbers take */
    int clear;                         /* the one that draws nothing, or -1 */
    const struct pxl_palette *own;     /* or NULL, if it has the file's */
};

pixcl_status pxl_gif_write_image(const struct pxl_gif_image *image, struct pxl_output *output,
                                 pixcl_error *err);

#endif
