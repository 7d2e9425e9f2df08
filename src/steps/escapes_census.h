/* What one pass over all of a picture's pixels finds, in 16-bit codes. */
#ifndef PXL_STEPS_ESCAPES_CENSUS_H
#define PXL_STEPS_ESCAPES_CENSUS_H

#include "base/sha256.h"
#include "graph/picture.h"

/* What it is to find besides the channels' statistics, since each costs time. */
enum {
    PXL_FEW_COLORS = 1, /* the colours, if there are no more than PXL_MOST_FEW_COLORS */
    PXL_ALL_COLORS = 2,
    PXL_SIGNATURE = 4
};
enum { PXL_MOST_FEW_COLORS = 1024 };

/* With 1 as full scale. */
struct pxl_channel_census {
    double minimum, maximum, mean, median, deviation, kurtosis, skewness, entropy;
    int bits; /* the fewest that hold every value */
};

struct pxl_color_count {
    uint64_t color; /* the codes of RGBA, with red's at the top */
    int64_t count;
};

static inline void pxl_unpack_color(uint64_t color, double rgba[4])
{
    for (int c = 0; c < 4; c++)
        rgba[c] = (double)(color >> 16 * (3 - c) & UINT16_MAX) / UINT16_MAX;
}

struct pxl_census {
    unsigned wants;
    struct pxl_channel_census channels[4]; /* of the natural format */
    struct pxl_channel_census overall;     /* their extremes, and the mean of the rest */
    bool is_gray, has_clear;
    uint64_t first_clear;           /* the colour of the first pixel that is wholly transparent */
    struct pxl_color_count *colors; /* in no order; NULL if they are unwanted or too many */
    size_t color_count;
    char signature[PXL_SHA256_DIGITS + 1]; /* of the samples as floats */
};

/* Samples are first rounded to `sample`. The builder holds the colours. */
void pxl_take_census(struct pxl_builder *b, pxl_picture picture, enum pxl_sample sample,
                     unsigned wants, struct pxl_census *census);

#endif
