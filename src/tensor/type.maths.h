/* The types of a tensor's numbers. */
#ifndef PXL_TENSOR_TYPE_MATHS_H
#define PXL_TENSOR_TYPE_MATHS_H

#include "base/scalar.maths.h"

enum pxl_tensor_type {
    PXL_TENSOR_U8,
    PXL_TENSOR_U16,
    PXL_TENSOR_F16,
    PXL_TENSOR_BF16,
    PXL_TENSOR_F32
};

/* These round a number that is not NaN to the nearest, and halves to even. */

PXL_INLINE uint32_t pxl_to_bfloat16(float v)
{
    return (pxl_bits(v) + 0x7fff + (pxl_bits(v) >> 16 & 1)) >> 16;
}

PXL_INLINE uint32_t pxl_to_float16(float v)
{
    const uint32_t size = pxl_bits(v) & 0x7fffffff;
    const uint32_t normal = (size - ((127 - 15) << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    /* Beside a half, a float's last bit is worth the least denormal. */
    const uint32_t denormal = pxl_bits(pxl_from_bits(size) + 0.5f) - pxl_bits(0.5f);
    const uint32_t magnitude = size < (127 - 14) << 23 ? denormal
                               : normal < 0x7c00       ? normal
                                                       : 0x7c00;
    return (pxl_bits(v) >> 16 & 0x8000) | magnitude;
}

#endif
