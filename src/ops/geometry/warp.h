/* The one sampler of every warp: each pixel is a weighted average over the ellipse that it covers
 * in the source, as in Heckbert's and ImageMagick's EWA. */
#ifndef PXL_OPS_GEOMETRY_WARP_H
#define PXL_OPS_GEOMETRY_WARP_H

#include "color/color.h"
#include "ops/geometry/filter.h"
#include "ops/geometry/probes.h"
#include "params/geometry.h"

/* What lies beyond the picture's edges. */
enum pxl_virtual_pixel {
    PXL_VIRTUAL_EDGE,
    PXL_VIRTUAL_BACKGROUND,
    PXL_VIRTUAL_TRANSPARENT,
    PXL_VIRTUAL_BLACK,
    PXL_VIRTUAL_GRAY,
    PXL_VIRTUAL_WHITE,
    PXL_VIRTUAL_TILE,
    PXL_VIRTUAL_MIRROR,
    PXL_VIRTUAL_HORIZONTAL_TILE,
    PXL_VIRTUAL_VERTICAL_TILE,
    PXL_VIRTUAL_HORIZONTAL_TILE_EDGE,
    PXL_VIRTUAL_VERTICAL_TILE_EDGE
};

enum pxl_interpolation {
    PXL_INTERPOLATE_BILINEAR,
    PXL_INTERPOLATE_NEAREST,
    PXL_INTERPOLATE_INTEGER,
    PXL_INTERPOLATE_AVERAGE,
    PXL_INTERPOLATE_CATROM,
    PXL_INTERPOLATE_SPLINE,
    PXL_INTERPOLATE_OTHER /* accepted for as long as nothing interpolates */
};

struct pxl_sampling {
    struct pxl_filter_choice filter; /* PXL_FILTER_POINT interpolates instead */
    enum pxl_interpolation interpolation;
    enum pxl_virtual_pixel beyond;
    struct pxl_rgba background, matte;
};

extern const struct pxl_keyword pxl_virtual_pixels[], pxl_interpolations[];

#define PXL_MATTE_PARAM(place)                                               \
    {                                                                        \
        "matte_color", &pxl_color, place,                                    \
            .initial = "#bdbdbd", .setting = "-mattecolor",                  \
            .help = "The colour of a frame, and of the sky in a perspective" \
    }

#define PXL_INTERPOLATE_PARAM(type)                                                           \
    {                                                                                         \
        "interpolate", &pxl_choice, offsetof(type, sampling.interpolation),                   \
            .keywords = pxl_interpolations, .initial = "Bilinear", .setting = "-interpolate", \
            .help = "How a warp reads between pixels, if it has no filter or -filter Point"   \
    }

#define PXL_VIRTUAL_PIXEL_PARAM(type)                                                       \
    {                                                                                       \
        "virtual_pixel", &pxl_choice, offsetof(type, sampling.beyond),                      \
            .keywords = pxl_virtual_pixels, .initial = "Edge", .setting = "-virtual-pixel", \
            .help = "What a distortion or a blur finds beyond the picture's edges"          \
    }

/* The parameters that every warp has, for a field `struct pxl_sampling sampling`. */
/* clang-format off */
#define PXL_SAMPLING_PARAMS(type)                                                                  \
    {"background", &pxl_color, offsetof(type, sampling.background), .initial = "white",            \
     .setting = "-background", .help = "The colour around the picture"},                           \
    PXL_FILTER_NAME_PARAM(offsetof(type, sampling.filter),                                         \
                          ", by distance; Auto is Robidoux, and Point interpolates"),              \
    PXL_INTERPOLATE_PARAM(type)
/* clang-format on */

/* The result has that size, and no page. */
pxl_picture pxl_warped(struct pxl_builder *b, pxl_picture in, struct pxl_warp warp,
                       struct pxl_size size, const struct pxl_sampling *sampling);

#endif
