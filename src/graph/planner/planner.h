/* Making a plan of a goal, and asking how far a picture reaches. */
#ifndef PXL_GRAPH_PLANNER_PLANNER_H
#define PXL_GRAPH_PLANNER_PLANNER_H

#include "graph/picture.h"

/* Without `fuse` every node gets a pass of its own, which tests compare with. Free the plan even
 * after a failure. */
pixcl_status pxl_plan_make(struct pxl_plan *plan, const struct pxl_goal *goal, bool fuse,
                           pixcl_error *err);

/* See pixcl_image_halo(). */
pixcl_status pxl_picture_halo(const pxl_picture *picture, const pxl_picture *input, int *halo,
                              pixcl_error *err);

#endif
