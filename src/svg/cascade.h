/* CSS's cascade: which declaration gives an element a property. It is worked out on demand, so what
 * a document says about anything but the chosen filter costs little and is never an error. */
#ifndef PXL_SVG_CASCADE_H
#define PXL_SVG_CASCADE_H

#include "svg/sheet.h"

struct pxl_cascade {
    struct pxl_budget budget;
    struct pxl_cascade_entry *entries; /* the sheets' rules, by property and key */
    int entry_count;
    const struct pxl_rules **own_rules; /* of each element's `style`, once read, by its index */
    unsigned long unfetched_line;
};

struct pxl_property {
    const char *name;
    const char *shorthand; /* another property that sets it, or NULL */
    bool inherits;
    /* Whether a browser surely passes over a value. Without this, no value is passed over. */
    bool (*is_mistake)(const char *value);
};

struct pxl_cascade pxl_cascade_of(struct pxl_builder *b, const struct pxl_document *document);

/* What the element itself is given: `value` is NULL if nothing. It refuses to choose if a rule that
 * may or may not apply would win. */
struct pxl_declaration pxl_cascaded(struct pxl_cascade *cascade, const struct pxl_element *element,
                                    const struct pxl_property *property);

#endif
