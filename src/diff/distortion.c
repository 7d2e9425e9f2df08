#include "diff/distortion.h"

#include <math.h>

#include "diff/distortion.maths.h"
#include "diff/metric.h"
#include "engine/render.h"
#include "ops/compare/pair.h"
#include "ops/core/fuzz.h"

struct measuring {
    struct pxl_builder *b;
    pixcl_context *context;
    struct pxl_pair pair;
    struct pxl_distortion *out;
};

struct product {
    pxl_value factors[2];
};

static struct product just(pxl_value value)
{
    return (struct product){{value, pxl_constant(1)}};
}

static void tally(const struct measuring *m, const struct pxl_goal *goal, int64_t *totals)
{
    if (!pxl_failed(m->b))
        pxl_render_into(m->context, goal, NULL, totals, &m->b->error);
}

static void find_means(const struct measuring *m, const struct product *products, int count,
                       double *means)
{
    enum { AT_ONCE = PXL_MAX_TALLIES / 2 };
    for (; count > 0; count -= AT_ONCE, products += AT_ONCE, means += AT_ONCE) {
        struct pxl_goal goal = {pxl_bounds(m->pair.sides)};
        for (int i = 0; i < PXL_MIN(count, AT_ONCE); i++) {
            pxl_value digits[2];
            pxl_point(m->b, PXL_PLAIN(distortion_digits), products[i].factors, digits);
            for (int d = 0; d < 2; d++)
                goal.tallies[goal.tally_count++] = (struct pxl_tally){PXL_TALLY_SUM, digits[d]};
        }
        int64_t totals[AT_ONCE][2] = {0};
        tally(m, &goal, (int64_t *)totals);
        for (int i = 0; i < PXL_MIN(count, AT_ONCE); i++)
            means[i] = ((double)totals[i][0] + (double)totals[i][1] / DISTORTION_UNIT) /
                       DISTORTION_UNIT / m->out->area;
    }
}

/* Each channel's mean, and the mean of those. */
static void average(const struct measuring *m, const struct product *products)
{
    double means[4];
    find_means(m, products, m->out->count, means);
    for (int i = 0; i < m->out->count; i++) {
        m->out->each[i].value = means[i];
        m->out->all += means[i] / m->out->count;
    }
}

static void average_gaps(const struct measuring *m, bool squared)
{
    struct product products[4];
    for (int i = 0; i < m->out->count; i++)
        products[i] =
            (struct product){{m->pair.gaps[i], squared ? m->pair.gaps[i] : pxl_constant(1)}};
    average(m, products);
    /* ImageMagick divides by the first picture's channels, even by one that it did not compare. */
    if (m->out->count % 2 && m->pair.sides[0].has_alpha && !m->pair.sides[1].has_alpha)
        m->out->all *= m->out->count / (m->out->count + 1.0);
}

static void map_results(struct pxl_distortion *out, double (*function)(double))
{
    for (int i = 0; i < out->count; i++)
        out->each[i].value = function(out->each[i].value);
    out->all = function(out->all);
}

static double share_of_best_psnr(double squared_error)
{
    return fmin(10 * log10(1 / squared_error) / PXL_BEST_PSNR, 1);
}

static void count_differences(const struct measuring *m)
{
    const int count = m->out->count;
    struct pxl_goal goal = {pxl_bounds(m->pair.sides), .tally_count = count + 1};
    for (int i = 0; i <= count; i++)
        goal.tallies[i] =
            (struct pxl_tally){PXL_TALLY_SUM, i < count ? m->pair.exceeds[i] : m->pair.differs};
    int64_t totals[5] = {0};
    tally(m, &goal, totals);
    for (int i = 0; i < count; i++)
        m->out->each[i].value = (double)totals[i] / m->out->area;
    m->out->all = (double)totals[count] / m->out->area;
}

static void find_peaks(const struct measuring *m)
{
    const float scale = 65535 * 256; /* which makes code values whole */
    struct pxl_goal goal = {pxl_bounds(m->pair.sides), .tally_count = m->out->count};
    for (int i = 0; i < m->out->count; i++)
        goal.tallies[i] = (struct pxl_tally){
            PXL_TALLY_MAX, pxl_point1(m->b, PXL_CALL(distortion_line, scale), &m->pair.gaps[i])};
    int64_t totals[4] = {0};
    tally(m, &goal, totals);
    for (int i = 0; i < m->out->count; i++) {
        m->out->each[i].value = (double)totals[i] / scale;
        m->out->all = fmax(m->out->all, m->out->each[i].value);
    }
}

static void average_past_fuzz(const struct measuring *m)
{
    const int count = m->out->count;
    struct product products[8];
    for (int i = 0; i < count; i++) {
        const pxl_value gap = m->pair.gaps[i], exceeds = m->pair.exceeds[i];
        products[i] = (struct product){
            {gap, pxl_point1(m->b, PXL_PLAIN(distortion_product), PXL_VALUES(gap, exceeds))}};
        products[count + i] = just(exceeds);
    }
    double means[8], share = 0;
    find_means(m, products, 2 * count, means);
    for (int i = 0; i < count; i++)
        share += means[count + i];
    for (int i = 0; i < count && share > 0; i++)
        m->out->all += m->out->each[i].value = means[i] / share;
}

static pxl_value limited(struct pxl_builder *b, pxl_value value, double less)
{
    return pxl_point1(b, PXL_CALL(distortion_line, 1, (float)-less), &value);
}

/* The moments are the means of xy, xx, yy and the gap. */
static double uncorrelated(const double moments[4])
{
    const double spread = sqrt(moments[1] * moments[2]);
    return moments[3] == 0 ? 0 : spread > 0 ? fmax((1 - moments[0] / spread) / 2, 0) : 0.5;
}

/* ImageMagick takes the mean of the straight values from the premultiplied ones. */
static void correlate(const struct measuring *m)
{
    const int count = m->out->count;
    struct product straight[8], products[4][4];
    for (int i = 0; i < 2 * count; i++)
        straight[i] =
            just(limited(m->b, m->pair.sides[i / count].ch[m->pair.channels[i % count]], 0));
    double means[8], moments[4][4], pooled[4] = {0};
    find_means(m, straight, 2 * count, means);
    const pxl_picture first = pxl_premultiplied(m->b, m->pair.sides[0]);
    const pxl_picture second = pxl_premultiplied(m->b, m->pair.sides[1]);
    for (int i = 0; i < count; i++) {
        const pxl_value x = limited(m->b, first.ch[m->pair.channels[i]], means[i]);
        const pxl_value y = limited(m->b, second.ch[m->pair.channels[i]], means[count + i]);
        products[i][0] = (struct product){{x, y}};
        products[i][1] = (struct product){{x, x}};
        products[i][2] = (struct product){{y, y}};
        products[i][3] = just(m->pair.gaps[i]);
    }
    find_means(m, (const struct product *)products, 4 * count, (double *)moments);
    for (int i = 0; i < count; i++) {
        m->out->each[i].value = uncorrelated(moments[i]);
        for (int k = 0; k < 4; k++)
            pooled[k] += moments[i][k];
    }
    m->out->all = uncorrelated(pooled);
}

/* Each straight channel is judged as an opaque grey picture. */
static void compare_structure(const struct measuring *m)
{
    struct product losses[4];
    for (int i = 0; i < m->out->count; i++) {
        struct pxl_metric_input input = {.area = pxl_bounds(m->pair.sides)};
        for (int side = 0; side < 2; side++) {
            const pxl_value v = limited(m->b, m->pair.sides[side].ch[m->pair.channels[i]], 0);
            input.sides[side] =
                (pxl_picture){.ch = {v, v, v, pxl_constant(1)}, .depth = m->pair.sides[side].depth};
        }
        struct pxl_judgement pixel = {.counted = pxl_constant(1)};
        pxl_metric_ssim.judge(m->b, &input, &pixel);
        losses[i] = (struct product){{pixel.loss, pxl_constant(1.0f / 3 / 2)}};
    }
    average(m, losses);
}

static void measure(const struct measuring *m, enum pxl_distortion_metric metric)
{
    switch (metric) {
    case PXL_DISTORTION_AE:
        count_differences(m);
        break;
    case PXL_DISTORTION_PAE:
        find_peaks(m);
        break;
    case PXL_DISTORTION_FUZZ:
        average_past_fuzz(m);
        break;
    case PXL_DISTORTION_NCC:
        correlate(m);
        break;
    case PXL_DISTORTION_DSSIM:
        compare_structure(m);
        break;
    default:
        average_gaps(m, metric != PXL_DISTORTION_MAE);
    }
    if (metric == PXL_DISTORTION_RMSE || metric == PXL_DISTORTION_PSNR)
        map_results(m->out, metric == PXL_DISTORTION_RMSE ? sqrt : share_of_best_psnr);
}

struct distortion_args {
    double fuzz;
    unsigned channels;
};

static const struct pxl_param params[] = {
    PXL_FUZZ_PARAM(struct distortion_args),
    PXL_CHANNELS_PARAM(struct distortion_args),
};

pixcl_status pxl_measure_distortion(const pixcl_image *first, const pixcl_image *second,
                                    enum pxl_distortion_metric metric, const pixcl_arg *args,
                                    size_t arg_count, struct pxl_distortion *out, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(first->context);
    struct distortion_args given = {0};
    pxl_bind(&b, params, COUNT(params), args, arg_count, &given);
    if (pxl_is_gray(&first->picture) && pxl_is_gray(&second->picture) &&
        given.channels & 1 << PXL_R)
        given.channels &= 1 << PXL_R | 1 << PXL_A;
    const struct measuring m = {&b, first->context,
                                pxl_pair_up(&b, first->picture,
                                            pxl_in_scale_of(&b, second->picture, &first->picture),
                                            given.channels, given.fuzz),
                                out};
    *out = (struct pxl_distortion){.count = m.pair.channel_count,
                                   .area = (double)pxl_rect_area(pxl_bounds(m.pair.sides))};
    for (int i = 0; i < out->count; i++)
        out->each[i].channel = m.pair.channels[i];
    if (!pxl_failed(&b))
        measure(&m, metric);
    return pxl_builder_finish(&b, err);
}
