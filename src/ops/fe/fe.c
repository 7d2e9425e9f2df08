#include "ops/fe/fe.h"

#include <math.h>

#include "ops/fe/fe.maths.h"

/* An edge this close to a pixel's is on it, so that 20 - 0.1 * 160 is 4. */
#define SNAP 1e-4

/* A result may be this much larger than the job, which is first counted four times in pixels. */
enum { SPARE_SIDE = 1 << 16, SPARE_PIXELS = 1 << 27 };

const struct pxl_keyword pxl_fe_color_spaces[] = {{"linearRGB", true}, {"sRGB", false}, {0}};

static void convert_pair(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                         void *field)
{
    struct pxl_numbers list;
    pxl_list.convert(b, param, arg, &list);
    if (list.count == 1 || list.count == 2)
        *(struct pxl_xy *)field = (struct pxl_xy){list.values[0], list.values[list.count - 1]};
    else
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected one number, or two for x and y");
}

static void convert_box(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                        void *field)
{
    (void)param;
    struct pxl_numbers list;
    pxl_list.convert(b, &(struct pxl_param){.min = -1e9, .max = 1e9}, arg, &list);
    const double *v = list.values;
    if (list.count == 4 && v[2] > 0 && v[3] > 0)
        *(struct pxl_box *)field = (struct pxl_box){v[0], v[1], v[2], v[3]};
    else
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected X,Y,W,H, with a positive width and height");
}

const struct pxl_type pxl_xy = {"numbers", convert_pair};
const struct pxl_type pxl_box = {"numbers", convert_box};

int pxl_fe_pixels(double whole)
{
    return (int)fmin(fmax(whole, -PXL_MAX_SIDE), PXL_MAX_SIDE);
}

struct pxl_rect pxl_box_pixels(struct pxl_box box)
{
    if (!(box.width > 0 && box.height > 0))
        return (struct pxl_rect){0};
    const struct pxl_rect pixels = {pxl_fe_pixels(floor(box.x + SNAP)),
                                    pxl_fe_pixels(floor(box.y + SNAP)),
                                    pxl_fe_pixels(ceil(box.x + box.width - SNAP)),
                                    pxl_fe_pixels(ceil(box.y + box.height - SNAP))};
    return pxl_rect_intersect(pixels, PXL_EVERYWHERE);
}

/* Runs a stage on each colour and `other`. The stage must leave black as it is. */
static void map_colors(struct pxl_builder *b, struct pxl_call call, pxl_value other,
                       pxl_picture *picture)
{
    pxl_value pairs[3][2];
    for (int c = PXL_R; c <= PXL_B; c++) {
        pairs[c][0] = picture->ch[c];
        pairs[c][1] = pxl_is_constant(picture->ch[c], 0) ? pxl_constant(0) : other;
    }
    pxl_point_each(b, call, (const pxl_value *)pairs, 3, picture->ch);
}

pxl_picture pxl_fe_clamped(struct pxl_builder *b, pxl_picture picture)
{
    pxl_value *alpha = &picture.ch[PXL_A];
    *alpha = pxl_point1(b, PXL_PLAIN(fe_limit), PXL_VALUES(*alpha, pxl_constant(1)));
    if (picture.depth == PXL_F32)
        pxl_make_finite(b, picture.ch, 3, picture.ch);
    else
        map_colors(b, PXL_PLAIN(fe_limit), picture.premultiplied ? *alpha : pxl_constant(1),
                   &picture);
    return picture;
}

pxl_picture pxl_fe_bare(struct pxl_builder *b, pxl_picture picture)
{
    const pxl_value alpha = picture.ch[PXL_A];
    pxl_fe_is_tint(b, &picture);
    if (!picture.premultiplied && !(alpha.constant > 0))
        map_colors(b, PXL_PLAIN(fe_hide), alpha, &picture);
    return pxl_straight(b, picture);
}

pxl_value pxl_fe_product(struct pxl_builder *b, pxl_value value, pxl_value factor)
{
    if (pxl_is_constant(value, 0) || pxl_is_constant(factor, 0))
        return pxl_constant(0);
    return pxl_point1(b, PXL_PLAIN(fe_product), PXL_VALUES(value, factor));
}

bool pxl_fe_is_tint(struct pxl_builder *b, pxl_picture *picture)
{
    const pxl_value *ch = picture->ch;
    if (ch[PXL_R].node || ch[PXL_G].node || ch[PXL_B].node)
        return false;
    if (pxl_is_gray(picture) && pxl_is_constant(ch[PXL_R], 0))
        picture->premultiplied = false;
    else if (!ch[PXL_A].node)
        *picture = pxl_straight(b, *picture);
    return !picture->premultiplied;
}

int pxl_fe_prepare_mix(struct pxl_builder *b, pxl_picture *picture)
{
    if (pxl_fe_is_tint(b, picture))
        return PXL_A;
    *picture = pxl_premultiplied(b, *picture);
    return PXL_R;
}

static bool is_stored_integer(pxl_value value)
{
    return value.node && value.node->kind == PXL_NODE_SOURCE && value.node->finite;
}

struct pxl_layer pxl_layer_of(struct pxl_builder *b, pxl_picture picture)
{
    bool in_range = !picture.premultiplied;
    for (int c = 0; c < pxl_channel_count(&picture); c++)
        in_range &= is_stored_integer(picture.ch[c]);
    picture.has_alpha = true;
    return (struct pxl_layer){in_range ? picture : pxl_fe_clamped(b, picture),
                              pxl_bounds(&picture)};
}

static pxl_picture in_space(struct pxl_builder *b, pxl_picture picture, bool linear)
{
    pxl_fe_is_tint(b, &picture);
    return linear ? pxl_linear(b, picture) : pxl_srgb(b, picture);
}

struct pxl_layer pxl_layer_in_space(struct pxl_builder *b, struct pxl_layer layer, bool linear)
{
    layer.picture = in_space(b, layer.picture, linear);
    return layer;
}

pxl_picture pxl_layer_over(struct pxl_builder *b, struct pxl_layer layer, struct pxl_rect area)
{
    pxl_picture picture = layer.picture;
    const int first = pxl_fe_is_tint(b, &picture) ? PXL_A : PXL_R;
    if (!pxl_rect_contains(layer.extent, area))
        pxl_clip(b, layer.extent, picture.ch + first, 4 - first, picture.ch + first);
    return picture;
}

pxl_picture pxl_layer_picture(struct pxl_builder *b, struct pxl_layer layer, struct pxl_rect canvas,
                              pxl_picture like)
{
    pxl_picture result = pxl_layer_over(b, layer, canvas);
    if (!result.premultiplied)
        result = pxl_fe_bare(b, result);
    result = in_space(b, result, like.linear);

    if (!pxl_rect_equal(canvas, pxl_bounds(&like)))
        like = pxl_resized(b, like, pxl_rect_width(canvas), pxl_rect_height(canvas));
    pxl_move(b, -canvas.x0, -canvas.y0, result.ch, 4, like.ch);
    like.has_alpha |= !pxl_is_constant(like.ch[PXL_A], 1);
    like.premultiplied = result.premultiplied && like.has_alpha;
    return like;
}

bool pxl_fe_check_extent(struct pxl_builder *b, const struct pxl_fe_place *place,
                         struct pxl_rect extent)
{
    const int width = pxl_rect_width(extent), height = pxl_rect_height(extent);
    const int64_t most = 4 * pxl_rect_area(place->job) + PXL_MIN(SPARE_PIXELS, b->max_pixels);
    if (pxl_rect_area(extent) > most || width > pxl_rect_width(place->job) + SPARE_SIDE ||
        height > pxl_rect_height(place->job) + SPARE_SIDE)
        pxl_refuse(b, PIXCL_ERR_LIMIT,
                   "%dx%d pixels of the region reach the output, which is past the limit of %lld "
                   "pixels, or of %d more a side than the image",
                   width, height, (long long)most, SPARE_SIDE);
    return !pxl_failed(b);
}

struct pxl_rect pxl_fe_reach(const struct pxl_fe *kind, const struct pxl_fe_place *place,
                             const void *args, int input)
{
    if (!kind->reach || pxl_rect_empty(place->area))
        return place->area;
    return kind->reach(place, args, input);
}

struct pxl_layer pxl_fe_lower(struct pxl_builder *b, const struct pxl_fe *kind,
                              const struct pxl_fe_place *place, const struct pxl_fe_input *in,
                              const void *args)
{
    if (pxl_failed(b) || pxl_rect_empty(place->area))
        return PXL_TRANSPARENT;
    struct pxl_layer result = kind->lower(b, place, in, args);
    result.extent = pxl_rect_intersect(result.extent, place->area);
    const bool shows = !pxl_rect_empty(result.extent);
    return shows && pxl_fe_check_extent(b, place, result.extent) ? result : PXL_TRANSPARENT;
}

/* Converting before clamping lets the conversion cancel that of an earlier primitive. */
static struct pxl_fe_input input_of(struct pxl_builder *b, pxl_picture picture, bool linear)
{
    return (struct pxl_fe_input){pxl_layer_of(b, in_space(b, picture, linear)),
                                 pxl_layer_of(b, picture)};
}

pxl_picture pxl_fe_apply(struct pxl_builder *b, const struct pxl_fe *kind, pxl_picture in,
                         const struct pxl_fe_common *args)
{
    const struct pxl_rect bounds = pxl_bounds(&in);
    const struct pxl_box subregion = args->subregion.width ? args->subregion : pxl_box_of(bounds);
    const struct pxl_fe_place place = {
        .region = bounds,
        .job = bounds,
        .subregion = subregion,
        .area = pxl_rect_intersect(pxl_box_pixels(subregion), bounds),
        .tile = pxl_box_pixels(args->tile),
        .unit = {0, 0, 1, 1},
        .scale = 1,
        .input_count = 1 + (args->in2 ? 1 : args->images.count),
        .depth = in.depth,
        .linear = args->linear,
    };
    struct pxl_fe_input *inputs = PXL_SCRATCH(b, struct pxl_fe_input, place.input_count);
    const pxl_picture *others = args->in2 ? args->in2 : args->images.items;
    for (int i = 0; inputs && i < place.input_count; i++) {
        pxl_picture picture = i ? others[i - 1] : in;
        picture.depth = PXL_MAX(picture.depth, in.depth);
        inputs[i] = input_of(b, picture, place.linear);
    }
    const struct pxl_fe_traits traits = pxl_fe_traits_of(kind, args);
    in.implies_color |= traits.colors;
    in.implies_alpha |= traits.uncovers || args->subregion.width;
    return pxl_layer_picture(b, pxl_fe_lower(b, kind, &place, inputs, args), bounds, in);
}
