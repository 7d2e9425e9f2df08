/* A HEIC picture's colours, or its alpha, as a grid of tiles that are decoded one by one. */
#ifndef PXL_CODECS_HEIF_LAYER_H
#define PXL_CODECS_HEIF_LAYER_H

#include "codecs/heif/items.h"
#include "codecs/heif/planes.h"
#include "codecs/heif/view.h"

struct pxl_heif_layer {
    const struct pxl_heif *file;
    const struct pxl_heif_item *stored; /* a grid, or else the one tile */
    const struct pxl_heif_item *first_tile;
    bool is_alpha;
    bool is_in_tiles; /* it is the alpha that each tile of `stored` has of its own */
    int columns, rows;
    int tile_width, tile_height;
    struct pxl_rect rect; /* of the stored picture */
    struct pxl_heif_view view;

    /* How it is coded */
    int bits;
    bool is_gray;
    struct pxl_blob icc, nclx; /* the bodies of its `colr` boxes, or nothing */
};

/* The colours of the picture `item`. */
pixcl_status pxl_layer_of_colors(struct pxl_heif_layer *layer, const struct pxl_heif *file,
                                 const struct pxl_heif_item *item, pixcl_error *err);

/* Its alpha, which is left without a `file` if there is none. */
pixcl_status pxl_layer_of_alpha(struct pxl_heif_layer *layer, const struct pxl_heif_layer *colors,
                                const struct pxl_heif_item *item, pixcl_error *err);

/* What its `nclx` box says, or else `own`. */
struct pxl_video_colors pxl_layer_colors(const struct pxl_heif_layer *layer,
                                         struct pxl_video_colors own);

/* Counted along the rows. It is NULL if it is missing. */
const struct pxl_heif_item *pxl_layer_tile(const struct pxl_heif_layer *layer, int index);

#endif
