/* The <filter> elements of an SVG document, with their children and grandchildren. */
#ifndef PXL_SVG_DOCUMENT_H
#define PXL_SVG_DOCUMENT_H

#include "svg/style.h"

enum { PXL_MAX_SVG_SIZE = 256 << 20 };

struct pxl_element {
    const char *name;
    const char **attributes; /* names and values in turn, up to a NULL */
    struct pxl_style style;
    unsigned long line;
    struct pxl_element *children, *next;
};

/* The first filter, from which `next` leads to the others; NULL if there is none or on failure. */
const struct pxl_element *pxl_svg_filters(struct pxl_builder *b, const char *bytes, size_t size);

/* Each gives NULL if the attribute is missing. */
const char *pxl_attribute(const struct pxl_element *element, const char *name);
const char *pxl_href(const struct pxl_element *element);

#endif
