/* Cutting a picture to a region, or into tiles. */
#include <math.h>

#include "ops/core/op.h"
#include "ops/geometry/page.h"

enum { MOST_TILES = 1 << 16 };

struct crop_args {
    struct pxl_geometry geometry;
    enum pxl_gravity gravity;
    int part;
    bool store_page;
};

/* ImageMagick cuts tiles when there is no offset, but for a share that is placed by gravity. */
static bool cuts_tiles(const struct crop_args *args)
{
    const struct pxl_geometry *g = &args->geometry;
    return g->area ||
           (!g->has_offset && !((g->percent || g->ratio) && args->gravity != PXL_NORTH_WEST));
}

/* Offsets count from the page's corner, so a side that is left out spans the page. */
static struct pxl_size region_size(struct pxl_builder *b, const pxl_picture *in,
                                   const struct pxl_geometry *g)
{
    const struct pxl_rect whole = g->percent || g->ratio ? pxl_bounds(in) : in->page;
    return pxl_geometry_region(b, g, pxl_rect_width(whole), pxl_rect_height(whole));
}

/* Tile i of one direction goes from origin + i * step up to the next, each end moved a little. */
struct tiling {
    double origin, step, count;
    int before, after;
};

/* So many tiles, which overlap by `offset`, or leave gaps if it is negative. With `exact` the
 * outermost reach past the edges, as if there were more. */
static struct tiling divided(int length, double count, int offset, bool exact)
{
    const int span = exact ? length + PXL_MAX(offset, -offset) : length - PXL_MAX(offset, -offset);
    count = span > 0 ? PXL_CLAMP(floor(count), 1, span) : 0;
    if (exact)
        return (struct tiling){0, span / count, count, -PXL_MAX(offset, 0), PXL_MIN(offset, 0)};
    return (struct tiling){0, span / fmax(count, 1), count, -PXL_MIN(offset, 0),
                           PXL_MAX(offset, 0)};
}

/* Returns how many tiles there are. */
static int lay_tiles(struct pxl_builder *b, const pxl_picture *in, const struct pxl_geometry *g,
                     struct tiling *across, struct tiling *down)
{
    if (g->area) {
        *across = divided(in->width, g->width, g->x, g->exact);
        *down = divided(in->height, g->height, g->y, g->exact);
    } else {
        const struct pxl_size size = region_size(b, in, g);
        const bool fits = size.width >= in->width && size.height >= in->height;
        const struct pxl_rect page = fits ? pxl_bounds(in) : in->page;
        *across = (struct tiling){page.x0, size.width, ceil(pxl_rect_width(page) / size.width)};
        *down = (struct tiling){page.y0, size.height, ceil(pxl_rect_height(page) / size.height)};
    }
    const double count = across->count * down->count;
    if (count > MOST_TILES)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "%.0f tiles are past the limit of %d", count, MOST_TILES);
    if (count < 1)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the offset leaves no room for tiles");
    return pxl_failed(b) ? 1 : (int)count;
}

static int tile_edge(const struct tiling *tiling, int index)
{
    return (int)fmin(floor(tiling->origin + index * tiling->step + 0.5), PXL_FAR);
}

static pxl_picture cut_tile(struct pxl_builder *b, pxl_picture in, const struct crop_args *args)
{
    struct tiling across, down;
    const int count = lay_tiles(b, &in, &args->geometry, &across, &down);
    if (args->part >= count)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "there is no part %d among %d", args->part, count);
    if (pxl_failed(b))
        return in;
    const int column = args->part % (int)across.count, row = args->part / (int)across.count;
    const struct pxl_rect tile = {
        tile_edge(&across, column) + across.before, tile_edge(&down, row) + down.before,
        tile_edge(&across, column + 1) + across.after, tile_edge(&down, row + 1) + down.after};
    const struct pxl_rect kept = pxl_rect_intersect(tile, pxl_bounds(&in));
    const pxl_picture out = pxl_rect_empty(kept) ? pxl_nothing_left(b, in) : pxl_cut(b, in, kept);
    return pxl_on_page(out, out.page);
}

static pxl_picture cut_region(struct pxl_builder *b, pxl_picture in, const struct crop_args *args)
{
    const struct pxl_geometry *g = &args->geometry;
    const struct pxl_rect region = pxl_rect_shift(
        pxl_geometry_place(g, args->gravity, region_size(b, &in, g), in.width, in.height),
        in.page.x0, in.page.y0);
    const struct pxl_rect kept = pxl_rect_intersect(region, pxl_bounds(&in));
    if (pxl_rect_empty(kept))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the region lies outside the picture, %dx%d%+d%+d%s",
                   in.width, in.height, -in.page.x0, -in.page.y0,
                   in.page.x0 || in.page.y0 ? "; +repage resets its offset" : "");
    if (args->part > 0)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a region with an offset has only part 0");

    const pxl_picture out = pxl_cut(b, in, kept);
    if (g->exact && args->part == 0)
        return pxl_on_page(out, pxl_rect_shift(region, -kept.x0, -kept.y0));
    return args->store_page ? pxl_on_page(out, out.page) : out;
}

static pxl_picture lower_crop(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct crop_args *args = given;
    if (!cuts_tiles(args))
        return cut_region(b, in, args);
    if (args->part < 0)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "the offset is missing; add one, such as +0+0, or choose a tile as the part");
    return cut_tile(b, in, args);
}

static int count_tiles(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct crop_args *args = given;
    struct tiling across, down;
    return cuts_tiles(args) ? lay_tiles(b, &in, &args->geometry, &across, &down) : 1;
}

static const struct pxl_param crop_params[] = {
    PXL_REGION_PARAM(struct crop_args),
    PXL_GRAVITY_PARAM(struct crop_args),
    {"part", &pxl_integer, offsetof(struct crop_args, part), .min = -1, .max = MOST_TILES,
     .initial = "-1",
     .help = "Which tile to keep, row by row from 0, of WxH with no offset or of COLUMNSxROWS@. "
             "With any part, ! makes a region the page. The step keeps all the tiles"},
    {"store_page", &pxl_boolean, offsetof(struct crop_args, store_page), .initial = "false",
     .help = "Have a region's page follow it through later steps and into files, as a tile's does"},
};

const struct pxl_op pxl_op_crop = {
    .name = "crop",
    .help = "Keep a region or cut tiles, which remember their places on the page",
    .departures = "A region that misses the picture is an error. pixcl's own commands write its "
                  "page to a file only if it was read from one. A percentage or a ratio with no "
                  "offset cuts tiles under -gravity NorthWest too. N@ cuts N columns.",
    PXL_PARAMS(struct crop_args, crop_params),
    .lower = lower_crop,
    .count_parts = count_tiles,
    PXL_STEP("-crop", "[W][xH|:H][%][@][+X+Y][!]", .gives = {"geometry"},
             .example = "-gravity Center -crop 50%x50%+0+0 +repage"),
};
