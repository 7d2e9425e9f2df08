/* What the CPU and a device both do to a batch's samples. */
#ifndef PXL_LOADER_LOADER_MATHS_H
#define PXL_LOADER_LOADER_MATHS_H

#include "tensor/type.maths.h"

/* Sums of Pillow's weights start at a half, and lose their fraction. */
#define PXL_LOADER_HALF (1 << 21)
#define PXL_LOADER_CODE(sum) ((sum) >> 22)

/* Pillow's grey. */
PXL_INLINE int pxl_loader_gray(int red, int green, int blue)
{
    return (red * 19595 + green * 38470 + blue * 7471 + 32768) >> 16;
}

/* How a channel of one picture becomes a tensor's numbers. */
struct pxl_loader_scaling {
    float gain; /* gives code values */
    float scale, offset;
};

PXL_INLINE float pxl_loader_number(float sample, float gain, float scale, float offset)
{
    return pxl_fma(pxl_min(pxl_max(sample * gain, 0), 255), scale, offset);
}

/* The bits of such a number in a tensor of a type narrower than a float. */
PXL_INLINE uint32_t pxl_loader_bits(enum pxl_tensor_type type, float number)
{
    return type == PXL_TENSOR_F16    ? pxl_to_float16(number)
           : type == PXL_TENSOR_BF16 ? pxl_to_bfloat16(number)
                                     : pxl_bits(number + PXL_ROUNDER);
}

/* One axis of one picture's resize, on a device. */
struct pxl_loader_pass {
    uint32_t from, to; /* the first is in bytes; the second in pixels */
    int from_width, from_channels;
    int width, height;
    int is_down, taps;
    uint32_t starts, weights; /* among the tables' words */
};

enum { PXL_LOADER_GROUP = 256 };

#endif
