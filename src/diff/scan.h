/* Comparing stored pixels by their bytes first. Screenshots are mostly equal, and a metric finds
 * nothing where they are, so it only has to run around the bytes that differ. */
#ifndef PXL_DIFF_SCAN_H
#define PXL_DIFF_SCAN_H

#include "diff/metric.h"
#include "engine/render.h"

/* Whether equal bytes mean equal pixels in these two, and the CPU may do the work. */
bool pxl_can_scan(const pixcl_context *context, const pxl_picture sides[2]);

/* Gives what pxl_render() would for the goal of comparing `sides` by `metric`, provided that the
 * target's pixels and totals start as zero. */
pixcl_status pxl_scan(pixcl_context *context, const pxl_picture sides[2],
                      const struct pxl_metric *metric, const struct pxl_goal *goal,
                      struct pxl_target target, pixcl_error *err);

#endif
