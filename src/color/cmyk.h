/* CMYK, which becomes sRGB as it is decoded. */
#ifndef PXL_COLOR_CMYK_H
#define PXL_COLOR_CMYK_H

#include "codecs/codec.h"

/* Wraps `*reader`, which gives the inks that `header` describes and perhaps alpha, in one that
 * gives RGB and that alpha. `icc` is empty or a profile that pxl_cmyk_can_use(). */
pixcl_status pxl_cmyk_to_rgb(const struct pxl_header *header, struct pxl_blob icc,
                             struct pxl_reader **reader, pixcl_error *err);

bool pxl_cmyk_can_use(struct pxl_blob icc);

#endif
