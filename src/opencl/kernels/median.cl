/* A median's inputs are finite, so a GPU's own minimum and maximum give what the stages would. */
#include "graph/median.maths.h"

#if IS_GPU
PXL_DEFINE_MEDIAN(median_of_finite, float, fmin, fmax)
#else /* where those are functions, and take ten times as long to compile */
PXL_DEFINE_MEDIAN(median_of_finite, float, pxl_min, pxl_max)
#endif

/* The taps are the first of a square of MEDIAN values a side. */
PXL_INLINE float median_of_taps(float *values)
{
    PXL_UNROLL
    for (int k = TAPS_X * TAPS_Y; k < MEDIAN * MEDIAN; k++)
        values[k] = pxl_median_padding(k - TAPS_X * TAPS_Y);
    return median_of_finite(values, MEDIAN) + 0.0f;
}
