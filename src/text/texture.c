/* A drawing is linear in its fill. So it is made with black, with white and with nothing, and the
 * texture chooses between those. */
#include "text/texture.h"

#include "ops/core/quad.h"
#include "ops/core/reuse.h"

extern const struct pxl_op pxl_op_tile;

pxl_picture pxl_with_texture(struct pxl_builder *b, pxl_picture in, const pxl_picture *texture,
                             pxl_draw_fn *draw, const void *args, struct pxl_text_style style)
{
    if (!texture)
        return draw(b, in, args, &style);
    enum { BLACK, WHITE, NOTHING };
    static const struct pxl_rgba fills[] = {{{0, 0, 0, 1}}, {{1, 1, 1, 1}}, {{0}, true}};
    pxl_picture out = in;
    pxl_quad drawn[COUNT(fills)];
    for (int i = 0; i < (texture->has_alpha ? COUNT(fills) : NOTHING); i++) {
        style.paint.fill = fills[i];
        out = pxl_premultiplied(b, draw(b, in, args, &style));
        drawn[i] = pxl_quad_of(&out);
    }
    const double size[] = {in.width, in.height};
    const pxl_picture tiled =
        pxl_straight(b, PXL_LOWER(b, pxl_op_tile, *texture, PIXCL_NUMBERS("size", size, 2)));
    pxl_quad mixed = pxl_mixed(b, drawn[BLACK], drawn[WHITE], pxl_quad_of(&tiled));
    if (texture->has_alpha)
        mixed = pxl_mixed(b, drawn[NOTHING], mixed, pxl_all(tiled.ch[PXL_A]));
    memcpy(out.ch, mixed.ch, (size_t)pxl_channel_count(&out) * sizeof *out.ch);
    return out;
}
