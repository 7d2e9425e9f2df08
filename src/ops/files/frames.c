#include "ops/files/frames.h"

#include "codecs/source.h"
#include "color/profile.h"
#include "engine/keep.h"
#include "ops/core/blend.h"

/* A picture's page, in its own coordinates. A crop alone does not put it on one. */
static struct pxl_rect page_of(const pxl_picture *picture)
{
    return picture->page_is_stored ? picture->page : pxl_bounds(picture);
}

static struct pxl_rect place_of(const pxl_picture *picture)
{
    return pxl_rect_shift(pxl_bounds(picture), -page_of(picture).x0, -page_of(picture).y0);
}

void pxl_screen_fit(struct pxl_screen *screen, const pxl_picture *picture)
{
    screen->width = PXL_MAX(screen->width, pxl_rect_width(page_of(picture)));
    screen->height = PXL_MAX(screen->height, pxl_rect_height(page_of(picture)));
}

/* Transparent outside `place`. */
static pxl_picture placed(struct pxl_builder *b, const struct pxl_screen *screen,
                          pxl_picture picture, struct pxl_rect place)
{
    if (pxl_rect_equal(place, pxl_rect_sized(screen->width, screen->height)))
        return picture;
    pxl_picture out = pxl_resized(b, picture, screen->width, screen->height);
    pxl_clip(b, pxl_bounds(&picture), picture.ch, 4, out.ch);
    pxl_move(b, place.x0, place.y0, out.ch, 4, out.ch);
    out.has_alpha = true;
    out.reframing |= PXL_CUT;
    return out;
}

static bool is_shown_alone(const struct pxl_screen *screen, const pxl_picture *frame)
{
    const bool fills =
        pxl_rect_contains(place_of(frame), pxl_rect_sized(screen->width, screen->height));
    return pxl_tags_of(frame)->timing.is_whole ||
           (fills && (screen->replaces || !frame->has_alpha));
}

static pxl_picture drawn(struct pxl_builder *b, const struct pxl_screen *screen, pxl_picture frame)
{
    struct pxl_tags tags = *pxl_tags_of(&frame);
    if (!pxl_file_behind(&frame))
        tags.timing.stored = (struct pxl_rect){0};
    const struct pxl_rect place = place_of(&frame);
    const bool is_alone = is_shown_alone(screen, &frame);
    pxl_picture first = screen->first->picture;
    pxl_match_profiles(b, &first, &frame, 1);
    tags.icc = pxl_tags_of(&frame)->icc;
    memcpy(tags.cicp, pxl_tags_of(&frame)->cicp, sizeof tags.cicp);

    pxl_picture shown = placed(b, screen, frame, place);
    if (!is_alone && screen->under)
        shown = pxl_blend(b, PXL_BLEND_OVER, shown, screen->under->picture);
    tags.timing.is_whole = true;
    shown.page = pxl_bounds(&shown);
    shown.page_is_stored = false;
    return pxl_tagged(b, shown, &tags);
}

static pixcl_status dispose(struct pxl_screen *screen, const pxl_picture *frame, pixcl_image *shown,
                            pixcl_error *err)
{
    const struct pxl_timing *timing = &pxl_tags_of(frame)->timing;
    const struct pxl_rect place = place_of(frame);
    const enum pxl_disposal disposal = timing->is_whole ? PXL_LEAVE : timing->disposal;
    if (disposal == PXL_RESTORE)
        return PIXCL_OK;
    pxl_image_release(screen->under);
    screen->under = disposal == PXL_LEAVE ? pxl_image_retain(shown) : NULL;
    if (screen->under || pxl_rect_contains(place, pxl_bounds(&shown->picture)))
        return PIXCL_OK;
    struct pxl_builder b = pxl_context_builder(shown->context);
    const pxl_picture hole =
        placed(&b, screen, pxl_filled(*frame, (struct pxl_rgba){{0, 0, 0, 1}}), place);
    return pxl_image_finish(shown->context, &b,
                            pxl_blend(&b, PXL_BLEND_DST_OUT, hole, shown->picture), &screen->under,
                            err);
}

pixcl_status pxl_screen_show(struct pxl_screen *screen, pixcl_image *frame, pixcl_image **shown,
                             pixcl_error *err)
{
    const pxl_picture *picture = &frame->picture;
    const struct pxl_rect page = page_of(picture);
    *shown = NULL;
    if (!screen->count++) {
        screen->first = pxl_image_retain(frame);
        pxl_screen_fit(screen, picture);
    }
    if (pxl_rect_width(page) > screen->width || pxl_rect_height(page) > screen->height)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "frame %d is %dx%d, and does not fit the animation's %dx%d",
                        screen->count - 1, pxl_rect_width(page), pxl_rect_height(page),
                        screen->width, screen->height);
    struct pxl_builder b = pxl_context_builder(frame->context);
    TRY(pxl_image_finish(frame->context, &b, drawn(&b, screen, *picture), shown, err));

    /* Or each frame would compute all those before it again. */
    if ((screen->keeps && !is_shown_alone(screen, picture)) ||
        (screen->copies && !pxl_file_behind(picture))) {
        pixcl_image *lazy = *shown;
        const pixcl_status status = pxl_keep(lazy, 0, shown, err);
        pxl_image_release(lazy);
        TRY(status);
    }
    return dispose(screen, picture, *shown, err);
}

void pxl_screen_free(struct pxl_screen *screen)
{
    pxl_image_release(screen->under);
    pxl_image_release(screen->first);
}
