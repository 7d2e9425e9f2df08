/* Comparing two images. */
#ifndef PXL_DIFF_COMPARE_H
#define PXL_DIFF_COMPARE_H

#include "pixcl.h"

/* See pixcl_compare(). `result` starts as zero, and may hold images even after a failure. */
pixcl_status pxl_compare(pixcl_image *baseline, pixcl_image *test, const pixcl_arg *options,
                         size_t option_count, pixcl_comparison *result, pixcl_error *err);

#endif
