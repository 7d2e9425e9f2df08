/* Taps that lie whole periods apart read the same pixel, so they add up to a filter that repeats.
 * Its taps more than a period away never meet the picture and may hold anything. They fade out,
 * since a filter that ended in a step could not be computed at a smaller size. */
#include "ops/fe/wrap.h"

#include <stdlib.h>

/* From 0 at 0 to 1 at 1, with neither slope nor curvature at its ends. */
static double ease(double t)
{
    return t * t * t * (t * (6 * t - 15) + 10);
}

struct pxl_scaled_axis pxl_fold_axis(struct pxl_builder *b, const struct pxl_axis *axis, int period)
{
    const int fade = period / 2 + 1, radius = period - 2 + fade, taps = 2 * radius + 1;
    double *sums = PXL_SCRATCH(b, double, period);
    float *weights = PXL_SCRATCH(b, float, taps);
    if (!sums || !weights)
        return (struct pxl_scaled_axis){pxl_identity_axis, 1};
    for (int k = 0; k < axis->taps; k++)
        sums[pxl_floor_mod(axis->first + k, period)] += axis->weights[k];

    double gain = 0;
    for (int k = 0; k < taps; k++) {
        const int from_end = PXL_MIN(radius + 1 - abs(k - radius), fade);
        weights[k] =
            (float)(sums[pxl_floor_mod(k - radius, period)] * ease((double)from_end / fade));
        gain += weights[k];
    }
    for (int k = 0; k < taps; k++)
        weights[k] = (float)(weights[k] / gain);
    return (struct pxl_scaled_axis){{taps, -radius, 1, weights}, gain};
}
