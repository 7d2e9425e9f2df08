/* What filters need of an SVG document: their elements, and the style sheets. */
#ifndef PXL_SVG_DOCUMENT_H
#define PXL_SVG_DOCUMENT_H

#include "svg/tree.h"

#define PXL_SVG_NAMESPACE "http://www.w3.org/2000/svg"

struct pxl_sheet {
    const char *text, *media;
    bool is_link; /* and `text` starts with its address */
    unsigned long line;
    struct pxl_sheet *next;
};

struct pxl_document {
    struct pxl_element *filters;
    struct pxl_sheet *sheets;
    int element_count;
};

/* It is empty after a failure. */
struct pxl_document pxl_read_document(struct pxl_builder *b, const char *bytes, size_t size);

#endif
