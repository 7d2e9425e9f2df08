/* One picture of a load: its file, and how it becomes its place in the stack. */
#ifndef PXL_LOADER_ITEM_H
#define PXL_LOADER_ITEM_H

#include "codecs/source.h"
#include "loader/loader.h"

struct pxl_item_plan {
    struct pxl_builder b; /* holds the rest, and the first failure */
    pxl_picture picture;
    const struct pxl_file
        *file; /* if its rows, as they are decoded, are the picture's in 8 bits; else NULL */
    struct pxl_rect needed;
    /* Its starts count from the corner of what is needed, and run backwards along an axis that is
     * flipped. */
    struct pxl_pillow_resize resize;
};

/* Reads its header, and reports its size and crop. Returns false after a failure. Close it even
 * then. */
bool pxl_item_open(const struct pxl_load *load, int index, struct pxl_item_plan *plan);

/* Reports how it went. */
void pxl_item_close(const struct pxl_load *load, int index, struct pxl_item_plan *plan);

/* The size that it has between the two passes. */
static inline struct pxl_rect pxl_item_between(const struct pxl_item_plan *plan)
{
    return plan->resize.down_first
               ? pxl_rect_sized(pxl_rect_width(plan->needed), plan->resize.y.length)
               : pxl_rect_sized(plan->resize.x.length, pxl_rect_height(plan->needed));
}

#endif
