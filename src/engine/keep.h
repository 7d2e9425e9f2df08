/* Computing an image, and holding its pixels. */
#ifndef PXL_ENGINE_KEEP_H
#define PXL_ENGINE_KEEP_H

#include "engine/image.h"

/* See pixcl_image_keep(). The format is valid, or 0. */
pixcl_status pxl_keep(const pixcl_image *image, pixcl_format format, pixcl_image **out,
                      pixcl_error *err);

#endif
