/* Cutting a picture along a row and a column, and moving the four parts. */
#include "ops/core/op.h"
#include "ops/geometry/page.h"
#include "ops/geometry/pieces.h"

struct splice_args {
    struct pxl_geometry geometry;
    enum pxl_gravity gravity;
    struct pxl_rgba background;
};

/* In one direction: the inputs from `low` up to `high` move by `shift`. */
struct strip {
    int low, high, shift;
};

static pxl_picture rearranged(struct pxl_builder *b, pxl_picture in, struct pxl_size size,
                              const struct strip columns[2], const struct strip rows[2],
                              struct pxl_rgba gaps)
{
    struct pxl_piece pieces[4];
    pxl_picture canvas = pxl_resized(b, in, size.width, size.height);
    canvas.reframing |= PXL_CUT;
    in = pxl_straight(b, in);
    for (int i = 0; i < COUNT(pieces); i++) {
        const struct strip x = columns[i % 2], y = rows[i / 2];
        const struct pxl_rect part = {x.low, y.low, x.high, y.high};
        pieces[i] =
            (struct pxl_piece){in, x.shift, y.shift, pxl_rect_shift(part, x.shift, y.shift)};
    }
    const pxl_picture out = pxl_assemble(b, canvas, pieces, COUNT(pieces), gaps);
    const struct pxl_rect scaled = pxl_scaled_page(&in, &out);
    return pxl_on_page(out, pxl_rect_shift(scaled, in.page.x0 - scaled.x0, in.page.y0 - scaled.y0));
}

/* Where the columns and the rows that the geometry names cross. */
static struct pxl_rect crossing(struct pxl_builder *b, const pxl_picture *in,
                                const struct splice_args *args)
{
    const struct pxl_geometry *g = &args->geometry;
    if (g->is_single && !g->percent && (g->width > 0 || !g->has_size))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "give both the columns and the rows, as in 10x0 or 0x10");
    return pxl_geometry_place(g, args->gravity, pxl_geometry_lengths(g, in->width, in->height),
                              in->width, in->height);
}

static pxl_picture lower_splice(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct splice_args *args = given;
    const struct pxl_rect rect = crossing(b, &in, args);
    const int across = pxl_rect_width(rect), down = pxl_rect_height(rect);
    const int x = PXL_CLAMP(rect.x0 + (int)args->gravity % 3 * across / 2, 0, in.width);
    const int y = PXL_CLAMP(rect.y0 + (int)args->gravity / 3 * down / 2, 0, in.height);
    return rearranged(b, in, (struct pxl_size){in.width + across, in.height + down},
                      (struct strip[]){{0, x, 0}, {x, in.width, across}},
                      (struct strip[]){{0, y, 0}, {y, in.height, down}}, args->background);
}

static pxl_picture lower_chop(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct pxl_rect rect = crossing(b, &in, given);
    const int x0 = PXL_CLAMP(rect.x0, 0, in.width), x1 = PXL_CLAMP(rect.x1, 0, in.width);
    const int y0 = PXL_CLAMP(rect.y0, 0, in.height), y1 = PXL_CLAMP(rect.y1, 0, in.height);
    return rearranged(b, in, (struct pxl_size){in.width - (x1 - x0), in.height - (y1 - y0)},
                      (struct strip[]){{0, x0, 0}, {x1, in.width, x0 - x1}},
                      (struct strip[]){{0, y0, 0}, {y1, in.height, y0 - y1}}, (struct pxl_rgba){0});
}

static pxl_picture lower_roll(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct pxl_geometry *g = &((const struct splice_args *)given)->geometry;
    if (g->has_size)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected an offset, such as +10-20");
    const int64_t right = g->percent ? (int64_t)g->x * in.width / 100 : g->x;
    const int64_t down = g->percent ? (int64_t)g->y * in.height / 100 : g->y;
    const int x = pxl_floor_mod((int)(-right % in.width), in.width);
    const int y = pxl_floor_mod((int)(-down % in.height), in.height);
    return rearranged(b, in, (struct pxl_size){in.width, in.height},
                      (struct strip[]){{x, in.width, -x}, {0, x, in.width - x}},
                      (struct strip[]){{y, in.height, -y}, {0, y, in.height - y}},
                      (struct pxl_rgba){0});
}

#define CROSSING_PARAM                                                                    \
    {                                                                                     \
        "geometry", &pxl_geometry, offsetof(struct splice_args, geometry),                \
            .required = true,                                                             \
            .help = "How many columns and rows, in pixels or percent, and where they are" \
    }

static const struct pxl_param splice_params[] = {
    CROSSING_PARAM,
    PXL_GRAVITY_PARAM(struct splice_args),
    PXL_BACKGROUND_PARAM(struct splice_args),
};

const struct pxl_op pxl_op_splice = {
    .name = "splice",
    .help = "Insert columns and rows of the background colour",
    .departures = "A single number is an error, unless it is a percentage. Under -gravity West, "
                  "rows go in the very middle.",
    PXL_PARAMS(struct splice_args, splice_params),
    .lower = lower_splice,
    PXL_STEP("-splice", "WxH[%][+X+Y]", .gives = {"geometry"},
             .example = "-gravity South -background gold -splice 0x24"),
};

static const struct pxl_param chop_params[] = {CROSSING_PARAM,
                                               PXL_GRAVITY_PARAM(struct splice_args)};

const struct pxl_op pxl_op_chop = {
    .name = "chop",
    .help = "Remove columns and rows, and close the gap",
    PXL_PARAMS(struct splice_args, chop_params),
    .lower = lower_chop,
    PXL_STEP("-chop", "WxH[%][+X+Y]", .gives = {"geometry"},
             .example = "-gravity Center -chop 30%x0"),
};

static const struct pxl_param roll_params[] = {
    {"offset", &pxl_geometry, offsetof(struct splice_args, geometry), .required = true,
     .help = "+X+Y: how far to the right and down, in pixels or percent"},
};

const struct pxl_op pxl_op_roll = {
    .name = "roll",
    .help = "Move the picture, so that what leaves at one edge comes back at the other",
    .departures = "ImageMagick misreads percentages.",
    PXL_PARAMS(struct splice_args, roll_params),
    .lower = lower_roll,
    PXL_STEP("-roll", "+X+Y[%]", .gives = {"offset"}, .example = "-roll +60+25"),
};
