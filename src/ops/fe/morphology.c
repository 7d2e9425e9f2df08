/* feMorphology. The extreme of a long window is the extreme of a few shorter ones that cover it, so
 * each pass has a few taps, further apart than those of the pass before. */
#include <math.h>

#include "ops/fe/kinds.h"

enum { MOST_TAPS_SIDE = 4 }; /* to each side of a pass's middle tap */

struct morphology_args {
    struct pxl_fe_common common;
    enum pxl_fold fold;
    struct pxl_xy radius;
};

static struct pxl_tap radius_of(const struct pxl_fe_place *place,
                                const struct morphology_args *args)
{
    if (args->radius.x < 0 || args->radius.y < 0)
        return (struct pxl_tap){0};
    const struct pxl_xy radius = pxl_fe_lengths(place, args->radius.x, args->radius.y);
    return (struct pxl_tap){pxl_fe_pixels(round(radius.x)), pxl_fe_pixels(round(radius.y))};
}

/* The last pass for a radius. What is left for the passes before it is `radius + first`. */
static struct pxl_axis last_pass(int radius)
{
    if (radius <= MOST_TAPS_SIDE)
        return (struct pxl_axis){2 * radius + 1, -radius, 1, NULL};
    const int side = radius < 2 * MOST_TAPS_SIDE ? 1 : MOST_TAPS_SIDE;
    const int step = (2 * radius + 1) / (2 * side + 1);
    return (struct pxl_axis){2 * side + 1, -side * step, step, NULL};
}

/* `bounds` holds the layer and the final area. A shorter window whose middle is beyond it sees no
 * more of the layer than one on its edge, so no pass need reach further. */
static struct pxl_layer extreme(struct pxl_builder *b, struct pxl_layer layer, enum pxl_fold fold,
                                struct pxl_tap radius, struct pxl_rect area, struct pxl_rect bounds)
{
    if (radius.dx == 0 && radius.dy == 0)
        return layer;
    const struct pxl_separable pass = {last_pass(radius.dx), last_pass(radius.dy), fold};
    const int across = -pass.x.first, down = -pass.y.first;
    const struct pxl_rect reach = pxl_rect_intersect(pxl_rect_grow(area, across, down), bounds);
    const struct pxl_tap rest = {radius.dx - across, radius.dy - down};
    layer = extreme(b, layer, fold, rest, reach, bounds);

    const int first = pxl_fe_prepare_mix(b, &layer.picture);
    const struct pxl_fe_surround around =
        pxl_fe_surround(b, layer, PXL_FE_EDGE_NONE, PXL_EVERYWHERE, reach);
    layer = around.layer;
    pxl_value *ch = layer.picture.ch;
    const int count = ch[PXL_A].node ? 4 : 3; /* a constant is its own extreme */
    pxl_separable(b, pass, around.border, ch + first, count - first, ch + first);
    const int sign = fold == PXL_FOLD_MAX ? 1 : -1;
    layer.extent = pxl_rect_grow(layer.extent, sign * across, sign * down);
    return layer;
}

static struct pxl_rect morphology_reach(const struct pxl_fe_place *place, const void *args,
                                        int input)
{
    (void)input;
    const struct pxl_tap radius = radius_of(place, args);
    return pxl_rect_grow(place->area, radius.dx, radius.dy);
}

static struct pxl_layer lower_morphology(struct pxl_builder *b, const struct pxl_fe_place *place,
                                         const struct pxl_fe_input *in, const void *given)
{
    const struct morphology_args *args = given;
    struct pxl_tap radius = radius_of(place, args);
    /* Once every window holds the whole input, a larger one changes nothing. */
    const struct pxl_rect both = pxl_rect_union(in->layer.extent, place->area);
    radius.dx = PXL_MIN(radius.dx, pxl_rect_width(both));
    radius.dy = PXL_MIN(radius.dy, pxl_rect_height(both));
    /* Without partial alpha, either colour space ranks the pixels alike. */
    const bool opaque = pxl_is_constant(in->layer.picture.ch[PXL_A], 1);
    return extreme(b, opaque ? in->unconverted : in->layer, args->fold, radius, place->area, both);
}

static const struct pxl_keyword operators[] = {
    {"erode", PXL_FOLD_MIN}, {"dilate", PXL_FOLD_MAX}, {0}};

static const struct pxl_param morphology_params[] = {
    PXL_FE_PARAM(struct morphology_args, radius, pxl_xy, "0",
                 "Pixels to each side, or one number for x and one for y"),
    {"operator", &pxl_choice, offsetof(struct morphology_args, fold), .keywords = operators,
     .initial = "erode", .help = "Take the least or the greatest value in the window"},
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(morphology, struct morphology_args, 1, morphology_reach,
              "Thin or fatten, as SVG's feMorphology");
