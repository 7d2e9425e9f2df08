/* More tone curves: brightness and contrast, the sigmoid, and those that lead towards colours. */
#include <math.h>

#include "graph/picture.maths.h"
#include "ops/core/op.h"
#include "ops/core/quad.h"
#include "ops/photo/curves.maths.h"

struct curve_args {
    double brightness, contrast, middle;
    double percent[3];
    struct pxl_rgba black, white, fill;
    bool inverse;
    unsigned channels;
};

static pxl_picture lower_brightness_contrast(struct pxl_builder *b, pxl_picture in,
                                             const void *given)
{
    const struct curve_args *args = given;
    const double slope = args->contrast < 0 ? fmax(1 + args->contrast / 100, 0)
                                            : 100 / fmax(100 - args->contrast, 1e-4);
    const double offset = (args->brightness / 100 - 0.5) * slope + 0.5;
    in = pxl_straight(b, in);
    return pxl_with_quad(b, in,
                         pxl_multiply_add(b, pxl_quad_of(&in), pxl_flat(slope), pxl_flat(offset)),
                         args->channels);
}

static const struct pxl_param brightness_contrast_params[] = {
    {"brightness", &pxl_number, offsetof(struct curve_args, brightness), .min = -1000, .max = 1000,
     .initial = "0", .help = "A percentage of full scale to add"},
    {"contrast", &pxl_number, offsetof(struct curve_args, contrast), .min = -1000, .max = 1000,
     .initial = "0", .help = "From -100, which leaves flat grey, to 100, which thresholds"},
    PXL_CHANNELS_PARAM(struct curve_args),
};

const struct pxl_op pxl_op_brightness_contrast = {
    .name = "brightness_contrast",
    .help = "Shift the values, and then spread them about the middle",
    PXL_PARAMS(struct curve_args, brightness_contrast_params),
    .lower = lower_brightness_contrast,
    PXL_STEP("-brightness-contrast", "BRIGHTNESS[xCONTRAST]", .gives = {"brightness", "contrast"},
             .example = "-brightness-contrast 10x25"),
};

static pxl_picture lower_sigmoidal_contrast(struct pxl_builder *b, pxl_picture in,
                                            const void *given)
{
    const struct curve_args *args = given;
    const double contrast = args->contrast, middle = args->middle;
    if (contrast < 0.01) /* it is straight to within a millionth */
        return in;
    const double least = 1 / (1 + exp(contrast * middle)),
                 lack = 1 / (1 + exp(contrast * (1 - middle)));
    const float range = (float)(1 - lack - least), floor = (float)fmax(least, 1e-30);
    return pxl_map_channels(b, in,
                            args->inverse
                                ? PXL_CALL(inverse_sigmoid, (float)(1 / contrast), (float)middle,
                                           floor, range, (float)fmax(lack, 1e-30))
                                : PXL_CALL(sigmoid, (float)contrast, (float)middle, floor, range),
                            args->channels);
}

static void parse_sigmoidal_contrast(struct pxl_step_args *args, const char *const *words)
{
    double numbers[2];
    bool percent;
    if (!pxl_step_scan(args, words[0], numbers, COUNT(numbers), &percent))
        return;
    pxl_step_number(args, "contrast", numbers[0]);
    pxl_step_number(args, "middle", numbers[1] / pxl_full_scale(percent));
}

#define INVERSE_PARAM(about)                                                               \
    {                                                                                      \
        "inverse", &pxl_boolean, offsetof(struct curve_args, inverse), .initial = "false", \
                                                                       .help = (about)     \
    }

static const struct pxl_param sigmoidal_params[] = {
    {"contrast", &pxl_number, offsetof(struct curve_args, contrast), .max = 1e6, .initial = "3",
     .help = "0 changes nothing, and 20 is a lot"},
    {"middle", &pxl_number, offsetof(struct curve_args, middle), .max = 1, .initial = "0.5",
     .help = "Where the curve is steepest. Full scale is 1, and in a step 100% or 65535"},
    INVERSE_PARAM("Undo the curve, which lowers the contrast"),
    PXL_CHANNELS_PARAM(struct curve_args),
};

static const struct pxl_step sigmoidal_steps[] = {
    {"-sigmoidal-contrast", "CONTRAST[xMIDDLE[%]]", .parse = parse_sigmoidal_contrast,
     .example = "-sigmoidal-contrast 7x45%"},
    {"+sigmoidal-contrast", "CONTRAST[xMIDDLE[%]]", .preset = PIXCL_TEXT("inverse", "true"),
     .parse = parse_sigmoidal_contrast, .help = "Undo -sigmoidal-contrast",
     .example = "+sigmoidal-contrast 7x45%"},
};

const struct pxl_op pxl_op_sigmoidal_contrast = {
    .name = "sigmoidal_contrast",
    .help = "Raise the contrast with an S curve that clips nothing",
    PXL_PARAMS(struct curve_args, sigmoidal_params),
    .lower = lower_sigmoidal_contrast,
    PXL_STEPS(sigmoidal_steps),
};

static pxl_picture lower_level_colors(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct curve_args *args = given;
    const pxl_quad black = pxl_color_quad(args->black), white = pxl_color_quad(args->white);
    in = pxl_straight(b, in);
    if (args->inverse)
        return pxl_with_quad(b, in, pxl_mixed(b, black, white, pxl_quad_of(&in)), args->channels);
    pxl_quad gain;
    for (int c = PXL_R; c <= PXL_A; c++) {
        const float range = white.ch[c].constant - black.ch[c].constant;
        gain.ch[c] = pxl_constant(range != 0 ? 1 / range : 65535);
    }
    const pxl_quad above = pxl_multiply_add(b, black, pxl_flat(-1), pxl_quad_of(&in));
    return pxl_with_quad(b, in, pxl_clamped(b, pxl_multiply_add(b, above, gain, pxl_flat(0))),
                         pxl_sparing_alpha(args->channels));
}

/* A colour may have commas of its own. One colour without a comma after it is both. */
static void parse_level_colors(struct pxl_step_args *args, const char *const *words)
{
    const char *text = words[0], *close = strchr(text, ')');
    const char *end = text + strcspn(text, ",-(");
    end = *end == '(' && close ? close + 1 + strcspn(close + 1, ",-") : end;
    char *black = PXL_SCRATCH(args->b, char, end - text + 1);
    if (black && end > text)
        pxl_step_text(args, "black", memcpy(black, text, (size_t)(end - text)));
    if (!*end || end[1])
        pxl_step_text(args, "white", *end ? end + 1 : text);
}

static const struct pxl_param level_colors_params[] = {
    {"black", &pxl_color, offsetof(struct curve_args, black), .initial = "black",
     .help = "The colour that becomes black"},
    {"white", &pxl_color, offsetof(struct curve_args, white), .initial = "white",
     .help = "The colour that becomes white"},
    INVERSE_PARAM("Turn black and white into those colours instead"),
    PXL_CHANNELS_PARAM(struct curve_args),
};

static const struct pxl_step level_colors_steps[] = {
    {"-level-colors", "[BLACK],[WHITE]", .parse = parse_level_colors,
     .example = "-level-colors navy,wheat"},
    {"+level-colors", "[BLACK],[WHITE]", .preset = PIXCL_TEXT("inverse", "true"),
     .parse = parse_level_colors, .help = "Turn black and white into two colours",
     .example = "-colorspace Gray +level-colors navy,gold"},
};

const struct pxl_op pxl_op_level_colors = {
    .name = "level_colors",
    .help = "Level each channel, so that two colours become black and white",
    .departures = "-level-colors changes alpha only when -channel names it.",
    PXL_PARAMS(struct curve_args, level_colors_params),
    .lower = lower_level_colors,
    .colors = true,
    PXL_STEPS(level_colors_steps),
};

static pxl_picture lower_colorize(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct curve_args *args = given;
    pxl_quad shares = {{{0}}};
    for (int c = PXL_R; c <= PXL_B; c++)
        shares.ch[c] = pxl_constant((float)(args->percent[c] / 100));
    in = pxl_straight(b, in);
    return pxl_with_quad(b, in, pxl_mixed(b, pxl_quad_of(&in), pxl_color_quad(args->fill), shares),
                         args->channels & PXL_COLOR_CHANNELS);
}

static pxl_picture lower_tint(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct curve_args *args = given;
    const float *fill = args->fill.ch, luma = pxl_luma709(fill[PXL_R], fill[PXL_G], fill[PXL_B]);
    pxl_quad shifts = {{{0}}};
    for (int c = PXL_R; c <= PXL_B; c++)
        shifts.ch[c] = pxl_constant((float)(args->percent[c] / 100 * fill[c] - luma));
    in = pxl_straight(b, in);
    return pxl_with_quad(b, in, PXL_EACH(b, PXL_PLAIN(tint_midtones), pxl_quad_of(&in), shifts),
                         args->channels & PXL_COLOR_CHANNELS);
}

static void parse_percentages(struct pxl_step_args *args, const char *const *words)
{
    static const char *const names[] = {"red", "green", "blue"};
    double numbers[COUNT(names)];
    if (!pxl_step_scan(args, words[0], numbers, COUNT(numbers), NULL))
        return;
    for (int c = PXL_R; c <= PXL_B; c++)
        pxl_step_number(args, names[c], isnan(numbers[c]) ? numbers[0] : numbers[c]);
}

#define PERCENT_PARAM(name, channel)                                                               \
    {                                                                                              \
        name, &pxl_number, offsetof(struct curve_args, percent[channel]),                          \
            .min = -1e6, .max = 1e6, .initial = "50", .help = "The percentage of the fill's " name \
    }

static const struct pxl_param colorize_params[] = {
    PERCENT_PARAM("red", PXL_R),           PERCENT_PARAM("green", PXL_G),
    PERCENT_PARAM("blue", PXL_B),          PXL_FILL_PARAM(struct curve_args),
    PXL_CHANNELS_PARAM(struct curve_args),
};

const struct pxl_op pxl_op_colorize = {
    .name = "colorize",
    .help = "Mix the fill colour into every pixel",
    PXL_PARAMS(struct curve_args, colorize_params),
    .lower = lower_colorize,
    .hides = true,
    PXL_STEP("-colorize", "PERCENT[,GREEN,BLUE]", .parse = parse_percentages,
             .example = "-fill orange -colorize 40%"),
};

const struct pxl_op pxl_op_tint = {
    .name = "tint",
    .help = "Shift the mid-tones towards the fill colour, and keep black and white",
    PXL_PARAMS(struct curve_args, colorize_params),
    .lower = lower_tint,
    PXL_STEP("-tint", "PERCENT[,GREEN,BLUE]", .parse = parse_percentages,
             .example = "-colorspace Gray -fill orange -tint 100"),
};
