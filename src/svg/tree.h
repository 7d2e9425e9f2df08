/* The elements that filters need: each <filter> with its ancestors, children and grandchildren. */
#ifndef PXL_SVG_TREE_H
#define PXL_SVG_TREE_H

#include "graph/builder.h"

enum { PXL_MAX_SVG_SIZE = 256 << 20 };

struct pxl_element {
    const char *name;        /* after its namespace and a space, unless that is SVG's */
    const char *local_name;  /* without any */
    const char **attributes; /* names and values in turn, up to a NULL */
    size_t attribute_count;
    unsigned long line;
    int index;           /* among those that are kept */
    bool knows_siblings; /* else it is outside any filter, and `previous` and `next` are NULL */
    struct pxl_element *parent, *children, *previous, *next, *next_filter;
};

/* Each gives NULL if the attribute is missing. */
const char *pxl_attribute_in(const char *const *attributes, const char *name);
const char *pxl_attribute(const struct pxl_element *element, const char *name);

/* From `href` or `xlink:href`; "" if there is neither. */
const char *pxl_href(const struct pxl_element *element);

/* Picks them out of a document's tags. What it keeps lasts as long as the builder. */
struct pxl_tree {
    struct pxl_builder *b;
    struct pxl_element *first_filter, *last_filter;
    int element_count, count_in_filters;
    size_t kept_size;
    struct pxl_open_element *levels;
    int depth, filter_depth; /* the second is 0 outside a filter */
    struct pxl_text tags;    /* each open element's name and attributes */
};

struct pxl_tree pxl_tree_start(struct pxl_builder *b);
void pxl_tree_open(struct pxl_tree *tree, const char *name, const char *const *attributes,
                   unsigned long line);
void pxl_tree_close(struct pxl_tree *tree);
void pxl_tree_finish(struct pxl_tree *tree);

/* A copy with a terminating zero that counts towards the tree's limit, or NULL after a failure. */
char *pxl_tree_keep_text(struct pxl_tree *tree, const char *text, size_t length);

#endif
