/* This build's kernels. */
#ifndef PXL_CODECS_JPEG_KERNELS_NAMES_H
#define PXL_CODECS_JPEG_KERNELS_NAMES_H

#include "base/lanes.h"
#include "codecs/jpeg/kernels.h"
#include "codecs/jpeg/samples.maths.h"

pxl_jpeg_unstuff_fn KERNEL(jpeg_unstuff);
pxl_jpeg_walk_many_fn KERNEL(jpeg_walk_many);
pxl_jpeg_walk_one_fn KERNEL(jpeg_walk_one);
pxl_jpeg_inverse_fn KERNEL(jpeg_inverse);
pxl_jpeg_color_fn KERNEL(jpeg_color);
pxl_jpeg_forward_fn KERNEL(jpeg_forward);
pxl_jpeg_code_fn KERNEL(jpeg_code);

#endif
