#include "ops/geometry/viewport.h"

#include "ops/geometry/page.h"

void pxl_include(struct pxl_extremes *bounds, struct pxl_position p)
{
    bounds->low = (struct pxl_position){fmin(bounds->low.x, p.x), fmin(bounds->low.y, p.y)};
    bounds->high = (struct pxl_position){fmax(bounds->high.x, p.x), fmax(bounds->high.y, p.y)};
}

struct pxl_viewport pxl_viewport_of(const pxl_picture *in, const struct pxl_distortion *args,
                                    const struct pxl_extremes *fitted)
{
    struct pxl_viewport view = {.size = {in->width, in->height}};
    if (fitted) {
        const double edge = 0.5 - 1e-7; /* so that rounding errors add no pixel */
        view.corner =
            (struct pxl_position){floor(fitted->low.x - edge), floor(fitted->low.y - edge)};
        view.size = (struct pxl_size){ceil(fitted->high.x - view.corner.x + edge),
                                      ceil(fitted->high.y - view.corner.y + edge)};
    }
    const struct pxl_geometry *g = &args->viewport;
    if (g->has_size)
        view.size = pxl_geometry_lengths(g, in->width, in->height);
    if (g->has_offset)
        view.corner = (struct pxl_position){g->x, g->y};
    return view;
}

pxl_picture pxl_in_viewport(pxl_picture out, const pxl_picture *in, struct pxl_viewport view)
{
    const struct pxl_rect page = pxl_scaled_page(in, &out);
    const int x = (int)PXL_CLAMP(view.corner.x, -PXL_MAX_SIDE, PXL_MAX_SIDE);
    const int y = (int)PXL_CLAMP(view.corner.y, -PXL_MAX_SIDE, PXL_MAX_SIDE);
    return pxl_on_page(out, pxl_rect_shift(page, -x - page.x0, -y - page.y0));
}

struct pxl_position pxl_centre_on_page(const pxl_picture *in)
{
    return (struct pxl_position){in->width / 2.0 - in->page.x0, in->height / 2.0 - in->page.y0};
}

struct pxl_position pxl_source_origin(const pxl_picture *in, const struct pxl_distortion *args)
{
    return args->fit ? (struct pxl_position){-in->page.x0, -in->page.y0} : (struct pxl_position){0};
}
