/* What the pictures that are made from nothing share. */
#ifndef PXL_OPS_DRAW_CANVAS_H
#define PXL_OPS_DRAW_CANVAS_H

#include "params/geometry.h"

/* Opaque black of the size that -size gives. */
pxl_picture pxl_canvas(struct pxl_builder *b, const struct pxl_geometry *size,
                       enum pxl_sample depth);

/* The parameter of the steps that obey -size, for a field `struct pxl_geometry size`. */
#define PXL_SIZE_PARAM(type, initial_size, about)                                        \
    {                                                                                    \
        "size", &pxl_geometry, offsetof(type, size), .initial = (initial_size),          \
                                                     .setting = "-size", .help = (about) \
    }

#endif
