/* The CSS properties that filters depend on, from attributes and from `style`. */
#ifndef PXL_SVG_STYLE_H
#define PXL_SVG_STYLE_H

#include "ops/color.h"

struct pxl_paint {
    struct pxl_rgba color;
    bool current; /* currentColor, which is inherited as that word */
};

struct pxl_style {
    struct pxl_paint color, flood_color, lighting_color;
    double flood_opacity;
    bool linear;
};

/* The style of the document, and so the parent of the root's. */
extern const struct pxl_style pxl_initial_style;

/* `attributes` are names and values in turn, up to a NULL. */
struct pxl_style pxl_style_of(const char *const *attributes, const struct pxl_style *parent);

static inline struct pxl_rgba pxl_style_color(const struct pxl_style *style, struct pxl_paint paint)
{
    return paint.current ? style->color.color : paint.color;
}

#endif
