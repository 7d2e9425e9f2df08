/* feTurbulence, against the specification's formulas. */
#include <math.h>

#include "support/filters.h"
#include "support/pixels.h"

struct noise {
    int lattice[256];
    double gradients[4][256][2];
};

static struct noise seeded_noise(int64_t seed)
{
    struct noise n;
    seed = seed <= 0 ? -(seed % 2147483646) + 1 : seed;
    for (int i = 0; i < 4 * 256; i++) {
        double *g = n.gradients[i / 256][i % 256];
        for (int k = 0; k < 2; k++)
            g[k] = (double)((seed = seed * 16807 % 2147483647) % 512 - 256) / 256;
        const double length = hypot(g[0], g[1]);
        g[0] /= length, g[1] /= length;
        n.lattice[i % 256] = i % 256;
    }
    for (int i = 255; i > 0; i--) {
        const int j = (int)((seed = seed * 16807 % 2147483647) % 256), kept = n.lattice[j];
        n.lattice[j] = n.lattice[i];
        n.lattice[i] = kept;
    }
    return n;
}

static double noise_at(const struct noise *n, int channel, double x, double y)
{
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int i = (int)floor(x) + corner % 2, j = (int)floor(y) + corner / 2;
        const double *g = n->gradients[channel][n->lattice[(n->lattice[i & 255] + j) & 255]];
        const double u = 1 - fabs(x - i), v = 1 - fabs(y - j);
        sum += u * u * (3 - 2 * u) * v * v * (3 - 2 * v) * (g[0] * (x - i) + g[1] * (y - j));
    }
    return sum;
}

static void turbulence_follows_the_reference_generator(void **state)
{
    (void)state;
    const struct picture in = new_picture(301, 7, true), want = blank_like(&in);
    for (int fractal = 0; fractal < 2; fractal++) {
        const struct noise n = seeded_noise(fractal ? 20 : -7);
        EACH_PIXEL(in)
        {
            for (int c = 0; c < 4; c++) {
                double sum = 0;
                for (int size = 1; size <= 2; size *= 2) {
                    const double v = noise_at(&n, c, x * 0.53 * size, y * 0.11 * size) / size;
                    sum += fractal ? v : fabs(v);
                }
                pixel_at(&want, x, y)[c] = clamp(fractal ? (sum + 1) / 2 : sum, 1);
            }
        }
        expect_filter(&in,
                      plain_filter("<feTurbulence baseFrequency='.53 .11' numOctaves='2' %s/>",
                                   fractal ? "type='fractalNoise' seed='20.9'" : "seed='-7.9'"),
                      true, &want, 1e-4);
    }
}

/* The largest change between the pixels on a line and their neighbours before it. */
static double jump_at(const struct picture *p, int line, bool across)
{
    double most = 0;
    EACH_PIXEL(*p)
    if ((across ? x : y) == line)
        most = fmax(most, fabs(pixel_at(p, x, y)[3] - pixel_at(p, x - across, y - !across)[3]));
    return most;
}

static void stitched_tiles_join(void **state)
{
    (void)state;
    const struct picture in = new_picture(230, 190, true);
    for (int stitch = 0; stitch < 2; stitch++) {
        const struct picture tiled = filter_on_cpu(
            &in, plain_filter("<feTurbulence type='fractalNoise' baseFrequency='.026 .033' "
                              "numOctaves='2' x='13' y='21' width='110' height='90' "
                              "stitchTiles='%s'/><feTile/>",
                              stitch ? "stitch" : "noStitch"));
        assert_true(jump_at(&tiled, 60, true) < 0.05);
        assert_int_equal(jump_at(&tiled, 13 + 110, true) < 0.05, stitch);
        assert_int_equal(jump_at(&tiled, 21 + 90, false) < 0.05, stitch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turbulence_follows_the_reference_generator),
        cmocka_unit_test(stitched_tiles_join),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
