/* Tags as they are to be written: true of the picture, and showing no other. */
#ifndef PXL_CODECS_TAGS_REFRESH_H
#define PXL_CODECS_TAGS_REFRESH_H

#include "graph/tags.h"

/* Each gives a copy, which the caller frees even after a failure. */
pixcl_status pxl_tags_copy(const struct pxl_tags *tags, struct pxl_tags *copy, pixcl_error *err);
pixcl_status pxl_tags_refresh(const struct pxl_tags *tags, const struct pxl_facts *facts,
                              struct pxl_tags *fresh, pixcl_error *err);

/* For a format that holds all that the picture has. */
pixcl_status pxl_tags_as_saved(const pxl_picture *picture, struct pxl_tags *fresh,
                               pixcl_error *err);

#endif
