/* Placing one picture on another, or on a background colour. */
#include "ops/compose/composite.maths.h"
#include "ops/core/blend.h"
#include "ops/core/op.h"
#include "ops/geometry/resize.h"

struct composite_args {
    const pxl_picture *source;
    struct pxl_pictures images;
    struct pxl_geometry geometry;
    struct pxl_rgba background;
    enum pxl_blend mode;
    enum pxl_gravity gravity;
    enum pxl_filter filter;
    bool clamp;
};

static pxl_picture clamped_inside(struct pxl_builder *b, pxl_picture picture, struct pxl_rect rect)
{
    picture = pxl_straight(b, picture);
    pxl_value mask = pxl_constant(1), pairs[4][2];
    if (!pxl_rect_contains(rect, pxl_bounds(&picture)))
        pxl_clip(b, rect, &mask, 1, &mask);
    for (int c = PXL_R; c <= PXL_A; c++) {
        pairs[c][0] = picture.ch[c];
        pairs[c][1] = mask;
    }
    pxl_point_each(b, PXL_PLAIN(saturate_masked), (const pxl_value *)pairs,
                   pxl_is_constant(picture.ch[PXL_A], 1) ? 3 : 4, picture.ch);
    return picture;
}

/* Blends `source` with its top left corner at (x, y). Beyond its edges it is transparent. */
static pxl_picture placed(struct pxl_builder *b, pxl_picture backdrop, pxl_picture source, int x,
                          int y, const struct composite_args *args)
{
    const struct pxl_rect rect = pxl_rect_shift(pxl_bounds(&source), x, y);
    if (!pxl_rect_contains(rect, pxl_bounds(&backdrop))) {
        /* Where alpha is 0 or 1 both forms are the same, so name the one that the mode works in. */
        if (pxl_is_constant(source.ch[PXL_A], 1))
            source.premultiplied = args->mode < PXL_BLEND_MULTIPLY;
        source.has_alpha = true;
        pxl_clip(b, pxl_bounds(&source), source.ch, 4, source.ch);
    }
    pxl_move(b, x, y, source.ch, 4, source.ch);
    const pxl_picture out = pxl_blend(b, args->mode, source, backdrop);
    return args->clamp && !pxl_is_data(&source, &backdrop) ? clamped_inside(b, out, rect) : out;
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
    return placed(b, in, source, rect.x0, rect.y0, args);
}

static pxl_picture lower_flatten(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct composite_args *args = given;
    pxl_picture out = pxl_resized(b, pxl_filled(in, args->background), pxl_rect_width(in.page),
                                  pxl_rect_height(in.page));
    out.reframing |= in.page.x0 || in.page.y0 ? PXL_CUT : 0;
    for (int i = -1; i < args->images.count; i++) {
        const pxl_picture *layer = i < 0 ? &in : &args->images.items[i];
        out = placed(b, out, *layer, -layer->page.x0, -layer->page.y0, args);
    }
    return out;
}

/* `picture` inside `rect`, and `color` around it. */
static pxl_picture framed(struct pxl_builder *b, pxl_picture picture, struct pxl_rect rect,
                          struct pxl_rgba color)
{
    picture = pxl_straight(b, picture);
    const pxl_picture around = pxl_filled(picture, color);
    pxl_value mask = pxl_constant(1), triples[4][3];
    pxl_clip(b, rect, &mask, 1, &mask);
    for (int c = PXL_R; c <= PXL_A; c++) {
        triples[c][0] = picture.ch[c];
        triples[c][1] = mask;
        triples[c][2] = around.ch[c];
    }
    pxl_point_each(b, PXL_PLAIN(choose_masked), (const pxl_value *)triples,
                   pxl_channel_count(&picture), picture.ch);
    return picture;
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
    if (!pxl_blend_makes_holes(args->mode))
        return out;
    /* The padding is the background, even for an operator that clears beyond its source. */
    out = framed(b, out, pxl_rect_shift(pxl_bounds(&in), -rect.x0, -rect.y0), args->background);
    return canvas.has_alpha ? out : pxl_without_alpha(b, out);
}

static const struct pxl_keyword modes[] = {
    {"Over", PXL_BLEND_OVER},
    {"SrcOver", PXL_BLEND_OVER},
    {"DstOver", PXL_BLEND_DST_OVER},
    {"Src", PXL_BLEND_SRC},
    {"Dst", PXL_BLEND_DST},
    {"In", PXL_BLEND_IN},
    {"SrcIn", PXL_BLEND_IN},
    {"DstIn", PXL_BLEND_DST_IN},
    {"Out", PXL_BLEND_OUT},
    {"SrcOut", PXL_BLEND_OUT},
    {"DstOut", PXL_BLEND_DST_OUT},
    {"Atop", PXL_BLEND_ATOP},
    {"SrcAtop", PXL_BLEND_ATOP},
    {"DstAtop", PXL_BLEND_DST_ATOP},
    {"Xor", PXL_BLEND_XOR},
    {"Clear", PXL_BLEND_CLEAR},
    {"Plus", PXL_BLEND_PLUS},
    {"Multiply", PXL_BLEND_MULTIPLY},
    {"Screen", PXL_BLEND_SCREEN},
    {"Overlay", PXL_BLEND_OVERLAY},
    {"Darken", PXL_BLEND_DARKEN},
    {"Lighten", PXL_BLEND_LIGHTEN},
    {"ColorDodge", PXL_BLEND_COLOR_DODGE},
    {"ColorBurn", PXL_BLEND_COLOR_BURN},
    {"HardLight", PXL_BLEND_HARD_LIGHT},
    {"SoftLight", PXL_BLEND_SOFT_LIGHT},
    {"Difference", PXL_BLEND_DIFFERENCE},
    {"Exclusion", PXL_BLEND_EXCLUSION},
    {"Hue", PXL_BLEND_HUE},
    {"Saturate", PXL_BLEND_SATURATION},
    {"Colorize", PXL_BLEND_COLOR},
    {"Luminize", PXL_BLEND_LUMINOSITY},
    {0},
};

#define COMPOSE_PARAM                                                    \
    {                                                                    \
        "compose", &pxl_choice, offsetof(struct composite_args, mode),   \
            .keywords = modes, .initial = "Over", .setting = "-compose", \
            .help = "The Porter-Duff operator or W3C blend mode"         \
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
};

static const struct pxl_step composite_steps[] = {
    {"-composite", .preset = PIXCL_NUMBER("clamp", 1), .takes = PXL_TAKES_PAIR,
     .help = "Put the second of two images on the first",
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
        "one side is placed as it comes out. There is no third, mask image.",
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
