#include "ops/photo/rank.h"

#include <math.h>

#include "graph/cores.h"
#include "ops/core/op.h"
#include "ops/photo/rank.maths.h"

enum kind { MEDIAN, MINIMUM, MAXIMUM, MEAN, GRADIENT };

struct statistic_args {
    enum kind kind;
    int width, height;
    unsigned channels;
};

struct pxl_rect pxl_centered_window(int width, int height)
{
    return pxl_rect_shift(pxl_rect_sized(PXL_MAX(width, 1), PXL_MAX(height, 1)), -(width / 2),
                          -(height / 2));
}

static struct pxl_axis box_axis(struct pxl_builder *b, int first, int taps)
{
    float *weights = PXL_SCRATCH(b, float, taps);
    for (int i = 0; weights && i < taps; i++)
        weights[i] = 1.0f / (float)taps;
    return (struct pxl_axis){taps, first, 1, weights};
}

pxl_quad pxl_fold_window(struct pxl_builder *b, const pxl_picture *picture, struct pxl_rect window,
                         enum pxl_fold fold)
{
    const struct pxl_separable box = {box_axis(b, window.x0, pxl_rect_width(window)),
                                      box_axis(b, window.y0, pxl_rect_height(window)), fold};
    pxl_quad out = pxl_quad_of(picture);
    pxl_separable(b, box, pxl_clamped_border(pxl_bounds(picture)), out.ch,
                  out.ch[PXL_A].node ? 4 : 3, out.ch);
    return out;
}

/* The stage for the median of `count` values, and the values at both extremes that fill its other
 * inputs. Of an even count, that leaves the upper of the middle two. NULL after a refusal. */
static const struct pxl_stage *median_stage(struct pxl_builder *b, int count,
                                            pxl_value padding[PXL_MAX_LANES])
{
    const struct pxl_stage *stage = count <= 9    ? &stage_median_of_9
                                    : count <= 25 ? &stage_median_of_25
                                                  : &stage_median_of_49;
    if (count > stage->inputs)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "a median of %d values is past the limit of %d", count,
                   stage->inputs);
    for (int i = 0; i < stage->inputs - count; i++)
        padding[i] = pxl_constant(i % 2 ? -1e30f : 1e30f);
    return pxl_failed(b) ? NULL : stage;
}

pxl_quad pxl_median_of(struct pxl_builder *b, const pxl_quad *quads, int count)
{
    pxl_value inputs[PXL_MAX_LANES];
    const struct pxl_stage *stage = median_stage(b, count, inputs);
    pxl_quad out = quads[0];
    for (int c = PXL_R; stage && c <= PXL_A; c++) {
        bool as_red = c != PXL_R;
        for (int i = 0; i < count; i++) {
            inputs[stage->inputs - count + i] = quads[i].ch[c];
            as_red &= pxl_same_value(quads[i].ch[c], quads[i].ch[PXL_R]);
        }
        out.ch[c] = as_red ? out.ch[PXL_R] : pxl_point1(b, (struct pxl_call){stage}, inputs);
    }
    return out;
}

static pxl_quad median(struct pxl_builder *b, const pxl_picture *in, struct pxl_rect window)
{
    const int width = pxl_rect_width(window), count = width * pxl_rect_height(window);
    pxl_value padding[PXL_MAX_LANES];
    const struct pxl_stage *stage = median_stage(b, count, padding);
    pxl_quad out = pxl_quad_of(in);
    if (!stage)
        return out;
    struct pxl_tap taps[PXL_MAX_LANES];
    for (int i = 0; i < count; i++)
        taps[i] = (struct pxl_tap){window.x0 + i % width, window.y0 + i / width};
    const struct pxl_window filter = {{stage}, taps, count, padding, stage->inputs - count};
    struct pxl_distinct lanes;
    pxl_distinct_find(&lanes, out.ch, out.ch[PXL_A].node ? 4 : 3);
    pxl_make_finite(b, lanes.values, lanes.count, lanes.values);
    const int at_once = PXL_MAX_LANES / stage->inputs;
    for (int i = 0; i < lanes.count; i += at_once)
        pxl_window(b, filter, pxl_clamped_border(pxl_bounds(in)), lanes.values + i,
                   PXL_MIN(at_once, lanes.count - i), lanes.values + i);
    pxl_distinct_spread(&lanes, out.ch);
    return out;
}

static pxl_picture lower_statistic(struct pxl_builder *b, pxl_picture in, const void *given)
{
    static const enum pxl_fold folds[] = {[MINIMUM] = PXL_FOLD_MIN,
                                          [MAXIMUM] = PXL_FOLD_MAX,
                                          [MEAN] = PXL_FOLD_SUM,
                                          [GRADIENT] = PXL_FOLD_MAX};
    const struct statistic_args *args = given;
    const struct pxl_rect window = pxl_centered_window(args->width, args->height);
    in = pxl_straight(b, in);
    pxl_quad out = args->kind == MEDIAN ? median(b, &in, window)
                                        : pxl_fold_window(b, &in, window, folds[args->kind]);
    if (args->kind == GRADIENT)
        out = pxl_multiply_add(b, pxl_fold_window(b, &in, window, PXL_FOLD_MIN), pxl_flat(-1), out);
    return pxl_with_quad(
        b, in, out, args->kind == GRADIENT ? pxl_sparing_alpha(args->channels) : args->channels);
}

static void parse_median(struct pxl_step_args *args, const char *const *words)
{
    double sides[2];
    if (!pxl_step_scan(args, words[0], sides, COUNT(sides), NULL))
        return;
    pxl_step_number(args, "width", floor(sides[0]));
    pxl_step_number(args, "height", floor(isnan(sides[1]) ? sides[0] : sides[1]));
}

static void parse_statistic(struct pxl_step_args *args, const char *const *words)
{
    pxl_step_text(args, "kind", words[0]);
    parse_median(args, words + 1);
}

static const struct pxl_keyword kinds[] = {{"Median", MEDIAN},     {"Minimum", MINIMUM},
                                           {"Maximum", MAXIMUM},   {"Mean", MEAN},
                                           {"Gradient", GRADIENT}, {0}};

static const struct pxl_param statistic_params[] = {
    {"kind", &pxl_choice, offsetof(struct statistic_args, kind), .keywords = kinds,
     .initial = "Median", .help = "Gradient is the maximum less the minimum"},
    PXL_WINDOW_PARAMS(struct statistic_args, "3"),
    PXL_CHANNELS_PARAM(struct statistic_args),
};

static const struct pxl_step statistic_steps[] = {
    {"-median", "W[xH]", .parse = parse_median,
     .help = "Replace each value by the median around it", .example = "-median 3"},
    {"-statistic", "KIND W[xH]", .words = 2, .parse = parse_statistic,
     .example = "-statistic Minimum 5x3"},
};

const struct pxl_op pxl_op_statistic = {
    .name = "statistic",
    .help = "Replace each value by the median, the mean or an extreme of a window around it",
    .departures = "A median's window has at most 49 pixels. Gradient changes alpha only when "
                  "-channel names it.",
    PXL_PARAMS(struct statistic_args, statistic_params),
    .lower = lower_statistic,
    .hides = true,
    PXL_STEPS(statistic_steps),
};
