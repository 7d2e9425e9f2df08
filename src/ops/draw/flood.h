/* Replacing the pixels that are like one of them, or joined to it. */
#ifndef PXL_OPS_DRAW_FLOOD_H
#define PXL_OPS_DRAW_FLOOD_H

#include "color/color.h"

struct pxl_flood {
    enum pxl_flood_method {
        PXL_FLOOD_POINT,   /* the pixel alone */
        PXL_FLOOD_ALIKE,   /* all that match it */
        PXL_FLOOD_JOINED,  /* those of them that can be reached from it, along rows and columns */
        PXL_FLOOD_WITHIN,  /* all that can be reached through the colour `target` */
        PXL_FLOOD_BOUNDED, /* all that can be reached without crossing it */
        PXL_FLOOD_ALL
    } method;
    int x, y;
    double fuzz;
    struct pxl_rgba color, target;
    bool only_alpha;
};

/* The methods that match colours compute the picture now, or one pixel of it. */
pxl_picture pxl_flooded(struct pxl_builder *b, pxl_picture picture, const struct pxl_flood *flood);

#endif
