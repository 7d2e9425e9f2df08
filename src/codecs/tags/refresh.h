/* Tags as they are to be written: true of the picture, and showing no other. */
#ifndef PXL_CODECS_TAGS_REFRESH_H
#define PXL_CODECS_TAGS_REFRESH_H

#include "graph/tags.h"

/* Gives a copy of `tags`, which the caller frees even after a failure. */
pixcl_status pxl_tags_refresh(const struct pxl_tags *tags, const struct pxl_facts *facts,
                              struct pxl_tags *fresh, pixcl_error *err);

#endif
