#include "ops/photo/rank.h"

#include <math.h>

#include "graph/cores.h"
#include "graph/median.h"
#include "ops/core/op.h"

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

static bool check_median(struct pxl_builder *b, int64_t count)
{
    const int most = PXL_LARGEST_MEDIAN * PXL_LARGEST_MEDIAN;
    if (count > most)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "a median of %lld values is past the limit of %d",
                   (long long)count, most);
    return !pxl_failed(b);
}

pxl_quad pxl_median_of(struct pxl_builder *b, const pxl_quad *quads, int count)
{
    if (!check_median(b, count))
        return quads[0];
    const struct pxl_stage *stage = pxl_median_stage(count);
    pxl_value inputs[PXL_MAX_LANES];
    for (int i = count; i < stage->inputs; i++)
        inputs[i] = pxl_constant(pxl_median_padding(i - count));
    pxl_quad out = quads[0];
    for (int c = PXL_R; c <= PXL_A; c++) {
        bool as_red = c != PXL_R;
        for (int i = 0; i < count; i++) {
            inputs[i] = quads[i].ch[c];
            as_red &= pxl_same_value(quads[i].ch[c], quads[i].ch[PXL_R]);
        }
        out.ch[c] = as_red ? out.ch[PXL_R] : pxl_point1(b, (struct pxl_call){stage}, inputs);
    }
    return out;
}

static pxl_quad median(struct pxl_builder *b, const pxl_picture *in, struct pxl_rect window)
{
    pxl_quad out = pxl_quad_of(in);
    if (check_median(b, pxl_rect_area(window)))
        pxl_median(b, window, pxl_clamped_border(pxl_bounds(in)), out.ch,
                   out.ch[PXL_A].node ? 4 : 3, out.ch);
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
