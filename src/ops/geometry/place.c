/* Seeing a block as part of a larger picture, so that steps work on it as they would on the whole.
 */
#include "ops/core/op.h"

struct place_args {
    int x, y, width, height;
};

static pxl_picture lower_place(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct place_args *args = given;
    pxl_picture out = pxl_resized(b, in, args->width, args->height);
    out.reframing |= PXL_CUT;
    pxl_clip(b, pxl_bounds(&in), in.ch, pxl_channel_count(&in), out.ch);
    pxl_move(b, args->x, args->y, out.ch, pxl_channel_count(&in), out.ch);
    return out;
}

static const struct pxl_param place_params[] = {
    {"width", &pxl_integer, offsetof(struct place_args, width), .min = 1, .max = PXL_MAX_SIDE,
     .required = true, .help = "Of the result"},
    {"height", &pxl_integer, offsetof(struct place_args, height), .min = 1, .max = PXL_MAX_SIDE,
     .required = true, .help = "Of the result"},
    {"x", &pxl_integer, offsetof(struct place_args, x), .min = -PXL_MAX_SIDE, .max = PXL_MAX_SIDE,
     .initial = "0", .help = "Where the picture's left edge goes"},
    {"y", &pxl_integer, offsetof(struct place_args, y), .min = -PXL_MAX_SIDE, .max = PXL_MAX_SIDE,
     .initial = "0", .help = "Where its top edge goes"},
};

const struct pxl_op pxl_op_place = {
    .name = "place",
    .help = "Put the picture, unchanged, at a position in a new size; the rest is zero",
    PXL_PARAMS(struct place_args, place_params),
    .lower = lower_place,
};
