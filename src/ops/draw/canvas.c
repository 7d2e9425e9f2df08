/* A picture of one colour. */
#include "ops/draw/canvas.h"

#include "color/color.h"
#include "ops/core/op.h"

struct canvas_args {
    struct pxl_rgba color;
    struct pxl_geometry size;
};

pxl_picture pxl_canvas(struct pxl_builder *b, const struct pxl_geometry *size,
                       enum pxl_sample depth)
{
    if (!size->has_size || size->has_zero || size->percent || size->area)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "-size must give pixels, as in 640x480");
    const struct pxl_size pixels = pxl_geometry_region(b, size, 1, 1);
    return pxl_resized(b, (pxl_picture){.ch[PXL_A] = pxl_constant(1), .depth = depth}, pixels.width,
                       pixels.height);
}

static pxl_picture lower_canvas(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct canvas_args *args = given;
    return pxl_filled(pxl_canvas(b, &args->size, in.depth), args->color);
}

static const struct pxl_param canvas_params[] = {
    {"color", &pxl_color, offsetof(struct canvas_args, color), .initial = "white",
     .help = "The colour of every pixel"},
    PXL_SIZE_PARAM(struct canvas_args, "1x1", "WxH in pixels"),
};

static const struct pxl_step canvas_steps[] = {
    {"xc:", "[COLOR]", .gives = {"color"}, .help = "An input of one colour",
     .example = "-size 120x80 'xc:#ff880080' -gravity Center -composite"},
    {"canvas:", "[COLOR]", .gives = {"color"},
     .help = "The same as xc:", .example = "-size 120x80 canvas:teal -composite"},
};

const struct pxl_op pxl_op_canvas = {
    .name = "canvas",
    .help = "Replace the image with a new one of one colour",
    .departures = "In pixcl's own commands, names have CSS's values, so gray and grey are 128.",
    PXL_PARAMS(struct canvas_args, canvas_params),
    .lower = lower_canvas,
    PXL_STEPS(canvas_steps),
};
