/* Resizing without a filter: by averaging, picking or interpolating pixels. */
#include <math.h>

#include "ops/core/op.h"
#include "ops/geometry/page.h"
#include "ops/geometry/resize.h"
#include "ops/geometry/scale.maths.h"
#include "ops/geometry/shrink.h"

struct scale_args {
    struct pxl_geometry geometry;
};

/* Each output takes the share of it that each input covers. Positions count in 1 / outputs of an
 * input pixel. */
static struct pxl_runs covering_runs(struct pxl_builder *b, int inputs, int outputs)
{
    const int taps = PXL_MIN(pxl_ceil_div(inputs, outputs) + (inputs % outputs != 0), inputs);
    int *starts = PXL_SCRATCH(b, int, outputs);
    float *weights = pxl_scratch(b, (size_t)outputs, (size_t)taps * sizeof(float));
    for (int64_t i = 0; weights && i < outputs; i++) {
        starts[i] = (int)PXL_MIN(i * inputs / outputs, inputs - taps);
        for (int64_t k = 0; k < taps; k++) {
            const int64_t low = PXL_MAX((starts[i] + k) * outputs, i * inputs);
            const int64_t high = PXL_MIN((starts[i] + k + 1) * outputs, (i + 1) * inputs);
            weights[i * taps + k] = (float)((double)PXL_MAX(high - low, 0) / inputs);
        }
    }
    return (struct pxl_runs){0, outputs, taps, starts, weights};
}

static pxl_picture lower_scale(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct scale_args *args = given;
    const pxl_picture out = pxl_stretched(b, in, pxl_size_asked(b, &in, &args->geometry));
    if (pxl_failed(b) || pxl_is_flat(&in) || (out.width == in.width && out.height == in.height))
        return out;
    return pxl_filtered(b, pxl_bounds(&in), out,
                        (struct pxl_resample){covering_runs(b, in.width, out.width),
                                              covering_runs(b, in.height, out.height)});
}

/* Output i takes the last input whose position is before (i + 0.5) * inputs / outputs - `lead`. */
static struct pxl_runs picking_runs(struct pxl_builder *b, int inputs, int outputs, double lead)
{
    struct pxl_runs runs = pxl_identity_runs(b, 0, outputs);
    int *starts = PXL_SCRATCH(b, int, outputs);
    for (int i = 0; starts && i < outputs; i++)
        starts[i] = (int)PXL_CLAMP(ceil((i + 0.5) * inputs / outputs - lead) - 1, 0, inputs - 1);
    runs.starts = starts;
    return runs;
}

static void pick(struct pxl_builder *b, const pxl_picture *in, struct pxl_runs x, struct pxl_runs y,
                 pxl_value *out)
{
    out[PXL_A] = in->ch[PXL_A];
    pxl_resample(b, (struct pxl_resample){x, y}, pxl_clamped_border(pxl_bounds(in)), in->ch,
                 in->ch[PXL_A].node ? 4 : 3, out);
}

/* The same picks as sums over runs that cover the picture, which pxl_shrink() can cut into blocks.
 */
static struct pxl_runs widened(struct pxl_builder *b, struct pxl_runs picks, int inputs)
{
    const int taps = inputs / picks.length;
    int *starts = PXL_SCRATCH(b, int, picks.length);
    float *weights = PXL_SCRATCH(b, float, inputs);
    for (int i = 0; picks.starts && starts && weights && i < picks.length; i++) {
        starts[i] = PXL_CLAMP(picks.starts[i] - taps / 2, 0, inputs - taps);
        weights[i * taps + picks.starts[i] - starts[i]] = 1;
    }
    return (struct pxl_runs){0, picks.length, taps, starts, weights};
}

pxl_picture pxl_sample(struct pxl_builder *b, pxl_picture in, struct pxl_size size)
{
    pxl_picture out = pxl_stretched(b, in, size);
    if (pxl_failed(b) || pxl_is_flat(&in) || (out.width == in.width && out.height == in.height))
        return out;
    const struct pxl_runs x = picking_runs(b, in.width, out.width, 0),
                          y = picking_runs(b, in.height, out.height, 0);
    /* A band of rows that lie far apart would hold all those between them. A weight of 0 would
     * spoil an infinity. */
    out.ch[PXL_A] = in.ch[PXL_A];
    if (in.depth != PXL_F32 && pxl_shrinks_in_blocks(in.height / out.height, pxl_bounds(&in)))
        pxl_shrink(b, (struct pxl_resample){x, widened(b, y, in.height)}, pxl_bounds(&in), in.ch,
                   in.ch[PXL_A].node ? 4 : 3, out.ch);
    else
        pick(b, &in, x, y, out.ch);
    return out;
}

static pxl_picture lower_sample(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct scale_args *args = given;
    return pxl_sample(b, in, pxl_size_asked(b, &in, &args->geometry));
}

/* How far each output lies past the input that picking_runs() gives it with a lead of a half. */
static pxl_value fraction_past(struct pxl_builder *b, int inputs, int outputs, pxl_value position)
{
    float *fractions = PXL_SCRATCH(b, float, outputs);
    for (int i = 0; fractions && i < outputs; i++) {
        const double at = (i + 0.5) * inputs / outputs - 0.5;
        fractions[i] = (float)(at - (ceil(at) - 1));
    }
    struct pxl_call call = PXL_CALL(by_position, (float)(outputs - 1));
    call.table = fractions;
    call.table_length = (size_t)outputs;
    return pxl_point1(b, call, &position);
}

static pxl_picture lower_adaptive_resize(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct scale_args *args = given;
    const struct pxl_size size = pxl_size_asked(b, &in, &args->geometry);
    if (pxl_is_flat(&in) || (size.width == in.width && size.height == in.height))
        return pxl_stretched(b, in, size);
    in = pxl_premultiplied(b, in);
    pxl_picture out = pxl_stretched(b, in, size), corners[4];
    if (pxl_failed(b))
        return out;

    pxl_value inputs[6] = {[4] = fraction_past(b, in.width, out.width, pxl_x(b)),
                           [5] = fraction_past(b, in.height, out.height, pxl_y(b))};
    for (int i = 0; i < 4; i++) {
        corners[i] = out;
        pick(b, &in, picking_runs(b, in.width, out.width, i % 2 ? -0.5 : 0.5),
             picking_runs(b, in.height, out.height, i / 2 ? -0.5 : 0.5), corners[i].ch);
        const pxl_picture straight = pxl_straight(b, corners[i]);
        inputs[i] = pxl_luma(b, &straight);
    }
    pxl_value weights[4], terms[4][8];
    pxl_point(b, PXL_PLAIN(mesh_weights), inputs, weights);
    for (int c = PXL_R; c <= PXL_A; c++) {
        for (int i = 0; i < 4; i++)
            terms[c][i] = corners[i].ch[c];
        memcpy(&terms[c][4], weights, sizeof weights);
    }
    pxl_point_each(b, PXL_PLAIN(weighted_four), (const pxl_value *)terms, in.ch[PXL_A].node ? 4 : 3,
                   out.ch);
    return out;
}

static pxl_picture lower_magnify(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    static const struct pxl_tap cross[] = {{0, 0}, {0, -2}, {0, 2}, {-2, 0}, {2, 0}};
    in = pxl_straight(b, in);
    pxl_picture out = pxl_sample(b, in, (struct pxl_size){2.0 * in.width, 2.0 * in.height});
    if (pxl_is_flat(&in))
        return out;
    const struct pxl_window window = {PXL_PLAIN(scale_twice), cross, COUNT(cross),
                                      PXL_VALUES(pxl_x(b), pxl_y(b)), 2};
    pxl_window(b, window, pxl_clamped_border(pxl_bounds(&out)), out.ch, 4, out.ch);
    if (pxl_is_gray(&in))
        out.ch[PXL_G] = out.ch[PXL_B] = out.ch[PXL_R];
    out.ch[PXL_A] = in.ch[PXL_A].node ? out.ch[PXL_A] : in.ch[PXL_A];
    return out;
}

static const struct pxl_param scale_params[] = {
    {"geometry", &pxl_geometry, offsetof(struct scale_args, geometry), .required = true,
     .help = "The size, as for resize"},
};

const struct pxl_op pxl_op_scale = {
    .name = "scale",
    .help = "Resize by averaging the pixels that each new one covers, which enlarges into blocks",
    PXL_PARAMS(struct scale_args, scale_params),
    .lower = lower_scale,
    PXL_STEP("-scale", PXL_RESIZE_SYNTAX, .gives = {"geometry"},
             .example = "-scale 10% -scale 1000%"),
};

const struct pxl_op pxl_op_sample = {
    .name = "sample",
    .help = "Resize by dropping or repeating pixels, which makes no new colours",
    PXL_PARAMS(struct scale_args, scale_params),
    .lower = lower_sample,
    PXL_STEP("-sample", PXL_RESIZE_SYNTAX, .gives = {"geometry"}, .example = "-sample 40%"),
};

const struct pxl_op pxl_op_adaptive_resize = {
    .name = "adaptive_resize",
    .help = "Resize by interpolating in triangles that follow edges, with no antialiasing",
    PXL_PARAMS(struct scale_args, scale_params),
    .lower = lower_adaptive_resize,
    PXL_STEP("-adaptive-resize", PXL_RESIZE_SYNTAX, .gives = {"geometry"},
             .example = "-adaptive-resize 80%"),
};

const struct pxl_op pxl_op_magnify = {
    .name = "magnify",
    .help = "Double the size of pixel art by Scale2x, which smooths diagonals with no new colours",
    .lower = lower_magnify,
    PXL_STEP("-magnify", .example = "-sample 25% -magnify"),
};
