/* Gaussian weights, sized as ImageMagick sizes them. */
#ifndef PXL_OPS_CORE_GAUSSIAN_H
#define PXL_OPS_CORE_GAUSSIAN_H

#include "ops/core/op.h"

#define PXL_MAX_RADIUS 10000
#define PXL_MAX_SIGMA 2000

/* The parameters of "RADIUSxSIGMA", for the fields `double radius, sigma`. */
#define PXL_GAUSSIAN_PARAMS(type)                                     \
    {"radius",                                                        \
     &pxl_number,                                                     \
     offsetof(type, radius),                                          \
     .max = PXL_MAX_RADIUS,                                           \
     .initial = "0",                                                  \
     .help = "Pixels to each side; 0 chooses enough for sigma"},      \
    {                                                                 \
        "sigma", &pxl_number, offsetof(type, sigma),                  \
            .max = PXL_MAX_SIGMA, .initial = "1",                     \
            .help = "Standard deviation in pixels; 0 changes nothing" \
    }

double pxl_gaussian(double offset, double sigma);

/* The radius past which a weight is under one 16-bit code value, in 1 or 2 `dimensions`. */
int pxl_gaussian_radius(double sigma, int dimensions);

/* Weights from -radius to radius that sum to 1. Each is the mean of `samples` points across its
 * pixel. */
struct pxl_axis pxl_gaussian_axis(struct pxl_builder *b, int radius, double sigma, int samples);

#endif
