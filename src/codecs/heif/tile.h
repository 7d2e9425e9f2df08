/* One coded picture, decoded by libheif. */
#ifndef PXL_CODECS_HEIF_TILE_H
#define PXL_CODECS_HEIF_TILE_H

#include "codecs/heif/layer.h"

/* Starts as {0}. It has red, green and blue, or else one plane, of the layer's bits. */
struct pxl_heif_tile {
    struct heif_image *image;
    const uint8_t *planes[3];
    size_t strides[3];
    bool is_limited; /* a single plane's samples are in video's range */
};

/* Call it before any of the others. */
pixcl_status pxl_tiles_start(pixcl_error *err);

/* Any number of threads may decode at once. Release the tile even after a failure. */
pixcl_status pxl_tile_decode(struct pxl_heif_tile *tile, const struct pxl_heif_layer *layer,
                             int index, pixcl_error *err);
void pxl_tile_release(struct pxl_heif_tile *tile);

#endif
