/* Arithmetic on all four channels at once. Channels with equal inputs share one result, so grey
 * stays grey. */
#ifndef PXL_OPS_CORE_QUAD_H
#define PXL_OPS_CORE_QUAD_H

#include "color/color.h"

typedef struct pxl_quad {
    pxl_value ch[4];
} pxl_quad;

static inline pxl_quad pxl_quad_of(const pxl_picture *picture)
{
    return (pxl_quad){
        {picture->ch[PXL_R], picture->ch[PXL_G], picture->ch[PXL_B], picture->ch[PXL_A]}};
}

static inline pxl_quad pxl_all(pxl_value value)
{
    return (pxl_quad){{value, value, value, value}};
}

static inline pxl_quad pxl_flat(double number)
{
    return pxl_all(pxl_constant((float)number));
}

pxl_quad pxl_color_quad(struct pxl_rgba color);

/* Runs a stage with one output on each channel of as many quads as it has inputs. */
pxl_quad pxl_each(struct pxl_builder *b, struct pxl_call call, const pxl_quad *in);
#define PXL_EACH(b, call, ...) pxl_each(b, call, (const pxl_quad[]){__VA_ARGS__})

pxl_quad pxl_multiply_add(struct pxl_builder *b, pxl_quad v, pxl_quad gain, pxl_quad offset);
pxl_quad pxl_mixed(struct pxl_builder *b, pxl_quad from, pxl_quad to, pxl_quad share);
pxl_quad pxl_clamped(struct pxl_builder *b, pxl_quad v);

/* `above` where `v` exceeds `limit` by more than rounding explains, and else `otherwise`. */
pxl_quad pxl_where_above(struct pxl_builder *b, pxl_quad v, pxl_quad limit, pxl_quad above,
                         pxl_quad otherwise);

/* `inside` where `mask` is 1, and `outside` where it is 0. */
pxl_quad pxl_where(struct pxl_builder *b, pxl_value mask, pxl_quad inside, pxl_quad outside);

/* A straight picture with `values` in the chosen channels, of those that it has. */
pxl_picture pxl_with_quad(struct pxl_builder *b, pxl_picture picture, pxl_quad values,
                          unsigned channels);

/* For a step that would make nonsense of alpha: only the colour, unless channels were named. */
static inline unsigned pxl_sparing_alpha(unsigned channels)
{
    return channels == PXL_DEFAULT_CHANNELS ? PXL_COLOR_CHANNELS : channels;
}

/* What a level in a step's words is out of. */
static inline double pxl_full_scale(bool percent)
{
    return percent ? 100 : 65535;
}

/* The straight picture with this alpha. */
pxl_picture pxl_with_alpha(struct pxl_builder *b, pxl_picture picture, pxl_value alpha);

#endif
