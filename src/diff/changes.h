/* Comparing stored pixels by their bytes first. Screenshots are mostly equal, and a metric finds
 * nothing where they are, so it only has to run around the bytes that differ. */
#ifndef PXL_DIFF_CHANGES_H
#define PXL_DIFF_CHANGES_H

#include "diff/metric.h"
#include "engine/sink.h"

/* Has `sink` narrow each band to its changes, if equal bytes mean equal pixels in these two. The
 * sink's pixels must start as zero. It is of use for as long as the builder lasts. */
void pxl_skip_equal_bytes(struct pxl_builder *b, const pxl_picture sides[2],
                          const struct pxl_metric *metric, struct pxl_sink *sink);

#endif
