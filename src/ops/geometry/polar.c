#include "ops/geometry/polar.h"

#include "ops/geometry/maps.maths.h"

static double number_or(const struct pxl_distortion *args, int index, double otherwise)
{
    return index < args->numbers.count ? args->numbers.values[index] : otherwise;
}

static struct pxl_position on_circle(double radius, double turns)
{
    return (struct pxl_position){radius * cos(2 * M_PI * turns), radius * sin(2 * M_PI * turns)};
}

/* ANGLE [TURN [TOP_RADIUS [BOTTOM_RADIUS]]], around the page's corner */
pxl_picture pxl_arc(struct pxl_builder *b, pxl_picture in, const struct pxl_distortion *args)
{
    const double span = args->numbers.values[0] / 360;
    const double middle = remainder(number_or(args, 1, 0) / 360 - 0.25, 1);
    const double natural = in.width / (2 * M_PI * span) + (in.height - 1) / 2.0;
    const double top = number_or(args, 2, natural);
    const double depth = top - number_or(args, 3, top - (in.height - 1) * top / natural);
    if (!(span > 1e-9 && top > 0 && fabs(depth) > 1e-9)) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "an arc needs a positive angle, radius and thickness");
        return in;
    }
    struct pxl_extremes bounds = PXL_NO_EXTREMES;
    for (int i = 0; i < 4; i++)
        pxl_include(&bounds,
                    on_circle(i % 2 ? top : top - depth, middle + (i / 2 ? span : -span) / 2));
    for (int i = 0; i < 4; i++) {
        const double quarter = (ceil(4 * (middle - span / 2)) + i) / 4;
        if (quarter < middle + span / 2)
            pxl_include(&bounds, on_circle(top, quarter));
    }
    const struct pxl_viewport view = pxl_viewport_of(&in, args, &bounds);
    const double across = in.width / span, down = in.height / depth;
    const struct pxl_warp warp = {PXL_CALL(polar_map, (float)(-view.corner.x - 0.5),
                                           (float)(-view.corner.y - 0.5), (float)middle,
                                           (float)across, (float)(in.width - 1) / 2, (float)-down,
                                           (float)(top * down - 0.5), (float)(across / (2 * M_PI))),
                                  .is_singular = true};
    return pxl_in_viewport(pxl_warped(b, in, warp, view.size, &args->sampling), &in, view);
}

/* A part of a ring. Its angles are in turns from straight down. */
struct ring {
    struct pxl_position centre;
    double outer, inner, first, span;
};

/* OUTER [INNER [X,Y [FROM,TO]]]. A radius of 0 reaches the nearest edge, and -1 the farthest
 * corner.
 */
static struct ring ring_of(struct pxl_builder *b, const pxl_picture *in,
                           const struct pxl_distortion *args)
{
    const struct pxl_position middle = pxl_centre_on_page(in);
    struct ring ring = {{number_or(args, 2, middle.x), number_or(args, 3, middle.y)},
                        args->numbers.values[0],
                        number_or(args, 1, 0),
                        number_or(args, 4, -180) / 360};
    ring.span = number_or(args, 5, -180) / 360 - ring.first;
    ring.span = fabs(ring.span) > 1e-9 ? ring.span : 1;
    const double x = fabs(ring.centre.x - middle.x), y = fabs(ring.centre.y - middle.y);
    if (ring.outer == 0)
        ring.outer = fmin(fabs(in->width / 2.0 - x), fabs(in->height / 2.0 - y));
    if (ring.outer == -1)
        ring.outer = hypot(in->width / 2.0 + x, in->height / 2.0 + y);
    if (!(ring.inner >= 0 && ring.outer > ring.inner + 1e-9))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the outer radius must exceed the inner one");
    return ring;
}

pxl_picture pxl_polar(struct pxl_builder *b, pxl_picture in, const struct pxl_distortion *args)
{
    const struct ring ring = ring_of(b, &in, args);
    const struct pxl_position c =
        args->fit && args->numbers.count < 2 ? (struct pxl_position){0} : ring.centre;
    const struct pxl_extremes bounds = {{c.x - ring.outer, c.y - ring.outer},
                                        {c.x + ring.outer, c.y + ring.outer}};
    const struct pxl_viewport view = pxl_viewport_of(&in, args, args->fit ? &bounds : NULL);
    const double across = in.width / ring.span, down = in.height / (ring.outer - ring.inner);
    const struct pxl_warp warp = {
        PXL_CALL(polar_map, (float)(c.x - view.corner.x - 0.5), (float)(c.y - view.corner.y - 0.5),
                 (float)(0.25 - ring.first - ring.span / 2), (float)-across,
                 (float)(in.width - 1) / 2, (float)down, (float)(-ring.inner * down - 0.5),
                 (float)(across / (4 * M_PI * M_PI))),
        .is_singular = true};
    return pxl_in_viewport(pxl_warped(b, in, warp, view.size, &args->sampling), &in, view);
}

pxl_picture pxl_depolar(struct pxl_builder *b, pxl_picture in, const struct pxl_distortion *args)
{
    const struct ring ring = ring_of(b, &in, args);
    const double depth = ring.outer - ring.inner;
    const struct pxl_size size =
        args->fit ? (struct pxl_size){ceil(depth * ring.span * M_PI), ceil(depth)}
                  : (struct pxl_size){in.width, in.height};
    const struct pxl_position origin = pxl_source_origin(&in, args);
    const double across = ring.span / size.width, down = depth / size.height;
    const struct pxl_warp warp = {
        PXL_CALL(unrolled_map, (float)across, (float)(ring.first + across / 2), (float)down,
                 (float)(ring.inner + down / 2), (float)(ring.centre.x - origin.x - 0.5),
                 (float)(ring.centre.y - origin.y - 0.5)),
        .is_singular = true};
    if (args->viewport.has_size || args->viewport.has_offset)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "DePolar takes no viewport");
    return pxl_in_viewport(pxl_warped(b, in, warp, size, &args->sampling), &in,
                           (struct pxl_viewport){0});
}
