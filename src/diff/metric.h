/* Metrics: each builds a graph that judges every pixel of two pictures. */
#ifndef PXL_DIFF_METRIC_H
#define PXL_DIFF_METRIC_H

#include "graph/cores.h"
#include "graph/picture.h"

/* What a metric is given. */
struct pxl_metric_input {
    pxl_picture sides[2]; /* the baseline and the test, straight; from 0 to 1, but for a score */
    struct pxl_rect area; /* where they overlap */
    double threshold;
    bool include_aa;
};

/* What it says of a pixel. All three must be zero wherever the pictures are equal within the
 * metric's `spread`, which is what lets equal rows be skipped. */
struct pxl_judgement {
    pxl_value counted; /* 1 or 0; it starts as whether any sample differs */
    pxl_value excused; /* 1 or 0 */
    pxl_value loss;    /* for a score: from 0 to 8, or more for floats past full scale */
};

struct pxl_metric {
    void (*judge)(struct pxl_builder *b, const struct pxl_metric_input *pair,
                  struct pxl_judgement *pixel);
    /* How far a change reaches in its results; so wide a margin is not scored. It is 0 if equal
     * pixels never count, however far the metric reads. */
    int spread;

    /* The score, or NaN for one that is better than any number. NULL if the metric only counts. */
    double (*score)(double mean_loss);

    double least_threshold, most_threshold; /* equal if it takes none */
};

extern const struct pxl_metric pxl_metric_pixelmatch, pxl_metric_oklab, pxl_metric_perceptual,
    pxl_metric_psnr, pxl_metric_ssim;

/* Lists the baseline's four channels and then the test's. */
static inline void pxl_both_channels(const struct pxl_metric_input *pair, pxl_value out[8])
{
    memcpy(out, pair->sides[0].ch, sizeof pair->sides[0].ch);
    memcpy(out + 4, pair->sides[1].ch, sizeof pair->sides[1].ch);
}

#endif
