#include "ops/core/blend.h"

#include <math.h>

#include "ops/core/blend.maths.h"

static const struct porter_duff operators[] = {
    [PXL_BLEND_OVER] = {1, 0, 1, -1, INFINITY},
    [PXL_BLEND_CLEAR] = {0, 0, 0, 0, INFINITY},
    [PXL_BLEND_SRC] = {1, 0, 0, 0, INFINITY},
    [PXL_BLEND_DST] = {0, 0, 1, 0, INFINITY},
    [PXL_BLEND_DST_OVER] = {1, -1, 1, 0, INFINITY},
    [PXL_BLEND_IN] = {0, 1, 0, 0, INFINITY},
    [PXL_BLEND_DST_IN] = {0, 0, 0, 1, INFINITY},
    [PXL_BLEND_OUT] = {1, -1, 0, 0, INFINITY},
    [PXL_BLEND_DST_OUT] = {0, 0, 1, -1, INFINITY},
    [PXL_BLEND_ATOP] = {0, 1, 1, -1, INFINITY},
    [PXL_BLEND_DST_ATOP] = {1, -1, 0, 1, INFINITY},
    [PXL_BLEND_XOR] = {1, -1, 1, -1, INFINITY},
    [PXL_BLEND_PLUS] = {1, 0, 1, 0, 1},
};

static const struct pxl_stage *const separable_modes[] = {
    [PXL_BLEND_MULTIPLY] = &stage_blend_multiply,
    [PXL_BLEND_SCREEN] = &stage_blend_screen,
    [PXL_BLEND_OVERLAY] = &stage_blend_hard_light, /* with the pictures swapped */
    [PXL_BLEND_DARKEN] = &stage_blend_darken,
    [PXL_BLEND_LIGHTEN] = &stage_blend_lighten,
    [PXL_BLEND_COLOR_DODGE] = &stage_blend_color_dodge,
    [PXL_BLEND_COLOR_BURN] = &stage_blend_color_burn,
    [PXL_BLEND_HARD_LIGHT] = &stage_blend_hard_light,
    [PXL_BLEND_SOFT_LIGHT] = &stage_blend_soft_light,
    [PXL_BLEND_DIFFERENCE] = &stage_blend_difference,
    [PXL_BLEND_EXCLUSION] = &stage_blend_exclusion,
};

/* Runs a stage on `count` channels. It takes a channel of `first` and of `second`, and then as many
 * of `alphas` as it has inputs left. */
static void mix_channels(struct pxl_builder *b, struct pxl_call call, const pxl_picture *first,
                         const pxl_picture *second, const pxl_value *alphas, int count,
                         pxl_value *out)
{
    pxl_value inputs[4 * 4], *next = inputs;
    for (int c = 0; c < count; c++) {
        *next++ = first->ch[c];
        *next++ = second->ch[c];
        for (int i = 2; alphas && i < call.stage->inputs; i++)
            *next++ = alphas[i - 2];
    }
    pxl_point_each(b, call, inputs, count, out);
}

/* `color` with the saturation or the luminosity of `donor`. */
static pxl_picture with_property(struct pxl_builder *b, const struct pxl_stage *stage,
                                 pxl_picture color, const pxl_picture *donor)
{
    const bool gray = pxl_is_gray(&color) || (stage == &stage_set_saturation && pxl_is_gray(donor));
    pxl_value inputs[6];
    memcpy(inputs, color.ch, 3 * sizeof *inputs);
    memcpy(inputs + 3, donor->ch, 3 * sizeof *inputs);
    pxl_point(b, (struct pxl_call){.stage = stage}, inputs, color.ch);
    if (gray)
        color.ch[PXL_G] = color.ch[PXL_B] = color.ch[PXL_R];
    return color;
}

bool pxl_is_data(const pxl_picture *first, const pxl_picture *second)
{
    return first->depth == PXL_F32 || second->depth == PXL_F32;
}

static bool is_arithmetic(enum pxl_blend mode)
{
    return mode == PXL_BLEND_MULTIPLY || mode == PXL_BLEND_SCREEN || mode == PXL_BLEND_DARKEN ||
           mode == PXL_BLEND_LIGHTEN || mode == PXL_BLEND_DIFFERENCE || mode == PXL_BLEND_EXCLUSION;
}

/* B(backdrop, source), in the colour channels. */
static pxl_picture mode_color(struct pxl_builder *b, enum pxl_blend mode, pxl_picture source,
                              pxl_picture backdrop)
{
    pxl_picture color = source;
    if (is_arithmetic(mode) && !pxl_is_data(&source, &backdrop)) {
        pxl_point_each(b, PXL_PLAIN(blend_limit), source.ch, 3, source.ch);
        pxl_point_each(b, PXL_PLAIN(blend_limit), backdrop.ch, 3, backdrop.ch);
    }
    if (mode < PXL_BLEND_HUE) {
        const bool swapped = mode == PXL_BLEND_OVERLAY;
        mix_channels(b, (struct pxl_call){.stage = separable_modes[mode]},
                     swapped ? &backdrop : &source, swapped ? &source : &backdrop, NULL, 3,
                     color.ch);
        return color;
    }
    if (mode == PXL_BLEND_LUMINOSITY)
        return with_property(b, &stage_set_luminosity, backdrop, &source);
    if (mode == PXL_BLEND_HUE)
        color = with_property(b, &stage_set_saturation, source, &backdrop);
    if (mode == PXL_BLEND_SATURATION)
        color = with_property(b, &stage_set_saturation, backdrop, &source);
    return with_property(b, &stage_set_luminosity, color, &backdrop);
}

/* The source as a blend mode colours it, ready to go over the backdrop. */
static pxl_picture blended_source(struct pxl_builder *b, enum pxl_blend mode, pxl_picture source,
                                  pxl_picture backdrop)
{
    source = pxl_straight(b, source);
    const pxl_picture color = mode_color(b, mode, source, pxl_straight(b, backdrop));
    if (pxl_is_constant(backdrop.ch[PXL_A], 1))
        memcpy(source.ch, color.ch, 3 * sizeof *color.ch);
    else
        mix_channels(b, PXL_PLAIN(blend_by_alpha), &source, &color, &backdrop.ch[PXL_A], 3,
                     source.ch);
    return source;
}

bool pxl_blend_makes_holes(enum pxl_blend mode)
{
    if (mode == PXL_BLEND_PLUS || mode >= PXL_BLEND_MULTIPLY)
        return false;
    const struct porter_duff *f = &operators[mode];
    return f->backdrop != 1 || f->source + f->source_by_alpha + f->backdrop_by_alpha != 0;
}

/* A float picture may hide NaN under zero alpha, which multiplying would not remove. */
static pxl_picture weighted(struct pxl_builder *b, pxl_picture picture)
{
    if (picture.depth == PXL_F32 && picture.has_alpha && !picture.premultiplied)
        pxl_make_finite(b, picture.ch, 4, picture.ch);
    return pxl_premultiplied(b, picture);
}

pxl_picture pxl_blend(struct pxl_builder *b, enum pxl_blend mode, pxl_picture source,
                      pxl_picture backdrop)
{
    if (mode >= PXL_BLEND_MULTIPLY) {
        source = blended_source(b, mode, source, backdrop);
        mode = PXL_BLEND_OVER;
    }
    source = weighted(b, source);
    pxl_picture out = backdrop = weighted(b, backdrop);
    const bool makes_holes = pxl_blend_makes_holes(mode);
    out.has_alpha |= makes_holes;
    out.premultiplied = out.has_alpha;

    const pxl_value alphas[] = {source.ch[PXL_A], backdrop.ch[PXL_A]};
    const int count = pxl_is_constant(backdrop.ch[PXL_A], 1) && !makes_holes ? 3 : 4;
    struct porter_duff factors = operators[mode];
    const bool sums_data = mode == PXL_BLEND_PLUS && pxl_is_data(&source, &backdrop);
    factors.most = sums_data ? INFINITY : factors.most;
    if (mode != PXL_BLEND_OVER)
        mix_channels(b, (struct pxl_call){&stage_porter_duff, &factors}, &source, &backdrop, alphas,
                     count, out.ch);
    else if (pxl_is_constant(source.ch[PXL_A], 1))
        memcpy(out.ch, source.ch, sizeof out.ch);
    else
        mix_channels(b, PXL_PLAIN(source_over), &source, &backdrop, alphas, count, out.ch);
    if (sums_data && count == 4)
        out.ch[PXL_A] = pxl_point1(b, PXL_PLAIN(blend_limit), &out.ch[PXL_A]);
    return out;
}

pxl_picture pxl_over_color(struct pxl_builder *b, pxl_picture picture, struct pxl_rgba color)
{
    picture.implies_alpha &= color.has_alpha;
    return picture.has_alpha ? pxl_blend(b, PXL_BLEND_OVER, picture, pxl_filled(picture, color))
                             : picture;
}

pxl_picture pxl_without_alpha(struct pxl_builder *b, pxl_picture picture)
{
    picture = pxl_straight(b, picture);
    picture.ch[PXL_A] = pxl_constant(1);
    picture.has_alpha = picture.implies_alpha = picture.was_flattened = false;
    return picture;
}
