#include "codecs/jpeg/kernels/names.h"

const struct pxl_jpeg_kernels KERNEL(jpeg_kernels) = {
    .unstuff = KERNEL(jpeg_unstuff),
    .walk_many = KERNEL(jpeg_walk_many),
    .walk_one = KERNEL(jpeg_walk_one),
    .inverse = KERNEL(jpeg_inverse),
    .color = KERNEL(jpeg_color),
    .forward = KERNEL(jpeg_forward),
    .code = KERNEL(jpeg_code),
};
