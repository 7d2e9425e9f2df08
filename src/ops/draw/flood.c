#include "ops/draw/flood.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "engine/render.h"
#include "ops/core/fuzz.h"
#include "ops/core/quad.h"
#include "ops/core/reuse.h"
#include "params/geometry.h"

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

static struct pxl_rgba color_at(struct pxl_builder *b, const pxl_picture *picture,
                                struct pxl_rect pixel)
{
    struct pxl_rgba color = {.has_alpha = true};
    const float *ch = pxl_compute_now(b, picture->ch, (struct pxl_layout){PXL_F32, 4}, pixel);
    if (ch)
        memcpy(color.ch, ch, sizeof color.ch);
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

/* Not zero where the flood comes, if it may enter the pixels whose `matches` is `open`. */
static pxl_value joined(struct pxl_builder *b, const pxl_picture *picture, pxl_value matches,
                        uint8_t open, const struct pxl_flood *flood)
{
    struct pxl_source *source =
        pxl_new_source(b, (struct pxl_layout){PXL_U8, 1}, pxl_bounds(picture));
    pxl_value mask = {0};
    if (!source)
        return mask;
    struct flooding f = {source->pixels, open};
    const struct pxl_goal goal = {
        .area = f.mask.rect, .layout = f.mask.layout, .channels = {matches}};
    if (!pxl_failed(b))
        pxl_render_into(b->context, &goal, &f.mask, NULL, &b->error);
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
    mask =
        pxl_matches(b, picture,
                    is_bounded || flood->method == PXL_FLOOD_WITHIN ? flood->target
                                                                    : color_at(b, &picture, pixel),
                    flood->fuzz);
    return flood->method == PXL_FLOOD_ALIKE
               ? mask
               : joined(b, &picture, mask, is_bounded ? UNLIKE : LIKE, flood);
}

pxl_picture pxl_flooded(struct pxl_builder *b, pxl_picture picture, const struct pxl_flood *flood)
{
    picture = pxl_straight(b, picture);
    const pxl_picture paint = pxl_filled(picture, flood->color);
    const pxl_quad values =
        pxl_where(b, mask_of(b, picture, flood), pxl_quad_of(&paint), pxl_quad_of(&picture));
    picture.has_alpha |= flood->only_alpha || flood->color.ch[PXL_A] < 1;
    return pxl_with_quad(b, picture, values, flood->only_alpha ? 1 << PXL_A : PXL_DEFAULT_CHANNELS);
}

struct floodfill_args {
    struct pxl_flood flood;
    struct pxl_geometry start;
    double fuzz;
    bool invert;
};

static pxl_picture lower_floodfill(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct floodfill_args *args = given;
    struct pxl_flood flood = args->flood;
    if (args->start.has_size)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the start is an offset, as in +10+20");
    flood.method = args->invert ? PXL_FLOOD_BOUNDED : PXL_FLOOD_WITHIN;
    flood.fuzz = pxl_fuzz_for_named(&in, flood.target, args->fuzz);
    flood.x = args->start.x;
    flood.y = args->start.y;
    return pxl_flooded(b, in, &flood);
}

static const struct pxl_param floodfill_params[] = {
    {"start", &pxl_geometry, offsetof(struct floodfill_args, start), .initial = "+0+0",
     .help = "+X+Y of the pixel to start at"},
    {"target", &pxl_color, offsetof(struct floodfill_args, flood.target), .initial = "white",
     .help = "The colour to spread through"},
    {"fill", &pxl_color, offsetof(struct floodfill_args, flood.color), .initial = "black",
     .setting = "-fill", .help = "The colour to paint with"},
    PXL_FUZZ_PARAM(struct floodfill_args),
    {"invert", &pxl_boolean, offsetof(struct floodfill_args, invert), .initial = "false",
     .help = "Spread through every colour but the target"},
};

static const struct pxl_step floodfill_steps[] = {
    {"-floodfill", "+X+Y COLOR", .words = 2, .gives = {"start", "target"},
     .example = "-fuzz 45% -fill teal -floodfill +0+0 black"},
    {"+floodfill", "+X+Y COLOR", .words = 2, .gives = {"start", "target"},
     .preset = PIXCL_NUMBER("invert", 1), .help = "The same, through every other colour",
     .example = "-fuzz 45% -fill teal +floodfill +0+0 white"},
};

const struct pxl_op pxl_op_floodfill = {
    .name = "floodfill",
    .help = "Repaint the pixels of one colour that are joined to a pixel",
    PXL_PARAMS(struct floodfill_args, floodfill_params),
    .lower = lower_floodfill,
    .hides = true,
    PXL_STEPS(floodfill_steps),
};
