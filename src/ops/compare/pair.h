/* Two pictures, lined up to be compared as ImageMagick does it. */
#ifndef PXL_OPS_COMPARE_PAIR_H
#define PXL_OPS_COMPARE_PAIR_H

#include "graph/picture.h"

struct pxl_pair {
    pxl_picture sides[2]; /* straight, and both as large as either, with their edges repeated */
    int channels[4], channel_count; /* those to compare: alpha only if both have it */
    pxl_value gaps[4];    /* for each of those, between the premultiplied values; at most 1 */
    pxl_value exceeds[4]; /* 1 where that is past the fuzz, and 0 elsewhere */
    pxl_value differs;    /* 1 where any is */
};

struct pxl_pair pxl_pair_up(struct pxl_builder *b, pxl_picture first, pxl_picture second,
                            unsigned channels, double fuzz);

#endif
