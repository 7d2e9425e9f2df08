/* The orientation of a picture that is left as it was stored. */
#ifndef PXL_OPS_FILES_UPRIGHT_H
#define PXL_OPS_FILES_UPRIGHT_H

#include "params/param.h"

/* ImageMagick's names for EXIF's numbers, in their order from 0. */
extern const struct pxl_keyword pxl_orientation_names[];

#endif
