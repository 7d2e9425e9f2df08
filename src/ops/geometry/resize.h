/* Resampling a picture to another size. */
#ifndef PXL_OPS_GEOMETRY_RESIZE_H
#define PXL_OPS_GEOMETRY_RESIZE_H

#include "graph/cores.h"
#include "ops/geometry/filter.h"
#include "params/geometry.h"

#define PXL_RESIZE_SYNTAX "[W][xH][%][@][!|^][>|<]"

/* The size that a geometry asks for. It refuses one that has none. */
struct pxl_size pxl_size_asked(struct pxl_builder *b, const pxl_picture *in,
                               const struct pxl_geometry *geometry);

/* The part of a picture that a resampling spans, in pixels that need not be whole. */
struct pxl_span {
    double x, y, width, height;
};

/* Stretches `span` of the picture to `size`, which is checked against the limits. Taps beyond the
 * picture's edge are dropped; an output beyond it takes the nearest pixel. */
pxl_picture pxl_resize_span(struct pxl_builder *b, pxl_picture in, struct pxl_span span,
                            struct pxl_size size, enum pxl_filter filter);
pxl_picture pxl_resize_span_with(struct pxl_builder *b, pxl_picture in, struct pxl_span span,
                                 struct pxl_size size, struct pxl_filter_choice filter);

/* The same for the whole picture. With PXL_FILTER_AUTO, an unchanged size changes nothing. */
pxl_picture pxl_resize(struct pxl_builder *b, pxl_picture in, struct pxl_size size,
                       enum pxl_filter filter);
pxl_picture pxl_resize_with(struct pxl_builder *b, pxl_picture in, struct pxl_size size,
                            struct pxl_filter_choice filter);

/* The same, to the size that a geometry asks for. */
pxl_picture pxl_resize_to(struct pxl_builder *b, pxl_picture in,
                          const struct pxl_geometry *geometry, enum pxl_filter filter);

/* Resizes by dropping or repeating pixels. */
pxl_picture pxl_sample(struct pxl_builder *b, pxl_picture in, struct pxl_size size);

/* Resamples the values of `out`, which has its new size already, from `domain`. */
pxl_picture pxl_filtered(struct pxl_builder *b, struct pxl_rect domain, pxl_picture out,
                         struct pxl_resample resample);

#endif
