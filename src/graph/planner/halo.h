/* How far a picture's pixels reach into a picture that it was made from. */
#ifndef PXL_GRAPH_PLANNER_HALO_H
#define PXL_GRAPH_PLANNER_HALO_H

#include "graph/picture.h"

/* See pixcl_image_halo(). */
pixcl_status pxl_picture_halo(const pxl_picture *picture, const pxl_picture *input, int *halo,
                              pixcl_error *err);

#endif
