/* The eight ways to mirror a picture and turn it by right angles. */
#ifndef PXL_OPS_GEOMETRY_ORIENT_H
#define PXL_OPS_GEOMETRY_ORIENT_H

#include "graph/picture.h"

/* Each has the number of the Exif orientation that it puts upright. */
enum pxl_orientation {
    PXL_UPRIGHT = 1,
    PXL_FLOP, /* left to right */
    PXL_TURN_180,
    PXL_FLIP, /* top to bottom */
    PXL_TRANSPOSE,
    PXL_TURN_90, /* clockwise */
    PXL_TRANSVERSE,
    PXL_TURN_270
};

/* It resets the page, unless that was stored. Any other number leaves the pixels as they are. */
pxl_picture pxl_orient(struct pxl_builder *b, pxl_picture in, enum pxl_orientation orientation);

#endif
