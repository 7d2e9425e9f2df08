#include "diff/ignore.h"

#include <math.h>

#include "diff/ignore.maths.h"

enum { MOST_AREAS = 1024 };

static int edge_at(double coordinate)
{
    return (int)PXL_CLAMP(coordinate, 0, PXL_MAX_SIDE);
}

static void add_area(struct pxl_builder *b, struct pxl_ignored *ignored, const double numbers[4])
{
    for (int i = 0; i < 4; i++)
        if (numbers[i] != floor(numbers[i]))
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%g is not a whole number", numbers[i]);
    if (numbers[2] < 0 || numbers[3] < 0)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a width or height is negative");
    if (ignored->count == MOST_AREAS)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "past the limit of %d areas", MOST_AREAS);
    if (!ignored->rects)
        ignored->rects = PXL_SCRATCH(b, struct pxl_rect, MOST_AREAS);
    if (!ignored->rects || pxl_failed(b))
        return;

    const struct pxl_rect rect = {edge_at(numbers[0]), edge_at(numbers[1]),
                                  edge_at(numbers[0] + numbers[2]),
                                  edge_at(numbers[1] + numbers[3])};
    int at = ignored->count++;
    for (; at > 0 && ignored->rects[at - 1].x0 > rect.x0; at--)
        ignored->rects[at] = ignored->rects[at - 1];
    ignored->rects[at] = rect;
}

static void convert_areas(struct pxl_builder *b, const struct pxl_param *param,
                          const pixcl_arg *arg, void *field)
{
    struct pxl_numbers list;
    pxl_list.convert(b, param, arg, &list);
    if (list.count % 4)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected X,Y,WIDTH,HEIGHT");
    for (int i = 0; i < list.count && !pxl_failed(b); i += 4)
        add_area(b, field, &list.values[i]);
}

const struct pxl_type pxl_areas = {"areas", convert_areas};

pxl_value pxl_compared_mask(struct pxl_builder *b, const struct pxl_ignored *ignored)
{
    pxl_value compared = pxl_constant(1);
    for (int first = 0; first < ignored->count; first += DIFF_HOLES) {
        struct diff_punch holes = {0};
        for (int i = 0; i < DIFF_HOLES && first + i < ignored->count; i++) {
            const struct pxl_rect rect = ignored->rects[first + i];
            holes.left[i] = (float)rect.x0;
            holes.top[i] = (float)rect.y0;
            holes.right[i] = (float)rect.x1;
            holes.bottom[i] = (float)rect.y1;
        }
        compared = pxl_point1(b, (struct pxl_call){&stage_diff_punch, &holes},
                              PXL_VALUES(compared, pxl_x(b), pxl_y(b)));
    }
    return compared;
}

/* The rows from the top of `area` down to where an ignored area starts or ends. */
static struct pxl_rect top_slab(const struct pxl_ignored *ignored, struct pxl_rect area)
{
    for (int i = 0; i < ignored->count; i++) {
        const struct pxl_rect rect = ignored->rects[i];
        const int edge = rect.y0 > area.y0 ? rect.y0 : rect.y1;
        if (edge > area.y0)
            area.y1 = PXL_MIN(area.y1, edge);
    }
    return area;
}

int64_t pxl_count_compared(const struct pxl_ignored *ignored, struct pxl_rect area,
                           struct pxl_rect *box)
{
    int64_t count = 0;
    while (!pxl_rect_empty(area)) {
        struct pxl_rect rest = top_slab(ignored, area);
        for (int i = 0; i < ignored->count; i++) {
            const struct pxl_rect hole = pxl_rect_intersect(ignored->rects[i], rest);
            if (pxl_rect_empty(hole))
                continue;
            const struct pxl_rect before = {rest.x0, rest.y0, hole.x0, rest.y1};
            count += pxl_rect_area(before);
            *box = pxl_rect_union(before, *box);
            rest.x0 = hole.x1;
        }
        count += pxl_rect_area(rest);
        *box = pxl_rect_union(rest, *box);
        area.y0 = rest.y1;
    }
    return count;
}
