/* feGaussianBlur and feDropShadow. */
#include <math.h>

#include "ops/core/gaussian.h"
#include "ops/core/smooth.h"
#include "ops/fe/blur.maths.h"
#include "ops/fe/kinds.h"
#include "ops/fe/wrap.h"

enum { LARGEST_SIGMA = 10000, LEAST_SIGMA_FOR_BOXES = 2 };

/* The slope of sRGB at black: errors in linear light show that much larger there. */
#define STEEPEST_SLOPE 12.92

static int box_size(double sigma)
{
    return (int)floor(fmin(sigma, LARGEST_SIGMA) * 3 * sqrt(2 * M_PI) / 4 + 0.5);
}

/* Three boxes of an odd size d span 3d - 2 pixels. For an even one the third box is d + 1. */
static int radius_for(double sigma)
{
    return sigma < LEAST_SIGMA_FOR_BOXES ? (int)ceil(3.5 * sigma) : 3 * box_size(sigma) / 2 - 1;
}

/* In how many ways three whole numbers from 0 up, the first two below d, add up to k. */
static double ways(int k, int d)
{
    double count = 0;
    for (int i = 0; i < 3 && k >= i * d; i++) {
        const double rest = k - i * d;
        count += (i == 1 ? -2 : 1) * (rest + 1) * (rest + 2) / 2;
    }
    return count;
}

static struct pxl_axis blur_axis(struct pxl_builder *b, double sigma)
{
    if (sigma == 0)
        return pxl_identity_axis;
    const int radius = radius_for(sigma);
    if (sigma < LEAST_SIGMA_FOR_BOXES)
        return pxl_gaussian_axis(b, radius, sigma, 1);
    const int d = box_size(sigma), third = d | 1;
    float *weights = PXL_SCRATCH(b, float, 2 * radius + 1);
    if (!weights)
        return pxl_identity_axis;
    for (int k = 0; k <= 2 * radius; k++)
        weights[k] = (float)((ways(k, d) - ways(k - third, d)) / ((double)d * d * third));
    return (struct pxl_axis){2 * radius + 1, -radius, 1, weights};
}

static struct pxl_xy sigma_of(const struct pxl_fe_place *place,
                              const struct pxl_fe_shadow_args *args)
{
    const struct pxl_xy given = args->std_deviation;
    return given.x < 0 || given.y < 0 ? (struct pxl_xy){0}
                                      : pxl_fe_lengths(place, given.x, given.y);
}

static struct pxl_rect spread(struct pxl_rect rect, struct pxl_xy sigma)
{
    return pxl_rect_grow(rect, radius_for(sigma.x), radius_for(sigma.y));
}

static struct pxl_layer smoothed(struct pxl_builder *b, const struct pxl_fe_place *place,
                                 struct pxl_layer layer, enum pxl_fe_edge edge,
                                 struct pxl_scaled_axis x, struct pxl_scaled_axis y,
                                 struct pxl_rect area)
{
    const int across = -x.axis.first, down = -y.axis.first;
    const int first = pxl_fe_prepare_mix(b, &layer.picture);
    const struct pxl_fe_surround around =
        pxl_fe_surround(b, layer, edge, place->region, pxl_rect_grow(area, across, down));
    const struct pxl_rect lit = pxl_rect_grow(around.layer.extent, across, down);
    struct pxl_layer out = {around.layer.picture, pxl_rect_intersect(lit, area)};
    if (!pxl_fe_check_extent(b, place, pxl_rect_union(around.layer.extent, out.extent)))
        return PXL_TRANSPARENT;
    const double tolerance =
        pxl_smooth_tolerance(place->depth) * (place->linear ? 2 / STEEPEST_SLOPE : 1);
    const struct pxl_smooth filter = {x.axis, y.axis, around.border, out.extent,
                                      tolerance / fmax(x.gain, y.gain)};
    pxl_value *ch = out.picture.ch;
    pxl_smooth(b, filter, ch + first, 4 - first, ch + first);
    if (x.gain * y.gain != 1)
        pxl_point_each(b, PXL_CALL(fe_gain, (float)(x.gain * y.gain)), ch + first, 4 - first,
                       ch + first);
    out.picture = pxl_fe_clamped(b, out.picture);
    return out;
}

/* In a direction where the blur is narrow the layer is repeated, and else the blur is folded. */
static struct pxl_layer wrapped(struct pxl_builder *b, const struct pxl_fe_place *place,
                                struct pxl_layer layer, struct pxl_scaled_axis x,
                                struct pxl_scaled_axis y, struct pxl_rect area)
{
    const struct pxl_rect region = place->region;
    struct pxl_rect reach = pxl_rect_grow(area, -x.axis.first, -y.axis.first);
    if (pxl_is_worth_folding(&x.axis, pxl_rect_width(region))) {
        x = pxl_fold_axis(b, &x.axis, pxl_rect_width(region));
        reach = (struct pxl_rect){region.x0, reach.y0, region.x1, reach.y1};
    }
    if (pxl_is_worth_folding(&y.axis, pxl_rect_height(region))) {
        y = pxl_fold_axis(b, &y.axis, pxl_rect_height(region));
        reach = (struct pxl_rect){reach.x0, region.y0, reach.x1, region.y1};
    }
    pxl_fe_prepare_mix(b, &layer.picture);
    struct pxl_layer out =
        smoothed(b, place, pxl_fe_tiled(b, layer, region, reach), PXL_FE_EDGE_NONE, x, y, area);
    /* What is opaque all over stays exactly so. */
    if (pxl_rect_contains(layer.extent, region) && pxl_is_constant(layer.picture.ch[PXL_A], 1))
        out.picture.ch[PXL_A] = pxl_constant(1);
    return out;
}

static struct pxl_layer blurred(struct pxl_builder *b, const struct pxl_fe_place *place,
                                struct pxl_layer layer, const struct pxl_fe_shadow_args *args,
                                struct pxl_rect area)
{
    const struct pxl_xy sigma = sigma_of(place, args);
    if (fmax(sigma.x, sigma.y) > LARGEST_SIGMA)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "a blur of %.10g pixels is past the limit of %d",
                   fmax(sigma.x, sigma.y), LARGEST_SIGMA);
    if (sigma.x == 0 && sigma.y == 0)
        return layer;
    const struct pxl_scaled_axis x = {blur_axis(b, sigma.x), 1}, y = {blur_axis(b, sigma.y), 1};
    return args->edge_mode == PXL_FE_EDGE_WRAP
               ? wrapped(b, place, layer, x, y, area)
               : smoothed(b, place, layer, args->edge_mode, x, y, area);
}

static struct pxl_rect blur_reach(const struct pxl_fe_place *place, const void *given, int input)
{
    (void)input;
    const struct pxl_fe_shadow_args *args = given;
    return pxl_fe_surround_reach(args->edge_mode, place->region,
                                 spread(place->area, sigma_of(place, args)));
}

static struct pxl_layer lower_gaussian_blur(struct pxl_builder *b, const struct pxl_fe_place *place,
                                            const struct pxl_fe_input *in, const void *args)
{
    return blurred(b, place, in->layer, args, place->area);
}

#define SIGMA_PARAM(default_text)                                                \
    PXL_FE_PARAM(struct pxl_fe_shadow_args, std_deviation, pxl_xy, default_text, \
                 "Sigma in pixels, or one for x and one for y")

static const struct pxl_param gaussian_blur_params[] = {
    SIGMA_PARAM("0"),
    PXL_FE_CHOICE(struct pxl_fe_shadow_args, edge_mode, pxl_fe_edges, "none",
                  "What lies beyond the edge"),
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(gaussian_blur, struct pxl_fe_shadow_args, 1, blur_reach,
              "Blur by three boxes, as SVG's feGaussianBlur");

/* Where the blur must be known for the shadow to be. */
static struct pxl_rect shadow_origin(const struct pxl_fe_place *place,
                                     const struct pxl_fe_shadow_args *args)
{
    return pxl_fe_moved_rect(place->area, pxl_fe_lengths(place, -args->dx, -args->dy));
}

static struct pxl_rect shadow_reach(const struct pxl_fe_place *place, const void *args, int input)
{
    (void)input;
    return pxl_rect_union(place->area, spread(shadow_origin(place, args), sigma_of(place, args)));
}

static struct pxl_layer lower_drop_shadow(struct pxl_builder *b, const struct pxl_fe_place *place,
                                          const struct pxl_fe_input *in, const void *given)
{
    const struct pxl_fe_shadow_args *args = given;
    struct pxl_layer shadow = {
        pxl_fe_paint(b, args->flood_color, args->flood_opacity, place->linear), in->layer.extent};
    pxl_value *alpha = &shadow.picture.ch[PXL_A];
    const pxl_value opacity = *alpha;
    *alpha = in->layer.picture.ch[PXL_A];
    shadow = blurred(b, place, shadow, args, shadow_origin(place, args));
    shadow = pxl_fe_moved(b, shadow, pxl_fe_lengths(place, args->dx, args->dy));
    *alpha = pxl_fe_product(b, *alpha, opacity);
    return pxl_fe_over(b, in->layer, shadow, place->area);
}

static const struct pxl_param drop_shadow_params[] = {
    PXL_FE_OFFSET_PARAMS("2"),
    SIGMA_PARAM("2"),
    PXL_FE_FLOOD_PARAMS,
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(drop_shadow, struct pxl_fe_shadow_args, 1, shadow_reach,
              "Lay the image over its shadow, as SVG's feDropShadow");
