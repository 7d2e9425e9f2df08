/* Expressions: as stages, against references in double, and at one pixel. */

#include <string.h>

#include "engine/image.h"
#include "ops/fx/fx.h"
#include "support/formulas.h"

enum { WIDTH = 37, HEIGHT = 23 };

static double at(struct place p, int image, double x, double y)
{
    const int left = (int)floor(x), top = (int)floor(y);
    double sum = 0;
    for (int k = 0; k < 4; k++)
        sum += pixel_at(&p.in[image], left + k % 2, top + k / 2)[p.c] *
               (1 - fabs(left + k % 2 - x)) * (1 - fabs(top + (k >> 1) - y));
    return sum;
}

static double here(struct place p, int image)
{
    return at(p, image, p.x, p.y);
}

static double arithmetic(struct place p)
{
    const double u = here(p, 0), v = here(p, 1);
    return (pow(u, 2.2) + sqrt(v) * exp(-u) + log(1 + v) / 3 + fmin(u, v) - fabs(u - v) +
            pow(u - 1, 3)) /
           4;
}

static double angles(struct place p)
{
    const double u = here(p, 0);
    return (atan2(p.y - HEIGHT / 2.0, p.x - 9) + sin(6 * u) + cos(u) + acos(u / 2) + tanh(u)) / 10;
}

static double integers(struct place p)
{
    return (p.x % 5 == 0 || p.y >= 20) ? 1 : ((p.x & p.y) + (p.x | 3) + (p.y >> 1)) / 100.0;
}

static double branches(struct place p)
{
    return pixel_at(p.in, p.x, p.y)[0] > 0.5 ? 0.25 : p.x < 10 ? (p.c == 0) : 0.75;
}

static double neighbours(struct place p)
{
    return (at(p, 0, p.x - 1, p.y + 2) + at(p, 1, p.x + 0.5, p.y - 0.25)) / 2;
}

static double anywhere(struct place p)
{
    return (at(p, 0, p.y * 1.75, p.x / 2.0) + at(p, 1, p.x, p.y + p.x / 8.0)) / 2;
}

static void stages_match_references(void **state)
{
    (void)state;
    static const struct formula cases[] = {
        {"-fx '(u^2.2 + sqrt(v)*exp(-u) + ln(1+v)/3 + min(u,v) - abs(u-u[1]) + (u-1)^3) / 4'",
         arithmetic},
        {"-fx '(atan2(j-h/2, i-9) + sin(6*u) + cos(u) + acos(u/2) + tanh(u)) / 10'", angles},
        {"-fx 'i%5==0 || j>=20 ? 1 : ((i&j) + (i|3) + (j>>1)) / 100'", integers},
        {"-fx 'xx=0.75; if(r>0.5, xx=0.25, i<10 ? (xx=red) : 0); xx'", branches},
        {"-fx '(p[-1,2] + v.p[0.5,-0.25]) / 2'", neighbours},
        {"-fx '(p{j*1.75,i/2} + v.p[0,i/8]) / 2'", anywhere},
    };
    const struct picture in[] = {random_picture(WIDTH, HEIGHT, false, 1),
                                 random_picture(WIDTH - 6, HEIGHT, false, 2)};
    expect_formulas(in, 2, false, cases, COUNT(cases), 3e-6);
}

static void random_numbers_are_uniform_and_independent(void **state)
{
    (void)state;
    const struct picture in = random_picture(200, 200, false, 1);
    const struct picture got = run_steps(&in, 1, "-seed 7 -fx rand()*rand()");
    double sum = 0;
    for (int i = 0; i < 200 * 200; i++)
        sum += got.pixels[i][1];
    assert_true(fabs(sum / (200 * 200) - 0.25) < 0.005);
}

static void numbers_are_exact(void **state)
{
    (void)state;
    static const struct {
        const char *expression;
        double value;
    } cases[] = {
        {"2^3^2", 64},
        {"-2^2", -4},
        {"2^-1", 0.5},
        {"1+2*3-4/8", 6.5},
        {"-7%3", -1},
        {"mod(-7,3)", 2},
        {"16777217+1", 16777218},
        {"1<2==1", 1},
        {"!0.3", 0},
        {"0?1:0?2:3", 3},
        {"xx=3;xx+=2;xx++;xx*2;", 12},
        {"W*10+h", 21},
        {"u.w", 3},
        {"u[-1].page.width", 2},
        {"10*n+t", 21},
        {"round(2.5)+ceil(0.1)+trunc(-1.9)", 3},
        {"int(255*r)", 51},
        {"255*p{1,0}.g", 255},
        {"p{0.5,0}.b", 0.2},
        {"u.r", 0},
        {"mean.r", 0.1},
        {"maxima", 1},
        {"minima.g", 0.8},
        {"mean", 0.4},
        {"standard_deviation.b", 0.28284271247461901},
        {"hue", 140.0 / 360},
        {"saturation", 0.6},
        {"lightness", 0.5},
        {"gray(50%).g*2 > 0.99", 1},
        {"#336699.b", 0.6},
    };
    const struct picture first = new_picture(3, 3, false), second = new_picture(2, 1, false);
    memcpy(second.pixels, (double[2][4]){{0.2, 0.8, 0.4, 1}, {0, 1, 0, 1}},
           2 * sizeof *second.pixels);
    pixcl_image *u = image_of(test_context(0), &first, PIXCL_U8),
                *v = image_of(test_context(0), &second, PIXCL_U8);
    const pxl_picture pictures[] = {u->picture, v->picture};
    for (int k = 0; k < COUNT(cases); k++) {
        struct pxl_builder b = pxl_context_builder(test_context(0));
        const double got =
            pxl_fx_number(&b, cases[k].expression, (struct pxl_fx_scene){pictures, 2, 1});
        expect_ok(pxl_builder_finish(&b, &err));
        if (!(fabs(got - cases[k].value) < 1e-9))
            fail_msg("%s is %.17g, not %.17g", cases[k].expression, got, cases[k].value);
    }
    pixcl_image_release(u);
    pixcl_image_release(v);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    expect_refused("-fx u+", "expected a value at the end");
    expect_refused("-fx '(u 2)'", "expected ) at '2)'");
    expect_refused("-fx sqtr(u)", "did you mean 'sqrt'");
    expect_refused("-fx while(1,2)", "no loops");
    expect_refused("-fx v", "only one");
    expect_refused("-fx u[i]", "one number for all pixels");
    expect_refused("-fx pi=3", "reserved");
    expect_refused("-fx $1", "expected a value");
}

static void limits_are_kept(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"(", "200 levels"},    {"-", "200 levels"},       {"xx=", "200 levels"},
        {"1?1:", "200 levels"}, {"u+", "4096 operations"}, {"1 +   ", "32768 characters"}};
    for (int k = 0; k < COUNT(cases); k++) {
        const size_t length = strlen(cases[k][0]);
        char *text = test_memory(6000 * length + 1, 1);
        for (size_t i = 0; i < 6000; i++)
            memcpy(text + i * length, cases[k][0], length);
        struct pxl_builder b = pxl_context_builder(test_context(0));
        pxl_fx_number(&b, text, (struct pxl_fx_scene){&(pxl_picture){.width = 1, .height = 1}, 1});
        pixcl_error err;
        assert_int_equal(pxl_builder_finish(&b, &err), PIXCL_ERR_LIMIT);
        assert_non_null(strstr(err.message, cases[k][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stages_match_references),
        cmocka_unit_test(random_numbers_are_uniform_and_independent),
        cmocka_unit_test(numbers_are_exact),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(limits_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
