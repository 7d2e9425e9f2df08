/* What each of a picture's channels holds. */
#ifndef PXL_OPS_PHOTO_STATISTICS_H
#define PXL_OPS_PHOTO_STATISTICS_H

#include "engine/context.h"
#include "graph/picture.h"

/* See pixcl_image_statistics(). */
pixcl_status pxl_take_statistics(pixcl_context *context, const pxl_picture *picture,
                                 pixcl_statistics statistics[4], pixcl_error *err);

#endif
