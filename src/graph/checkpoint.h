/* A survey computes all the steps before it, and the job then computes them again. So that a chain
 * of surveys does not cost the square of its length, it is cut at checkpoints: pictures that a job
 * computes once, and then reads as it would any source. */
#ifndef PXL_GRAPH_CHECKPOINT_H
#define PXL_GRAPH_CHECKPOINT_H

#include "graph/picture.h"

/* The same picture, ready for one more survey. */
pxl_picture pxl_before_survey(struct pxl_builder *b, pxl_picture picture);

#endif
