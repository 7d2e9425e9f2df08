/* Resampling a picture to another size. */
#ifndef PXL_OPS_GEOMETRY_RESIZE_H
#define PXL_OPS_GEOMETRY_RESIZE_H

#include "graph/cores.h"
#include "params/geometry.h"

enum pxl_filter {
    PXL_FILTER_AUTO, /* Mitchell to enlarge or with alpha, and else Lanczos */
    PXL_FILTER_POINT,
    PXL_FILTER_BOX,
    PXL_FILTER_TRIANGLE,
    PXL_FILTER_HERMITE,
    PXL_FILTER_CATROM,
    PXL_FILTER_MITCHELL,
    PXL_FILTER_GAUSSIAN,
    PXL_FILTER_LANCZOS,
    PXL_FILTER_LANCZOS2
};

extern const struct pxl_keyword pxl_filters[];

/* The parameter of the steps that obey -filter, for a field `enum pxl_filter filter`. */
#define PXL_FILTER_PARAM(type)                                                                   \
    {                                                                                            \
        "filter", &pxl_choice, offsetof(type, filter),                                           \
            .keywords = pxl_filters, .initial = "Auto", .setting = "-filter",                    \
            .help =                                                                              \
                "The resampling filter; Auto is Mitchell to enlarge or with alpha, else Lanczos" \
    }

/* The part of a picture that a resampling spans, in pixels that need not be whole. */
struct pxl_span {
    double x, y, width, height;
};

/* Stretches `span` of the picture to `size`, which is checked against the limits. Taps beyond the
 * picture's edge are dropped; an output beyond it takes the nearest pixel. */
pxl_picture pxl_resize_span(struct pxl_builder *b, pxl_picture in, struct pxl_span span,
                            struct pxl_size size, enum pxl_filter filter);

/* The same for the whole picture. With PXL_FILTER_AUTO, an unchanged size changes nothing. */
pxl_picture pxl_resize(struct pxl_builder *b, pxl_picture in, struct pxl_size size,
                       enum pxl_filter filter);

/* The same, to the size that a geometry asks for. */
pxl_picture pxl_resize_to(struct pxl_builder *b, pxl_picture in,
                          const struct pxl_geometry *geometry, enum pxl_filter filter);

#endif
