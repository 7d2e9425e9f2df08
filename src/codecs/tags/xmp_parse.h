/* Where the properties of an XMP packet lie in its bytes, so that the rest can stay as it is. */
#ifndef PXL_CODECS_TAGS_XMP_PARSE_H
#define PXL_CODECS_TAGS_XMP_PARSE_H

#include "base/blob.h"

/* An element, or an attribute. */
struct pxl_xmp_property {
    char name[64]; /* with its namespace's usual prefix, whichever the packet uses */
    size_t start, end;
    size_t value_start, value_end; /* its content, or what the quotes hold */
    bool has_children;
};

/* In the order that they start. The caller frees `items`. */
struct pxl_xmp_properties {
    struct pxl_xmp_property *items;
    size_t count;
    size_t understood; /* how many bytes were well formed; an element left open has an `end` of 0 */
};

pixcl_status pxl_xmp_parse(struct pxl_blob xmp, struct pxl_xmp_properties *properties,
                           pixcl_error *err);

#endif
