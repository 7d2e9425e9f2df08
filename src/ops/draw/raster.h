/* Marks, which are shapes of one colour, and the rows of pixels that they make.
 *
 * The edges of shapes are shaded by their distance from a pixel's centre, as ImageMagick does, and
 * so lie up to a pixel further out than those of a rasteriser that measures areas. */
#ifndef PXL_OPS_DRAW_RASTER_H
#define PXL_OPS_DRAW_RASTER_H

#include "color/color.h"
#include "engine/pipe.h"
#include "ops/draw/path.h"

struct pxl_ink {
    enum pxl_shading {
        PXL_SHADE_FILL, /* full inside, and (1 - d)^2 at a distance d outside */
        PXL_SHADE_LINE, /* full up to radius - 1/4 from the lines, and falling likewise from there
                         */
        PXL_SHADE_AREA  /* the share of the pixel's square that is inside */
    } shading;
    struct pxl_rgba color;
    double radius;
    double reach;  /* no pixel is shaded this far above a line, or further below it */
    bool even_odd; /* for a fill; else any winding but zero is inside */
    bool is_jagged;
};

struct pxl_mark {
    const struct pxl_mark *under; /* the one that was drawn before it, or NULL */
    struct pxl_ink ink;
    struct pxl_rect rect; /* that it may change */
    int count;
    struct pxl_vertex vertices[];
};

/* Reads `rect` of the marks up to `top`, as premultiplied 16-bit samples: alpha alone, grey and
 * alpha, or RGBA. The marks must outlast the reader. Returns NULL if memory ran out. */
struct pxl_reader *pxl_raster_reader(const struct pxl_mark *top, struct pxl_rect rect,
                                     int channels);

#endif
