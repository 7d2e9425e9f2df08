/* The metrics that measure the distance between two colours, and excuse anti-aliased pixels as
 * Vysniauskas (2009) finds them. */
#include "diff/antialias.maths.h"
#include "diff/distance.maths.h"
#include "diff/metric.h"

/* The squared YIQ distance that a threshold of 1 stands for. */
#define LARGEST_YIQ 35215.0

/* Runs a stage on the 3x3 windows of `each` values of the baseline, and again for the test. */
static void look_around(struct pxl_builder *b, const struct pxl_metric_input *pair,
                        struct pxl_call call, const pxl_value *in, int each, pxl_value out[2])
{
    static const struct pxl_tap taps[DIFF_TAPS] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 0},
                                                   {0, 1},   {1, -1}, {1, 0},  {1, 1}};
    const struct pxl_window window = {call, taps, DIFF_TAPS, PXL_VALUES(pxl_x(b), pxl_y(b)), 2};
    pxl_window(b, window, pxl_clamped_border(pair->area), in, 2 * each, out);
}

static void excuse_antialiasing(struct pxl_builder *b, const struct pxl_metric_input *pair,
                                bool alpha_breaks_ties, struct pxl_judgement *pixel)
{
    if (pair->include_aa)
        return;
    enum { COLOUR, ALPHA, DARKNESS };
    pxl_value old[3], new[3], flat[2], sloped[2], verdict[2];
    pxl_point(b, PXL_PLAIN(diff_traits), pair->sides[0].ch, old);
    pxl_point(b, PXL_PLAIN(diff_traits), pair->sides[1].ch, new);
    /* An alpha that is the same everywhere tells nothing, and a zero costs nothing. */
    if (!pair->sides[0].ch[PXL_A].node)
        old[ALPHA] = pxl_constant(0);
    if (!pair->sides[1].ch[PXL_A].node)
        new[ALPHA] = pxl_constant(0);

    const float last_x = (float)(pair->area.x1 - 1), last_y = (float)(pair->area.y1 - 1);
    look_around(b, pair, PXL_CALL(diff_flat, last_x, last_y),
                PXL_VALUES(old[COLOUR], old[ALPHA], new[COLOUR], new[ALPHA]), 2, flat);
    const pxl_value both_flat = pxl_point1(b, PXL_PLAIN(diff_both), flat);

    if (!alpha_breaks_ties)
        old[ALPHA] = new[ALPHA] = pxl_constant(0);
    look_around(
        b, pair, PXL_CALL(diff_slope, last_x, last_y),
        PXL_VALUES(old[DARKNESS], old[ALPHA], both_flat, new[DARKNESS], new[ALPHA], both_flat), 3,
        sloped);
    pxl_point(b, PXL_PLAIN(diff_excuse), PXL_VALUES(pixel->counted, sloped[0], sloped[1]), verdict);
    pixel->counted = verdict[0];
    pixel->excused = verdict[1];
}

static void judge_yiq(struct pxl_builder *b, const struct pxl_metric_input *pair,
                      struct pxl_judgement *pixel)
{
    const double scaled = 255 * pair->threshold;
    pxl_value channels[8];
    pxl_both_channels(pair, channels);
    pixel->counted =
        pxl_point1(b, PXL_CALL(diff_yiq, (float)(LARGEST_YIQ * scaled * scaled)), channels);
    excuse_antialiasing(b, pair, false, pixel);
}

const struct pxl_metric pxl_metric_pixelmatch = {.judge = judge_yiq, .most_threshold = 1};

static void judge_oklab(struct pxl_builder *b, const struct pxl_metric_input *pair,
                        struct pxl_judgement *pixel)
{
    pxl_value over[7], colours[6];
    pxl_point(b, PXL_CALL(diff_backdrop, (uint32_t)pair->area.x1), PXL_VALUES(pxl_x(b), pxl_y(b)),
              &over[4]);
    for (int side = 0; side < 2; side++) {
        memcpy(over, pair->sides[side].ch, sizeof pair->sides[side].ch);
        pxl_point(b, PXL_PLAIN(diff_oklab), over, side ? &colours[3] : colours);
    }
    pixel->counted = pxl_point1(b, PXL_CALL(diff_hyab, (float)pair->threshold), colours);
    excuse_antialiasing(b, pair, true, pixel);
}

const struct pxl_metric pxl_metric_oklab = {.judge = judge_oklab, .most_threshold = 1};
