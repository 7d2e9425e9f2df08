/* Yee's perceptual metric (2004), for a 45 degree field of view and white at 100 cd/m^2. */
#include <math.h>

#include "diff/metric.h"
#include "diff/perceptual.maths.h"

#define FIELD_DEGREES (2 * tan(M_PI / 8) * 180 / M_PI)
#define WHITE 100.0
#define PEAK_FREQUENCY 3.248

/* Past this weight any contrast at all gives the largest factor, and floats would overflow. */
#define HEAVIEST_BAND 1e18

enum { BLUR_RADIUS = 2 };

/* Contrast sensitivity under white, but for a constant factor. */
static double sensitivity(double frequency)
{
    const double d = exp(-0.3 * pow(1 + 100 / WHITE, 0.15) * frequency);
    return frequency * sqrt(d * (d + 0.06));
}

static struct diff_visible bands_for(int width)
{
    struct diff_visible bands;
    for (int i = 0; i < DIFF_BANDS; i++) {
        const double frequency = ldexp(width / FIELD_DEGREES, -(i + 1));
        bands.frequencies[i] = (float)frequency;
        bands.weights[i] = (float)(1 / fmax(sensitivity(frequency) / sensitivity(PEAK_FREQUENCY),
                                            1 / HEAVIEST_BAND));
    }
    return bands;
}

static pxl_value visible_over(struct pxl_builder *b, const struct pxl_metric_input *pair,
                              float backdrop)
{
    pxl_value old[3], new[3], inputs[2 * DIFF_LEVELS + 4];
    pxl_point(b, PXL_CALL(diff_light, backdrop), pair->sides[0].ch, old);
    pxl_point(b, PXL_CALL(diff_light, backdrop), pair->sides[1].ch, new);
    memcpy(inputs + COUNT(inputs) - 4, PXL_VALUES(old[1], old[2], new[1], new[2]),
           4 * sizeof *inputs);

    static const float weights[] = {0.05f, 0.25f, 0.4f, 0.25f, 0.05f};
    const struct pxl_axis axis = {COUNT(weights), -BLUR_RADIUS, 1, weights};
    const struct pxl_border border = {pair->area, PXL_EDGE_FOLD, PXL_EDGE_FOLD};
    pxl_value level[2] = {old[0], new[0]};
    for (int i = 0; i < DIFF_LEVELS; i++) {
        if (i > 0)
            pxl_separable(b, (struct pxl_separable){axis, axis}, border, level, 2, level);
        inputs[i] = level[0];
        inputs[DIFF_LEVELS + i] = level[1];
    }

    const struct diff_visible bands = bands_for(pair->area.x1);
    return pxl_point1(b, (struct pxl_call){&stage_diff_visible, &bands}, inputs);
}

/* The model's backdrop is black, which hides a change in the alpha of anything blackish. */
static void judge_visible(struct pxl_builder *b, const struct pxl_metric_input *pair,
                          struct pxl_judgement *pixel)
{
    pixel->counted = visible_over(b, pair, 0);
    if (pxl_same_value(pair->sides[0].ch[PXL_A], pair->sides[1].ch[PXL_A]))
        return;
    pxl_value inputs[10] = {[8] = pixel->counted, visible_over(b, pair, 255)};
    pxl_both_channels(pair, inputs);
    pixel->counted = pxl_point1(b, PXL_PLAIN(diff_over_either), inputs);
}

const struct pxl_metric pxl_metric_perceptual = {.judge = judge_visible};
