/* Placing one picture on another, or on a background colour. */
#include "ops/compose/composite.maths.h"
#include "ops/compose/operators.h"
#include "ops/core/fuzz.h"
#include "ops/core/quad.h"
#include "ops/core/reuse.h"
#include "ops/geometry/resize.h"

extern const struct pxl_op pxl_op_tile;

struct composite_args {
    const pxl_picture *source, *mask;
    struct pxl_pictures images;
    struct pxl_geometry geometry;
    struct pxl_rgba background;
    int mode;
    const char *arguments;
    double fuzz;
    enum pxl_gravity gravity;
    enum pxl_filter filter;
    bool clamp, tile, changes_outside, clips;
};

static pxl_picture clamped_inside(struct pxl_builder *b, pxl_picture picture, struct pxl_rect rect)
{
    picture = pxl_straight(b, picture);
    const pxl_value mask = pxl_mask_of(b, rect, &picture);
    pxl_value pairs[4][2];
    for (int c = PXL_R; c <= PXL_A; c++) {
        pairs[c][0] = picture.ch[c];
        pairs[c][1] = mask;
    }
    pxl_point_each(b, PXL_PLAIN(saturate_masked), (const pxl_value *)pairs,
                   pxl_is_constant(picture.ch[PXL_A], 1) ? 3 : 4, picture.ch);
    return picture;
}

static pxl_picture only_inside(struct pxl_builder *b, pxl_picture after, pxl_picture before,
                               struct pxl_rect rect)
{
    after = pxl_straight(b, after);
    before = pxl_straight(b, before);
    const pxl_quad both =
        pxl_where(b, pxl_mask_of(b, rect, &after), pxl_quad_of(&after), pxl_quad_of(&before));
    return pxl_with_quad(b, after, both, PXL_DEFAULT_CHANNELS);
}

static pxl_picture placed(struct pxl_builder *b, pxl_picture backdrop, pxl_picture source, int x,
                          int y, const struct composite_args *args)
{
    const struct pxl_rect rect = pxl_rect_shift(pxl_bounds(&source), x, y);
    const struct pxl_operator how = {args->mode, args->arguments, args->fuzz};
    pxl_picture out = pxl_compose(b, how, source, backdrop, x, y);
    if (args->source && (args->clips || !args->changes_outside))
        out = only_inside(b, out, backdrop, rect);
    return args->clamp && !pxl_is_data(&source, &backdrop) ? clamped_inside(b, out, rect) : out;
}

/* `after` as far as the mask lets it through, and else `before`. Beyond its edges it lets all
 * through. */
static pxl_picture masked(struct pxl_builder *b, pxl_picture before, pxl_picture after,
                          pxl_picture mask)
{
    mask = pxl_straight(b, mask);
    pxl_value share = mask.has_alpha ? mask.ch[PXL_A] : pxl_luma(b, &mask);
    pxl_clip(b, pxl_bounds(&mask), &share, 1, &share);
    share =
        pxl_where(b, pxl_mask_of(b, pxl_bounds(&mask), &before), pxl_all(share), pxl_flat(1)).ch[0];
    before = pxl_premultiplied(b, before);
    after = pxl_premultiplied(b, after);
    const pxl_quad mixed = pxl_mixed(b, pxl_quad_of(&before), pxl_quad_of(&after), pxl_all(share));
    return pxl_with_quad(b, after, mixed, PXL_DEFAULT_CHANNELS);
}

static pxl_picture lower_composite(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct composite_args *args = given;
    if (!args->source)
        return in;
    pxl_picture source = *args->source;
    if (args->geometry.has_size)
        source = pxl_resize_to(b, source, &args->geometry, args->filter);
    /* Gravity places the box as it is written, and the source lies in its top left corner. */
    const struct pxl_geometry *box = &args->geometry;
    const bool is_box = box->width > 0 && box->height > 0 && !box->percent && !box->area;
    const struct pxl_size size = is_box ? (struct pxl_size){box->width, box->height}
                                        : (struct pxl_size){source.width, source.height};
    const struct pxl_rect rect = pxl_geometry_place(box, args->gravity, size, in.width, in.height);
    const double whole[] = {in.width, in.height};
    const pxl_picture out =
        args->tile
            ? placed(b, in, PXL_LOWER(b, pxl_op_tile, source, PIXCL_NUMBERS("size", whole, 2)), 0,
                     0, args)
            : placed(b, in, source, rect.x0, rect.y0, args);
    return args->mask ? masked(b, in, out, *args->mask) : out;
}

/* Where a layer lies on its page. */
static struct pxl_rect place_of(const pxl_picture *layer)
{
    return pxl_rect_shift(pxl_bounds(layer), -layer->page.x0, -layer->page.y0);
}

/* The part `area` of the page, with every layer on the background. */
static pxl_picture layered(struct pxl_builder *b, pxl_picture in, struct pxl_rect area,
                           const struct composite_args *args)
{
    pxl_picture out = pxl_resized(b, pxl_filled(in, args->background), pxl_rect_width(area),
                                  pxl_rect_height(area));
    out.reframing |= in.page.x0 + area.x0 || in.page.y0 + area.y0 ? PXL_CUT : 0;
    for (int i = -1; i < args->images.count; i++) {
        const pxl_picture *layer = i < 0 ? &in : &args->images.items[i];
        out = placed(b, out, *layer, -layer->page.x0 - area.x0, -layer->page.y0 - area.y0, args);
    }
    out.was_flattened = true;
    return out;
}

static struct pxl_rect page_size(const pxl_picture *picture)
{
    return pxl_rect_sized(pxl_rect_width(picture->page), pxl_rect_height(picture->page));
}

static struct pxl_rect around_layers(const pxl_picture *first, struct pxl_pictures others)
{
    struct pxl_rect all = place_of(first);
    for (int i = 0; i < others.count; i++)
        all = pxl_rect_union(all, place_of(&others.items[i]));
    return all;
}

static pxl_picture lower_flatten(struct pxl_builder *b, pxl_picture in, const void *given)
{
    return layered(b, in, page_size(&in), given);
}

static pxl_picture lower_mosaic(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct composite_args *args = given;
    const struct pxl_rect all = pxl_rect_union(page_size(&in), around_layers(&in, args->images));
    return layered(b, in, pxl_rect_sized(all.x1, all.y1), args);
}

static pxl_picture lower_merge(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct composite_args *args = given;
    const struct pxl_rect all = around_layers(&in, args->images);
    pxl_picture out = layered(b, in, all, args);
    out.page = pxl_rect_shift(page_size(&in), -all.x0, -all.y0);
    return out;
}

/* `picture` inside `rect`, and `color` around it. */
static pxl_picture framed(struct pxl_builder *b, pxl_picture picture, struct pxl_rect rect,
                          struct pxl_rgba color)
{
    picture = pxl_straight(b, picture);
    return only_inside(b, picture, pxl_filled(picture, color), rect);
}

static pxl_picture lower_extent(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct composite_args *args = given;
    const struct pxl_size size = pxl_geometry_region(b, &args->geometry, in.width, in.height);
    const struct pxl_rect rect =
        pxl_geometry_place(&args->geometry, args->gravity, size, in.width, in.height);
    pxl_picture canvas = pxl_resized(b, pxl_filled(in, args->background), size.width, size.height);
    canvas.has_alpha |= in.has_alpha;
    canvas.implies_alpha = in.implies_alpha;
    canvas.reframing |= rect.x0 || rect.y0 ? PXL_CUT : 0;
    pxl_picture out = placed(b, canvas, in, -rect.x0, -rect.y0, args);
    if (!pxl_operator_makes_holes(args->mode))
        return out;
    /* The padding is the background, even for an operator that clears beyond its source. */
    out = framed(b, out, pxl_rect_shift(pxl_bounds(&in), -rect.x0, -rect.y0), args->background);
    return canvas.has_alpha ? out : pxl_without_alpha(b, out);
}

#define COMPOSE_PARAM                                                            \
    {                                                                            \
        "compose", &pxl_choice, offsetof(struct composite_args, mode),           \
            .keywords = pxl_operators, .initial = "Over", .setting = "-compose", \
            .help = "A Porter-Duff operator, a blend mode, or channels to copy"  \
    }

#define ARGUMENTS_PARAM                                                                            \
    {                                                                                              \
        "arguments", &pxl_string, offsetof(struct composite_args, arguments),                      \
            .setting = "-define compose:args",                                                     \
            .help = "For Dissolve and Blend, the percentages SOURCE[,BACKDROP]. For Mathematics, " \
                    "A,B,C,D in "                                                                  \
                    "A*source*backdrop + B*source + C*backdrop + D"                                \
    }

#define CLAMP_PARAM                                                                            \
    {                                                                                          \
        "clamp", &pxl_boolean, offsetof(struct composite_args, clamp),                         \
            .initial = "false",                                                                \
            .help = "Limit the result to 0..1 inside the source, as the step does, unless an " \
                    "input is floats"                                                          \
    }

static const struct pxl_param composite_params[] = {
    {"source", &pxl_image, offsetof(struct composite_args, source),
     .help = "The image to put on top; without one nothing changes"},
    {"geometry", &pxl_geometry, offsetof(struct composite_args, geometry), .initial = "+0+0",
     .help = "[SIZE]+X+Y, which -geometry gives: a size to resize the source to, and its offset"},
    COMPOSE_PARAM,
    PXL_GRAVITY_PARAM(struct composite_args),
    PXL_FILTER_PARAM(struct composite_args),
    CLAMP_PARAM,
    {"mask", &pxl_image, offsetof(struct composite_args, mask),
     .help = "A third image, at the top left, whose alpha or else luma says how much of the result "
             "shows"},
    {"tile", &pxl_boolean, offsetof(struct composite_args, tile), .initial = "false",
     .setting = "-define compose:tile",
     .help = "Repeat the source from the top left corner, and ignore the offset"},
    ARGUMENTS_PARAM,
    PXL_FUZZ_PARAM(struct composite_args),
    {"clip_to_self", &pxl_boolean, offsetof(struct composite_args, clips), .initial = "false",
     .setting = "-define compose:clip-to-self", .help = "Change nothing beyond the source's edges"},
    {"outside_overlay", &pxl_boolean, offsetof(struct composite_args, changes_outside),
     .initial = "true", .setting = "-define compose:outside-overlay",
     .help = "Version 6's name for the opposite"},
};

static const struct pxl_step composite_steps[] = {
    {"-composite", .preset = PIXCL_NUMBER("clamp", 1), .takes = PXL_TAKES_PAIR,
     .help = "Put the second of two images on the first, through a third as a mask if there is one",
     .example = "'(' +clone -resize 30% ')' -gravity SouthEast -geometry +10+10 -composite"},
};

const struct pxl_op pxl_op_composite = {
    .name = "composite",
    .help = "Put another image on this one",
    .departures =
        "Every mode follows W3C's Compositing and Blending Level 1. ImageMagick does not for "
        "SoftLight, Hue, Saturate, Colorize and Luminize; for ColorDodge and ColorBurn where black "
        "meets white; or for In, Out, Atop, DstAtop, Xor, Plus, Multiply, Screen, Darken, Lighten, "
        "Difference and Exclusion under partial alpha. A blend mode limits its inputs to 0..1, but "
        "Plus, Multiply, Screen, Darken, Lighten, Difference and Exclusion leave floats whole. An "
        "operator that makes holes gives the "
        "result alpha, and the source is transparent beyond its edges. A size in percent or of "
        "one side is placed as it comes out. ImageMagick's own blend modes treat partial alpha as "
        "W3C's do. Divide, PegtopLight and DarkenIntensity are as ImageMagick documents them, "
        "which 7.1.2 does not follow. -channel is ignored.",
    PXL_PARAMS(struct composite_args, composite_params),
    .lower = lower_composite,
    .hides = true,
    PXL_STEPS(composite_steps),
};

static const struct pxl_param flatten_params[] = {
    {"images", &pxl_images, offsetof(struct composite_args, images),
     .help = "Further layers, from the bottom up"},
    PXL_BACKGROUND_PARAM(struct composite_args),
    COMPOSE_PARAM,
    CLAMP_PARAM,
    ARGUMENTS_PARAM,
};

static const struct pxl_step flatten_steps[] = {
    {"-flatten", .preset = PIXCL_NUMBER("clamp", 1), .takes = PXL_TAKES_ALL,
     .example = "-crop 60%x60%+20+20 -background navy -flatten"},
};

const struct pxl_op pxl_op_flatten = {
    .name = "flatten",
    .help = "Put every image at its page offset on a background the size of the first one's page",
    .departures = "The result has alpha only if the background does or the operator makes holes; "
                  "ImageMagick always leaves an alpha channel. The page is reset.",
    PXL_PARAMS(struct composite_args, flatten_params),
    .lower = lower_flatten,
    .hides = true,
    PXL_STEPS(flatten_steps),
};

const struct pxl_op pxl_op_mosaic = {
    .name = "mosaic",
    .help = "Flatten on a page that has grown right and down to hold every image",
    PXL_PARAMS(struct composite_args, flatten_params),
    .lower = lower_mosaic,
    .hides = true,
    PXL_STEP("-mosaic", .preset = PIXCL_NUMBER("clamp", 1), .takes = PXL_TAKES_ALL,
             .example =
                 "'(' +clone -background navy -shadow 50x3+20+10 ')' -background white -mosaic"),
};

const struct pxl_op pxl_op_merge = {
    .name = "merge",
    .help = "Flatten on just the part of the page that the images cover, as -layers merge does",
    PXL_PARAMS(struct composite_args, flatten_params),
    .lower = lower_merge,
    .hides = true,
    PXL_STEP("-merge", .preset = PIXCL_NUMBER("clamp", 1), .takes = PXL_TAKES_ALL,
             .example =
                 "'(' +clone -background navy -shadow 50x3-20-10 ')' -background white -merge"),
};

static const struct pxl_param extent_params[] = {
    PXL_REGION_PARAM(struct composite_args),
    PXL_GRAVITY_PARAM(struct composite_args),
    PXL_BACKGROUND_PARAM(struct composite_args),
    COMPOSE_PARAM,
};

const struct pxl_op pxl_op_extent = {
    .name = "extent",
    .help = "Cut or pad to a region, on a background; the operator works only under the picture",
    .departures = "The page is reset.",
    PXL_PARAMS(struct composite_args, extent_params),
    .lower = lower_extent,
    PXL_STEP("-extent", "[W][xH][%][+X+Y]", .gives = {"geometry"},
             .example = "-gravity Center -background gold -extent 120%"),
};
