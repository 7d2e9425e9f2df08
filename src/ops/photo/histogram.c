/* Tone curves that are read off the picture's own histogram. */
#include "ops/photo/histogram.h"

#include <math.h>
#include <stdlib.h>

#include "ops/photo/histogram.maths.h"

#define HISTOGRAM_DEPARTURES                                                                       \
    "Alpha changes only when -channel names it; by default ImageMagick sends it through the luma " \
    "curve. On a linear image ImageMagick counts encoded values, and pixcl the stored ones. "      \
    "Floats are counted over their own range, without NaN, which stays, and by default without "   \
    "transparent pixels."

#define HISTOGRAM_CHANNELS_PARAM                                                              \
    {                                                                                         \
        "channels", &pxl_channels, offsetof(struct histogram_args, channels),                 \
            .initial = "default", .setting = "-channel",                                      \
            .help = "Letters from RGBA, each with a curve of its own. By default R, G and B " \
                    "share the luma's curve"                                                  \
    }

struct histogram_args {
    double black, white;
    bool percent;
    unsigned channels;
};

/* The values to change, and a survey that has either a histogram for each or one for all. Every
 * curve keeps zero at zero, so it does no harm that zeros are left out. */
struct subjects {
    pxl_picture picture;
    unsigned channels;
    struct pxl_distinct lanes;
    pxl_value shares[4]; /* of the lanes' ranges, which the bins divide */
    struct pxl_survey survey;
};

static int histogram_of_lane(const struct pxl_survey *survey, int lane)
{
    return PXL_MIN(lane, survey->tally_count - 1);
}

/* How many pixels a histogram leaves out, all of which lie in its first bin. */
static int64_t missing_pixels(const struct pxl_survey *survey, int lane)
{
    const float *ranges = survey->earlier ? pxl_node_table(survey->earlier) : NULL;
    return ranges ? pxl_bits(ranges[PXL_RANGE_ENTRIES * lane + PXL_RANGE_MISSING]) : 0;
}

/* Going from `bin` by `step`, the first bin by which more than `pixels` have been seen. */
static int bin_past(const int64_t *counts, int bin, int step, double pixels)
{
    const int last = PXL_BINS - 1 - bin;
    for (int64_t seen = counts[bin]; (double)seen <= pixels && bin != last; seen += counts[bin])
        bin += step;
    return bin;
}

/* How many of the darkest or the lightest pixels may be given up. The numbers are the counts for
 * each end, and then whether they are percentages. */
static double given_up(const struct pxl_survey *survey, int end, int64_t missing)
{
    const double pixels = (double)(pxl_rect_area(survey->area) - missing);
    return survey->numbers[2] != 0 ? survey->numbers[end] * pixels / 100 : survey->numbers[end];
}

/* The least number in a rough bin, or with `past` the least in the next. */
static double rough_edge(int bin, bool past)
{
    const int steps = bin - PXL_BINS / 2;
    const int magnitude = abs(steps) + (steps == 0 || (steps < 0) != past);
    const double edge = fmin(pxl_from_bits((uint32_t)PXL_MIN(magnitude, 0x7f00) << 16), 1e30);
    return steps < 0 || (steps == 0 && !past) ? -edge : edge;
}

/* Values that fill a fair part of 0..1 and no more keep that range, as any other picture does. */
static void fill_ranges(const struct pxl_survey *survey, const int64_t *totals, float *table)
{
    for (int lane = 0; lane < 4; lane++, table += PXL_RANGE_ENTRIES) {
        const int64_t *counts = totals + (ptrdiff_t)histogram_of_lane(survey, lane) * PXL_BINS;
        const int64_t missing = counts[0];
        const int low = bin_past(counts, 0, 1, given_up(survey, 0, missing) + (double)missing);
        const int high = bin_past(counts, PXL_BINS - 1, -1, given_up(survey, 1, missing));
        const double least = rough_edge(low, false), most = rough_edge(high, true);
        const bool is_usual = high < low || most - least < 1e-29 ||
                              (least > -1e-30 && most < 1.01 && most - least > 1.0 / 16);
        table[PXL_RANGE_LEAST] = is_usual ? 0 : (float)least;
        table[PXL_RANGE_GAIN] = is_usual ? 1 : (float)(1 / (most - least));
        table[PXL_RANGE_MISSING] = pxl_from_bits((uint32_t)PXL_MIN(missing, UINT32_MAX));
    }
}

static void count_values(struct pxl_builder *b, struct pxl_survey *survey, struct pxl_call to_bins,
                         const pxl_value *values)
{
    for (int i = 0; i < survey->tally_count; i++)
        survey->tallies[i] =
            (struct pxl_tally){PXL_TALLY_HISTOGRAM, pxl_point1(b, to_bins, &values[i])};
}

/* Floats may lie anywhere, so a first, rough histogram finds the range for the second. The luma
 * goes along as a fourth lane, which the colours leave free. */
static void find_ranges(struct pxl_builder *b, struct subjects *subjects, bool by_luma,
                        pxl_value counted[4])
{
    struct pxl_survey rough = subjects->survey;
    rough.fill = fill_ranges;
    rough.prepares = true;
    count_values(b, &rough, PXL_PLAIN(to_rough_bin), counted);
    if (by_luma)
        subjects->shares[3] = counted[0];
    pxl_point(b,
              (struct pxl_call){&stage_within_range, .table_length = (size_t)4 * PXL_RANGE_ENTRIES,
                                .survey = &rough},
              subjects->shares, subjects->shares);
    subjects->survey.earlier = subjects->shares[0].node;
    for (int i = 0; i < rough.tally_count; i++)
        counted[i] = subjects->shares[by_luma ? 3 : i];
}

static void find_subjects(struct pxl_builder *b, pxl_picture in, const struct histogram_args *args,
                          struct subjects *subjects)
{
    const bool by_luma = args->channels == PXL_DEFAULT_CHANNELS;
    in = pxl_straight(b, in);
    *subjects = (struct subjects){
        .picture = in,
        .channels = by_luma ? ~(1u << PXL_A) : args->channels,
        .survey = {.area = pxl_bounds(&in), .numbers = {args->black, args->white, args->percent}}};
    pxl_value chosen[4] = {{0}}, counted[4];
    for (int c = 0; c < pxl_channel_count(&in); c++)
        if (subjects->channels >> c & 1)
            chosen[c] = in.ch[c];
    pxl_distinct_find(&subjects->lanes, chosen, COUNT(chosen));
    memcpy(subjects->shares, subjects->lanes.values, sizeof subjects->shares);
    memcpy(counted, subjects->lanes.values, sizeof counted);
    counted[0] = by_luma ? pxl_luma(b, &in) : counted[0];
    if (in.depth == PXL_F32 && in.has_alpha && by_luma)
        counted[0] = pxl_point1(b, PXL_PLAIN(unless_hidden), PXL_VALUES(counted[0], in.ch[PXL_A]));

    subjects->survey.tally_count = by_luma ? 1 : subjects->lanes.count;
    if (in.depth == PXL_F32 && subjects->lanes.count)
        find_ranges(b, subjects, by_luma, counted);
    count_values(b, &subjects->survey, PXL_PLAIN(to_bin), counted);
}

/* The picture, once the lanes hold their results. */
static pxl_picture changed_picture(struct pxl_builder *b, const struct subjects *subjects)
{
    pxl_picture out = subjects->picture;
    pxl_distinct_spread(&subjects->lanes, out.ch);
    if (!out.has_alpha)
        out.ch[PXL_A] = pxl_constant(1);
    return pxl_keep_channels(b, subjects->picture, out, subjects->channels);
}

static void fill_stretch(const struct pxl_survey *survey, const int64_t *totals, float *table)
{
    for (int lane = 0; lane < 4; lane++) {
        const int64_t *counts = totals + (ptrdiff_t)histogram_of_lane(survey, lane) * PXL_BINS;
        const int64_t missing = missing_pixels(survey, lane);
        const int black = bin_past(counts, 0, 1, given_up(survey, 0, missing) + (double)missing);
        const int white = bin_past(counts, PXL_BINS - 1, -1, given_up(survey, 1, missing));
        *table++ = (float)black;
        *table++ = white > black ? 1.0f / (float)(white - black) : 0;
    }
}

static pxl_picture lower_contrast_stretch(struct pxl_builder *b, pxl_picture in, const void *given)
{
    struct subjects subjects;
    find_subjects(b, in, given, &subjects);
    struct pxl_distinct *lanes = &subjects.lanes;
    if (lanes->count == 0)
        return in;

    subjects.survey.fill = fill_stretch;
    const struct pxl_call call = {&stage_stretch_bins, .table_length = 8,
                                  .survey = &subjects.survey};
    memcpy(lanes->values + 4, subjects.shares, sizeof subjects.shares);
    pxl_point(b, call, lanes->values, lanes->values);
    return changed_picture(b, &subjects);
}

void pxl_parse_stretch(struct pxl_step_args *args, const char *const *words)
{
    double numbers[2];
    bool percent;
    if (!pxl_step_scan(args, words[0], numbers, COUNT(numbers), &percent))
        return;
    pxl_step_number(args, "black", numbers[0]);
    pxl_step_number(args, "white", isnan(numbers[1]) ? numbers[0] : numbers[1]);
    pxl_step_number(args, "percent", percent);
}

static const struct pxl_param contrast_stretch_params[] = {
    PXL_STRETCH_PARAMS(struct histogram_args),
    HISTOGRAM_CHANNELS_PARAM,
};

const struct pxl_op pxl_op_contrast_stretch = {
    .name = "contrast_stretch",
    .help = "Stretch the values to the full range, giving up some pixels at each end",
    .departures = HISTOGRAM_DEPARTURES " If the two ends cross, pixcl changes nothing and "
                                       "ImageMagick thresholds.",
    PXL_PARAMS(struct histogram_args, contrast_stretch_params),
    .lower = lower_contrast_stretch,
    PXL_STEP("-contrast-stretch", "BLACK[xWHITE][%]", .parse = pxl_parse_stretch,
             .help =
                 "Stretch the values to the full range, giving up some pixels at each end. WHITE "
                 "defaults to BLACK",
             .example = "-contrast-stretch 10%x5%"),
};

static pxl_picture lower_normalize(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct histogram_args *args = given;
    const struct histogram_args stretch = {
        .black = 2, .white = 1, .percent = true, .channels = args->channels};
    return lower_contrast_stretch(b, in, &stretch);
}

static const struct pxl_param channels_only_params[] = {
    HISTOGRAM_CHANNELS_PARAM,
};

const struct pxl_op pxl_op_normalize = {
    .name = "normalize",
    .help = "Stretch the values to the full range, giving up the darkest 2% and the lightest 1%",
    .departures = HISTOGRAM_DEPARTURES,
    PXL_PARAMS(struct histogram_args, channels_only_params),
    .lower = lower_normalize,
    PXL_STEP("-normalize", .example = "-normalize"),
};

static void fill_equalize(const struct pxl_survey *survey, const int64_t *totals, float *table)
{
    for (int i = 0; i < survey->tally_count; i++, totals += PXL_BINS, table += PXL_BINS) {
        const int64_t above_black = pxl_rect_area(survey->area) - totals[0];
        int64_t seen = -totals[0];
        for (int bin = 0; bin < PXL_BINS; bin++) {
            seen += totals[bin];
            table[bin] = above_black > 0 ? (float)((double)seen / (double)above_black) : -1;
        }
    }
}

static pxl_picture lower_equalize(struct pxl_builder *b, pxl_picture in, const void *given)
{
    /* A few stray values must not crowd all the others into one bin. */
    const struct histogram_args args = {0.001, 0.001, true,
                                        ((const struct histogram_args *)given)->channels};
    struct subjects subjects;
    find_subjects(b, in, &args, &subjects);
    struct pxl_distinct *lanes = &subjects.lanes;
    struct pxl_survey *survey = &subjects.survey;
    survey->fill = fill_equalize;

    pxl_value inputs[4][3];
    for (int i = 0; i < lanes->count; i++) {
        inputs[i][0] = lanes->values[i];
        inputs[i][1] = subjects.shares[i];
        inputs[i][2] = pxl_constant((float)histogram_of_lane(survey, i));
    }
    struct pxl_call call = PXL_CALL(look_up_bin, (float)(survey->tally_count - 1));
    call.table_length = (size_t)survey->tally_count * PXL_BINS;
    call.survey = survey;
    pxl_point_each(b, call, (const pxl_value *)inputs, lanes->count, lanes->values);
    return changed_picture(b, &subjects);
}

const struct pxl_op pxl_op_equalize = {
    .name = "equalize",
    .help = "Spread the values so that the histogram is flat",
    .departures = HISTOGRAM_DEPARTURES,
    PXL_PARAMS(struct histogram_args, channels_only_params),
    .lower = lower_equalize,
    PXL_STEP("-equalize", .example = "-equalize"),
};
