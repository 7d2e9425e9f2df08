/* The sum or mean of a list of pictures. */
#include "ops/compose/sequence.maths.h"
#include "ops/core/op.h"

struct sequence_args {
    enum sequence_method { SEQUENCE_ADD, SEQUENCE_MEAN } method;
    struct pxl_pictures images;
};

struct term {
    pxl_value ch[4];
};

/* Runs a stage on the same channel of as many terms as it has inputs, with zeros past `count`. */
static struct term add_terms(struct pxl_builder *b, struct pxl_call call, const struct term *terms,
                             int count)
{
    const int inputs = call.stage->inputs;
    pxl_value values[4 * 4] = {{0}};
    for (int c = PXL_R; c <= PXL_A; c++)
        for (int i = 0; i < PXL_MIN(count, inputs); i++)
            values[c * inputs + i] = terms[i].ch[c];
    struct term sum;
    pxl_point_each(b, call, values, 4, sum.ch);
    return sum;
}

static pxl_picture lower_evaluate_sequence(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct sequence_args *args = given;
    const int total = args->images.count + 1;
    struct term *terms = PXL_SCRATCH(b, struct term, total);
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

    /* A tree, so that rounding errors grow only with the logarithm of the count. */
    int count = total;
    for (; count > 2; count = pxl_ceil_div(count, 4))
        for (int i = 0; i < count; i += 4)
            terms[i / 4] = add_terms(b, PXL_PLAIN(sum_of_four), terms + i, count - i);
    const float scale = args->method == SEQUENCE_MEAN ? 1.0f / (float)total : 1;
    const struct term result = add_terms(b, PXL_CALL(sum_of_two, scale), terms, count);

    memcpy(out.ch, result.ch, (size_t)pxl_channel_count(&out) * sizeof *out.ch);
    out.premultiplied = false;
    return out;
}

static const struct pxl_keyword methods[] = {{"Add", SEQUENCE_ADD}, {"Mean", SEQUENCE_MEAN}, {0}};

static const struct pxl_param sequence_params[] = {
    {"method", &pxl_choice, offsetof(struct sequence_args, method), .keywords = methods,
     .required = true, .help = "Alpha is summed like any other channel, and weights nothing"},
    {"images", &pxl_images, offsetof(struct sequence_args, images),
     .help = "The other images, all of the same size"},
};

const struct pxl_op pxl_op_evaluate_sequence = {
    .name = "evaluate_sequence",
    .help = "Add or average the straight channels of several images",
    .departures = "An image without alpha counts as opaque, where ImageMagick reads 0. Unequal "
                  "sizes are an error, and -channel is ignored.",
    PXL_PARAMS(struct sequence_args, sequence_params),
    .lower = lower_evaluate_sequence,
    .hides = true,
    PXL_STEP("-evaluate-sequence", "Add|Mean", .gives = {"method"}, .takes = PXL_TAKES_ALL,
             .example = "'(' +clone -flip ')' -evaluate-sequence Mean"),
};
