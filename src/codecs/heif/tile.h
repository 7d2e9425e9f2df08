/* One coded picture, decoded by libde265, or else by whatever decoder libheif has. */
#ifndef PXL_CODECS_HEIF_TILE_H
#define PXL_CODECS_HEIF_TILE_H

#include "codecs/heif/layer.h"

/* Starts as {0}. */
struct pxl_heif_tile {
    struct pxl_planes planes;
    struct heif_image *image; /* which holds them, */
    void *decoder;            /* or else this */
};

/* Call it before any of the others. */
pixcl_status pxl_tiles_start(pixcl_error *err);

/* Any number of threads may decode at once, and each may start `threads` more. Release the tile
 * even after a failure. */
pixcl_status pxl_tile_decode(struct pxl_heif_tile *tile, const struct pxl_heif_layer *layer,
                             int index, int threads, pixcl_error *err);
void pxl_tile_release(struct pxl_heif_tile *tile);

#endif
