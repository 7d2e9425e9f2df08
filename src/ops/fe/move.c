/* feOffset, feTile and feDisplacementMap, and the edge modes. These copy pixels, so they work in
 * whichever colour space and state of alpha their input has. */
#include <math.h>

#include "ops/fe/kinds.h"
#include "ops/fe/move.maths.h"

/* An offset this close to a whole number of pixels is not interpolated. */
#define NEARLY_WHOLE 1e-6

static bool is_whole(double offset)
{
    return fabs(offset - round(offset)) < NEARLY_WHOLE;
}

struct pxl_rect pxl_fe_moved_rect(struct pxl_rect rect, struct pxl_xy by)
{
    if (pxl_rect_empty(rect))
        return rect;
    const struct pxl_rect moved = {rect.x0 + pxl_fe_pixels(floor(by.x + NEARLY_WHOLE)),
                                   rect.y0 + pxl_fe_pixels(floor(by.y + NEARLY_WHOLE)),
                                   rect.x1 + pxl_fe_pixels(ceil(by.x - NEARLY_WHOLE)),
                                   rect.y1 + pxl_fe_pixels(ceil(by.y - NEARLY_WHOLE))};
    return pxl_rect_intersect(moved, PXL_EVERYWHERE);
}

/* Moves by the fraction of a pixel in `offset`. */
static struct pxl_axis fraction_axis(double offset, float weights[2])
{
    weights[0] = (float)(offset - floor(offset));
    weights[1] = 1 - weights[0];
    return is_whole(offset) ? pxl_identity_axis : (struct pxl_axis){2, -1, 1, weights};
}

struct pxl_layer pxl_fe_moved(struct pxl_builder *b, struct pxl_layer layer, struct pxl_xy by)
{
    pxl_picture picture = layer.picture;
    if (!is_whole(by.x) || !is_whole(by.y)) {
        float across[2], down[2];
        const struct pxl_separable filter = {fraction_axis(by.x, across), fraction_axis(by.y, down),
                                             PXL_FOLD_SUM};
        picture = pxl_layer_over(b, layer, PXL_EVERYWHERE);
        const int first = pxl_fe_prepare_mix(b, &picture);
        pxl_separable(b, filter, PXL_OPEN_BORDER, picture.ch + first, 4 - first,
                      picture.ch + first);
    }
    pxl_move(b, pxl_fe_pixels(floor(by.x + NEARLY_WHOLE)),
             pxl_fe_pixels(floor(by.y + NEARLY_WHOLE)), picture.ch, 4, picture.ch);
    return (struct pxl_layer){picture, pxl_fe_moved_rect(layer.extent, by)};
}

static struct pxl_rect offset_reach(const struct pxl_fe_place *place, const void *given, int input)
{
    (void)input;
    const struct pxl_fe_shadow_args *args = given;
    return pxl_fe_moved_rect(place->area, pxl_fe_lengths(place, -args->dx, -args->dy));
}

static struct pxl_layer lower_offset(struct pxl_builder *b, const struct pxl_fe_place *place,
                                     const struct pxl_fe_input *in, const void *given)
{
    const struct pxl_fe_shadow_args *args = given;
    const struct pxl_xy by = pxl_fe_lengths(place, args->dx, args->dy);
    return pxl_fe_moved(b, is_whole(by.x) && is_whole(by.y) ? in->unconverted : in->layer, by);
}

static const struct pxl_param offset_params[] = {PXL_FE_OFFSET_PARAMS("0"), PXL_FE_COMMON_PARAMS};

PXL_DEFINE_FE(offset, struct pxl_fe_shadow_args, 1, offset_reach,
              "Move by any distance, as SVG's feOffset");

static struct fe_extent extent_of(struct pxl_rect r)
{
    return (struct fe_extent){(float)r.x0, (float)r.y0, (float)r.x1, (float)r.y1};
}

static pxl_picture gathered(struct pxl_builder *b, struct pxl_layer layer, struct pxl_gather gather,
                            const pxl_value *controls)
{
    pxl_picture picture = layer.picture;
    const int first = pxl_fe_is_tint(b, &picture) ? PXL_A : PXL_R;
    pxl_gather(b, gather, controls, layer.extent, picture.ch + first, 4 - first,
               picture.ch + first);
    return picture;
}

/* The part of `tile` that shows when it is repeated over `area`. */
static struct pxl_rect shown_part(struct pxl_rect tile, struct pxl_rect area)
{
    const bool across = tile.x0 <= area.x0 && area.x1 <= tile.x1;
    const bool down = tile.y0 <= area.y0 && area.y1 <= tile.y1;
    return (struct pxl_rect){across ? area.x0 : tile.x0, down ? area.y0 : tile.y0,
                             across ? area.x1 : tile.x1, down ? area.y1 : tile.y1};
}

/* Moves `*low` and `*high` inwards past the gaps between the repeats of `first` up to `end`. */
static void skip_gaps(int *low, int *high, int first, int end, int period)
{
    const int before = pxl_floor_mod(*low - first, period);
    const int after = pxl_floor_mod(end - *high, period);
    *low += before >= end - first ? period - before : 0;
    *high -= after >= end - first ? period - after : 0;
}

struct pxl_layer pxl_fe_tiled(struct pxl_builder *b, struct pxl_layer layer, struct pxl_rect tile,
                              struct pxl_rect area)
{
    tile = shown_part(tile, area);
    layer.extent = pxl_rect_intersect(layer.extent, tile);
    if (pxl_rect_empty(layer.extent))
        return layer;
    skip_gaps(&area.x0, &area.x1, layer.extent.x0, layer.extent.x1, pxl_rect_width(tile));
    skip_gaps(&area.y0, &area.y1, layer.extent.y0, layer.extent.y1, pxl_rect_height(tile));
    if (pxl_rect_contains(tile, area))
        return layer;
    const struct pxl_gather gather = {
        .map = PXL_CALL(fe_tile, extent_of(layer.extent), (float)tile.x0, (float)tile.y0,
                        (float)pxl_rect_width(tile), (float)pxl_rect_height(tile)),
        .samples = 1,
        .margin = PXL_FAR};
    pxl_picture picture = gathered(b, layer, gather, PXL_VALUES(pxl_x(b), pxl_y(b)));
    if (pxl_rect_equal(layer.extent, tile) && !layer.picture.ch[PXL_A].node)
        picture.ch[PXL_A] = layer.picture.ch[PXL_A];
    return (struct pxl_layer){picture, area};
}

static struct pxl_rect tile_reach(const struct pxl_fe_place *place, const void *args, int input)
{
    (void)args, (void)input;
    return shown_part(place->tile, place->area);
}

static struct pxl_layer lower_tile(struct pxl_builder *b, const struct pxl_fe_place *place,
                                   const struct pxl_fe_input *in, const void *args)
{
    (void)args;
    return pxl_fe_tiled(b, in->unconverted, place->tile, place->area);
}

static const struct pxl_param tile_params[] = {
    {"tile", &pxl_box, offsetof(struct pxl_fe_common, tile), .required = true,
     .help = "X,Y,W,H of the part to repeat"},
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(tile, struct pxl_fe_common, 1, tile_reach,
              "Repeat a part from where it lies, as SVG's feTile");

const struct pxl_keyword pxl_fe_edges[] = {{"duplicate", PXL_FE_EDGE_DUPLICATE},
                                           {"wrap", PXL_FE_EDGE_WRAP},
                                           {"none", PXL_FE_EDGE_NONE},
                                           {0}};

struct pxl_rect pxl_fe_surround_reach(enum pxl_fe_edge edge, struct pxl_rect region,
                                      struct pxl_rect reach)
{
    return edge == PXL_FE_EDGE_WRAP ? shown_part(region, reach) : reach;
}

struct pxl_fe_surround pxl_fe_surround(struct pxl_builder *b, struct pxl_layer layer,
                                       enum pxl_fe_edge edge, struct pxl_rect region,
                                       struct pxl_rect reach)
{
    if (edge == PXL_FE_EDGE_WRAP)
        layer = pxl_fe_tiled(b, layer, region, reach);
    layer.extent = pxl_rect_intersect(layer.extent, reach);
    /* Clamping to the transparent pixels next to the layer spares computing those further out. */
    struct pxl_rect domain = pxl_rect_intersect(pxl_rect_grow(layer.extent, 1, 1), reach);
    if (edge == PXL_FE_EDGE_DUPLICATE)
        domain = pxl_rect_intersect(domain, region);
    layer.picture = pxl_layer_over(b, layer, domain);
    return (struct pxl_fe_surround){layer, pxl_clamped_border(domain)};
}

struct displacement_args {
    struct pxl_fe_common common;
    double scale;
    int x_channel_selector, y_channel_selector;
};

static int furthest_move(double scale)
{
    return pxl_fe_pixels(ceil(fabs(scale) / 2) + 1);
}

static struct pxl_rect displacement_reach(const struct pxl_fe_place *place, const void *given,
                                          int input)
{
    const struct displacement_args *args = given;
    const struct pxl_xy scale = pxl_fe_lengths(place, args->scale, args->scale);
    return input ? place->area
                 : pxl_rect_grow(place->area, furthest_move(scale.x), furthest_move(scale.y));
}

static struct pxl_layer lower_displacement_map(struct pxl_builder *b,
                                               const struct pxl_fe_place *place,
                                               const struct pxl_fe_input *in, const void *given)
{
    const struct displacement_args *args = given;
    const struct pxl_layer layer = in[0].unconverted;
    if (args->scale == 0)
        return layer;
    const struct pxl_xy scale = pxl_fe_lengths(place, args->scale, args->scale);
    const int across = furthest_move(scale.x), down = furthest_move(scale.y);
    const pxl_picture map = pxl_fe_bare(b, pxl_layer_over(b, in[1].layer, place->area));
    const struct pxl_gather gather = {
        .map = PXL_CALL(fe_displace, extent_of(layer.extent), (float)scale.x, (float)scale.y),
        .samples = 1,
        .xx = 1,
        .yy = 1,
        .margin = PXL_MAX(across, down)};
    const pxl_value controls[] = {pxl_x(b), pxl_y(b), map.ch[args->x_channel_selector],
                                  map.ch[args->y_channel_selector]};
    return (struct pxl_layer){gathered(b, layer, gather, controls),
                              pxl_rect_grow(layer.extent, across, down)};
}

static const struct pxl_keyword selectors[] = {
    {"R", PXL_R}, {"G", PXL_G}, {"B", PXL_B}, {"A", PXL_A}, {0}};

static const struct pxl_param displacement_map_params[] = {
    PXL_FE_IN2_PARAM("The map"),
    PXL_FE_PARAM(struct displacement_args, scale, pxl_number, "0",
                 "Pixels between the moves for 0 and for 1"),
    PXL_FE_CHOICE(struct displacement_args, x_channel_selector, selectors, "A",
                  "The map's channel that moves pixels across"),
    PXL_FE_CHOICE(struct displacement_args, y_channel_selector, selectors, "A",
                  "The map's channel that moves pixels up and down"),
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(displacement_map, struct displacement_args, 2, displacement_reach,
              "Move each pixel as a second image says, as SVG's feDisplacementMap");
