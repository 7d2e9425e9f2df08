/* From a metric's judgement of each pixel to a few numbers. */
#ifndef PXL_DIFF_FINDINGS_H
#define PXL_DIFF_FINDINGS_H

#include "diff/options.h"

enum { PXL_MOST_LOSS = 8 };

struct pxl_findings {
    int64_t counted, excused;
    struct pxl_rect box; /* around those counted */
    double largest[4];   /* difference in each channel, in 8-bit code values */
    double loss;         /* summed */
    double
        worst_loss; /* of a pixel of floats; the sum is wrong if that is past PXL_MOST_LOSS units */
    int64_t unscored; /* pixels that differ in NaN, infinity or the like */
};

/* The pixels of `area` that a metric scores. */
static inline struct pxl_rect pxl_scored_area(const struct pxl_metric *metric, struct pxl_rect area)
{
    return pxl_rect_grow(area, -metric->spread, -metric->spread);
}

/* The source whose samples are the picture's channels just as they are, or else NULL. */
struct pxl_source *pxl_unchanged_source(const pxl_picture *picture);

/* 1 where floats differ in what lies beyond 0..1, or in NaN, which metrics of looks and colour
 * profiles would clamp away. Such pixels always count. */
pxl_value pxl_differ_beyond(struct pxl_builder *b, const pxl_picture sides[2]);

/* The goal of comparing two pictures where they overlap. If the options ask for pictures, it has a
 * channel of marks: 1 for a pixel that counts, a half for one that is excused, and else 0. */
struct pxl_goal pxl_findings_goal(struct pxl_builder *b, const pxl_picture sides[2],
                                  const struct pxl_diff_options *options, pxl_value beyond,
                                  double loss_unit);

/* Reads that goal's totals. `totals` has room for PXL_MAX_TALLIES, and is zero past the goal's. */
struct pxl_findings pxl_findings_read(const struct pxl_goal *goal, const int64_t *totals,
                                      const pxl_picture sides[2], double loss_unit);

#endif
