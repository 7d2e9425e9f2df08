/* A picture of one colour. */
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
