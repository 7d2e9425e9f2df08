/* A wide filter k is replaced by up * m * down, where `down` and `up` are cubic B-splines at a
 * whole factor and m is the short filter that brings the three closest to k by least squares. The
 * error of the result is then measured, not assumed. m may be wide itself, so this recurses. */
#include "ops/core/smooth.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_TAPS = 25, /* a shorter filter is as fast when it is run directly */
    SPLINE_TAPS = 4, /* at the small scale */
    GRAM_REACH = 6,  /* two splines' overlaps, twice */
    FIT_SWEEPS = 60,
};

/* The filter's standard deviation at the small scale must be at least this, or it rings. */
#define LEAST_SPREAD 1.7

struct reduction {
    int factor;
    struct pxl_axis small;
    double error;
};

double pxl_smooth_tolerance(enum pxl_sample depth)
{
    return depth == PXL_U8 ? 0.5 / 255 : 2.0 / 65535;
}

static double spline(double t)
{
    const double far = fmax(2 - fabs(t), 0), near = fmax(1 - fabs(t), 0);
    return (far * far * far - 4 * near * near * near) / 6;
}

/* The weight of a pixel `offset` away from a small pixel's centre, when shrinking. */
static double down_weight(int offset, int factor)
{
    return spline((double)offset / factor) / factor;
}

/* Two shrinking splines' overlap, at distances up to 4 * factor. */
static void overlaps(int factor, double *overlap)
{
    for (int distance = 0; distance <= SPLINE_TAPS * factor; distance++) {
        overlap[distance] = 0;
        for (int i = -2 * factor; i <= 2 * factor; i++)
            overlap[distance] += down_weight(i, factor) * down_weight(i + distance, factor);
    }
}

static double weight_at(const struct pxl_axis *axis, int offset)
{
    const int k = offset - axis->first;
    return k >= 0 && k < axis->taps ? axis->weights[k] : 0;
}

static double spread(const struct pxl_axis *axis)
{
    double mean = 0, square = 0;
    for (int k = 0; k < axis->taps; k++) {
        mean += (double)axis->weights[k] * k;
        square += (double)axis->weights[k] * k * k;
    }
    return sqrt(fmax(square - mean * mean, 0));
}

/* Solves the normal equations for m, by Gauss-Seidel, with no weight below `least`. */
static struct pxl_axis fit(struct pxl_builder *b, const struct pxl_axis *axis, int factor,
                           double least)
{
    double overlap[SPLINE_TAPS * 4 + 1], gram[GRAM_REACH + 1] = {0};
    overlaps(factor, overlap);
    for (int i = -3; i <= 3; i++)
        for (int j = -3; j <= 3; j++)
            if (i + j >= 0)
                gram[i + j] +=
                    factor * factor * overlap[abs(i) * factor] * overlap[abs(j) * factor];

    const int first = pxl_floor_div(axis->first, factor) - 1;
    const int taps = pxl_ceil_div(axis->first + axis->taps - 1, factor) + 2 - first;
    double *wanted = PXL_SCRATCH(b, double, taps), *m = PXL_SCRATCH(b, double, taps);
    float *weights = PXL_SCRATCH(b, float, taps);
    if (pxl_failed(b))
        return pxl_identity_axis;
    for (int j = 0; j < taps; j++) {
        for (int d = -SPLINE_TAPS * factor; d <= SPLINE_TAPS * factor; d++)
            wanted[j] += factor * overlap[abs(d)] * weight_at(axis, (first + j) * factor + d);
        m[j] = wanted[j];
    }
    double total = 0;
    for (int sweep = 0; sweep < FIT_SWEEPS; sweep++) {
        total = 0;
        for (int j = 0; j < taps; j++) {
            double residual = wanted[j];
            for (int i = PXL_MAX(j - GRAM_REACH, 0); i <= PXL_MIN(j + GRAM_REACH, taps - 1); i++)
                residual -= gram[abs(i - j)] * m[i];
            m[j] = fmax(m[j] + residual / gram[0], least);
            total += m[j];
        }
    }
    for (int j = 0; j < taps; j++)
        weights[j] = (float)(m[j] / total);
    struct pxl_axis small = {taps, first, 1, weights};
    while (small.taps > 1 && small.weights[small.taps - 1] == 0)
        small.taps--;
    for (; small.taps > 1 && small.weights[0] == 0; small.weights++, small.first++)
        small.taps--;
    return small;
}

/* The most that any picture's result can be off. Both filters sum to 1, so that is half the sum of
 * their differences, at the worst of the output's phases. */
static double worst_error(const struct pxl_axis *axis, const struct pxl_axis *small, int factor)
{
    double splines[4][SPLINE_TAPS], worst = 0;
    for (int phase = 0; phase < factor; phase++)
        for (int i = 0; i < SPLINE_TAPS; i++)
            splines[phase][i] = spline((double)phase / factor + 1 - i);

    for (int phase = 0; phase < factor; phase++) {
        double difference = 0;
        for (int cell = small->first - 4; cell < small->first + small->taps + 4; cell++) {
            for (int from = 0; from < factor; from++) {
                double weight = 0;
                for (int up = 0; up < SPLINE_TAPS; up++)
                    for (int down = 0; down < SPLINE_TAPS; down++)
                        weight += splines[phase][up] * weight_at(small, cell + down - up) *
                                  splines[from][down];
                difference += fabs(weight / factor - weight_at(axis, cell * factor + from - phase));
            }
        }
        worst = fmax(worst, difference / 2);
    }
    return worst;
}

static struct reduction reduce(struct pxl_builder *b, const struct pxl_smooth *filter,
                               const struct pxl_axis *axis)
{
    for (int factor = 4; factor > 1 && axis->taps >= LEAST_TAPS; factor--) {
        if (spread(axis) < LEAST_SPREAD * factor)
            continue;
        const struct pxl_axis small = fit(b, axis, factor, filter->may_ring ? -INFINITY : 0);
        const double error = worst_error(axis, &small, factor);
        if (error <= filter->tolerance / 2)
            return (struct reduction){factor, small, error};
    }
    return (struct reduction){1, *axis, 0};
}

static struct pxl_runs spline_runs(struct pxl_builder *b, int low, int high, int factor,
                                   bool enlarges)
{
    if (factor == 1)
        return pxl_identity_runs(b, low, high);
    const int length = high - low, taps = enlarges ? SPLINE_TAPS : SPLINE_TAPS * factor - 1;
    int *starts = PXL_SCRATCH(b, int, length);
    float *weights = PXL_SCRATCH(b, float, (size_t)length *(size_t)taps);
    for (int i = 0; starts && weights && i < length; i++) {
        const int at = low + i;
        float *run = weights + (ptrdiff_t)i * taps;
        starts[i] = enlarges ? pxl_floor_div(at, factor) - 1 : at * factor - taps / 2;
        for (int k = 0; k < taps; k++) {
            if (i >= factor) /* the weights repeat */
                run[k] = run[k - factor * taps];
            else
                run[k] = (float)(enlarges ? spline((double)at / factor - (starts[i] + k))
                                          : down_weight(k - taps / 2, factor));
        }
    }
    return (struct pxl_runs){low, length, taps, starts, weights};
}

/* One direction of the three passes. */
struct direction {
    struct pxl_runs down, up;
    int low, high; /* what the enlargement reads */
};

static struct direction lay_out(struct pxl_builder *b, const struct reduction *reduction,
                                enum pxl_edge edge, int area_low, int area_high, int domain_low,
                                int domain_high)
{
    const int factor = reduction->factor;
    struct direction direction = {
        .up = spline_runs(b, area_low, area_high, factor, true),
        .low = pxl_floor_div(area_low, factor) - 1,
        .high = pxl_floor_div(area_high - 1, factor) + 3,
    };
    int low = direction.low + reduction->small.first;
    int high = direction.high + reduction->small.first + reduction->small.taps - 1;
    /* Two small pixels beyond a clamped edge nothing changes any more, so they can be clamped to.
     */
    if (edge == PXL_EDGE_CLAMP) {
        const int first = pxl_floor_div(domain_low, factor) - 2,
                  last = pxl_ceil_div(domain_high, factor) + 2;
        low = PXL_CLAMP(low, first, last);
        high = PXL_CLAMP(high, low + 1, last + 1);
    }
    direction.down = spline_runs(b, low, high, factor, false);
    return direction;
}

void pxl_smooth(struct pxl_builder *b, struct pxl_smooth filter, const pxl_value *in, int count,
                pxl_value *out)
{
    const struct reduction x = reduce(b, &filter, &filter.x);
    const struct reduction y = reduce(b, &filter, &filter.y);
    const struct pxl_rect area = filter.area, domain = filter.border.domain;
    if ((x.factor == 1 && y.factor == 1) || pxl_rect_empty(area) || pxl_failed(b)) {
        pxl_separable(b, (struct pxl_separable){filter.x, filter.y, PXL_FOLD_SUM}, filter.border,
                      in, count, out);
        return;
    }
    const struct direction across =
        lay_out(b, &x, filter.border.x, area.x0, area.x1, domain.x0, domain.x1);
    const struct direction down =
        lay_out(b, &y, filter.border.y, area.y0, area.y1, domain.y0, domain.y1);
    const struct pxl_rect shrunk = {across.down.origin, down.down.origin,
                                    across.down.origin + across.down.length,
                                    down.down.origin + down.down.length};
    const struct pxl_smooth small = {
        .x = x.small,
        .y = y.small,
        .border = pxl_clamped_border(shrunk),
        .area = {across.low, down.low, across.high, down.high},
        .tolerance = filter.tolerance - x.error - y.error,
        .may_ring = filter.may_ring,
    };
    pxl_resample(b, (struct pxl_resample){across.down, down.down}, filter.border, in, count, out);
    pxl_smooth(b, small, out, count, out);
    pxl_resample(b, (struct pxl_resample){across.up, down.up}, PXL_OPEN_BORDER, out, count, out);
}
