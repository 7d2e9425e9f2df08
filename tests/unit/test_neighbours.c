/* Medians and other statistics of a window, flat morphology, named kernels and the reliefs. */
#include <stdlib.h>

#include "support/formulas.h"

static double near(struct place p, int dx, int dy)
{
    return pixel_at(p.in, p.x + dx, p.y + dy)[p.c];
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double ranked(struct place p, int width, int height, int rank)
{
    double values[64];
    for (int i = 0; i < width * height; i++)
        values[i] = near(p, i % width - width / 2, i / width - height / 2);
    qsort(values, (size_t)width * (size_t)height, sizeof *values, ascending);
    return values[rank];
}

static double mean(struct place p, int width, int height)
{
    double sum = 0;
    for (int i = 0; i < width * height; i++)
        sum += ranked(p, width, height, i);
    return sum / (width * height);
}

/* The least, for a `sign` of -1, or else the greatest of `of` within a distance. */
static double in_disk(struct place p, double radius, int sign, double (*of)(struct place p))
{
    double most = -INFINITY;
    for (int dy = -(int)radius; dy <= (int)radius; dy++)
        for (int dx = -(int)radius; dx <= (int)radius; dx++)
            if (hypot(dx, dy) <= radius)
                most = fmax(
                    most, sign * of((struct place){p.in, PXL_CLAMP(p.x + dx, 0, p.in->width - 1),
                                                   PXL_CLAMP(p.y + dy, 0, p.in->height - 1), p.c}));
    return sign * most;
}

static double enhanced(struct place p)
{
    static const double weights[3][3] = {{80, 40, 10}, {40, 20, 8}, {10, 8, 5}};
    const double *own = pixel_at(p.in, p.x, p.y);
    double sum = 0, total = 0;
    for (int i = 0; i < 25; i++) {
        const int dx = i % 5 - 2, dy = i / 5 - 2;
        const double *other = pixel_at(p.in, p.x + dx, p.y + dy);
        const double distance = (4 + (own[0] + other[0]) / 2) * pow(own[0] - other[0], 2) +
                                (7 - (own[1] + other[1]) / 2) * pow(own[1] - other[1], 2) +
                                (5 - (own[2] + other[2]) / 2) * pow(own[2] - other[2], 2);
        const double weight = distance < 0.069 ? weights[abs(dy)][abs(dx)] : 0;
        sum += weight * other[p.c];
        total += weight;
    }
    return sum / total;
}

FORMULA(same, u)
FORMULA(median_3, ranked(p, 3, 3, 4))
FORMULA(median_2, ranked(p, 2, 2, 2))
FORMULA(median_5, ranked(p, 5, 5, 12))
FORMULA(median_7x5, ranked(p, 7, 5, 17))
FORMULA(range_3x4, ranked(p, 3, 4, 11) - ranked(p, 3, 4, 0))
FORMULA(mean_4, mean(p, 4, 4))
FORMULA(above_mean, u > mean(p, 5, 3) - 0.0501)
FORMULA(edges, 9 * (u - mean(p, 3, 3)))
FORMULA(eroded, in_disk(p, 2.5, -1, same))
FORMULA(dilated, in_disk(p, 2.5, 1, same))
FORMULA(top_hat, u - in_disk(p, 2.5, 1, eroded))
FORMULA(closed, in_disk(p, 2.5, -1, dilated))
FORMULA(outline, in_disk(p, 1, 1, same) - in_disk(p, 1, -1, same))
FORMULA(square_twice, ranked(p, 5, 5, 24))
FORMULA(spread_right, fmax(u, fmax(near(p, -1, 0), near(p, -2, 0))))
FORMULA(sobel_down, 0.5 + (near(p, -1, 1) + 2 * near(p, 0, 1) + near(p, 1, 1) - near(p, -1, -1) -
                           2 * near(p, 0, -1) - near(p, 1, -1)) /
                              8)
FORMULA(laplacian_added, 5 * u - near(p, -1, 0) - near(p, 1, 0) - near(p, 0, -1) - near(p, 0, 1))
FORMULA(ring_less_centre,
        ((near(p, -1, 0) + near(p, 1, 0) + near(p, 0, -1) + near(p, 0, 1)) +
         exp(-0.5) * (near(p, -1, -1) + near(p, 1, 1) + near(p, 1, -1) + near(p, -1, 1))) /
                (4 + 4 * exp(-0.5)) -
            u)

static void windows_match_their_formulas(void **state)
{
    (void)state;
    static const struct formula formulas[] = {
        {"-median 3", median_3},
        {"-median 2", median_2},
        {"-median 5", median_5},
        {"-statistic Median 7x5", median_7x5},
        {"-median 0", same},
        {"-statistic Gradient 3x4", range_3x4},
        {"-statistic Mean 4", mean_4},
        {"-lat 5x3-5.01%", above_mean},
        {"-edge 1", edges},
        {"-enhance", enhanced},
        {"-morphology Erode Disk:2.5", eroded},
        {"-morphology TopHat Disk:2.5", top_hat},
        {"-morphology Close Octagon", closed},
        {"-morphology Edge Diamond", outline},
        {"-morphology Dilate:2 Square", square_twice},
        {"-morphology Dilate Rectangle:3x1+0+0", spread_right},
        {"-define convolve:scale=50%! -define convolve:bias=50% -morphology Convolve Sobel:90",
         sobel_down},
        {"-define convolve:scale=1,1 -morphology Convolve Laplacian:1", laplacian_added},
        {"-morphology Convolve DoG:1,1,0", ring_less_centre},
    };
    static const struct size sizes[] = {{1, 1}, {37, 13}};
    for (int s = 0; s < COUNT(sizes); s++) {
        const struct picture one = random_picture(sizes[s].width, sizes[s].height, false, 1);
        expect_formulas((struct picture[]){one, one}, 1, false, formulas, COUNT(formulas), 5e-6);
    }
}

static struct picture edginess;

/* With a radius of 2 and a sigma of 1. */
static double adapted(struct place p, bool sharpens)
{
    const int cut = (int)ceil(5 * (1 - luma_of(pixel_at(&edginess, p.x, p.y))) - 0.5);
    const int radius = 2 - PXL_MIN(cut, 5) / 2;
    double sum = 0, total = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            const double weight = exp(-(dx * dx + dy * dy) / 2.0) / (2 * M_PI);
            sum += weight * (near(p, dx, dy) - near(p, 0, 0));
            total += weight;
        }
    }
    return near(p, 0, 0) + (sharpens ? -sum / (total + 1 / (2 * M_PI)) : sum);
}

FORMULA(adaptive_blur, adapted(p, false))
FORMULA(adaptive_sharpen, adapted(p, true))

static void adaptive_filters_follow_the_edges(void **state)
{
    (void)state;
    static const struct formula formulas[] = {{"-adaptive-blur 2x1", adaptive_blur},
                                              {"-adaptive-sharpen 2x1", adaptive_sharpen}};
    const struct picture one = random_picture(37, 13, false, 3);
    edginess = run_steps_on_cpu(&one, 1, "-edge 2 -auto-level -blur 2x1 -auto-level");
    expect_formulas((struct picture[]){one, one}, 1, false, formulas, COUNT(formulas), 5e-6);
}

static void effects_are_their_recipes(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"-charcoal 2x0.8", "-edge 2 -clamp -blur 2x0.8 -normalize -negate -colorspace Gray"},
        {"-emboss 1x1", "-convolve 0,0,-0.36787944117,0,1,0,-0.36787944117,0,0 -equalize"},
        {"-sepia-tone 60%", "-fx 'max(clamp(intensity+channel(0.4,0.3,-0.1)), "
                            "channel(0,0.6/7,0.6/7))' -normalize -contrast"},
    };
    const struct picture in = random_picture(37, 13, false, 2);
    for (int k = 0; k < COUNT(pairs); k++) {
        const struct picture got = run_steps(&in, 1, pairs[k][0]),
                             want = run_steps_on_cpu(&in, 1, pairs[k][1]);
        expect_close(&got, &want, 1e-4, pairs[k][0]);
    }
}

static void mistakes_are_named(void **state)
{
    (void)state;
    expect_refused("-median 9", "past the limit of 49");
    expect_refused("-morphology Dilate Dusk", "did you mean Disk");
    expect_refused("-morphology Dilate Disk:1e9", "past the limit");
    expect_refused("-morphology Dilate:200 Disk:9", "512 rectangles");
    expect_refused("-morphology Dilate:-1 Disk", "iterations");
    expect_refused("-morphology Erode Gaussian:0x2", "no shape");
    expect_refused("-morphology Erode Rectangle:3x3+3+0", "outside the rectangle");
    expect_refused("-morphology Convolve Laplacian:7", "0 to 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_match_their_formulas),
        cmocka_unit_test(adaptive_filters_follow_the_edges),
        cmocka_unit_test(effects_are_their_recipes),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
