/* The shared scalar maths, against the C library's doubles. */
#include <float.h>
#include <math.h>

#include "base/scalar.maths.h"
#include "support/support.h"

enum { SAMPLES = 200000 };

static void expect_within(const char *name, float input, float got, double want, double tolerance)
{
    if (!(fabs(got - want) <= tolerance))
        fail_msg("%s(%.9g) is %.9g, not %.9g", name, input, got, want);
}

static float between(double low, double high, uint64_t *seed)
{
    return (float)(low + (high - low) * next_random(seed));
}

static void exponentials_are_accurate(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        const float v = between(-125, 125, &seed), w = between(-20, 20, &seed);
        expect_within("exp2", v, pxl_exp2(v), exp2(v), 2 * FLT_EPSILON * exp2(v));
        expect_within("exp", w, pxl_exp(w), exp(w), (2 + fabsf(w)) * FLT_EPSILON * exp(w));
    }
    for (int whole = -125; whole <= 125; whole++)
        assert_true(pxl_exp2((float)whole) == ldexpf(1, whole));
}

static void logarithms_are_accurate(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < SAMPLES; i++) {
        const float v = i % 2 ? exp2f(between(-120, 127, &seed)) : between(0.5, 2, &seed);
        expect_within("log2", v, pxl_log2(v), log2(v), 2 * FLT_EPSILON * fabs(log2(v)));
        expect_within("ln", v, pxl_ln(v), log(v), 3 * FLT_EPSILON * fabs(log(v)));
    }
    for (int whole = -120; whole <= 127; whole++)
        assert_true(pxl_log2(ldexpf(1, whole)) == (float)whole);
}

static void powers_are_far_finer_than_16_bits(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < SAMPLES; i++) {
        const float base = between(0, 1, &seed), exponent = exp2f(between(-5, 5, &seed));
        expect_within("pow", base, pxl_pow(base, exponent), pow(base, exponent), 2e-7);
    }
    assert_true(pxl_pow(1, 2.4f) == 1 && pxl_pow(0, 0.1f) == 0 && pxl_pow(-1, 2) == 0);
}

static void waves_are_accurate(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < SAMPLES; i++) {
        const float far = between(-100, 100, &seed), near = between(-1, 1, &seed);
        expect_within("sin", far, pxl_sin_turns(far), sin(2 * M_PI * far), 2e-7);
        expect_within("sin", near, pxl_sin_turns(near), sin(2 * M_PI * near), 2e-7);
        /* Adding a quarter turn rounds once more. */
        expect_within("cos", near, pxl_cos_turns(near), cos(2 * M_PI * near), 6e-7);
    }
    assert_true(pxl_sin_turns(0) == 0 && pxl_sin_turns(0.5f) == 0 && pxl_sin_turns(-7) == 0);
}

static void quantizing_gives_back_every_code(void **state)
{
    (void)state;
    for (uint32_t code = 0; code < 65536; code++) {
        assert_int_equal(pxl_quantize((float)code * (1.0f / 65535), 65535) & 0xffff, code);
        assert_int_equal(pxl_quantize((float)code * (1.0f / 65535), 255) & 0xffff,
                         (code + 128) / 257);
    }
}

static void extreme_inputs_give_usable_numbers(void **state)
{
    (void)state;
    const float extremes[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e-42f, -0.0f, 0};
    for (int i = 0; i < COUNT(extremes); i++) {
        const float v = extremes[i];
        assert_true(isnormal(pxl_exp2(v)) && isnormal(pxl_exp(v)));
        assert_true(isfinite(pxl_log2(v)) && isfinite(pxl_pow(v, 2.4f)));
        assert_true(isfinite(pxl_reciprocal(v)));
        assert_int_equal(pxl_quantize(v, 255) & 0xffff, v > 1 ? 255 : 0);
        assert_true(pxl_whole(v) >= -(1 << 24) && pxl_whole(v) <= 1 << 24);
    }
    assert_true(pxl_min(NAN, 2) == 2 && pxl_max(NAN, 2) == 2 && pxl_clamp(NAN, 3, 4) == 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exponentials_are_accurate),
        cmocka_unit_test(logarithms_are_accurate),
        cmocka_unit_test(powers_are_far_finer_than_16_bits),
        cmocka_unit_test(waves_are_accurate),
        cmocka_unit_test(quantizing_gives_back_every_code),
        cmocka_unit_test(extreme_inputs_give_usable_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
