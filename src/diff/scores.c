/* PSNR, and SSIM after Wang, Bovik, Sheikh and Simoncelli (2004). */
#include <math.h>

#include "diff/metric.h"
#include "diff/scores.maths.h"

#define SSIM_SIGMA 1.5

enum { SSIM_RADIUS = 5, SSIM_TAPS = 2 * SSIM_RADIUS + 1 };

/* Each colour channel's difference and sum, and then their squares. */
static void find_moments(struct pxl_builder *b, const struct pxl_metric_input *pair,
                         pxl_value differs, pxl_value moments[3][4])
{
    const pxl_picture *old = &pair->sides[0], *new = &pair->sides[1];
    const bool whole = old->depth != PXL_F32 && new->depth != PXL_F32;
    for (int c = PXL_R; c <= PXL_B; c++) {
        if (c > PXL_R && pxl_is_gray(old) && pxl_is_gray(new)) {
            memcpy(moments[c], moments[PXL_R], sizeof moments[c]);
            continue;
        }
        pxl_point(b, PXL_CALL(diff_over_white, whole ? PXL_ROUNDER : 0),
                  PXL_VALUES(old->ch[c], old->ch[PXL_A], new->ch[c], new->ch[PXL_A], differs),
                  moments[c]);
        pxl_point_each(b, PXL_PLAIN(diff_square), moments[c], 2, &moments[c][2]);
        for (int k = 0; whole && k < 4; k++)
            if (moments[c][k].node)
                moments[c][k].node->finite = true;
    }
}

static void judge_squared_error(struct pxl_builder *b, const struct pxl_metric_input *pair,
                                struct pxl_judgement *pixel)
{
    pxl_value moments[3][4];
    find_moments(b, pair, pixel->counted, moments);
    pixel->loss = pxl_point1(b, PXL_PLAIN(diff_add3),
                             PXL_VALUES(moments[PXL_R][2], moments[PXL_G][2], moments[PXL_B][2]));
}

static double score_psnr(double mean_loss)
{
    return mean_loss > 0 ? 10 * log10(3 / mean_loss) : NAN;
}

const struct pxl_metric pxl_metric_psnr = {
    .judge = judge_squared_error, .score = score_psnr, .most_threshold = 1000};

static void judge_structure(struct pxl_builder *b, const struct pxl_metric_input *pair,
                            struct pxl_judgement *pixel)
{
    double bell[SSIM_TAPS], total = 0;
    for (int i = 0; i < SSIM_TAPS; i++)
        total += bell[i] = exp(-pow((i - SSIM_RADIUS) / SSIM_SIGMA, 2) / 2);
    float weights[SSIM_TAPS];
    for (int i = 0; i < SSIM_TAPS; i++)
        weights[i] = (float)(bell[i] / total);
    const struct pxl_axis axis = {SSIM_TAPS, -SSIM_RADIUS, 1, weights};

    pxl_value moments[3][4], means[3 * 4], losses[3];
    find_moments(b, pair, pixel->counted, moments);
    pxl_separable(b, (struct pxl_separable){axis, axis}, pxl_clamped_border(pair->area),
                  (const pxl_value *)moments, COUNT(means), means);
    pxl_point_each(b, PXL_PLAIN(diff_dissimilarity), means, 3, losses);
    pixel->loss = pxl_point1(b, PXL_PLAIN(diff_add3), losses);
}

static double score_ssim(double mean_loss)
{
    return 1 - mean_loss / 3;
}

const struct pxl_metric pxl_metric_ssim = {.judge = judge_structure,
                                           .spread = SSIM_RADIUS,
                                           .score = score_ssim,
                                           .least_threshold = -1,
                                           .most_threshold = 1};
