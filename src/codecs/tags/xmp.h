/* XMP. A packet is edited where it must be, and otherwise keeps its bytes. */
#ifndef PXL_CODECS_TAGS_XMP_H
#define PXL_CODECS_TAGS_XMP_H

#include "graph/tags.h"

/* Gives 0 if it has none. */
pixcl_status pxl_xmp_orientation(struct pxl_blob xmp, double *orientation, pixcl_error *err);

/* Makes it true of an upright picture, and takes out whatever could show another. A malformed
 * packet that might is cleared. */
pixcl_status pxl_xmp_refresh(struct pxl_blob *xmp, const struct pxl_facts *facts, pixcl_error *err);

/* Adds the properties of another packet. */
pixcl_status pxl_xmp_merge(struct pxl_blob *xmp, struct pxl_blob other, pixcl_error *err);

#endif
