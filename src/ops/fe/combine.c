/* feBlend, feComposite and feMerge. */
#include "ops/core/blend.h"
#include "ops/fe/combine.maths.h"
#include "ops/fe/kinds.h"

/* The one operator that is not an enum pxl_blend. */
enum { ARITHMETIC = -1 };

struct combine_args {
    struct pxl_fe_common common;
    int mode;
    double k1, k2, k3, k4;
};

static struct pxl_layer blended(struct pxl_builder *b, enum pxl_blend mode, struct pxl_layer top,
                                struct pxl_layer bottom, struct pxl_rect area)
{
    top.extent = pxl_rect_intersect(top.extent, area);
    bottom.extent = pxl_rect_intersect(bottom.extent, area);
    if (pxl_rect_empty(top.extent))
        return bottom;
    if (pxl_rect_empty(bottom.extent))
        return mode == PXL_BLEND_ATOP ? bottom : top;
    const struct pxl_rect extent =
        mode == PXL_BLEND_ATOP ? bottom.extent : pxl_rect_union(top.extent, bottom.extent);
    const pxl_picture picture =
        pxl_blend(b, mode, pxl_layer_over(b, top, extent), pxl_layer_over(b, bottom, extent));
    return (struct pxl_layer){pxl_fe_clamped(b, picture), extent};
}

struct pxl_layer pxl_fe_over(struct pxl_builder *b, struct pxl_layer top, struct pxl_layer bottom,
                             struct pxl_rect area)
{
    return blended(b, PXL_BLEND_OVER, top, bottom, area);
}

static struct pxl_layer lower_blend(struct pxl_builder *b, const struct pxl_fe_place *place,
                                    const struct pxl_fe_input *in, const void *given)
{
    const struct combine_args *args = given;
    /* It leaves values from 0 to 1 there, so floats of any range need no clamp. */
    struct pxl_layer top = in[0].layer, bottom = in[1].layer;
    const enum pxl_sample depth = bottom.picture.depth;
    if (place->depth == PXL_F32)
        top.picture.depth = bottom.picture.depth = PXL_F32;
    struct pxl_layer result = blended(b, args->mode, top, bottom, place->area);
    result.picture.depth = depth;
    return result;
}

static const struct pxl_keyword modes[] = {
    {"normal", PXL_BLEND_OVER},
    {"multiply", PXL_BLEND_MULTIPLY},
    {"screen", PXL_BLEND_SCREEN},
    {"overlay", PXL_BLEND_OVERLAY},
    {"darken", PXL_BLEND_DARKEN},
    {"lighten", PXL_BLEND_LIGHTEN},
    {"color-dodge", PXL_BLEND_COLOR_DODGE},
    {"color-burn", PXL_BLEND_COLOR_BURN},
    {"hard-light", PXL_BLEND_HARD_LIGHT},
    {"soft-light", PXL_BLEND_SOFT_LIGHT},
    {"difference", PXL_BLEND_DIFFERENCE},
    {"exclusion", PXL_BLEND_EXCLUSION},
    {"hue", PXL_BLEND_HUE},
    {"saturation", PXL_BLEND_SATURATION},
    {"color", PXL_BLEND_COLOR},
    {"luminosity", PXL_BLEND_LUMINOSITY},
    {0},
};

static const struct pxl_param blend_params[] = {
    PXL_FE_IN2_PARAM("The image below"),
    PXL_FE_CHOICE(struct combine_args, mode, modes, "normal", "How the colours mix"),
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(blend, struct combine_args, 2, NULL, "Blend on to a second image, as SVG's feBlend");

/* "in" and "out" change only how much of a colour there is, so it needs no conversion. */
static struct pxl_layer masked(struct pxl_builder *b, struct pxl_layer layer, struct pxl_layer mask,
                               bool inside, struct pxl_rect area)
{
    layer.extent = pxl_rect_intersect(layer.extent, area);
    if (inside)
        layer.extent = pxl_rect_intersect(layer.extent, mask.extent);
    pxl_value share = pxl_layer_over(b, mask, layer.extent).ch[PXL_A];
    if (!inside)
        share = pxl_point1(b, PXL_PLAIN(fe_complement), &share);
    pxl_picture *picture = &layer.picture;
    pxl_fe_is_tint(b, picture);
    for (int c = picture->premultiplied ? PXL_R : PXL_A; c <= PXL_A; c++)
        picture->ch[c] = pxl_fe_product(b, picture->ch[c], share);
    return layer;
}

static struct pxl_layer arithmetic(struct pxl_builder *b, const struct combine_args *args,
                                   const struct pxl_fe_input *in, struct pxl_rect area)
{
    if (args->k4 <= 0)
        area = pxl_rect_intersect(pxl_rect_union(in[0].layer.extent, in[1].layer.extent), area);
    pxl_picture first = pxl_premultiplied(b, pxl_layer_over(b, in[0].layer, area));
    const pxl_picture second = pxl_premultiplied(b, pxl_layer_over(b, in[1].layer, area));
    pxl_value pairs[4][2];
    for (int c = PXL_R; c <= PXL_A; c++) {
        pairs[c][0] = first.ch[c];
        pairs[c][1] = second.ch[c];
    }
    pxl_point_each(
        b,
        PXL_CALL(fe_arithmetic, (float)args->k1, (float)args->k2, (float)args->k3, (float)args->k4),
        (const pxl_value *)pairs, 4, first.ch);
    return (struct pxl_layer){pxl_fe_clamped(b, first), area};
}

static struct pxl_layer lower_composite(struct pxl_builder *b, const struct pxl_fe_place *place,
                                        const struct pxl_fe_input *in, const void *given)
{
    const struct combine_args *args = given;
    if (args->mode == ARITHMETIC)
        return arithmetic(b, args, in, place->area);
    if (args->mode == PXL_BLEND_IN || args->mode == PXL_BLEND_OUT)
        return masked(b, in[0].unconverted, in[1].unconverted, args->mode == PXL_BLEND_IN,
                      place->area);
    return lower_blend(b, place, in, args);
}

static const struct pxl_keyword operators[] = {
    {"over", PXL_BLEND_OVER},   {"in", PXL_BLEND_IN},
    {"out", PXL_BLEND_OUT},     {"atop", PXL_BLEND_ATOP},
    {"xor", PXL_BLEND_XOR},     {"lighter", PXL_BLEND_PLUS},
    {"arithmetic", ARITHMETIC}, {0}};

static const struct pxl_param composite_params[] = {
    PXL_FE_IN2_PARAM("The image below"),
    {"operator", &pxl_choice, offsetof(struct combine_args, mode), .keywords = operators,
     .initial = "over", .help = "A Porter-Duff operator, or arithmetic"},
    PXL_FE_PARAM(struct combine_args, k1, pxl_number, "0", "The weight of the images' product"),
    PXL_FE_PARAM(struct combine_args, k2, pxl_number, "0", "The weight of this image"),
    PXL_FE_PARAM(struct combine_args, k3, pxl_number, "0", "The weight of in2"),
    PXL_FE_PARAM(struct combine_args, k4, pxl_number, "0", "Added to the sum"),
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(composite, struct combine_args, 2, NULL,
              "Composite on to a second image, as SVG's feComposite");

static struct pxl_layer lower_merge(struct pxl_builder *b, const struct pxl_fe_place *place,
                                    const struct pxl_fe_input *in, const void *args)
{
    (void)args;
    struct pxl_layer pile = PXL_TRANSPARENT;
    for (int i = 0; i < place->input_count; i++)
        pile = pxl_fe_over(b, in[i].layer, pile, place->area);
    return pile;
}

static const struct pxl_param merge_params[] = {
    {"images", &pxl_images, offsetof(struct pxl_fe_common, images),
     .help = "The images to lay over this one, lowest first"},
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(merge, struct pxl_fe_common, PXL_FE_ANY, NULL,
              "Lay images over one another, as SVG's feMerge");
