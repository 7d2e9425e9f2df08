/* Style sheets and `style` attributes. Only the properties that filters depend on are kept. */
#ifndef PXL_SVG_SHEET_H
#define PXL_SVG_SHEET_H

#include "svg/document.h"
#include "svg/selector.h"

/* Cascade layers are numbered from 1, in the order of their first mention. */
enum { PXL_MOST_LAYERS = 64, PXL_UNKNOWN_LAYER, PXL_NO_LAYER };

struct pxl_declaration {
    const char *property, *value;
    unsigned long line;
    int order; /* later ones have higher numbers */
    int layer;
    bool is_important;
};

/* A declaration with one of its selectors, or with none in a `style` attribute. */
struct pxl_rule {
    const struct pxl_declaration *declaration;
    const struct pxl_selector *selector;
    bool is_doubtful; /* it hangs on a condition that pixcl cannot judge */
    const struct pxl_rule *next;
};

struct pxl_rules {
    const struct pxl_rule *first;
    int count;
    unsigned long unfetched_line; /* of a link to a sheet on the network, or 0 */
};

struct pxl_rules pxl_read_sheets(struct pxl_budget *budget, const struct pxl_sheet *sheets);
struct pxl_rules pxl_read_style_attribute(struct pxl_budget *budget,
                                          const struct pxl_element *element);

#endif
