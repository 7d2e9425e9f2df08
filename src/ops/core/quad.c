#include "ops/core/quad.h"

#include "ops/core/blend.maths.h"
#include "ops/core/op.h"
#include "ops/core/quad.maths.h"

pxl_quad pxl_color_quad(struct pxl_rgba color)
{
    const pxl_picture filled = pxl_filled((pxl_picture){0}, color);
    return pxl_quad_of(&filled);
}

pxl_quad pxl_each(struct pxl_builder *b, struct pxl_call call, const pxl_quad *in)
{
    pxl_value inputs[PXL_MAX_LANES], *next = inputs;
    for (int c = PXL_R; c <= PXL_A; c++)
        for (int i = 0; i < call.stage->inputs; i++)
            *next++ = in[i].ch[c];
    pxl_quad out;
    pxl_point_each(b, call, inputs, 4, out.ch);
    return out;
}

pxl_quad pxl_multiply_add(struct pxl_builder *b, pxl_quad v, pxl_quad gain, pxl_quad offset)
{
    return PXL_EACH(b, PXL_PLAIN(quad_multiply_add), v, gain, offset);
}

pxl_quad pxl_mixed(struct pxl_builder *b, pxl_quad from, pxl_quad to, pxl_quad share)
{
    return PXL_EACH(b, PXL_PLAIN(quad_mix), from, to, share);
}

pxl_quad pxl_clamped(struct pxl_builder *b, pxl_quad v)
{
    return PXL_EACH(b, PXL_PLAIN(blend_limit), v);
}

pxl_quad pxl_where_above(struct pxl_builder *b, pxl_quad v, pxl_quad limit, pxl_quad above,
                         pxl_quad otherwise)
{
    pxl_quad out = PXL_EACH(b, PXL_PLAIN(quad_where_above), v, limit, above, otherwise);
    for (int c = PXL_R; c <= PXL_A; c++)
        if (pxl_same_value(above.ch[c], otherwise.ch[c]))
            out.ch[c] = above.ch[c];
    return out;
}

pxl_quad pxl_where(struct pxl_builder *b, pxl_value mask, pxl_quad inside, pxl_quad outside)
{
    if (!mask.node)
        return mask.constant != 0 ? inside : outside;
    return pxl_where_above(b, pxl_all(mask), pxl_flat(0), inside, outside);
}

pxl_picture pxl_with_quad(struct pxl_builder *b, pxl_picture picture, pxl_quad values,
                          unsigned channels)
{
    pxl_picture out = picture;
    memcpy(out.ch, values.ch, (size_t)pxl_channel_count(&out) * sizeof *out.ch);
    return pxl_keep_channels(b, picture, out, channels);
}

pxl_picture pxl_with_alpha(struct pxl_builder *b, pxl_picture picture, pxl_value alpha)
{
    picture = pxl_straight(b, picture);
    picture.ch[PXL_A] = alpha;
    picture.has_alpha = true;
    return picture;
}
