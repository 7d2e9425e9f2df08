#include "ops/compose/operators.h"

#include <math.h>

#include "ops/compose/operators.maths.h"
#include "ops/core/fuzz.h"
#include "ops/core/op.h"
#include "ops/core/quad.h"

enum {
    /* Blend modes */
    DIVIDE_DST = PXL_BLEND_LUMINOSITY + 1,
    DIVIDE_SRC,
    MINUS_DST,
    MINUS_SRC,
    MODULUS_ADD,
    MODULUS_SUBTRACT,
    LINEAR_BURN,
    LINEAR_DODGE,
    LINEAR_LIGHT,
    VIVID_LIGHT,
    PIN_LIGHT,
    PEGTOP_LIGHT,
    HARD_MIX,
    MATHEMATICS,
    BUMPMAP,
    DARKEN_INTENSITY,
    LIGHTEN_INTENSITY,
    /* These weigh the two pictures. */
    DISSOLVE,
    BLEND,
    /* These replace channels. */
    COPY_RED,
    COPY_GREEN,
    COPY_BLUE,
    COPY,
    COPY_ALPHA,
    CHANGE_MASK
};

const struct pxl_keyword pxl_operators[] = {
    {"Over", PXL_BLEND_OVER},
    {"SrcOver", PXL_BLEND_OVER},
    {"DstOver", PXL_BLEND_DST_OVER},
    {"Src", PXL_BLEND_SRC},
    {"Dst", PXL_BLEND_DST},
    {"In", PXL_BLEND_IN},
    {"SrcIn", PXL_BLEND_IN},
    {"DstIn", PXL_BLEND_DST_IN},
    {"Out", PXL_BLEND_OUT},
    {"SrcOut", PXL_BLEND_OUT},
    {"DstOut", PXL_BLEND_DST_OUT},
    {"Atop", PXL_BLEND_ATOP},
    {"SrcAtop", PXL_BLEND_ATOP},
    {"DstAtop", PXL_BLEND_DST_ATOP},
    {"Xor", PXL_BLEND_XOR},
    {"Clear", PXL_BLEND_CLEAR},
    {"Plus", PXL_BLEND_PLUS},
    {"Multiply", PXL_BLEND_MULTIPLY},
    {"Screen", PXL_BLEND_SCREEN},
    {"Overlay", PXL_BLEND_OVERLAY},
    {"Darken", PXL_BLEND_DARKEN},
    {"Lighten", PXL_BLEND_LIGHTEN},
    {"ColorDodge", PXL_BLEND_COLOR_DODGE},
    {"ColorBurn", PXL_BLEND_COLOR_BURN},
    {"HardLight", PXL_BLEND_HARD_LIGHT},
    {"SoftLight", PXL_BLEND_SOFT_LIGHT},
    {"Difference", PXL_BLEND_DIFFERENCE},
    {"Exclusion", PXL_BLEND_EXCLUSION},
    {"Hue", PXL_BLEND_HUE},
    {"Saturate", PXL_BLEND_SATURATION},
    {"Colorize", PXL_BLEND_COLOR},
    {"Luminize", PXL_BLEND_LUMINOSITY},
    {"None", PXL_BLEND_DST},
    {"DivideDst", DIVIDE_DST},
    {"Divide", DIVIDE_DST},
    {"DivideSrc", DIVIDE_SRC},
    {"MinusDst", MINUS_DST},
    {"Minus", MINUS_DST},
    {"MinusSrc", MINUS_SRC},
    {"ModulusAdd", MODULUS_ADD},
    {"Add", MODULUS_ADD},
    {"ModulusSubtract", MODULUS_SUBTRACT},
    {"Subtract", MODULUS_SUBTRACT},
    {"LinearBurn", LINEAR_BURN},
    {"LinearDodge", LINEAR_DODGE},
    {"LinearLight", LINEAR_LIGHT},
    {"VividLight", VIVID_LIGHT},
    {"PinLight", PIN_LIGHT},
    {"PegtopLight", PEGTOP_LIGHT},
    {"HardMix", HARD_MIX},
    {"Mathematics", MATHEMATICS},
    {"Bumpmap", BUMPMAP},
    {"DarkenIntensity", DARKEN_INTENSITY},
    {"LightenIntensity", LIGHTEN_INTENSITY},
    {"Dissolve", DISSOLVE},
    {"Blend", BLEND},
    {"CopyRed", COPY_RED},
    {"CopyGreen", COPY_GREEN},
    {"CopyBlue", COPY_BLUE},
    {"Copy", COPY},
    {"Replace", COPY},
    {"CopyAlpha", COPY_ALPHA},
    {"CopyOpacity", COPY_ALPHA},

    {"ChangeMask", CHANGE_MASK},
    {0},
};

/* Those that are left out are NaN. */
static void scan_arguments(struct pxl_builder *b, struct pxl_operator how, double *numbers,
                           int count)
{
    for (int i = 0; i < count; i++)
        numbers[i] = NAN;
    if (how.arguments &&
        !pxl_step_scan(&(struct pxl_step_args){b}, how.arguments, numbers, count, NULL))
        pxl_error_prefix(&b->error, "compose:args");
    for (int i = 0; i < count; i++)
        if (fabs(numbers[i]) > 1e9)
            pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                       "compose:args: %g is outside the limits of -1e9 to 1e9", numbers[i]);
}

static struct blend_polynomial polynomial_of(struct pxl_builder *b, struct pxl_operator how)
{
    switch (how.mode) {
    case MINUS_DST:
        return (struct blend_polynomial){0, 1, -1, 0};
    case MINUS_SRC:
        return (struct blend_polynomial){0, -1, 1, 0};
    case LINEAR_BURN:
        return (struct blend_polynomial){0, 1, 1, -1};
    case LINEAR_DODGE:
        return (struct blend_polynomial){0, 1, 1, 0};
    case LINEAR_LIGHT:
        return (struct blend_polynomial){0, 2, 1, -1};
    default: {
        double n[4];
        scan_arguments(b, how, n, COUNT(n));
        for (int i = 0; i < COUNT(n); i++)
            n[i] = isnan(n[i]) ? 0 : n[i];
        return (struct blend_polynomial){(float)n[0], (float)n[1], (float)n[2], (float)n[3]};
    }
    }
}

/* What a blend mode makes of two straight colours. */
static pxl_quad mode_color(struct pxl_builder *b, struct pxl_operator how,
                           const pxl_picture *source, const pxl_picture *backdrop)
{
    const pxl_quad s = pxl_quad_of(source), d = pxl_quad_of(backdrop);
    switch (how.mode) {
    case DIVIDE_DST:
        return PXL_EACH(b, PXL_PLAIN(blend_divide), s, d);
    case DIVIDE_SRC:
        return PXL_EACH(b, PXL_PLAIN(blend_divide), d, s);
    case MODULUS_ADD:
    case MODULUS_SUBTRACT:
        return PXL_EACH(b, PXL_CALL(blend_modulus, how.mode == MODULUS_ADD ? 1 : -1), s, d);
    case VIVID_LIGHT:
        return PXL_EACH(b, PXL_PLAIN(blend_vivid_light), s, d);
    case PIN_LIGHT:
        return PXL_EACH(b, PXL_PLAIN(blend_pin_light), s, d);
    case PEGTOP_LIGHT:
        return PXL_EACH(b, PXL_PLAIN(blend_pegtop_light), s, d);
    case HARD_MIX:
        return PXL_EACH(b, PXL_PLAIN(blend_hard_mix), s, d);
    case BUMPMAP:
        return PXL_EACH(b, PXL_PLAIN(blend_multiply), pxl_all(pxl_luma(b, source)), d);
    case DARKEN_INTENSITY:
        return pxl_where_above(b, pxl_all(pxl_luma(b, backdrop)), pxl_all(pxl_luma(b, source)), s,
                               d);
    case LIGHTEN_INTENSITY:
        return pxl_where_above(b, pxl_all(pxl_luma(b, source)), pxl_all(pxl_luma(b, backdrop)), s,
                               d);
    default: {
        const struct blend_polynomial terms = polynomial_of(b, how);
        return PXL_EACH(b, ((struct pxl_call){&stage_blend_polynomial, &terms}), s, d);
    }
    }
}

/* As W3C's modes do, it colours the source as far as the backdrop is there, and puts that over it.
 */
static pxl_picture blended(struct pxl_builder *b, struct pxl_operator how, pxl_picture source,
                           pxl_picture backdrop)
{
    const pxl_picture under = pxl_straight(b, backdrop);
    source = pxl_straight(b, source);
    pxl_quad color = mode_color(b, how, &source, &under);
    if (!pxl_is_constant(under.ch[PXL_A], 1))
        color = pxl_mixed(b, pxl_quad_of(&source), color, pxl_all(under.ch[PXL_A]));
    return pxl_blend(b, PXL_BLEND_OVER, pxl_with_quad(b, source, color, PXL_COLOR_CHANNELS),
                     backdrop);
}

/* The arguments are the percentages of the source and of the backdrop. */
static pxl_picture weighed(struct pxl_builder *b, struct pxl_operator how, pxl_picture source,
                           pxl_picture backdrop, pxl_value inside)
{
    double percent[2];
    scan_arguments(b, how, percent, COUNT(percent));
    double over = isnan(percent[0]) ? 1 : percent[0] / 100, under = percent[1] / 100;
    if (isnan(under))
        under = isnan(percent[0]) ? 1 : (how.mode == BLEND ? 1 : 2) - over;
    if (how.mode == DISSOLVE) {
        over = PXL_CLAMP(over, 0, 1);
        under = PXL_CLAMP(under, 0, 1);
    }
    source = pxl_premultiplied(b, source);
    pxl_picture sum = pxl_premultiplied(b, backdrop);
    const pxl_quad old = pxl_quad_of(&sum);
    /* In Dissolve the source also covers the backdrop. */
    const struct pxl_call weigh = PXL_CALL(
        blend_polynomial, how.mode == DISSOLVE ? (float)(-over * under) : 0, 0, (float)under, 0);
    pxl_quad both = pxl_multiply_add(b, pxl_quad_of(&source), pxl_flat(over),
                                     PXL_EACH(b, weigh, pxl_all(source.ch[PXL_A]), old));
    both.ch[PXL_A] = pxl_clamped(b, both).ch[PXL_A];
    both = pxl_where(b, inside, both, old);
    memcpy(sum.ch, both.ch, sizeof sum.ch);
    sum.premultiplied = true;
    return backdrop.has_alpha ? sum : pxl_without_alpha(b, sum);
}

/* The backdrop's alpha where it differs from the source, and else 0. */
static pxl_value changed(struct pxl_builder *b, pxl_picture source, const pxl_picture *backdrop,
                         double fuzz)
{
    const pxl_quad difference =
        PXL_EACH(b, PXL_PLAIN(blend_difference), pxl_quad_of(&source), pxl_quad_of(backdrop));
    source = pxl_with_quad(b, pxl_without_alpha(b, source), difference, PXL_COLOR_CHANNELS);
    const pxl_value same = pxl_matches(b, source, (struct pxl_rgba){{0, 0, 0, 1}}, fuzz);
    return pxl_where(b, same, pxl_flat(0), pxl_quad_of(backdrop)).ch[PXL_A];
}

static pxl_picture copied(struct pxl_builder *b, struct pxl_operator how, pxl_picture source,
                          pxl_picture backdrop, pxl_value inside)
{
    source = pxl_straight(b, source);
    backdrop = pxl_straight(b, backdrop);
    pxl_quad new = pxl_quad_of(&source), old = pxl_quad_of(&backdrop);
    if (how.mode <= COPY)
        return pxl_with_quad(b, backdrop, pxl_where(b, inside, new, old),
                             how.mode == COPY ? PXL_DEFAULT_CHANNELS : 1u << (how.mode - COPY_RED));
    if (how.mode == CHANGE_MASK)
        new = pxl_all(changed(b, source, &backdrop, how.fuzz));
    else if (!source.has_alpha)
        new = pxl_all(pxl_luma(b, &source));
    if (source.has_alpha)
        old = pxl_flat(0);
    return pxl_with_alpha(b, backdrop, pxl_where(b, inside, new, old).ch[PXL_A]);
}

pxl_value pxl_mask_of(struct pxl_builder *b, struct pxl_rect rect, const pxl_picture *picture)
{
    pxl_value mask = pxl_constant(1);
    if (!pxl_rect_contains(rect, pxl_bounds(picture)))
        pxl_clip(b, rect, &mask, 1, &mask);
    return mask;
}

pxl_picture pxl_compose(struct pxl_builder *b, struct pxl_operator how, pxl_picture source,
                        pxl_picture backdrop, int x, int y)
{
    const pxl_value inside = pxl_mask_of(b, pxl_rect_shift(pxl_bounds(&source), x, y), &backdrop);
    if (!pxl_is_constant(inside, 1)) {
        /* Where alpha is 0 or 1 both forms are the same, so name the one that the mode works in. */
        if (pxl_is_constant(source.ch[PXL_A], 1))
            source.premultiplied = how.mode < PXL_BLEND_MULTIPLY;
        source.has_alpha |= how.mode < COPY_RED;
        pxl_clip(b, pxl_bounds(&source), source.ch, pxl_channel_count(&source), source.ch);
    }
    pxl_move(b, x, y, source.ch, 4, source.ch);
    if (how.mode < DIVIDE_DST)
        return pxl_blend(b, (enum pxl_blend)how.mode, source, backdrop);
    if (how.mode < DISSOLVE)
        return blended(b, how, source, backdrop);
    return (how.mode < COPY_RED ? weighed : copied)(b, how, source, backdrop, inside);
}

bool pxl_operator_makes_holes(int mode)
{
    return mode < DIVIDE_DST ? pxl_blend_makes_holes((enum pxl_blend)mode) : mode >= COPY_ALPHA;
}
