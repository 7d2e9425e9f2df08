#include "diff/draw.h"

#include "diff/draw.maths.h"
#include "engine/image.h"
#include "graph/tags.h"

enum { PALETTE_BYTES = 3 * 256 };

/* An opaque picture of the marks. Beyond the overlap, every pixel counts unless it is ignored. */
static pxl_picture mark_canvas(struct pxl_builder *b, struct pxl_source *marks,
                               struct pxl_rect canvas, const struct pxl_ignored *ignored)
{
    pxl_picture picture = pxl_picture_of(b, marks, PIXCL_GRAY | PIXCL_U8);
    if (pxl_rect_equal(marks->pixels.rect, canvas))
        return picture;
    pxl_value inside = pxl_constant(1);
    pxl_clip(b, marks->pixels.rect, &inside, 1, &inside);
    picture.ch[PXL_R] =
        pxl_point1(b, PXL_PLAIN(diff_mark_margin),
                   PXL_VALUES(picture.ch[PXL_R], inside, pxl_compared_mask(b, ignored)));
    return pxl_resized(b, picture, canvas.x1, canvas.y1);
}

static pixcl_status set_palette(pixcl_image *overlay, pxl_value index, pixcl_error *err)
{
    static const uint8_t red_and_yellow[] = {255, 0, 0, 255, 255, 0};
    uint8_t *palette = PXL_NEW(&overlay->arena, uint8_t, PALETTE_BYTES);
    if (!palette)
        return pxl_out_of_memory(err);
    for (int i = 0; i < PALETTE_BYTES; i++)
        palette[i] = i < COUNT(red_and_yellow) ? red_and_yellow[i] : (uint8_t)(i / 3);
    overlay->palette = palette;
    overlay->palette_index = index;
    return PIXCL_OK;
}

pixcl_status pxl_draw_changes(pixcl_context *context, const pxl_picture *baseline,
                              struct pxl_source *marks, struct pxl_rect canvas,
                              const struct pxl_ignored *ignored, pixcl_comparison *result,
                              pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    pxl_picture mask = mark_canvas(&b, marks, canvas, ignored);
    mask.ch[PXL_R] = mask.ch[PXL_G] = mask.ch[PXL_B] =
        pxl_point1(&b, PXL_PLAIN(diff_mask), mask.ch);
    /* Scripts compare its samples with 255, so a PNG does not pack them into one bit. */
    static const char settings[] = "bit_depth\0"
                                   "8";
    mask = pxl_tagged(&b, mask,
                      &(struct pxl_tags){.settings = {(uint8_t *)settings, sizeof settings}});
    TRY(pxl_image_finish(context, &b, mask, &result->mask, err));

    b = pxl_context_builder(context);
    pxl_picture overlay = mark_canvas(&b, marks, canvas, ignored);
    pxl_value inputs[5] = {[4] = overlay.ch[PXL_R]}, outputs[4];
    const pxl_picture straight = pxl_straight(&b, *baseline);
    memcpy(inputs, straight.ch, sizeof straight.ch);
    if (!pxl_rect_equal(pxl_bounds(baseline), canvas))
        pxl_clip(&b, pxl_bounds(baseline), inputs, 4, inputs);
    pxl_point(&b, PXL_PLAIN(diff_overlay), inputs, outputs);
    memcpy(overlay.ch, outputs, 3 * sizeof *outputs);
    TRY(pxl_image_finish(context, &b, overlay, &result->overlay, err));
    return set_palette(result->overlay, outputs[3], err);
}
