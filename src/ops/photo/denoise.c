/* Removing noise: by shrinking wavelet details, and by averaging the neighbours that are alike. */
#include "graph/cores.h"
#include "ops/core/op.h"
#include "ops/core/quad.h"
#include "ops/photo/denoise.maths.h"

struct wavelet_args {
    double threshold, softness;
};

/* How much of white noise's deviation lies in each level's detail. */
static const double noise_in_level[] = {0.8002, 0.2735, 0.1202, 0.0585, 0.0291};

static pxl_picture lower_wavelet_denoise(struct pxl_builder *b, pxl_picture in, const void *given)
{
    static const float hat[] = {0.25f, 0.5f, 0.25f};
    const struct wavelet_args *args = given;
    if (args->threshold == 0 || args->softness == 1)
        return in;
    const struct pxl_border border = {pxl_bounds(&in), PXL_EDGE_MIRROR, PXL_EDGE_MIRROR};
    const int shorter_side = PXL_MIN(in.width, in.height);
    pxl_picture out = pxl_straight(b, in), smooth = out;

    for (int level = 0; level < COUNT(noise_in_level) && 1 << level < shorter_side; level++) {
        const int step = 1 << level;
        const struct pxl_axis axis = {COUNT(hat), -step, step, hat};
        const pxl_picture finer = smooth;
        pxl_separable(b, (struct pxl_separable){axis, axis, PXL_FOLD_SUM}, border, finer.ch, 3,
                      smooth.ch);
        pxl_value triples[3][3];
        for (int c = PXL_R; c <= PXL_B; c++) {
            triples[c][0] = out.ch[c];
            triples[c][1] = finer.ch[c];
            triples[c][2] = smooth.ch[c];
        }
        const float limit = (float)(args->threshold * noise_in_level[level]);
        pxl_point_each(b, PXL_CALL(shrink_detail, limit, (float)(1 - args->softness)),
                       (const pxl_value *)triples, 3, out.ch);
    }
    return out;
}

static void parse_wavelet_denoise(struct pxl_step_args *args, const char *const *words)
{
    double numbers[2];
    bool percent;
    if (!pxl_step_scan(args, words[0], numbers, COUNT(numbers), &percent))
        return;
    pxl_step_number(args, "threshold", numbers[0] / (percent ? 100 : 65535));
    pxl_step_number(args, "softness", numbers[1]);
}

static const struct pxl_param wavelet_params[] = {
    {"threshold", &pxl_number, offsetof(struct wavelet_args, threshold), .max = 1000,
     .initial = "0.05", .help = "The strength of the noise to remove, with 1 as full scale"},
    {"softness", &pxl_number, offsetof(struct wavelet_args, softness), .min = -1000, .max = 1000,
     .initial = "0", .help = "The share of that noise to keep"},
};

const struct pxl_op pxl_op_wavelet_denoise = {
    .name = "wavelet_denoise",
    .help = "Remove noise by shrinking the detail at five scales",
    .departures = "% does not apply to the softness. ImageMagick mirrors wrongly when a side is "
                  "under 32 pixels, and doubles the values of an image with a side of 1.",
    PXL_PARAMS(struct wavelet_args, wavelet_params),
    .lower = lower_wavelet_denoise,
    PXL_STEP(
        "-wavelet-denoise", "THRESHOLD[%][xSOFTNESS]", .parse = parse_wavelet_denoise,
        .help =
            "Remove noise by shrinking the detail at five scales. THRESHOLD is a percentage with "
            "%, and else out of 65535",
        .example = "-wavelet-denoise 5%"),
};

static pxl_picture lower_enhance(struct pxl_builder *b, pxl_picture in, const void *given)
{
    static const struct add_similar rows[] = {
        {{10, 40, 80, 40, 10}}, {{8, 20, 40, 20, 8}}, {{5, 8, 10, 8, 5}}};
    (void)given;
    in = pxl_straight(b, in);
    pxl_value extras[9] = {{0}}, *sums = extras + 4;
    pxl_make_finite(b, in.ch, 4, extras);
    for (int dy = -2; dy <= 2; dy++) {
        const struct pxl_tap row[] = {{-2, dy}, {-1, dy}, {0, dy}, {1, dy}, {2, dy}};
        const struct pxl_window window = {
            {&stage_add_similar, &rows[PXL_MAX(dy, -dy)]}, row, COUNT(row), extras, COUNT(extras)};
        pxl_window(b, window, pxl_clamped_border(pxl_bounds(&in)), extras, 4, sums);
    }
    const bool gray = pxl_is_gray(&in);
    const pxl_quad totals = {
        {sums[PXL_R], sums[gray ? PXL_R : PXL_G], sums[gray ? PXL_R : PXL_B], sums[PXL_A]}};
    return pxl_with_quad(b, in, PXL_EACH(b, PXL_PLAIN(mean_of_similar), totals, pxl_all(sums[4])),
                         PXL_DEFAULT_CHANNELS);
}

const struct pxl_op pxl_op_enhance = {
    .name = "enhance",
    .help =
        "Reduce noise by averaging each pixel with those of its 5x5 neighbours that are like it",
    .lower = lower_enhance,
    PXL_STEP("-enhance", .example = "-enhance"),
};
