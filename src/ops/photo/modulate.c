/* Lightness, saturation and hue, as HSL defines them. */
#include <math.h>

#include "ops/core/op.h"
#include "ops/photo/modulate.maths.h"

struct modulate_args {
    double lightness, saturation, hue;
};

static pxl_picture lower_modulate(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct modulate_args *args = given;
    const float sixths = (float)(remainder(args->hue - 100, 200) * 6 / 200);
    const float lightness = (float)(args->lightness / 100);
    const float saturation = (float)(args->saturation / 100);

    pxl_picture out = pxl_straight(b, in);
    if (sixths != 0 && !pxl_is_gray(&out))
        pxl_point(b, PXL_CALL(turn_hsl_hue, sixths), out.ch, out.ch);
    if (lightness != 1 || saturation != 1)
        out = pxl_map_color(b, out, PXL_CALL(scale_hsl, lightness, saturation), out.ch);
    return out;
}

static const struct pxl_param modulate_params[] = {
    {"lightness", &pxl_number, offsetof(struct modulate_args, lightness), .min = -1e6, .max = 1e6,
     .initial = "100", .help = "Percentage of the lightness; 0 is black"},
    {"saturation", &pxl_number, offsetof(struct modulate_args, saturation), .min = -1e6, .max = 1e6,
     .initial = "100", .help = "Percentage of the saturation; 0 is grey"},
    {"hue", &pxl_number, offsetof(struct modulate_args, hue), .min = -1e6, .max = 1e6,
     .initial = "100", .help = "100 keeps the hue, and 0 or 200 turns it half way round"},
};

const struct pxl_op pxl_op_modulate = {
    .name = "modulate",
    .help = "Scale lightness and saturation and turn the hue, in HSL",
    PXL_PARAMS(struct modulate_args, modulate_params),
    .lower = lower_modulate,
    PXL_STEP("-modulate", "LIGHTNESS[,SATURATION[,HUE]]",
             .gives = {"lightness", "saturation", "hue"}, .example = "-modulate 110,150,80"),
};
