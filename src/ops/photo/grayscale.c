/* The ways to turn a colour into one value. */
#include "color/model.h"
#include "ops/core/op.h"
#include "ops/photo/grayscale.maths.h"

enum gray_method {
    REC709_LUMA,
    REC601_LUMA,
    REC709_LUMINANCE,
    REC601_LUMINANCE,
    AVERAGE,
    BRIGHTNESS,
    LIGHTNESS,
    MEAN_SQUARE,
    ROOT_MEAN_SQUARE
};

struct grayscale_args {
    enum gray_method method;
};

static const struct {
    pxl_picture (*prepare)(struct pxl_builder *b, pxl_picture picture);
    const struct pxl_stage *stage; /* NULL for pxl_luma() */
} recipes[] = {
    [REC709_LUMA] = {pxl_srgb, NULL},
    [REC601_LUMA] = {pxl_srgb, &stage_gray_rec601},
    [REC709_LUMINANCE] = {pxl_linear, NULL},
    [REC601_LUMINANCE] = {pxl_linear, &stage_gray_rec601},
    [AVERAGE] = {pxl_straight, &stage_gray_average},
    [BRIGHTNESS] = {pxl_straight, &stage_gray_brightness},
    [LIGHTNESS] = {pxl_straight, &stage_gray_lightness},
    [MEAN_SQUARE] = {pxl_straight, &stage_gray_mean_square},
    [ROOT_MEAN_SQUARE] = {pxl_straight, &stage_gray_root_mean_square},
};

static pxl_picture lower_grayscale(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct grayscale_args *args = given;
    const struct pxl_stage *stage = recipes[args->method].stage;
    pxl_picture out =
        recipes[args->method].prepare(b, pxl_straight(b, pxl_in_model(b, in, PXL_MODEL_RGB)));
    const pxl_value gray =
        stage ? pxl_point1(b, (struct pxl_call){.stage = stage}, out.ch) : pxl_luma(b, &out);
    out.ch[PXL_R] = out.ch[PXL_G] = out.ch[PXL_B] = gray;
    out.implies_color = false;
    return out;
}

static const struct pxl_keyword methods[] = {
    {"Rec709Luma", REC709_LUMA},
    {"Rec601Luma", REC601_LUMA},
    {"Rec709Luminance", REC709_LUMINANCE},
    {"Rec601Luminance", REC601_LUMINANCE},
    {"Average", AVERAGE},
    {"Brightness", BRIGHTNESS},
    {"Lightness", LIGHTNESS},
    {"MS", MEAN_SQUARE},
    {"RMS", ROOT_MEAN_SQUARE},
    {0},
};

static const struct pxl_param grayscale_params[] = {
    {"method", &pxl_choice, offsetof(struct grayscale_args, method), .keywords = methods,
     .initial = "Rec709Luma",
     .help = "Luma weighs sRGB values. Luminance weighs linear ones and leaves the image linear. "
             "Brightness is the largest value, Lightness the mean of the largest and smallest, "
             "and MS the mean square"},
};

const struct pxl_op pxl_op_grayscale = {
    .name = "grayscale",
    .help = "Turn colour into grey",
    .departures = "ImageMagick's MS is 65535 times too large. It does not decode a grey image for "
                  "the Luminance methods, and forgets that an image is linear after Average, "
                  "Brightness, Lightness, MS and RMS.",
    PXL_PARAMS(struct grayscale_args, grayscale_params),
    .lower = lower_grayscale,
    PXL_STEP("-grayscale", "METHOD", .gives = {"method"}, .example = "-grayscale Rec709Luma"),
};
