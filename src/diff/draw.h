/* A comparison's mask and overlay. */
#ifndef PXL_DIFF_DRAW_H
#define PXL_DIFF_DRAW_H

#include "diff/ignore.h"
#include "engine/context.h"

/* Sets the result's two images, of the size of `canvas`. `marks` holds the pixels that the goal of
 * pxl_findings_goal() gave. */
pixcl_status pxl_draw_changes(pixcl_context *context, const pxl_picture *baseline,
                              struct pxl_source *marks, struct pxl_rect canvas,
                              const struct pxl_ignored *ignored, pixcl_comparison *result,
                              pixcl_error *err);

#endif
