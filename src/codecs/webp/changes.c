#include "codecs/webp/changes.h"

#include <math.h>
#include <stdlib.h>

#include "color/palette.h"

/* Lossy coding saves nothing on less than a block, and alpha costs little if it comes in such. */
enum { BLOCK = 8 };
/* Without loss, a pixel that is left out by itself only spoils the prediction of the next. */
enum { LEAST_RUN = 4 };
enum { MARGIN = 3, COLOR_BITS = 0xffffff };

static uint32_t *row_of(const struct pxl_pixels *pixels, int y)
{
    return (uint32_t *)pxl_pixel_at(pixels, 0, y);
}

/* The change of a sample that is lost among a quality's own errors, as libwebp reckons it. */
static int tolerance_of(const WebPConfig *config)
{
    return (int)lround(31 - 30 * sqrt(config->quality / 100.0));
}

static bool is_near(uint32_t a, uint32_t b, int tolerance)
{
    bool near = pxl_alpha(a) == pxl_alpha(b);
    for (int c = PXL_R; a != b && c <= PXL_B; c++)
        near &= abs(pxl_channel(a, c) - pxl_channel(b, c)) * pxl_alpha(a) <= tolerance * UINT8_MAX;
    return near;
}

/* The rectangle around those of an area's pixels that change by more than the tolerance. */
static struct pxl_rect changes_in(const struct pxl_frames *f, struct pxl_rect area, int tolerance)
{
    struct pxl_rect rect = {0};
    for (int y = area.y0; y < area.y1; y++) {
        const uint32_t *held = row_of(&f->held, y), *under = row_of(&f->under, y);
        int first = area.x0, end = area.x1;
        while (first < end && is_near(held[first], under[first], tolerance))
            first++;
        while (first < end && is_near(held[end - 1], under[end - 1], tolerance))
            end--;
        if (first < end)
            rect = pxl_rect_union(rect, (struct pxl_rect){first, y, end, y + 1});
    }
    return rect;
}

/* It leaves a margin, since the faint edge of what moves would otherwise leave a trail. */
static void trim_noise(struct pxl_frames *f, int tolerance)
{
    const struct pxl_rect changed = changes_in(f, f->rect, tolerance);
    f->rect = pxl_rect_empty(changed)
                  ? changed
                  : pxl_rect_intersect(f->rect, pxl_rect_grow(changed, MARGIN, MARGIN));
}

/* Makes clear the blocks that change too little to show, and returns whether there were any. The
 * frame is given the old pixels there, so that small changes add up until they are stored. */
static bool drop_blocks(struct pxl_frames *f, const struct pxl_pixels *cut, int tolerance)
{
    bool any = false;
    for (int top = f->rect.y0; top < f->rect.y1; top += BLOCK) {
        for (int left = f->rect.x0; left < f->rect.x1; left += BLOCK) {
            const struct pxl_rect block = {left, top, left + BLOCK, top + BLOCK};
            if (!pxl_rect_contains(f->rect, block) ||
                !pxl_rect_empty(changes_in(f, block, tolerance)))
                continue;
            any = true;
            pxl_pixels_copy(&f->held, &f->under, block);
            for (int i = 0; i < BLOCK * BLOCK; i++)
                *(uint32_t *)pxl_pixel_at(cut, left + i % BLOCK, top + i / BLOCK) &= COLOR_BITS;
        }
    }
    return any;
}

/* In a frame that blends, a pixel that is not opaque has not changed, and must not be drawn twice.
 */
static void to_argb(uint32_t *pixels, size_t count, bool blends)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t rgba = pixels[i], alpha = pxl_alpha(rgba);
        pixels[i] = pxl_pack(pxl_channel(rgba, PXL_B), pxl_channel(rgba, PXL_G),
                             pxl_channel(rgba, PXL_R), blends && alpha < UINT8_MAX ? 0 : alpha);
    }
}

pixcl_status pxl_webp_cut_frame(struct pxl_frames *f, const WebPConfig *config,
                                struct pxl_webp_picture *picture, bool *blends, pixcl_error *err)
{
    const bool follows = f->stored > 0 && !f->timing.is_unoptimized;
    if (follows && !config->lossless)
        trim_noise(f, tolerance_of(config));
    if (pxl_rect_empty(f->rect))
        f->rect = pxl_rect_sized(1, 1);
    f->rect.x0 &= ~1; /* offsets are stored halved */
    f->rect.y0 &= ~1;
    const int width = pxl_rect_width(f->rect), height = pxl_rect_height(f->rect);
    TRY(pxl_webp_allocate(picture, width, height, err));
    uint32_t *pixels = picture->pixels.argb;
    const struct pxl_pixels cut = {(uint8_t *)pixels, (size_t)width * sizeof *pixels,
                                   f->held.layout, f->rect};
    const bool may_blend = follows && pxl_frames_cover(f);
    const int least_run = may_blend && config->lossless ? LEAST_RUN : INT32_MAX;
    *blends = pxl_frames_cut(f, least_run, pixels) > 0 ||
              (may_blend && !config->lossless && drop_blocks(f, &cut, tolerance_of(config)));
    to_argb(pixels, (size_t)width * (size_t)height, *blends);
    return PIXCL_OK;
}
