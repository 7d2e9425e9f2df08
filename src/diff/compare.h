/* Comparing two images. */
#ifndef PXL_DIFF_COMPARE_H
#define PXL_DIFF_COMPARE_H

#include "diff/options.h"

/* See pixcl_compare(). `result` starts as zero, and may hold images even after a failure. */
pixcl_status pxl_compare(pixcl_image *baseline, pixcl_image *test,
                         const struct pxl_diff_options *options, pixcl_comparison *result,
                         pixcl_error *err);

/* Whether two pages are frames of animations, with other delays or numbers of plays. */
bool pxl_play_differently(const pxl_picture *baseline, const pxl_picture *test);

#endif
