/* Changing the colour space, and taking a picture's channels apart and together. */
#include "color/model.h"
#include "ops/core/blend.h"
#include "ops/core/op.h"
#include "ops/core/quad.h"

/* A space is a model, or else RGB with these. */
enum { MODEL_BITS = 0xf, LINEAR = 0x10, GRAY = 0x20, UNCHANGED = 0x40 };

struct space_args {
    int space, part;
    struct pxl_pictures images;
    unsigned channels;
};

#define SPACES                                                                         \
    {"sRGB", PXL_MODEL_RGB}, {"RGB", LINEAR}, {"Gray", GRAY}, {"Grey", GRAY},          \
        {"LinearGray", LINEAR | GRAY}, {"HSL", PXL_MODEL_HSL}, {"HSB", PXL_MODEL_HSB}, \
        {"HSV", PXL_MODEL_HSB}, {"Lab", PXL_MODEL_LAB}, {"YCbCr", PXL_MODEL_YCBCR},    \
        {"CMY", PXL_MODEL_CMY},                                                        \
    {                                                                                  \
        "CMYK", PXL_MODEL_CMYK                                                         \
    }

static const struct pxl_keyword spaces[] = {SPACES, {0}},
                                any_spaces[] = {{"Auto", UNCHANGED}, SPACES, {0}};

static pxl_picture as_gray(pxl_picture picture, pxl_value gray)
{
    picture.ch[PXL_R] = picture.ch[PXL_G] = picture.ch[PXL_B] = gray;
    picture.implies_color = false;
    return picture;
}

static pxl_picture lower_colorspace(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const int space = ((const struct space_args *)given)->space;
    in = pxl_in_model(b, in, space & MODEL_BITS);
    in = space & LINEAR ? pxl_linear(b, in) : pxl_srgb(b, in);
    return space & GRAY ? as_gray(in, pxl_luma(b, &in)) : in;
}

static const struct pxl_param colorspace_params[] = {
    {"space", &pxl_choice, offsetof(struct space_args, space), .keywords = spaces, .required = true,
     .help = "RGB is linear light, which is saved as it is; Gray is the Rec. 709 luma of sRGB. In "
             "HSL and the rest, -channel R, G and B name the three channels"},
};

const struct pxl_op pxl_op_colorspace = {
    .name = "colorspace",
    .help = "Convert to sRGB, linear light, grey or another model of colour",
    .departures = "After CMYK, a step that changes colours, such as -blur, is an error. Colours "
                  "that later steps are given are not converted to the model.",
    PXL_PARAMS(struct space_args, colorspace_params),
    .lower = lower_colorspace,
    PXL_STEP("-colorspace", "SPACE", .gives = {"space"}, .example = "-colorspace Gray"),
};

static pxl_picture declared(struct pxl_builder *b, pxl_picture in, int space)
{
    in = pxl_with_model(b, pxl_straight(b, in), space & MODEL_BITS);
    in.linear = space & LINEAR;
    return space & GRAY ? as_gray(in, in.ch[PXL_R]) : in;
}

static pxl_picture lower_set_colorspace(struct pxl_builder *b, pxl_picture in, const void *given)
{
    return declared(b, in, ((const struct space_args *)given)->space);
}

const struct pxl_op pxl_op_set_colorspace = {
    .name = "set_colorspace",
    .help = "Say what the channels mean, and change none; for grey, the first is kept",
    PXL_PARAMS(struct space_args, colorspace_params),
    .lower = lower_set_colorspace,
    PXL_STEP("-set-colorspace", "SPACE", .gives = {"space"}, .help = "The same as -set colorspace",
             .example = "-set-colorspace RGB -colorspace sRGB"),
};

/* The chosen channels, of those that the picture has. Returns how many. */
static int find_parts(struct pxl_builder *b, pxl_picture in, unsigned channels, pxl_value parts[5])
{
    in = pxl_straight(b, in);
    const bool has_inks = pxl_model_of(&in) == PXL_MODEL_CMYK;
    const bool is_all = (channels & 0xf) == 0xf;
    const bool is_gray = pxl_is_gray(&in) && !in.implies_color && !has_inks;
    pxl_quad colors = pxl_quad_of(&in);
    if (has_inks)
        pxl_cmyk_of(b, in.ch, colors.ch);
    int count = 0;
    for (int c = PXL_R; c <= PXL_B; c++)
        if ((channels >> c & 1) && !(is_gray && count))
            parts[count++] = colors.ch[c];
    if (has_inks && (channels == PXL_DEFAULT_CHANNELS || (channels & PXL_BLACK_CHANNEL)))
        parts[count++] = colors.ch[3];
    if ((channels >> PXL_A & 1) && (in.has_alpha || (!is_all && !count)))
        parts[count++] = in.ch[PXL_A];
    if (!count)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "only a picture in CMYK has a black channel");
    return count;
}

static int count_separate(struct pxl_builder *b, pxl_picture in, const void *given)
{
    pxl_value parts[5];
    return find_parts(b, in, ((const struct space_args *)given)->channels, parts);
}

static pxl_picture lower_separate(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct space_args *args = given;
    pxl_value parts[5] = {{0}};
    const int count = find_parts(b, in, args->channels, parts);
    if (args->part >= count)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "part: there are only %d", count);
    return as_gray(pxl_with_model(b, pxl_without_alpha(b, in), PXL_MODEL_RGB), parts[args->part]);
}

static const struct pxl_param separate_params[] = {
    {"part", &pxl_integer, offsetof(struct space_args, part), .max = 4, .initial = "0",
     .help = "Which of the chosen channels, from 0"},
    {"channel", &pxl_channels, offsetof(struct space_args, channels), .initial = "default",
     .setting = "-channel",
     .help = "The channels to choose from: letters from RGBA, or in CMYK from CMYKA"},
};

const struct pxl_op pxl_op_separate = {
    .name = "separate",
    .help = "Take a channel as a grey image; the step gives one image for each",
    .departures = "A picture without alpha gives white for it. A CMYK file is RGB until "
                  "-colorspace CMYK, which ignores its profile.",
    PXL_PARAMS(struct space_args, separate_params),
    .lower = lower_separate,
    .count_parts = count_separate,
    PXL_STEP("-separate", .example = "-channel G -separate"),
};

/* Two images that start with a grey one are grey and alpha. */
static int colors_of(const pxl_picture *first, int space, int count)
{
    if (space == PXL_MODEL_CMYK)
        return 4;
    return space & GRAY || (count <= 2 && pxl_is_gray(first) && !first->implies_color &&
                            space == PXL_MODEL_RGB)
               ? 1
               : 3;
}

static pxl_picture lower_combine(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct space_args *args = given;
    const int count = args->images.count + 1;
    const int space =
        args->space == UNCHANGED ? (int)pxl_model_of(&in) | (in.linear ? LINEAR : 0) : args->space;
    const int colors = colors_of(&in, space, count);
    if (count > colors + 1 || (colors == 4 && count < 4))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%d images do not fit %d channels and alpha", count,
                   colors);
    in = pxl_straight(b, in);
    pxl_value values[5] = {in.ch[PXL_R], in.ch[PXL_G], in.ch[PXL_B]};
    for (int i = 0; i < count && !pxl_failed(b); i++) {
        const pxl_picture one = i ? pxl_straight(b, args->images.items[i - 1]) : in;
        if (one.width != in.width || one.height != in.height)
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "image %d is %dx%d, and the first is %dx%d", i + 1,
                       one.width, one.height, in.width, in.height);
        values[i] = pxl_luma(b, &one);
    }
    if (count > colors)
        in = pxl_with_alpha(b, in, values[colors]);
    if (colors == 4)
        pxl_rgb_of_cmyk(b, values, values);
    memcpy(in.ch, values, 3 * sizeof *values);
    return declared(b, in, colors == 1 ? space | GRAY : space);
}

static const struct pxl_param combine_params[] = {
    {"images", &pxl_images, offsetof(struct space_args, images),
     .help = "The channels after the first, and then perhaps alpha"},
    {"space", &pxl_choice, offsetof(struct space_args, space), .keywords = any_spaces,
     .initial = "Auto", .help = "What they mean; Auto takes the first image's"},
};

static const struct pxl_step combine_steps[] = {
    {"-combine", .takes = PXL_TAKES_ALL, .example = "-channel RGB -separate -reverse -combine"},
    {"+combine", "SPACE", .gives = {"space"}, .takes = PXL_TAKES_ALL,
     .help = "The same, as the channels of a colour space",
     .example = "-channel RGB -separate +combine HSL -colorspace sRGB"},
};

const struct pxl_op pxl_op_combine = {
    .name = "combine",
    .help = "Make one image whose channels are the lumas of several",
    .departures = "Unequal sizes are an error.",
    PXL_PARAMS(struct space_args, combine_params),
    .lower = lower_combine,
    .colors = true,
    PXL_STEPS(combine_steps),
};
