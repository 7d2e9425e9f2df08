/* Levels, gammas and thresholds that are chosen by surveying the picture. */
#include <math.h>

#include "ops/core/quad.h"
#include "ops/photo/automatic.maths.h"
#include "ops/photo/histogram.h"

struct automatic_args {
    double black, white;
    bool percent;
    int method;
    unsigned channels;
};

/* Sends `count` values through one curve, which it chooses by looking at them all. */
typedef void curve_fn(struct pxl_builder *b, struct pxl_rect area, pxl_value *values, int count);

static void apply(struct pxl_builder *b, const struct pxl_stage *stage,
                  const struct pxl_survey *survey, pxl_value *values, int count)
{
    pxl_point_each(b, (struct pxl_call){stage, .table_length = 2, .survey = survey}, values, count,
                   values);
}

/* By default all the channels share a curve. Each one that -channel names has its own. */
static pxl_picture curved(struct pxl_builder *b, pxl_picture in, unsigned channels, curve_fn *curve)
{
    in = pxl_straight(b, in);
    pxl_quad out = pxl_quad_of(&in);
    const int together = channels == PXL_DEFAULT_CHANNELS ? pxl_channel_count(&in)
                         : pxl_is_gray(&in)               ? 3
                                                          : 0;
    if (together)
        curve(b, pxl_bounds(&in), out.ch, together);
    for (int c = together; c < pxl_channel_count(&in); c++)
        curve(b, pxl_bounds(&in), &out.ch[c], 1);
    return pxl_with_quad(b, in, out, channels);
}

static double value_of_key(int64_t key)
{
    const double distance = fabs((double)key - PXL_KEY_ZERO);
    const uint32_t beyond = (uint32_t)fmax(distance - PXL_KEY_SCALE, 0) << PXL_KEY_SHIFT;
    return copysign(beyond ? pxl_from_bits(pxl_bits(1) + beyond) : distance / PXL_KEY_SCALE,
                    (double)key - PXL_KEY_ZERO);
}

static void fill_level(float *table, double black, double white)
{
    table[0] = (float)black;
    table[1] = white > black ? (float)(1 / (white - black)) : 0;
}

static void fill_extremes(const struct pxl_survey *survey, const int64_t *totals, float *table)
{
    (void)survey;
    fill_level(table, -value_of_key(totals[0]), value_of_key(totals[1]));
}

static void stretch_extremes(struct pxl_builder *b, struct pxl_rect area, pxl_value *values,
                             int count)
{
    const pxl_value *four =
        PXL_VALUES(values[0], values[1 % count], values[2 % count], values[3 % count]);
    const struct pxl_survey survey = {area,
                                      {{PXL_TALLY_MAX, pxl_point1(b, PXL_CALL(to_key, -1), four)},
                                       {PXL_TALLY_MAX, pxl_point1(b, PXL_CALL(to_key, 1), four)}},
                                      2,
                                      fill_extremes};
    apply(b, &stage_surveyed_level, &survey, values, count);
}

static pxl_picture lower_auto_level(struct pxl_builder *b, pxl_picture in, const void *given)
{
    return curved(b, in, ((const struct automatic_args *)given)->channels, stretch_extremes);
}

static const struct pxl_param channels_only_params[] = {
    PXL_CHANNELS_PARAM(struct automatic_args),
};

const struct pxl_op pxl_op_auto_level = {
    .name = "auto_level",
    .help = "Stretch the least value to black and the greatest to white; with -channel, each apart",
    PXL_PARAMS(struct automatic_args, channels_only_params),
    .lower = lower_auto_level,
    PXL_STEP("-auto-level", .example = "-channel RGB +level 30%,60% -auto-level"),
};

static void fill_gamma(const struct pxl_survey *survey, const int64_t *totals, float *table)
{
    double mean = 0;
    for (int i = 0; i < survey->tally_count; i++)
        mean += (double)totals[i] / PXL_KEY_SCALE / (double)pxl_rect_area(survey->area) /
                survey->tally_count;
    table[0] = mean > 0 && mean < 1 ? (float)(log(0.5) / log(mean)) : 1;
}

static void center_mean(struct pxl_builder *b, struct pxl_rect area, pxl_value *values, int count)
{
    struct pxl_survey survey = {area, .tally_count = count, .fill = fill_gamma};
    for (int i = 0; i < count; i++)
        survey.tallies[i] =
            (struct pxl_tally){PXL_TALLY_SUM, pxl_point1(b, PXL_PLAIN(to_code), &values[i])};
    apply(b, &stage_surveyed_power, &survey, values, count);
}

static pxl_picture lower_auto_gamma(struct pxl_builder *b, pxl_picture in, const void *given)
{
    return curved(b, in, ((const struct automatic_args *)given)->channels, center_mean);
}

const struct pxl_op pxl_op_auto_gamma = {
    .name = "auto_gamma",
    .help = "Apply the gamma that takes the mean to the middle; with -channel, each apart",
    PXL_PARAMS(struct automatic_args, channels_only_params),
    .lower = lower_auto_gamma,
    PXL_STEP("-auto-gamma", .example = "-auto-gamma"),
};

static struct pxl_survey luma_histogram(struct pxl_builder *b, const pxl_picture *in,
                                        pxl_value luma)
{
    return (struct pxl_survey){
        pxl_bounds(in), {{PXL_TALLY_HISTOGRAM, pxl_point1(b, PXL_PLAIN(to_bin), &luma)}}, 1};
}

/* Going from `bin` by `step`, the value by which that many pixels have been seen. */
static double value_reaching(const int64_t *counts, int bin, int step, double pixels)
{
    const int last = PXL_BINS - 1 - bin;
    for (int64_t seen = counts[bin]; (double)seen < pixels && bin != last; seen += counts[bin])
        bin += step;
    return bin / (PXL_BINS - 1.0);
}

static void fill_linear_stretch(const struct pxl_survey *survey, const int64_t *totals,
                                float *table)
{
    fill_level(table, value_reaching(totals, 0, 1, survey->numbers[0]),
               value_reaching(totals, PXL_BINS - 1, -1, survey->numbers[1]));
}

static pxl_picture lower_linear_stretch(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct automatic_args *args = given;
    in = pxl_straight(b, in);
    struct pxl_survey survey = luma_histogram(b, &in, pxl_luma(b, &in));
    const double unit = args->percent ? (double)pxl_rect_area(survey.area) / 100 : 1;
    survey.fill = fill_linear_stretch;
    survey.numbers[0] = args->black * unit;
    survey.numbers[1] = args->white * unit;
    pxl_quad out = pxl_quad_of(&in);
    apply(b, &stage_surveyed_level, &survey, out.ch, 4);
    return pxl_with_quad(b, in, out, pxl_sparing_alpha(args->channels));
}

static const struct pxl_param linear_stretch_params[] = {
    PXL_STRETCH_PARAMS(struct automatic_args),
    PXL_CHANNELS_PARAM(struct automatic_args),
};

const struct pxl_op pxl_op_linear_stretch = {
    .name = "linear_stretch",
    .help = "Level between the lumas that some of the pixels at each end reach",
    .departures = "Alpha changes only when -channel names it. WHITE defaults to BLACK.",
    PXL_PARAMS(struct automatic_args, linear_stretch_params),
    .lower = lower_linear_stretch,
    PXL_STEP("-linear-stretch", "BLACK[xWHITE][%]", .parse = pxl_parse_stretch,
             .example = "-linear-stretch 10%x5%"),
};

/* Otsu's threshold is the 8-bit level that leaves the most variance between the two sides. */
static void fill_otsu(const struct pxl_survey *survey, const int64_t *totals, float *table)
{
    const double pixels = (double)pxl_rect_area(survey->area);
    double shares[256] = {0}, mean = 0;
    for (int bin = 0; bin < PXL_BINS; bin++)
        shares[(bin + 128) / 257] += (double)totals[bin] / pixels;
    for (int level = 0; level < COUNT(shares); level++)
        mean += level * shares[level];
    double below = 0, moment = 0, most = 0;
    int best = 0;
    for (int level = 0; level < COUNT(shares); level++) {
        below += shares[level];
        moment += level * shares[level];
        const double apart = mean * below - moment, weight = below * (1 - below);
        if (weight > 1e-12 && apart * apart / weight > most) {
            most = apart * apart / weight;
            best = level;
        }
    }
    table[0] = (float)(best / 255.0 + 1.5e-6);
}

static pxl_picture lower_auto_threshold(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    in = pxl_straight(b, in);
    pxl_value luma = pxl_luma(b, &in);
    struct pxl_survey survey = luma_histogram(b, &in, luma);
    survey.fill = fill_otsu;
    apply(b, &stage_surveyed_threshold, &survey, &luma, 1);
    in.implies_color = false;
    return pxl_with_quad(b, in, pxl_all(luma), PXL_COLOR_CHANNELS);
}

static const struct pxl_keyword methods[] = {{"OTSU", 0}, {0}};

static const struct pxl_param auto_threshold_params[] = {
    {"method", &pxl_choice, offsetof(struct automatic_args, method), .keywords = methods,
     .initial = "OTSU", .help = "OTSU leaves the most variance between black and white"},
};

const struct pxl_op pxl_op_auto_threshold = {
    .name = "auto_threshold",
    .help = "Make each pixel black or white, at a luma that the histogram suggests",
    .departures = "Alpha is left alone. There is no Kapur or Triangle.",
    PXL_PARAMS(struct automatic_args, auto_threshold_params),
    .lower = lower_auto_threshold,
    .hides = true,
    PXL_STEP("-auto-threshold", "OTSU", .gives = {"method"}, .example = "-auto-threshold OTSU"),
};
