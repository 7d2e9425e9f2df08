/* Drawing on a picture. Marks gather in a layer: a source as large as their bounding box, which
 * makes its rows only when a job reads them, and which one stage puts over the picture. */
#ifndef PXL_OPS_DRAW_DRAWING_H
#define PXL_OPS_DRAW_DRAWING_H

#include "ops/draw/raster.h"
#include "ops/draw/stroke.h"

/* Starts with `b` and `picture` set, and the rest zero. */
struct pxl_drawing {
    struct pxl_builder *b;
    pxl_picture picture; /* without the marks that `layer` holds */
    struct pxl_marks *layer;
    int vertex_count;
};

/* How a shape is painted. Colours are in the picture's profile. */
struct pxl_paint {
    struct pxl_rgba fill, stroke_color;
    struct pxl_stroke stroke;
    bool even_odd, antialias;
};

void pxl_draw_mark(struct pxl_drawing *drawing, const struct pxl_path *path, struct pxl_ink ink);

/* Fills the path and then strokes it. */
void pxl_draw_shape(struct pxl_drawing *drawing, const struct pxl_path *path,
                    const struct pxl_paint *paint);

/* The picture with all that is drawn so far, which `drawing->picture` then is too. */
pxl_picture pxl_drawn(struct pxl_drawing *drawing);

#endif
