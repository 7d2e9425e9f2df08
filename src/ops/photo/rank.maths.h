#ifndef PXL_OPS_PHOTO_RANK_MATHS_H
#define PXL_OPS_PHOTO_RANK_MATHS_H

#include "graph/stage.maths.h"

PXL_INLINE void pxl_put_in_order(float *low, float *high)
{
    const float first = *low, second = *high;
    *low = pxl_min(first, second);
    *high = pxl_max(second, first);
}

/* The median of an odd `count` of values. Of just over half of them, neither the least nor the
 * greatest can be the median, so both are dropped and one more is taken in, until one is left. */
#define PXL_MEDIAN_STAGE(name, count)                                    \
    PXL_STAGE(name, count, 1, 3 * (count) * (count) / 8)                 \
    {                                                                    \
        enum { LAST = (count) / 2 + 1 };                                 \
        float held[LAST + 1];                                            \
        PXL_UNROLL                                                       \
        for (int k = 0; k < LAST; k++)                                   \
            held[k] = in[k];                                             \
        PXL_UNROLL                                                       \
        for (int first = 0; first < LAST - 1; first++) {                 \
            held[LAST] = in[LAST + first];                               \
            PXL_UNROLL                                                   \
            for (int k = 0; k <= LAST / 2; k++)                          \
                if (first + k < LAST - k)                                \
                    pxl_put_in_order(&held[first + k], &held[LAST - k]); \
            PXL_UNROLL                                                   \
            for (int k = 1; k <= LAST / 2; k++) {                        \
                if (first + k <= LAST - k) {                             \
                    pxl_put_in_order(&held[first], &held[first + k]);    \
                    pxl_put_in_order(&held[LAST - k], &held[LAST]);      \
                }                                                        \
            }                                                            \
        }                                                                \
        out[0] = held[LAST - 1];                                         \
    }

PXL_MEDIAN_STAGE(median_of_9, 9)
PXL_MEDIAN_STAGE(median_of_25, 25)
PXL_MEDIAN_STAGE(median_of_49, 49)

#endif
