#include "ops/core/gaussian.h"

#include <math.h>

#include "graph/cores.h"

double pxl_gaussian(double offset, double sigma)
{
    const double distance = offset / sigma;
    return exp(-0.5 * distance * distance);
}

int pxl_gaussian_radius(double sigma, int dimensions)
{
    double total = 1 + 2 * pxl_gaussian(1, sigma);
    for (int radius = 1;; radius++) {
        const double next = pxl_gaussian(radius + 1, sigma);
        total += 2 * next;
        if (next / (dimensions == 1 ? total : total * total) < 1.0 / 65535)
            return radius;
    }
}

static double sampled(int offset, double sigma, int samples)
{
    double sum = 0;
    for (int i = 0; i < samples; i++)
        sum += pxl_gaussian(offset + (i - (samples - 1) / 2.0) / samples, sigma);
    return sum;
}

struct pxl_axis pxl_gaussian_axis(struct pxl_builder *b, int radius, double sigma, int samples)
{
    /* Further out, weights only cost time, and would end as denormals. */
    radius = (int)fmin(radius, ceil(7 * sigma));
    while (radius > 0 && sampled(radius, sigma, samples) < 1e-15)
        radius--;
    float *weights = PXL_SCRATCH(b, float, 2 * radius + 1);
    if (!weights)
        return pxl_identity_axis;
    double total = 0;
    for (int i = -radius; i <= radius; i++)
        total += sampled(i, sigma, samples);
    for (int i = -radius; i <= radius; i++)
        weights[i + radius] = (float)(sampled(i, sigma, samples) / total);
    return (struct pxl_axis){2 * radius + 1, -radius, 1, weights};
}
