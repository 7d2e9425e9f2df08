/* Measuring how far a scan is from straight. */
#ifndef PXL_OPS_GEOMETRY_DESKEW_H
#define PXL_OPS_GEOMETRY_DESKEW_H

#include "graph/picture.h"

/* The degrees clockwise by which the operation "deskew" turns a picture, with those arguments. */
double pxl_deskew_angle(struct pxl_builder *b, pxl_picture in, const pixcl_arg *args, size_t count);

#endif
