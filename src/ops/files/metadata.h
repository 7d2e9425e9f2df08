/* A picture's metadata by name, as pixcl_image_metadata() has the names. */
#ifndef PXL_OPS_FILES_METADATA_H
#define PXL_OPS_FILES_METADATA_H

#include "codecs/tags/edit.h"

/* A copy of the picture's tags to change, which the builder holds; NULL after a failure. */
struct pxl_tags *pxl_tags_to_edit(struct pxl_builder *b, const pxl_picture *picture);

/* No bytes remove it. */
pxl_picture pxl_with_block(struct pxl_builder *b, pxl_picture picture, enum pxl_block block,
                           struct pxl_blob bytes);

/* `value` has no bytes to remove it. */
pxl_picture pxl_with_metadata(struct pxl_builder *b, pxl_picture picture, const char *name,
                              struct pxl_blob value);

/* A null byte follows the value, which has no bytes if there is none. The caller frees it, even
 * after a failure. */
pixcl_status pxl_get_metadata(const pxl_picture *picture, const char *name, struct pxl_blob *value,
                              pixcl_error *err);

#endif
