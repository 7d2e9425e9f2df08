/* The types of JPEG's own settings. */
#ifndef PXL_CODECS_JPEG_SETTINGS_H
#define PXL_CODECS_JPEG_SETTINGS_H

#include "codecs/jpeg/jpeg.h"

/* struct pxl_jpeg_sampling, from "4:2:0", "2x2", "2" or "2x2,1x1,1x1" */
extern const struct pxl_type pxl_jpeg_sampling;

/* double: bytes, from a number or from text such as "300kB" or "1.5MiB" */
extern const struct pxl_type pxl_jpeg_extent;

#endif
