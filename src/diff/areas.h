/* Where the different pixels lie, for someone who has to find them. */
#ifndef PXL_DIFF_AREAS_H
#define PXL_DIFF_AREAS_H

#include "base/error.h"
#include "base/rect.h"

enum { PXL_MOST_CHANGED_AREAS = 100 };

struct pxl_changed_areas {
    struct pxl_rect *rects; /* from the top; the caller frees them */
    int count;
};

static inline struct pxl_rect pxl_changed_box(const pixcl_comparison *result)
{
    return pxl_rect_shift(pxl_rect_sized(result->width, result->height), result->x, result->y);
}

/* Boxes that together hold every white pixel of the comparison's mask. Pixels that are near each
 * other share one, and "near" grows until there are few enough. */
pixcl_status pxl_find_changed_areas(const pixcl_comparison *result, struct pxl_changed_areas *areas,
                                    pixcl_error *err);

#endif
