/* Taking out of tags whatever says where a picture was taken. */
#ifndef PXL_CODECS_TAGS_LOCATION_H
#define PXL_CODECS_TAGS_LOCATION_H

#include "graph/tags.h"

/* What cannot be looked into goes whole: a maker's note, malformed XMP, and a picture inside a tag,
 * which may have tags of its own. Captions and keywords stay. */
pixcl_status pxl_remove_location(struct pxl_tags *tags, pixcl_error *err);

#endif
