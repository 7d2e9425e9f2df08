/* The Porter-Duff operators and blend modes of W3C's Compositing and Blending Level 1. */
#ifndef PXL_OPS_CORE_BLEND_H
#define PXL_OPS_CORE_BLEND_H

#include "color/color.h"

enum pxl_blend {
    PXL_BLEND_OVER,
    PXL_BLEND_CLEAR,
    PXL_BLEND_SRC,
    PXL_BLEND_DST,
    PXL_BLEND_DST_OVER,
    PXL_BLEND_IN,
    PXL_BLEND_DST_IN,
    PXL_BLEND_OUT,
    PXL_BLEND_DST_OUT,
    PXL_BLEND_ATOP,
    PXL_BLEND_DST_ATOP,
    PXL_BLEND_XOR,
    PXL_BLEND_PLUS, /* "lighter", with its sums limited to 1 unless they are data */

    /* The blend modes. "normal" is PXL_BLEND_OVER. */
    PXL_BLEND_MULTIPLY,
    PXL_BLEND_SCREEN,
    PXL_BLEND_OVERLAY,
    PXL_BLEND_DARKEN,
    PXL_BLEND_LIGHTEN,
    PXL_BLEND_COLOR_DODGE,
    PXL_BLEND_COLOR_BURN,
    PXL_BLEND_HARD_LIGHT,
    PXL_BLEND_SOFT_LIGHT,
    PXL_BLEND_DIFFERENCE,
    PXL_BLEND_EXCLUSION,
    PXL_BLEND_HUE,
    PXL_BLEND_SATURATION,
    PXL_BLEND_COLOR,
    PXL_BLEND_LUMINOSITY
};

/* Floats and wide integers may be measurements in any range, which no arithmetic is to clamp. */
bool pxl_is_data(const pxl_picture *first, const pxl_picture *second);

/* Puts `source` on `backdrop`, pixel for pixel and unclamped; either may be straight or
 * premultiplied. All else about the result is the backdrop's, but that it gains alpha if the
 * operator can make holes. */
pxl_picture pxl_blend(struct pxl_builder *b, enum pxl_blend mode, pxl_picture source,
                      pxl_picture backdrop);

/* A picture that has alpha, over a colour. It then has alpha only if the colour does. */
pxl_picture pxl_over_color(struct pxl_builder *b, pxl_picture picture, struct pxl_rgba color);

/* The straight colour alone, so that what alpha hid shows. */
pxl_picture pxl_without_alpha(struct pxl_builder *b, pxl_picture picture);

/* Whether an opaque backdrop can become anything else. */
bool pxl_blend_makes_holes(enum pxl_blend mode);

#endif
