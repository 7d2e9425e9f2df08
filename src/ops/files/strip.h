/* Dropping what a file says besides its pixels. */
#ifndef PXL_OPS_FILES_STRIP_H
#define PXL_OPS_FILES_STRIP_H

#include "graph/picture.h"

/* As the operation "strip". */
pxl_picture pxl_stripped(struct pxl_builder *b, pxl_picture in);

#endif
