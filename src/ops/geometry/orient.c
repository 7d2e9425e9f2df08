#include "ops/geometry/orient.h"

#include "graph/cores.h"
#include "ops/core/op.h"
#include "ops/geometry/orient.maths.h"

/* The input's step for one of the output's, as in struct pxl_gather. */
static const struct {
    int xx, xy, yx, yy;
} directions[] = {
    [PXL_FLOP] = {-1, 0, 0, 1},     [PXL_TURN_180] = {-1, 0, 0, -1},
    [PXL_FLIP] = {1, 0, 0, -1},     [PXL_TRANSPOSE] = {0, 1, 1, 0},
    [PXL_TURN_90] = {0, 1, -1, 0},  [PXL_TRANSVERSE] = {0, -1, -1, 0},
    [PXL_TURN_270] = {0, -1, 1, 0},
};

/* Where the page lies once the picture has been turned. */
static struct pxl_rect turned_page(struct pxl_rect page, const struct pxl_gather *g)
{
    /* The gather's matrix is its own inverse's transpose, and edges lie between pixels. */
    const int x0 = g->x0 + (g->xx + g->xy < 0), y0 = g->y0 + (g->yx + g->yy < 0);
    const int xs[] = {page.x0 - x0, page.x1 - x0}, ys[] = {page.y0 - y0, page.y1 - y0};
    const int left = g->xx * xs[0] + g->yx * ys[0], right = g->xx * xs[1] + g->yx * ys[1];
    const int top = g->xy * xs[0] + g->yy * ys[0], bottom = g->xy * xs[1] + g->yy * ys[1];
    return (struct pxl_rect){PXL_MIN(left, right), PXL_MIN(top, bottom), PXL_MAX(left, right),
                             PXL_MAX(top, bottom)};
}

pxl_picture pxl_orient(struct pxl_builder *b, pxl_picture in, enum pxl_orientation orientation)
{
    if (orientation <= PXL_UPRIGHT || orientation > PXL_TURN_270)
        return in.page_is_stored ? in : pxl_resized(b, in, in.width, in.height);
    pxl_picture out = orientation >= PXL_TRANSPOSE ? pxl_resized(b, in, in.height, in.width)
                                                   : pxl_resized(b, in, in.width, in.height);
    out.reframing =
        (in.reframing | PXL_TURNED) ^ (orientation >= PXL_TRANSPOSE ? PXL_TRANSPOSED : 0);
    if (pxl_is_flat(&in))
        return out;

    struct pxl_gather g = {.samples = 1,
                           .only_moves = true,
                           .xx = directions[orientation].xx,
                           .xy = directions[orientation].xy,
                           .yx = directions[orientation].yx,
                           .yy = directions[orientation].yy};
    g.x0 = g.xx + g.xy < 0 ? in.width - 1 : 0;
    g.y0 = g.yx + g.yy < 0 ? in.height - 1 : 0;
    out.page_is_stored = in.page_is_stored;
    out.page = in.page_is_stored ? turned_page(in.page, &g) : out.page;
    g.map = PXL_CALL(orient_map, (float)g.xx, (float)g.xy, (float)g.x0, (float)g.yx, (float)g.yy,
                     (float)g.y0);
    pxl_gather(b, g, PXL_VALUES(pxl_x(b), pxl_y(b)), pxl_bounds(&in), in.ch,
               in.ch[PXL_A].node ? 4 : 3, out.ch);
    return out;
}

static pxl_picture lower_flip(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    return pxl_orient(b, in, PXL_FLIP);
}

static pxl_picture lower_flop(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    return pxl_orient(b, in, PXL_FLOP);
}

static pxl_picture lower_transpose(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    return pxl_orient(b, in, PXL_TRANSPOSE);
}

static pxl_picture lower_transverse(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    return pxl_orient(b, in, PXL_TRANSVERSE);
}

#define RESETS_PAGE "In pixcl's own commands, the page of a cropped region is reset."

const struct pxl_op pxl_op_flip = {
    .name = "flip",
    .help = "Mirror top to bottom",
    .departures = RESETS_PAGE,
    .lower = lower_flip,
    PXL_STEP("-flip", .example = "-flip"),
};

const struct pxl_op pxl_op_flop = {
    .name = "flop",
    .help = "Mirror left to right",
    .departures = RESETS_PAGE,
    .lower = lower_flop,
    PXL_STEP("-flop", .example = "-flop"),
};

const struct pxl_op pxl_op_transpose = {
    .name = "transpose",
    .help = "Mirror in the diagonal from the top left",
    .departures = RESETS_PAGE,
    .lower = lower_transpose,
    PXL_STEP("-transpose", .example = "-transpose"),
};

const struct pxl_op pxl_op_transverse = {
    .name = "transverse",
    .help = "Mirror in the diagonal from the top right",
    .departures = RESETS_PAGE,
    .lower = lower_transverse,
    PXL_STEP("-transverse", .example = "-transverse"),
};
