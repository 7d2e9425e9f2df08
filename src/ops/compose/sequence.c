/* The sum, the mean, the product, the median or an extreme of a list of pictures. */
#include "ops/compose/sequence.maths.h"
#include "ops/core/blend.maths.h"
#include "ops/core/op.h"
#include "ops/photo/rank.h"

struct sequence_args {
    enum sequence_method {
        SEQUENCE_ADD,
        SEQUENCE_MEAN,
        SEQUENCE_MEDIAN,
        SEQUENCE_MIN,
        SEQUENCE_MAX,
        SEQUENCE_MULTIPLY
    } method;
    struct pxl_pictures images;
};

/* Runs a stage on the same channel of as many terms as it has inputs, with zeros past `count`. */
static pxl_quad add_terms(struct pxl_builder *b, struct pxl_call call, const pxl_quad *terms,
                          int count)
{
    const int inputs = call.stage->inputs;
    pxl_value values[4 * 4] = {{0}};
    for (int c = PXL_R; c <= PXL_A; c++)
        for (int i = 0; i < PXL_MIN(count, inputs); i++)
            values[c * inputs + i] = terms[i].ch[c];
    pxl_quad sum;
    pxl_point_each(b, call, values, 4, sum.ch);
    return sum;
}

/* It overwrites the terms. */
static pxl_quad joined(struct pxl_builder *b, enum sequence_method method, pxl_quad *terms,
                       int count)
{
    static const struct pxl_stage *const folds[] = {[SEQUENCE_MIN] = &stage_blend_darken,
                                                    [SEQUENCE_MAX] = &stage_blend_lighten,
                                                    [SEQUENCE_MULTIPLY] = &stage_blend_multiply};
    if (method == SEQUENCE_MEDIAN)
        return pxl_median_of(b, terms, count);
    if (folds[method]) {
        for (int i = 1; i < count; i++)
            terms[0] = PXL_EACH(b, (struct pxl_call){folds[method]}, terms[0], terms[i]);
        return terms[0];
    }
    const float scale = method == SEQUENCE_MEAN ? 1.0f / (float)count : 1;
    /* A tree, so that rounding errors grow only with the logarithm of the count. */
    for (; count > 2; count = pxl_ceil_div(count, 4))
        for (int i = 0; i < count; i += 4)
            terms[i / 4] = add_terms(b, PXL_PLAIN(sum_of_four), terms + i, count - i);
    return add_terms(b, PXL_CALL(sum_of_two, scale), terms, count);
}

static pxl_picture lower_evaluate_sequence(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct sequence_args *args = given;
    const int total = args->images.count + 1;
    pxl_quad *terms = PXL_SCRATCH(b, pxl_quad, total);
    if (!terms || total == 1)
        return in;

    pxl_picture out = in;
    for (int i = 0; i < total; i++) {
        const pxl_picture picture = pxl_straight(b, i ? args->images.items[i - 1] : in);
        if (picture.width != in.width || picture.height != in.height)
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "image %d is %dx%d, and the first is %dx%d", i + 1,
                       picture.width, picture.height, in.width, in.height);
        memcpy(terms[i].ch, picture.ch, sizeof picture.ch);
        out.has_alpha |= picture.has_alpha;
        out.implies_alpha |= picture.implies_alpha;
    }

    const pxl_quad result = joined(b, args->method, terms, total);
    memcpy(out.ch, result.ch, (size_t)pxl_channel_count(&out) * sizeof *out.ch);
    out.premultiplied = false;
    return out;
}

static const struct pxl_keyword methods[] = {
    {"Add", SEQUENCE_ADD},           {"Mean", SEQUENCE_MEAN},
    {"Sum", SEQUENCE_ADD},           {"Median", SEQUENCE_MEDIAN},
    {"Min", SEQUENCE_MIN},           {"Max", SEQUENCE_MAX},
    {"Multiply", SEQUENCE_MULTIPLY}, {0}};

static const struct pxl_param sequence_params[] = {
    {"method", &pxl_choice, offsetof(struct sequence_args, method), .keywords = methods,
     .required = true, .help = "Alpha is treated like any other channel, and weights nothing"},
    {"images", &pxl_images, offsetof(struct sequence_args, images),
     .help = "The other images, all of the same size"},
};

const struct pxl_op pxl_op_evaluate_sequence = {
    .name = "evaluate_sequence",
    .help = "Add, average, multiply or rank the straight channels of several images",
    .departures = "An image without alpha counts as opaque, where ImageMagick reads 0. Unequal "
                  "sizes are an error, and -channel is ignored. Median takes at most 49 images and "
                  "ranks each channel apart, where ImageMagick ranks whole pixels.",
    PXL_PARAMS(struct sequence_args, sequence_params),
    .lower = lower_evaluate_sequence,
    .hides = true,
    PXL_STEP("-evaluate-sequence", "METHOD", .gives = {"method"}, .takes = PXL_TAKES_ALL,
             .example = "'(' +clone -flip ')' -evaluate-sequence Mean"),
};
