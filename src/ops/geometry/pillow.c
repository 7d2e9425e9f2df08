/* Pillow's resize, sample for sample. Its sums take 30 bits, and floats hold 24. So each weight is
 * cut into digits, whose sums are exact, and those are joined with their carries. */
#include "ops/core/op.h"
#include "ops/geometry/page.h"
#include "ops/geometry/pillow.maths.h"
#include "ops/geometry/pillow_weights.h"
#include "ops/geometry/shrink.h"
#include "params/geometry.h"

/* What is left of a weight above its low bits is one digit, whose sum just fits. */
enum { LOW_BITS = 7, MOST_TAPS = 1 << 15 };

struct codes {
    pxl_value ch[4];
    int count, width, height;
};

/* The sums by a digit of `bits` of each of `left`, which loses it; or with 0 bits, by all that is
 * left. */
static struct codes sum_digit(struct pxl_builder *b, struct codes in,
                              const struct pxl_pillow_axis *axis, bool is_down, int *left, int bits)
{
    const size_t count = (size_t)axis->length * (size_t)axis->taps;
    float *digits = PXL_SCRATCH(b, float, count);
    for (size_t i = 0; digits && i < count; i++) {
        const int higher = bits ? pxl_floor_div(left[i] + (1 << bits) / 2, 1 << bits) : 0;
        digits[i] = (float)(left[i] - higher * (1 << bits));
        left[i] = higher;
    }
    const struct pxl_runs runs = {0, axis->length, axis->taps, axis->starts, digits};
    const struct pxl_resample filter = {is_down ? pxl_identity_runs(b, 0, in.width) : runs,
                                        is_down ? runs : pxl_identity_runs(b, 0, in.height)};
    pxl_shrink(b, filter, pxl_rect_sized(in.width, in.height), in.ch, in.count, in.ch);
    *(is_down ? &in.height : &in.width) = axis->length;
    return in;
}

static struct codes carry(struct pxl_builder *b, struct codes lower, int bits, struct codes higher)
{
    pxl_value pairs[8];
    for (int c = 0; c < higher.count; c++) {
        pairs[2 * c] = lower.ch[c];
        pairs[2 * c + 1] = higher.ch[c];
    }
    pxl_point_each(b, PXL_CALL(pillow_carry, 1.0f / (float)(1 << bits)), pairs, higher.count,
                   higher.ch);
    return higher;
}

static struct codes resample(struct pxl_builder *b, struct codes in,
                             const struct pxl_pillow_axis *axis, bool is_down)
{
    if (axis->taps > MOST_TAPS)
        pxl_refuse(b, PIXCL_ERR_LIMIT,
                   "a pixel would be made of %d in a line, past the limit of %d", axis->taps,
                   MOST_TAPS);
    if (pxl_failed(b))
        return in;
    if (axis->copies) {
        pxl_move(b, is_down ? 0 : -*axis->starts, is_down ? -*axis->starts : 0, in.ch, in.count,
                 in.ch);
        *(is_down ? &in.height : &in.width) = axis->length;
        return in;
    }
    /* A lone weight is 0 or 1, and has no low bits. More taps need shorter digits. */
    int widest = LOW_BITS, done = 0, bits = 0;
    while (axis->taps << widest > 2 * MOST_TAPS)
        widest--;
    struct codes sums = in;
    for (const int low_bits = axis->taps > 1 ? LOW_BITS : 0;; done += bits) {
        const int lower_bits = bits;
        bits = PXL_MIN(widest, low_bits - done);
        const struct codes next = sum_digit(b, in, axis, is_down, axis->weights, bits);
        sums = done ? carry(b, sums, lower_bits, next) : next;
        if (!bits)
            break;
    }
    pxl_point_each(b, PXL_CALL(pillow_round, 1.0f / (float)(1 << (PXL_PILLOW_BITS - done))),
                   sums.ch, sums.count, sums.ch);
    return sums;
}

static void with_alpha(struct pxl_builder *b, struct pxl_call call, pxl_value *ch)
{
    pxl_point_each(b, call,
                   PXL_VALUES(ch[PXL_R], ch[PXL_A], ch[PXL_G], ch[PXL_A], ch[PXL_B], ch[PXL_A]), 3,
                   ch);
}

struct pillow_args {
    struct pxl_geometry geometry;
    enum pxl_pillow_filter resample;
    struct pxl_numbers box;
};

static pxl_picture lower_pillow_resize(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct pillow_args *args = given;
    if (!args->geometry.has_size || args->geometry.has_zero)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the geometry has no size, such as 224x224!");
    if (args->box.count != 0 && args->box.count != 4)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "box: expected left, top, right and bottom");
    const struct pxl_size size = pxl_geometry_fit(&args->geometry, in.width, in.height);
    pxl_picture out = pxl_resized(b, pxl_straight(b, in), size.width, size.height);
    if (pxl_failed(b))
        return out;
    const double *box = args->box.count ? args->box.values : NULL;
    const struct pxl_pillow_resize resize =
        pxl_pillow_resize(b, in.width, in.height, box, out.width, out.height, args->resample);

    const bool is_unchanged =
        resize.x.copies && resize.y.copies && out.width == in.width && out.height == in.height;
    const bool weighs_alpha = in.has_alpha && args->resample != PXL_PILLOW_NEAREST && !is_unchanged;
    struct codes codes = {.count = pxl_channel_count(&in), in.width, in.height};
    pxl_point_each(b, PXL_PLAIN(pillow_code), out.ch, codes.count, codes.ch);
    if (weighs_alpha)
        with_alpha(b, PXL_PLAIN(pillow_premultiply), codes.ch);
    for (int pass = 0; pass < 2; pass++)
        codes = resample(b, codes, pass == resize.down_first ? &resize.x : &resize.y,
                         pass != resize.down_first);
    if (weighs_alpha)
        with_alpha(b, PXL_PLAIN(pillow_unpremultiply), codes.ch);
    pxl_point_each(b, PXL_PLAIN(pillow_value), codes.ch, codes.count, out.ch);
    out.reframing = pxl_rescaled(&in, &out) | (box ? PXL_CUT : 0);
    return out;
}

static const struct pxl_param pillow_params[] = {
    {"geometry", &pxl_geometry, offsetof(struct pillow_args, geometry), .required = true,
     .help = "The size, as for resize"},
    {"resample", &pxl_choice, offsetof(struct pillow_args, resample),
     .keywords = pxl_pillow_filters, .initial = "Bicubic", .help = "The filter, by Pillow's name"},
    {"box", &pxl_list, offsetof(struct pillow_args, box), .max = PXL_MAX_SIDE,
     .help = "The left, top, right and bottom of the part to resize; by default all"},
};

const struct pxl_op pxl_op_pillow_resize = {
    .name = "pillow_resize",
    .help = "Resample as Pillow 13 does, sample for sample, in 8 bits whatever the picture's depth",
    .departures = "ImageMagick has no such step.",
    PXL_PARAMS(struct pillow_args, pillow_params),
    .lower = lower_pillow_resize,
    PXL_STEP("-pillow-resize", "GEOMETRY FILTER", .words = 2, .gives = {"geometry", "resample"},
             .example = "-pillow-resize 60% Bilinear"),
};
