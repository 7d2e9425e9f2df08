/* Warps that are effects: the swirl, the implosion and the wave. */
#include <math.h>

#include "ops/core/op.h"
#include "ops/geometry/ripple.maths.h"
#include "ops/geometry/warp.h"

struct ripple_args {
    double amount, wavelength;
    struct pxl_sampling sampling;
};

static pxl_picture rippled(struct pxl_builder *b, pxl_picture in, struct pxl_call map,
                           double height, struct pxl_sampling sampling)
{
    sampling.filter.name = PXL_FILTER_POINT;
    return pxl_warped(b, in, (struct pxl_warp){map, .is_singular = true},
                      (struct pxl_size){in.width, height}, &sampling);
}

static pxl_picture within_oval(struct pxl_builder *b, pxl_picture in, const struct pxl_stage *stage,
                               double amount, struct pxl_sampling sampling)
{
    const float width = (float)in.width, height = (float)in.height;
    const struct oval_map oval = {width / 2, height / 2, 2 / width, 2 / height, (float)amount};
    return rippled(b, in, (struct pxl_call){stage, &oval}, in.height, sampling);
}

static pxl_picture lower_swirl(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct ripple_args *args = given;
    return within_oval(b, in, &stage_swirl_map, args->amount / 360, args->sampling);
}

static pxl_picture lower_implode(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct ripple_args *args = given;
    return within_oval(b, in, &stage_implode_map, args->amount, args->sampling);
}

static pxl_picture lower_wave(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct ripple_args *args = given;
    struct pxl_sampling sampling = args->sampling;
    sampling.beyond = PXL_VIRTUAL_BACKGROUND;
    return rippled(b, in, PXL_CALL(wave_map, (float)args->amount, (float)args->wavelength),
                   floor(in.height + 2 * fabs(args->amount)), sampling);
}

#define AMOUNT_PARAM(name, least, most, start, about)                          \
    {                                                                          \
        name, &pxl_number, offsetof(struct ripple_args, amount),               \
            .min = (least), .max = (most), .initial = (start), .help = (about) \
    }

static const struct pxl_param swirl_params[] = {
    AMOUNT_PARAM("degrees", -1e5, 1e5, "90", "How far the centre turns"),
    PXL_INTERPOLATE_PARAM(struct ripple_args),
};

const struct pxl_op pxl_op_swirl = {
    .name = "swirl",
    .help = "Twist the picture about its centre, less and less towards the edges",
    PXL_PARAMS(struct ripple_args, swirl_params),
    .lower = lower_swirl,
    .hides = true,
    PXL_STEP("-swirl", "DEGREES", .gives = {"degrees"}, .example = "-swirl 120"),
};

static const struct pxl_param implode_params[] = {
    AMOUNT_PARAM("amount", -100, 100, "0.5", "How strongly it pulls; below 0 it pushes"),
    PXL_INTERPOLATE_PARAM(struct ripple_args),
};

const struct pxl_op pxl_op_implode = {
    .name = "implode",
    .help = "Pull the picture into its centre",
    PXL_PARAMS(struct ripple_args, implode_params),
    .lower = lower_implode,
    .hides = true,
    PXL_STEP("-implode", "AMOUNT", .gives = {"amount"}, .example = "-implode 0.4"),
};

static const struct pxl_param wave_params[] = {
    AMOUNT_PARAM("amplitude", -1e5, 1e5, "25", "The picture grows by this above and below"),
    {"wavelength", &pxl_number, offsetof(struct ripple_args, wavelength), .min = 1e-3, .max = 1e9,
     .initial = "1", .help = "In pixels"},
    {"background", &pxl_color, offsetof(struct ripple_args, sampling.background),
     .initial = "white", .setting = "-background", .help = "The colour above and below"},
    PXL_INTERPOLATE_PARAM(struct ripple_args),
};

const struct pxl_op pxl_op_wave = {
    .name = "wave",
    .help = "Move the columns up and down along a sine wave",
    PXL_PARAMS(struct ripple_args, wave_params),
    .lower = lower_wave,
    PXL_STEP("-wave", "AMPLITUDE[xWAVELENGTH]", .gives = {"amplitude", "wavelength"},
             .example = "-background navy -wave 8x80"),
};
