/* A picture's canvas: making one, cutting it, and taking away its alpha. */
#include "ops/core/blend.h"
#include "ops/core/op.h"
#include "params/geometry.h"

struct canvas_args {
    struct pxl_rgba color;
    struct pxl_geometry size;
};

static pxl_picture lower_canvas(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct canvas_args *args = given;
    const struct pxl_geometry *size = &args->size;
    if (!size->has_size || size->has_zero || size->percent || size->area)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "-size must give pixels, as in 640x480");
    const struct pxl_size pixels = pxl_geometry_region(b, size, 1, 1);
    return pxl_resized(b, pxl_filled((pxl_picture){.depth = in.depth}, args->color), pixels.width,
                       pixels.height);
}

static const struct pxl_param canvas_params[] = {
    {"color", &pxl_color, offsetof(struct canvas_args, color), .initial = "white",
     .help = "The colour of every pixel"},
    {"size", &pxl_geometry, offsetof(struct canvas_args, size), .initial = "1x1",
     .setting = "-size", .help = "WxH in pixels"},
};

const struct pxl_op pxl_op_canvas = {
    .name = "canvas",
    .help = "Replace the image with a new one of one colour",
    .departures = "Names have CSS's values, so gray and grey are 128, not 126 and 190.",
    PXL_PARAMS(struct canvas_args, canvas_params),
    .lower = lower_canvas,
    PXL_STEP("xc:", "[COLOR]", .gives = {"color"}, .help = "An input of one colour",
             .example = "-size 120x80 'xc:#ff880080' -gravity Center -composite"),
};

struct crop_args {
    struct pxl_geometry geometry;
    enum pxl_gravity gravity;
};

static pxl_picture lower_crop(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct crop_args *args = given;
    const struct pxl_geometry *geometry = &args->geometry;
    /* ImageMagick cuts tiles when there is no offset, but for a percentage placed by gravity. */
    if (!geometry->has_offset && !(geometry->percent && args->gravity != PXL_NORTH_WEST))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the offset is missing; add one, such as +0+0");

    /* Offsets count from the page's corner, so a side that is left out spans the page. */
    const struct pxl_rect whole = geometry->percent ? pxl_bounds(&in) : in.page;
    const struct pxl_size size =
        pxl_geometry_region(b, geometry, pxl_rect_width(whole), pxl_rect_height(whole));
    const struct pxl_rect on_page =
        pxl_geometry_place(geometry, args->gravity, size, in.width, in.height);
    const struct pxl_rect kept =
        pxl_rect_intersect(pxl_rect_shift(on_page, in.page.x0, in.page.y0), pxl_bounds(&in));
    if (pxl_rect_empty(kept))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the region lies outside the picture, %dx%d%+d%+d%s",
                   in.width, in.height, -in.page.x0, -in.page.y0,
                   in.page.x0 || in.page.y0 ? "; +repage resets its offset" : "");

    pxl_picture out = pxl_resized(b, in, pxl_rect_width(kept), pxl_rect_height(kept));
    out.page_is_stored = in.page_is_stored;
    out.page = pxl_rect_shift(in.page, -kept.x0, -kept.y0);
    pxl_move(b, -kept.x0, -kept.y0, in.ch, 4, out.ch);
    return out;
}

static const struct pxl_param crop_params[] = {
    PXL_REGION_PARAM(struct crop_args),
    PXL_GRAVITY_PARAM(struct crop_args),
};

const struct pxl_op pxl_op_crop = {
    .name = "crop",
    .help = "Keep a region, which remembers its place on the page",
    .departures = "A region with no offset is an error where ImageMagick cuts tiles, which is "
                  "unless it is a percentage placed by -gravity. So is one that misses the "
                  "picture. The page is written to a file only if it was read from one.",
    PXL_PARAMS(struct crop_args, crop_params),
    .lower = lower_crop,
    PXL_STEP("-crop", "[W][xH][%]+X+Y", .gives = {"geometry"},
             .example = "-gravity Center -crop 50%x50%+0+0 +repage"),
};

static pxl_picture lower_repage(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    return pxl_resized(b, in, in.width, in.height);
}

const struct pxl_op pxl_op_repage = {
    .name = "repage",
    .help = "Forget the page that a crop was cut from, or that a file stored",
    .lower = lower_repage,
    PXL_STEP("+repage", .example = "-crop +20+20 +repage -crop 50%x50%+0+0"),
};

struct alpha_args {
    enum alpha_method { ALPHA_OFF, ALPHA_REMOVE } method;
    struct pxl_rgba background;
};

static pxl_picture lower_alpha(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct alpha_args *args = given;
    return args->method == ALPHA_REMOVE ? pxl_over_color(b, in, args->background)
                                        : pxl_without_alpha(b, in);
}

static const struct pxl_keyword alpha_methods[] = {
    {"Off", ALPHA_OFF}, {"Remove", ALPHA_REMOVE}, {0}};

static const struct pxl_param alpha_params[] = {
    {"method", &pxl_choice, offsetof(struct alpha_args, method), .keywords = alpha_methods,
     .required = true,
     .help = "Off shows the colour under alpha; Remove puts the picture over the background"},
    PXL_BACKGROUND_PARAM(struct alpha_args),
};

const struct pxl_op pxl_op_alpha = {
    .name = "alpha",
    .help = "Take away transparency",
    PXL_PARAMS(struct alpha_args, alpha_params),
    .lower = lower_alpha,
    PXL_STEP("-alpha", "Off|Remove", .gives = {"method"},
             .example = "-background none -extent 120% -background skyblue -alpha Remove"),
};
