/* CMYK, which becomes sRGB as it is decoded. */
#ifndef PXL_COLOR_CMYK_H
#define PXL_COLOR_CMYK_H

#include "base/blob.h"
#include "engine/pipe.h"

/* Wraps `*reader`, which gives four inks and perhaps alpha, in one that
 * gives RGB and that alpha. `icc` is empty or a profile that pxl_cmyk_can_use(). */
pixcl_status pxl_cmyk_to_rgb(struct pxl_layout layout, size_t width, bool inverted,
                             struct pxl_blob icc, struct pxl_reader **reader, pixcl_error *err);

bool pxl_cmyk_can_use(struct pxl_blob icc);

#endif
