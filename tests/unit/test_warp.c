/* Warps, against a sampler that differentiates each map numerically and visits every pixel near. */
#include <math.h>

#include "support/support.h"

enum { WIDTH = 37, HEIGHT = 29, NEAR = 14 };

struct point {
    double x, y;
};

/* From the result to the source. Pixels' corners are whole. */
typedef struct point map_fn(double x, double y);

enum beyond { EDGE, CLEAR, RED, TILE, MIRROR };

static int wrapped(int v, int length, enum beyond beyond)
{
    if (beyond == TILE)
        return pxl_floor_mod(v, length);
    const int phase = pxl_floor_mod(v, 2 * length);
    return beyond == MIRROR ? PXL_MIN(phase, 2 * length - 1 - phase) : v;
}

static void add_pixel(double *sum, const struct picture *in, int x, int y, enum beyond beyond,
                      double weight)
{
    static const double colors[][4] = {[RED] = {1, 0, 0, 1}};
    const bool is_outside = x < 0 || y < 0 || x >= in->width || y >= in->height;
    const double *pixel =
        is_outside && (beyond == CLEAR || beyond == RED)
            ? colors[beyond]
            : pixel_at(in, wrapped(x, in->width, beyond), wrapped(y, in->height, beyond));
    for (int c = 0; c < 4; c++)
        sum[c] += weight * pixel[3] * (c < 3 ? pixel[c] : 1);
    sum[4] += weight;
}

static void store(double *pixel, const double *sum)
{
    for (int c = 0; c < 3; c++)
        pixel[c] = sum[3] != 0 ? sum[c] / sum[3] : 0;
    pixel[3] = sum[3] / sum[4];
}

static double robidoux(double t)
{
    const double b = 12 / (19 + 9 * M_SQRT2), c = (1 - b) / 2;
    const double spline = (pow(fmax(2 - t, 0), 3) - 4 * pow(fmax(1 - t, 0), 3)) / 6;
    const double hermite = t < 1 ? (2 * t - 3) * t * t + 1 : 0;
    const double ringing = t < 1 ? t * t * (1 - t) : t < 2 ? (1 - t) * (2 - t) * (2 - t) : 0;
    return b * spline + (1 - b) * hermite + c * ringing;
}

static void sample(double *pixel, const struct picture *in, map_fn *map, double x, double y,
                   enum beyond beyond)
{
    const double h = 1e-6;
    const struct point at = map(x, y), right = map(x + h, y), down = map(x, y + h);
    const double a = (right.x - at.x) / h, b = (down.x - at.x) / h;
    const double c = (right.y - at.y) / h, d = (down.y - at.y) / h;
    const double angle = atan2(2 * (a * c + b * d), a * a + b * b - c * c - d * d) / 2;
    const double co = cos(angle), si = sin(angle);
    const double major = fmax(hypot(co * a + si * c, co * b + si * d), 1);
    const double minor = fmax(hypot(co * c - si * a, co * d - si * b), 1);
    assert_true(2 * major < NEAR);
    double sum[5] = {0};
    for (int j = (int)at.y - NEAR; j <= (int)at.y + NEAR; j++) {
        for (int i = (int)at.x - NEAR; i <= (int)at.x + NEAR; i++) {
            const double dx = i + 0.5 - at.x, dy = j + 0.5 - at.y;
            const double t = hypot((co * dx + si * dy) / major, (co * dy - si * dx) / minor);
            /* Like ImageMagick's, the filter has 256 steps to a unit of squared distance. */
            add_pixel(sum, in, i, j, beyond, robidoux(sqrt(floor(t * t * 256) / 256)));
        }
    }
    store(pixel, sum);
}

static struct point turned(double x, double y, double degrees, double scale)
{
    const double radius = hypot(x - WIDTH / 2.0, y - HEIGHT / 2.0) / scale;
    const double angle = atan2(y - HEIGHT / 2.0, x - WIDTH / 2.0) - degrees * M_PI / 180;
    return (struct point){WIDTH / 2.0 + radius * cos(angle), HEIGHT / 2.0 + radius * sin(angle)};
}

static struct point by_30_fitted(double x, double y)
{
    return turned(x - 6, y - 8, 30, 1);
}

static struct point shrunk(double x, double y)
{
    return turned(x, y, -100, 0.35);
}

static struct point enlarged(double x, double y)
{
    return turned(x, y, 10, 2.5);
}

static struct point sheared(double x, double y)
{
    return (struct point){2 * (x - 3) - (y - 1), y - 1};
}

static struct point receding(double x, double y)
{
    return (struct point){x / (1 - y / 100), y / (1 - y / 100)};
}

static struct point barrel(double x, double y)
{
    const double r = hypot(x - WIDTH / 2.0, y - HEIGHT / 2.0) / (HEIGHT / 2.0);
    return turned(x, y, 0, 1 / (0.05 * r * r * r + 0.1 * r * r - 0.02 * r + 0.87));
}

static void warps_average_over_ellipses(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        map_fn *map;
        enum beyond beyond;
        struct size size;
    } cases[] = {
        {"-background none -rotate 30", by_30_fitted, CLEAR, {49, 45}},
        {"-background red -rotate -330", by_30_fitted, RED, {49, 45}},
        {"-virtual-pixel Transparent +distort SRT 30", by_30_fitted, CLEAR, {49, 45}},
        {"-distort SRT 0.35,-100", shrunk, EDGE},
        {"-virtual-pixel Tile -distort SRT 0.35,-100", shrunk, TILE},
        {"-virtual-pixel Mirror -distort SRT '18.5,14.5 0.35,0.35 -100'", shrunk, MIRROR},
        {"-distort SRT 2.5,10", enlarged, EDGE},
        {"-distort AffineProjection 0.5,0,0.5,1,3,1", sheared, EDGE},
        {"-distort Affine '0,0 3,1  10,0 8,1  0,10 8,11'", sheared, EDGE},
        {"-distort Perspective '0,0 0,0  20,0 20,0  0,25 0,20  25,25 20,20'", receding, EDGE},
        {"-distort PerspectiveProjection 1,0,0,0,1,0,0,0.01", receding, EDGE},
        {"-distort Barrel 0.05,0.1,-0.02", barrel, EDGE},
    };
    for (int k = 0; k < COUNT(cases); k++) {
        const struct picture in = random_picture(WIDTH, HEIGHT, k % 2, 1);
        const struct size size = cases[k].size.width ? cases[k].size : (struct size){WIDTH, HEIGHT};
        const struct picture want = new_picture(size.width, size.height, true);
        for (int y = 0; y < size.height; y++)
            for (int x = 0; x < size.width; x++)
                sample(pixel_at(&want, x, y), &in, cases[k].map, x + 0.5, y + 0.5, cases[k].beyond);
        const struct picture got = run_steps(&in, 1, cases[k].steps);
        /* Rounding may move a sample to the filter's next step, which is up to 0.007 away. */
        expect_close(&got, &want, 7e-3, cases[k].steps);
    }
}

static void add_bilinear(double *sum, const struct picture *in, struct point at, enum beyond beyond)
{
    const int left = (int)floor(at.x - 0.5), top = (int)floor(at.y - 0.5);
    for (int y = top; y <= top + 1; y++)
        for (int x = left; x <= left + 1; x++)
            add_pixel(sum, in, x, y, beyond,
                      (1 - fabs(x + 0.5 - at.x)) * (1 - fabs(y + 0.5 - at.y)));
}

static struct point leaning(double x, double y)
{
    return (struct point){x - 5 + tan(M_PI / 9) * (y - 0.5 - HEIGHT / 2.0), y};
}

static struct point dropping(double x, double y)
{
    return (struct point){x, y - 7 - tan(M_PI / 9) * (x - 0.5 - WIDTH / 2.0)};
}

static struct point bent(double x, double y)
{
    const double angle = atan2(x - 20, 50 - y);
    return (struct point){WIDTH * (0.5 + angle / M_PI_2),
                          (40 - hypot(x - 20, y - 50)) * HEIGHT / 20};
}

static struct point rolled(double x, double y)
{
    return (struct point){WIDTH * (0.5 + atan2(x - 18.2, y - 14) / (2 * M_PI)),
                          (hypot(x - 18.2, y - 14) - 2) * HEIGHT / 10};
}

static struct point unrolled(double x, double y)
{
    const double angle = (2 * x / WIDTH - 1) * M_PI;
    return (struct point){WIDTH / 2.0 + y / 2 * sin(angle), HEIGHT / 2.0 + y / 2 * cos(angle)};
}

static void the_point_filter_interpolates(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        map_fn *map;
        enum beyond beyond;
        struct size size;
    } cases[] = {
        {"-filter Point -distort SRT 2.5,10", enlarged, EDGE, {WIDTH, HEIGHT}},
        {"-background none -shear 20x0", leaning, CLEAR, {48, HEIGHT}},
        {"-background none -shear 0x20", dropping, CLEAR, {WIDTH, 42}},
        {"-filter Point -define distort:viewport=40x30-20-50 -distort Arc 90,0,40,20",
         bent,
         EDGE,
         {40, 30}},
        {"-filter Point -distort Polar 12,2,18.2,14", rolled, EDGE, {WIDTH, HEIGHT}},
        {"-filter Point -distort DePolar 0", unrolled, EDGE, {WIDTH, HEIGHT}},
    };
    const struct picture in = random_picture(WIDTH, HEIGHT, true, 2);
    for (int k = 0; k < COUNT(cases); k++) {
        const struct picture want = new_picture(cases[k].size.width, cases[k].size.height, true);
        for (int y = 0; y < want.height; y++) {
            for (int x = 0; x < want.width; x++) {
                double sum[5] = {0};
                add_bilinear(sum, &in, cases[k].map(x + 0.5, y + 0.5), cases[k].beyond);
                store(pixel_at(&want, x, y), sum);
            }
        }
        const struct picture got = run_steps(&in, 1, cases[k].steps);
        expect_close(&got, &want, 1e-4, cases[k].steps);
    }
}

/* run_steps() fails if a tile needed more than its region. */
static void every_size_stays_within_its_reach(void **state)
{
    (void)state;
    for (const struct size *s = awkward_sizes; s < awkward_sizes + COUNT(awkward_sizes); s++) {
        const struct picture in = random_picture(s->width, s->height, false, 3);
        const struct picture moved = run_steps(&in, 1, "-filter Point -distort Affine '0,0 0,0'");
        expect_close(&moved, &in, 1e-7, "no movement");
        run_steps(&in, 1, "-negate -distort Barrel 0,0,0.01,0.9");
        run_steps(&in, 1, "-negate -distort PerspectiveProjection 1,0.3,0,0,0.8,0,0.0002,0.0001");
    }
}

static void the_sky_has_the_matte_color(void **state)
{
    (void)state;
    const struct picture in = new_picture(WIDTH, HEIGHT, false);
    /* The horizon is at y = 10.25. */
    const struct picture got = run_steps(&in, 1,
                                         "-mattecolor blue -distort Perspective '0,0 10,20.25  9,0 "
                                         "20,20.25  0,9 5,30.25  9,9 25,30.25'");
    for (int y = 0; y < HEIGHT; y++)
        assert_float_equal(pixel_at(&got, 15, y)[2], y < 10 ? 1 : y == 10 ? 0.25 : 0, 1e-4);
}

/* The darkness of the darkest row. */
static double darkest_row(const struct picture *picture)
{
    double most = 0;
    for (int y = 0; y < picture->height; y++) {
        double sum = 0;
        for (int x = 0; x < picture->width; x++)
            sum += 1 - pixel_at(picture, x, y)[0];
        most = fmax(most, sum);
    }
    return most;
}

static void deskew_levels_lines(void **state)
{
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        const struct picture in = new_picture(250, 90, false);
        for (int y = 0; y < in.height; y++)
            for (int x = 0; x < in.width; x++)
                for (int c = 0; c < 3; c++)
                    pixel_at(&in, x, y)[c] = fmod(y + 30 + sign * x * 0.07, 20) >= 4;
        const struct picture got = run_steps(&in, 1, "-deskew 40%");
        assert_true(darkest_row(&in) < 70);
        assert_true(darkest_row(&got) > 240);
    }
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    expect_refused("-distort Shepards 1,2,3,4", "is not one of SRT");
    expect_refused("-distort SRT ''", "0 numbers do not give");
    expect_refused("-distort SRT 0,10", "the scale is 0");
    expect_refused("+distort SRT 1e6,0", "past the limit");
    expect_refused("-distort Affine 1,2,3", "3 numbers do not give X,Y NEW_X,NEW_Y");
    expect_refused("-distort Affine '0,0 0,0 1,1 1,1 2,2 2,2'", "on one line");
    expect_refused("-distort AffineProjection 1,1,1,1,0,0", "to a line");
    expect_refused("-distort Arc 0", "a positive angle");
    expect_refused("-distort Polar 3,4", "must exceed the inner");
    expect_refused("-filter Point -interpolate Mesh -rotate 5", "interpolates only by");
    expect_refused("-define filter:blur=0.1 -rotate 5", "too narrow");
    expect_refused("-shear 90", "outside the limits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warps_average_over_ellipses),
        cmocka_unit_test(the_point_filter_interpolates),
        cmocka_unit_test(every_size_stays_within_its_reach),
        cmocka_unit_test(the_sky_has_the_matte_color),
        cmocka_unit_test(deskew_levels_lines),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
