#include "ops/draw/flood.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "engine/render.h"
#include "ops/compose/composite.maths.h"
#include "ops/core/fuzz.h"

/* What a mask holds while it is flooded. It starts as UNLIKE and LIKE. */
enum { UNLIKE = 0, REACHED = 1, LIKE = 255 };

struct flooding {
    struct pxl_pixels mask;
    uint8_t open; /* the value that the flood may enter */
    struct seed {
        int x, y;
    } * seeds;
    size_t count, room;
};

static void compute(struct pxl_builder *b, pxl_picture picture, pixcl_format format,
                    const struct pxl_pixels *pixels)
{
    const struct pxl_goal goal = pxl_picture_goal(b, picture, format);
    if (!pxl_failed(b))
        pxl_render_into(b->context, &goal, pixels, NULL, &b->error);
}

static struct pxl_rgba color_at(struct pxl_builder *b, pxl_picture picture, int x, int y)
{
    struct pxl_rgba color = {.has_alpha = true};
    pxl_move(b, -x, -y, picture.ch, 4, picture.ch);
    compute(b, pxl_resized(b, picture, 1, 1), PIXCL_RGBA | PIXCL_F32,
            &(struct pxl_pixels){
                (uint8_t *)color.ch, sizeof color.ch, {PXL_F32, 4}, pxl_rect_sized(1, 1)});
    return color;
}

static pixcl_status add_seed(struct flooding *f, int x, int y, pixcl_error *err)
{
    if (f->count == f->room) {
        struct seed *seeds = pxl_grow(f->seeds, f->room, sizeof *seeds);
        if (!seeds)
            return pxl_out_of_memory(err);
        f->seeds = seeds;
        f->room++;
    }
    f->seeds[f->count++] = (struct seed){x, y};
    return PIXCL_OK;
}

/* Adds a seed for each open run in a part of a row. */
static pixcl_status seed_row(struct flooding *f, int low, int high, int y, pixcl_error *err)
{
    if (y < 0 || y >= f->mask.rect.y1)
        return PIXCL_OK;
    const uint8_t *row = pxl_pixel_at(&f->mask, 0, y);
    for (int x = low; x < high; x++)
        if (row[x] == f->open && (x == low || row[x - 1] != f->open))
            TRY(add_seed(f, x, y, err));
    return PIXCL_OK;
}

/* Leaves the mask 0 but where the flood came. */
static pixcl_status spread(struct flooding *f, int x, int y, pixcl_error *err)
{
    const int width = f->mask.rect.x1;
    TRY(add_seed(f, x, y, err));
    while (f->count) {
        TRY(pxl_check_cancelled(err));
        const struct seed seed = f->seeds[--f->count];
        uint8_t *row = pxl_pixel_at(&f->mask, 0, seed.y);
        int low = seed.x, high = seed.x;
        while (high < width && row[high] == f->open)
            row[high++] = REACHED;
        while (high > low && low > 0 && row[low - 1] == f->open)
            row[--low] = REACHED;
        TRY(seed_row(f, low, high, seed.y - 1, err));
        TRY(seed_row(f, low, high, seed.y + 1, err));
    }
    uint8_t *const end = f->mask.data + (size_t)f->mask.rect.y1 * f->mask.stride;
    for (uint8_t *sample = f->mask.data; sample < end; sample++)
        *sample = *sample == REACHED;
    return PIXCL_OK;
}

static void release_source(void *source)
{
    pxl_source_release(source);
}

/* Not zero where the flood comes, if it may enter the pixels whose `matches` is `open`. */
static pxl_value joined(struct pxl_builder *b, const pxl_picture *picture, pxl_value matches,
                        uint8_t open, const struct pxl_flood *flood)
{
    struct pxl_source *source =
        pxl_source_own(pxl_pixels_alloc((struct pxl_layout){PXL_U8, 1}, pxl_bounds(picture), 0));
    pxl_value mask = {0};
    if (!source)
        pxl_refuse_memory(b);
    if (!source || !pxl_hold(b, release_source, source))
        return mask;
    struct flooding f = {source->pixels, open};
    compute(b,
            (pxl_picture){picture->width,
                          picture->height,
                          {matches, matches, matches, pxl_constant(1)},
                          .depth = PXL_U8},
            PIXCL_GRAY | PIXCL_U8, &f.mask);
    if (!pxl_failed(b))
        spread(&f, flood->x, flood->y, &b->error);
    free(f.seeds);
    pxl_read_source(b, source, &mask);
    return mask;
}

static pxl_value mask_of(struct pxl_builder *b, pxl_picture picture, const struct pxl_flood *flood)
{
    const struct pxl_rect pixel = {flood->x, flood->y, flood->x + 1, flood->y + 1};
    pxl_value mask = pxl_constant(1);
    if (flood->method == PXL_FLOOD_POINT)
        pxl_clip(b, pixel, &mask, 1, &mask);
    if (flood->method == PXL_FLOOD_POINT || flood->method == PXL_FLOOD_ALL)
        return mask;
    if (!pxl_rect_contains(pxl_bounds(&picture), pixel)) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the pixel %d,%d is outside the image", flood->x,
                   flood->y);
        return mask;
    }
    const bool is_bounded = flood->method == PXL_FLOOD_BOUNDED;
    mask = pxl_matches(b, picture,
                       is_bounded ? flood->border : color_at(b, picture, flood->x, flood->y),
                       flood->fuzz);
    return flood->method == PXL_FLOOD_ALIKE
               ? mask
               : joined(b, &picture, mask, is_bounded ? UNLIKE : LIKE, flood);
}

pxl_picture pxl_flooded(struct pxl_builder *b, pxl_picture picture, const struct pxl_flood *flood)
{
    picture = pxl_straight(b, picture);
    const pxl_picture paint = pxl_filled(picture, flood->color);
    const pxl_value mask = mask_of(b, picture, flood);
    picture.has_alpha |= flood->only_alpha || flood->color.ch[PXL_A] < 1;
    const int first = flood->only_alpha ? PXL_A : PXL_R;
    pxl_value triples[4][3];
    for (int c = PXL_R; c <= PXL_A; c++) {
        triples[c][0] = paint.ch[c];
        triples[c][1] = mask;
        triples[c][2] = picture.ch[c];
    }
    pxl_point_each(b, PXL_PLAIN(choose_masked), (const pxl_value *)(triples + first),
                   pxl_channel_count(&picture) - first, picture.ch + first);
    return picture;
}
