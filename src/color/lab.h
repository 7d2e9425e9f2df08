/* CIELAB, which becomes sRGB as it is decoded. */
#ifndef PXL_COLOR_LAB_H
#define PXL_COLOR_LAB_H

#include "engine/pipe.h"

/* Wraps `*reader`, which gives L*, a*, b* and perhaps alpha, in one that gives RGB and that alpha.
 * The samples are TIFF's: 8 or 16 bits, a* and b* signed, and D50 as white. */
pixcl_status pxl_lab_to_rgb(struct pxl_layout layout, size_t width, struct pxl_reader **reader,
                            pixcl_error *err);

#endif
