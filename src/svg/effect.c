/* Lowering an effect. Subregions are found going forwards, then what can reach the output going
 * backwards, and only that is built. */
#include "svg/effect.h"

#include <math.h>

#include "color/profile.h"

/* Far beyond the floats that SVG has, and far from overflowing a double. */
#define LONGEST 1e100

struct result {
    struct pxl_box subregion;
    struct pxl_rect needed;
    struct pxl_fe_place place; /* of a primitive */
    struct pxl_layer layer;
    struct pxl_layer in_space[2]; /* sRGB and linear, so that each is converted once */
    bool in_profile;              /* its colours are in the source's profile, and not in sRGB */
};

struct pxl_primitive *pxl_effect_add(struct pxl_builder *b, struct pxl_effect *effect,
                                     const struct pxl_fe *kind, int input_count)
{
    if (effect->count == PXL_MAX_PRIMITIVES)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "the filter is past the limit of %d primitives",
                   PXL_MAX_PRIMITIVES);
    if (!effect->primitives)
        effect->primitives = PXL_SCRATCH(b, struct pxl_primitive, PXL_MAX_PRIMITIVES);
    char *args = pxl_scratch(b, 1, kind->op->args_size);
    int *inputs = PXL_SCRATCH(b, int, input_count);
    if (!effect->primitives || !args || !inputs)
        return NULL;

    for (int i = 0; i < input_count; i++)
        inputs[i] = effect->count ? PXL_FIRST_RESULT + effect->count - 1 : PXL_SOURCE_GRAPHIC;
    for (int i = 0; i < kind->op->param_count; i++) {
        const struct pxl_param *param = &kind->op->params[i];
        if (param->initial)
            pxl_bind(b, param, 1, NULL, 0, args);
    }
    struct pxl_primitive *primitive = &effect->primitives[effect->count++];
    *primitive = (struct pxl_primitive){kind, args, inputs, input_count};
    return pxl_failed(b) ? NULL : primitive;
}

/* How lengths become pixels: the squares that have a side of one unit, and of 100%. */
struct units {
    struct pxl_box one, whole;
};

static struct pxl_box resolve(const struct pxl_frame *frame, struct units units,
                              struct pxl_box unset)
{
    double v[4] = {unset.x, unset.y, unset.width, unset.height};
    for (int i = 0; i < COUNT(v); i++) {
        const struct pxl_length length = frame->lengths[i];
        const bool percent = length.kind == PXL_PERCENT;
        const struct pxl_box unit = percent ? units.whole : units.one;
        const double origin[4] = {unit.x, unit.y}, size = i % 2 ? unit.height : unit.width;
        const double pixels = origin[i] + length.value * size / (percent ? 100 : 1);
        if (length.kind != PXL_UNSET)
            v[i] = PXL_CLAMP(pixels, -LONGEST, LONGEST);
    }
    return (struct pxl_box){v[0], v[1], v[2], v[3]};
}

static struct units units_of(const pxl_picture *in, const struct pxl_placement *placement,
                             bool in_bbox)
{
    const struct pxl_box viewport = pxl_box_of(pxl_bounds(in)), given = placement->bbox;
    const double scale = placement->scale;
    const struct pxl_box bbox = given.width
                                    ? (struct pxl_box){given.x * scale, given.y * scale,
                                                       given.width * scale, given.height * scale}
                                    : viewport;
    return in_bbox ? (struct units){bbox, bbox} : (struct units){{0, 0, scale, scale}, viewport};
}

static struct pxl_box box_union(struct pxl_box a, struct pxl_box b)
{
    if (a.width <= 0 || a.height <= 0)
        return b;
    if (b.width <= 0 || b.height <= 0)
        return a;
    const double x = fmin(a.x, b.x), y = fmin(a.y, b.y);
    return (struct pxl_box){x, y, fmax(a.x + a.width, b.x + b.width) - x,
                            fmax(a.y + a.height, b.y + b.height) - y};
}

static struct pxl_box default_subregion(const struct pxl_primitive *primitive,
                                        const struct result *results, struct pxl_box region)
{
    struct pxl_box all = {0};
    for (int i = 0; i < primitive->input_count; i++) {
        if (primitive->inputs[i] < PXL_FIRST_RESULT)
            return region;
        all = box_union(all, results[primitive->inputs[i]].subregion);
    }
    return primitive->input_count == 0 || primitive->kind == &pxl_fe_tile ? region : all;
}

/* `shared` has what is the same for every primitive, with the filter region as its subregion. */
static void place_primitives(const struct pxl_effect *effect, struct pxl_fe_place shared,
                             struct units units, struct result *results)
{
    for (int i = 0; i < PXL_FIRST_RESULT; i++)
        results[i].subregion = shared.subregion;
    for (int i = 0; i < effect->count; i++) {
        const struct pxl_primitive *primitive = &effect->primitives[i];
        struct result *result = &results[PXL_FIRST_RESULT + i];
        result->subregion = resolve(&primitive->subregion, units,
                                    default_subregion(primitive, results, shared.subregion));
        result->place = shared;
        result->place.subregion = result->subregion;
        result->place.unit = units.one;
        result->place.linear = primitive->linear;
        result->place.input_count = primitive->input_count;
        if (primitive->input_count)
            result->place.tile = pxl_box_pixels(results[primitive->inputs[0]].subregion);
    }
}

static void find_needs(const struct pxl_effect *effect, struct result *results)
{
    for (int i = effect->count - 1; i >= 0; i--) {
        const struct pxl_primitive *primitive = &effect->primitives[i];
        struct result *result = &results[PXL_FIRST_RESULT + i];
        struct pxl_fe_place *place = &result->place;
        place->area = pxl_rect_intersect(pxl_rect_intersect(result->needed, place->region),
                                         pxl_box_pixels(place->subregion));
        for (int k = 0; k < primitive->input_count; k++) {
            struct pxl_rect *needed = &results[primitive->inputs[k]].needed;
            *needed =
                pxl_rect_union(*needed, pxl_fe_reach(primitive->kind, place, primitive->args, k));
        }
    }
}

/* The graph is lazy, so a conversion that nothing reads is never computed. */
static void set_layer(struct pxl_builder *b, struct result *result, struct pxl_layer layer)
{
    result->layer = layer;
    for (int linear = 0; linear < COUNT(result->in_space); linear++)
        result->in_space[linear] = pxl_layer_in_space(b, layer, linear);
}

static void set_sources(struct pxl_builder *b, pxl_picture in, struct pxl_rect region,
                        struct result *results)
{
    struct pxl_layer source = pxl_layer_of(b, in);
    source.extent = pxl_rect_intersect(source.extent, region);
    source.picture.depth = PXL_MIN(in.depth, PXL_U16); /* what a primitive computes is clamped */
    results[PXL_SOURCE_GRAPHIC].in_profile = pxl_tags_of(&in)->icc.size > 0;
    set_layer(b, &results[PXL_SOURCE_GRAPHIC], source);
    for (int c = PXL_R; c <= PXL_B; c++)
        source.picture.ch[c] = pxl_constant(0);
    set_layer(b, &results[PXL_SOURCE_ALPHA], source);
    set_layer(b, &results[PXL_NO_SOURCE], PXL_TRANSPARENT);
}

static struct pxl_layer in_gamut(struct pxl_builder *b, const struct result *result,
                                 const pxl_picture *source, bool in_profile)
{
    struct pxl_layer layer = result->layer;
    if (result->in_profile == in_profile)
        return layer;
    layer.picture.metadata = result->in_profile ? source->metadata : NULL;
    layer.picture = in_profile ? pxl_with_profile_of(b, layer.picture, source)
                               : pxl_without_profile(b, layer.picture);
    return layer;
}

/* A copy of the primitive's arguments, with its colours in the source's profile. */
static const void *args_in_profile(struct pxl_builder *b, const struct pxl_primitive *primitive,
                                   pxl_picture source)
{
    const struct pxl_op *op = primitive->kind->op;
    char *args = pxl_scratch(b, 1, op->args_size);
    if (args)
        pxl_match_colors(b, op, &source, memcpy(args, primitive->args, op->args_size));
    return args;
}

/* Filters are defined in sRGB. Those that only move and mix pixels work in the source's profile all
 * the same, so that they leave its colours outside sRGB as they are. */
static bool works_in_profile(const struct pxl_primitive *primitive, const struct result *results)
{
    const struct pxl_fe_traits traits = pxl_fe_traits_of(primitive->kind, primitive->args);
    bool wanted = traits.colors && results[PXL_SOURCE_GRAPHIC].in_profile;
    for (int k = 0; k < primitive->input_count; k++)
        wanted |= results[primitive->inputs[k]].in_profile;
    return wanted && !traits.needs_srgb;
}

static void build(struct pxl_builder *b, const struct pxl_effect *effect, const pxl_picture *source,
                  struct result *results)
{
    for (int i = 0; i < effect->count && !pxl_failed(b); i++) {
        const struct pxl_primitive *primitive = &effect->primitives[i];
        struct result *result = &results[PXL_FIRST_RESULT + i];
        const bool in_profile = result->in_profile = works_in_profile(primitive, results);
        struct pxl_fe_input *inputs = PXL_SCRATCH(b, struct pxl_fe_input, primitive->input_count);
        for (int k = 0; inputs && k < primitive->input_count; k++) {
            struct result from = results[primitive->inputs[k]];
            /* The second input of a displacement is numbers, and black is black in any profile. */
            const bool is_color = primitive->inputs[k] != PXL_SOURCE_ALPHA &&
                                  !(primitive->kind == &pxl_fe_displacement_map && k == 1);
            if (is_color && from.in_profile != in_profile)
                set_layer(b, &from, in_gamut(b, &from, source, in_profile));
            inputs[k] = (struct pxl_fe_input){from.in_space[primitive->linear], from.layer};
        }
        const void *args = in_profile ? args_in_profile(b, primitive, *source) : primitive->args;
        set_layer(b, result, pxl_fe_lower(b, primitive->kind, &result->place, inputs, args));
    }
}

/* Of CSS's functions, the matrices leave alpha alone and the curves treat the colours alike. */
static pxl_picture with_channels_of(const struct pxl_effect *effect, pxl_picture picture)
{
    for (const struct pxl_primitive *p = effect->primitives; p < effect->primitives + effect->count;
         p++) {
        const struct pxl_fe_traits traits = pxl_fe_traits_of(p->kind, p->args);
        picture.implies_color |= traits.colors;
        picture.implies_alpha |=
            traits.uncovers && !(effect->is_css && p->kind == &pxl_fe_color_matrix);
    }
    return picture;
}

static struct pxl_box region_of(const struct pxl_effect *effect, const pxl_picture *in,
                                const struct pxl_placement *placement)
{
    if (effect->is_css)
        return pxl_box_of(PXL_EVERYWHERE);
    return resolve(&effect->region, units_of(in, placement, effect->region_in_bbox),
                   (struct pxl_box){0});
}

pxl_picture pxl_effect_apply(struct pxl_builder *b, const struct pxl_effect *effect, pxl_picture in,
                             const struct pxl_placement *placement, struct pxl_rect *canvas)
{
    const struct pxl_box exact_region = region_of(effect, &in, placement);
    const struct pxl_rect region = pxl_box_pixels(exact_region), bounds = pxl_bounds(&in);
    const bool grows = placement->canvas == PXL_CANVAS_REGION && !pxl_rect_empty(region);
    *canvas = grows && !effect->is_css ? region : bounds;
    pxl_check_size(b, pxl_rect_width(*canvas), pxl_rect_height(*canvas));
    struct result *results = PXL_SCRATCH(b, struct result, PXL_FIRST_RESULT + effect->count);
    if (!results)
        return in;

    const struct pxl_fe_place shared = {
        .region = region,
        .job = pxl_rect_area(*canvas) > pxl_rect_area(bounds) ? *canvas : bounds,
        .subregion = exact_region,
        .scale = placement->scale,
        .depth = in.depth,
        .lenient = true,
    };
    struct result *last = &results[effect->count    ? PXL_FIRST_RESULT + effect->count - 1
                                   : effect->is_css ? PXL_SOURCE_GRAPHIC
                                                    : PXL_NO_SOURCE];
    last->needed = grows ? region : bounds;
    place_primitives(effect, shared, units_of(&in, placement, effect->primitives_in_bbox), results);
    find_needs(effect, results);
    in = with_channels_of(effect, in);
    if (in.implies_color && pxl_profile_channels(pxl_tags_of(&in)->icc) == 1)
        in = pxl_without_profile(b, in);
    set_sources(b, in, region, results);
    build(b, effect, &in, results);
    if (grows && effect->is_css)
        *canvas = pxl_rect_union(bounds, last->layer.extent);
    return pxl_layer_picture(b, in_gamut(b, last, &in, results[PXL_SOURCE_GRAPHIC].in_profile),
                             *canvas, in);
}
