#include "diff/draw.h"

#include "diff/draw.maths.h"
#include "engine/image.h"

/* An opaque picture of the marks. Beyond the overlap, every pixel counts unless it is ignored. */
static pxl_picture mark_canvas(struct pxl_builder *b, struct pxl_source *marks,
                               struct pxl_rect canvas, const struct pxl_ignored *ignored)
{
    pxl_picture picture = pxl_picture_of(b, marks, PIXCL_GRAY | PIXCL_U8);
    if (pxl_rect_equal(marks->pixels.rect, canvas))
        return picture;
    pxl_value inside = pxl_constant(1);
    pxl_clip(b, marks->pixels.rect, &inside, 1, &inside);
    picture.ch[PXL_R] = pxl_point1(b, PXL_PLAIN(diff_mark_margin),
                                   PXL_VALUES(picture.ch[PXL_R], inside, pxl_heeded(b, ignored)));
    return pxl_resized(b, picture, canvas.x1, canvas.y1);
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
    TRY(pxl_image_finish(context, &b, mask, &result->mask, err));

    b = pxl_context_builder(context);
    pxl_picture overlay = mark_canvas(&b, marks, canvas, ignored);
    pxl_value inputs[5] = {[4] = overlay.ch[PXL_R]};
    const pxl_picture straight = pxl_straight(&b, *baseline);
    memcpy(inputs, straight.ch, sizeof straight.ch);
    if (!pxl_rect_equal(pxl_bounds(baseline), canvas))
        pxl_clip(&b, pxl_bounds(baseline), inputs, 4, inputs);
    pxl_point(&b, PXL_PLAIN(diff_overlay), inputs, overlay.ch);
    return pxl_image_finish(context, &b, overlay, &result->overlay, err);
}
