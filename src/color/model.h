/* Pictures whose channels are not red, green and blue, with the scales that ImageMagick gives them.
 */
#ifndef PXL_COLOR_MODEL_H
#define PXL_COLOR_MODEL_H

#include "params/param.h"

enum pxl_model {
    PXL_MODEL_RGB, /* or grey, and linear or not */
    PXL_MODEL_HSL,
    PXL_MODEL_HSB,
    PXL_MODEL_LAB,
    PXL_MODEL_YCBCR,
    PXL_MODEL_CMY,
    PXL_MODEL_CMYK /* has no room for its inks, so it holds sRGB until they are separated */
};

enum pxl_model pxl_model_of(const pxl_picture *picture);

/* The same numbers, which now mean what `model` says. */
pxl_picture pxl_with_model(struct pxl_builder *b, pxl_picture picture, enum pxl_model model);

/* The same colours in another model. One that leaves PXL_MODEL_RGB or returns to it is sRGB. */
pxl_picture pxl_in_model(struct pxl_builder *b, pxl_picture picture, enum pxl_model model);

/* Between straight sRGB and cyan, magenta, yellow and black, without a profile. */
void pxl_cmyk_of(struct pxl_builder *b, const pxl_value rgb[3], pxl_value inks[4]);
void pxl_rgb_of_cmyk(struct pxl_builder *b, const pxl_value inks[4], pxl_value rgb[3]);

#endif
