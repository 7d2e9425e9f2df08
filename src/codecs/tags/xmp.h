/* XMP. A packet is edited where it must be, and otherwise keeps its bytes. */
#ifndef PXL_CODECS_TAGS_XMP_H
#define PXL_CODECS_TAGS_XMP_H

#include "graph/tags.h"

/* Gives 0 if it has none. */
pixcl_status pxl_xmp_orientation(struct pxl_blob xmp, double *orientation, pixcl_error *err);

/* Whether it is well-formed XML with RDF in it. */
pixcl_status pxl_xmp_check(struct pxl_blob xmp, bool *is_sound, pixcl_error *err);

/* Makes it true of the picture, and takes out whatever could show another. A malformed packet that
 * might is cleared. */
pixcl_status pxl_xmp_refresh(struct pxl_blob *xmp, const struct pxl_facts *facts,
                             enum pxl_orientation orientation, pixcl_error *err);

/* `value` is empty for a property that holds others. */
typedef bool pxl_xmp_test_fn(const char *name, struct pxl_blob value);

/* Takes out each property that passes the test, with all that it holds. */
pixcl_status pxl_xmp_remove(struct pxl_blob *xmp, pxl_xmp_test_fn *goes, pixcl_error *err);

/* Adds the properties of another packet. */
pixcl_status pxl_xmp_merge(struct pxl_blob *xmp, struct pxl_blob other, pixcl_error *err);

#endif
