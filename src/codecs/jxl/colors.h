/* Colours as JPEG XL describes them by numbers. */
#ifndef PXL_CODECS_JXL_COLORS_H
#define PXL_CODECS_JXL_COLORS_H

#include <jxl/color_encoding.h>

#include "codecs/tags/code_points.h"

/* These return false for colours that only a profile can describe. */
bool pxl_jxl_to_code_points(const JxlColorEncoding *colors, struct pxl_code_points *points);
bool pxl_jxl_from_code_points(struct pxl_code_points points, bool is_gray,
                              JxlColorEncoding *colors);

/* Readers give a lossy file's pixels in its own colours only if numbers describe them, and else in
 * linear sRGB, which 8 bits cannot hold. Most profiles come to three primaries and one curve. */
bool pxl_jxl_from_profile(struct pxl_blob icc, bool is_gray, JxlColorEncoding *colors);

#endif
