/* Changing tags that own their blobs, so that the several places that say one thing still agree. */
#ifndef PXL_CODECS_TAGS_EDIT_H
#define PXL_CODECS_TAGS_EDIT_H

#include "graph/tags.h"

/* What would put the picture upright, even if that is no longer to be written; or 0. */
enum pxl_orientation pxl_tags_orientation(const struct pxl_tags *tags);
void pxl_tags_orient(struct pxl_tags *tags, enum pxl_orientation orientation);

/* Keeps the orientation from being written. */
pixcl_status pxl_tags_drop_orientation(struct pxl_tags *tags, pixcl_error *err);

/* In pixels an inch, along the stored rows and columns; zeros remove it. */
pixcl_status pxl_tags_change_density(struct pxl_tags *tags, double x, double y, pixcl_error *err);

/* Adds the comment, if there is one, to a list as "comment". */
pixcl_status pxl_tags_list_comment(const struct pxl_tags *tags, struct pxl_blob *list,
                                   pixcl_error *err);

/* NULL removes these. */
pixcl_status pxl_tags_set_text(struct pxl_tags *tags, const char *keyword, const char *text,
                               pixcl_error *err);
pixcl_status pxl_tags_set_field(struct pxl_tags *tags, const char *name, const char *text,
                                pixcl_error *err);

/* The blocks of bytes, in the order of their names. */
enum pxl_block { PXL_8BIM, PXL_EXIF, PXL_ICC, PXL_IPTC, PXL_XMP, PXL_BLOCKS };
extern const char *const pxl_block_names[PXL_BLOCKS];

struct pxl_blob pxl_tags_block(const struct pxl_tags *tags, enum pxl_block block);

/* For any but the profile, which bears on the pixels. No bytes remove it, and malformed ones are
 * refused. */
pixcl_status pxl_tags_set_block(struct pxl_tags *tags, enum pxl_block block, struct pxl_blob bytes,
                                pixcl_error *err);

#endif
