/* pixcl_compare() as a function. tests/cli/test_diff_metrics.py checks the metrics' values. */
#include <math.h>
#include <string.h>

#include "support/comparisons.h"

/* Releases both images. */
static pixcl_comparison *compare(pixcl_image *baseline, pixcl_image *test, const char *metric)
{
    const pixcl_arg options[] = {PIXCL_TEXT("metric", metric), PIXCL_TEXT("ignore", "3,4,20,9"),
                                 PIXCL_NUMBER("pictures", 1)};
    pixcl_comparison *result;
    expect_ok(pixcl_compare(baseline, test, options, COUNT(options), &result, &err));
    pixcl_image_release(baseline);
    pixcl_image_release(test);
    return result;
}

static pixcl_comparison *compare_in(int index, const struct pair *pair, pixcl_format test_sample,
                                    const char *metric)
{
    pixcl_context *context = test_context(index);
    return compare(image_of(context, &pair->baseline, PIXCL_U8),
                   image_of(context, &pair->test, test_sample), metric);
}

static uint8_t *bytes_of(pixcl_image *image, size_t *size)
{
    const pixcl_format format = pixcl_image_format(image);
    *size = (size_t)pixcl_image_width(image) * (size_t)pixcl_image_height(image) * (format & 0xf);
    uint8_t *bytes = test_memory(*size, 1);
    expect_ok(pixcl_image_read(image, bytes, 0, format, &err));
    return bytes;
}

/* Releases `got`. */
static void expect_same(pixcl_comparison *got, const pixcl_comparison *want, const char *metric)
{
    if (!same_numbers(got, want))
        fail_msg("%s: %lld pixels and a score of %.17g, not %lld and %.17g", metric,
                 (long long)got->different_pixels, got->score, (long long)want->different_pixels,
                 want->score);
    for (int i = 0; i < 2; i++) {
        size_t size;
        const uint8_t *a = bytes_of(i ? got->overlay : got->mask, &size);
        const uint8_t *b = bytes_of(i ? want->overlay : want->mask, &size);
        assert_memory_equal(a, b, size);
    }
    pixcl_comparison_release(got);
}

static void every_back_end_agrees(void **state)
{
    (void)state;
    const struct pair pair = changed_pair(331, 67, true, 1);
    for (int m = 0; m < COUNT(metrics); m++) {
        pixcl_comparison *want = compare_in(0, &pair, PIXCL_U8, metrics[m]);
        assert_true(want->different_pixels > 0);
        assert_int_equal(want->antialiased_pixels > 0, m == 1 || m == 2);
        for (int i = 1; i < test_context_count(); i++)
            expect_same(compare_in(i, &pair, PIXCL_U8, metrics[m]), want, metrics[m]);
        pixcl_comparison_release(want);
    }
}

/* At two depths the bytes cannot be compared, so every pixel is computed. */
static void skipping_equal_bytes_changes_nothing(void **state)
{
    (void)state;
    static const struct size sizes[] = {{11, 11}, {33, 90}, {900, 40}, {1100, 540}};
    for (int s = 0; s < COUNT(sizes); s++) {
        const struct pair pair = changed_pair(sizes[s].width, sizes[s].height, s % 2, (uint64_t)s);
        for (int m = 0; m < COUNT(metrics); m++) {
            pixcl_comparison *want = compare_in(0, &pair, PIXCL_U16, metrics[m]);
            expect_same(compare_in(0, &pair, PIXCL_U8, metrics[m]), want, metrics[m]);
            expect_same(compare(through_png(&pair.baseline), through_png(&pair.test), metrics[m]),
                        want, metrics[m]);
            pixcl_comparison_release(want);
        }
    }
}

static int64_t count_between(const void *a, pixcl_format a_format, const void *b,
                             pixcl_format b_format)
{
    pixcl_image *baseline, *test;
    expect_ok(pixcl_image_wrap(test_context(0), a, 1, 1, 0, a_format, NULL, NULL, &baseline, &err));
    expect_ok(pixcl_image_wrap(test_context(0), b, 1, 1, 0, b_format, NULL, NULL, &test, &err));
    pixcl_comparison *result = compare(baseline, test, "exact");
    const int64_t count = result->different_pixels;
    pixcl_comparison_release(result);
    return count;
}

static void pixels_count_and_bytes_do_not(void **state)
{
    (void)state;
    const pixcl_format rgba = PIXCL_RGBA | PIXCL_U8, floats = PIXCL_RGB | PIXCL_F32;
    const uint8_t bytes[] = {10, 20, 30, 51}, reversed[] = {30, 20, 10, 51},
                  scaled[] = {2, 4, 6, 51};
    assert_int_equal(count_between(bytes, rgba, bytes, PIXCL_BGRA | PIXCL_U8), 1);
    assert_int_equal(count_between(bytes, rgba, reversed, PIXCL_BGRA | PIXCL_U8), 0);
    assert_int_equal(count_between(bytes, rgba, bytes, rgba | PIXCL_PREMULTIPLIED), 1);
    assert_int_equal(count_between(bytes, rgba, scaled, rgba | PIXCL_PREMULTIPLIED), 0);

    const float near[] = {0.5f, 0.5f, 0.5f}, next[] = {0.5f, 0.5f, nextafterf(0.5f, 1)};
    assert_int_equal(count_between(near, floats, next, floats), 1);
    for (int code = 0; code < 256; code++)
        assert_int_equal(count_between(&(uint8_t){(uint8_t)code}, PIXCL_GRAY | PIXCL_U8,
                                       &(float){(float)code / 255}, PIXCL_GRAY | PIXCL_F32),
                         0);
}

static void a_computed_image_equals_its_stored_pixels(void **state)
{
    (void)state;
    const struct picture picture = random_picture(40, 30, true, 5);
    pixcl_image *in = image_of(test_context(0), &picture, PIXCL_U8), *blurred, *kept;
    expect_ok(pixcl_apply(in, "blur", &(pixcl_arg)PIXCL_NUMBER("sigma", 1), 1, &blurred, &err));
    expect_ok(pixcl_image_keep(blurred, 0, &kept, &err));
    pixcl_image_release(in);
    pixcl_comparison *result = compare(blurred, kept, "psnr");
    assert_false(result->different);
    assert_true(isnan(result->score));
    pixcl_comparison_release(result);
}

static pixcl_image *canvas(const char *color)
{
    const char *const words[] = {"-size", "30x20", color};
    pixcl_image *image;
    expect_ok(pixcl_apply_steps(test_context(0), NULL, words, COUNT(words), NULL, 0, &image, &err));
    return image;
}

/* Their values are constants, which no source stands behind. */
static void plain_canvases_are_counted_too(void **state)
{
    (void)state;
    for (int m = 0; m < COUNT(metrics); m++) {
        pixcl_comparison *result = compare(canvas("xc:black"), canvas("xc:white"), metrics[m]);
        assert_int_equal(result->different_pixels, 30 * 20 - 20 * 9);
        pixcl_comparison_release(result);
        result = compare(canvas("xc:teal"), canvas("xc:teal"), metrics[m]);
        assert_false(result->different);
        pixcl_comparison_release(result);
    }
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    const struct picture picture = new_picture(10, 20, false);
    pixcl_image *image = image_of(test_context(0), &picture, PIXCL_U8);
    pixcl_image *foreign = image_of(test_context(1), &picture, PIXCL_U8);
    static const struct {
        pixcl_arg option;
        const char *message;
    } cases[] = {{PIXCL_TEXT("metrik", "ssim"), "did you mean 'metric'"},
                 {PIXCL_TEXT("metric", "ssim"), "11 pixels a side, not 10x20"},
                 {PIXCL_NUMBER("allow", NAN), "allow: expected a whole number"},
                 {PIXCL_NUMBER("threshold", NAN), "threshold: "},
                 {PIXCL_NUMBER("ignore", 1), "X,Y,WIDTH,HEIGHT"}};
    pixcl_comparison *result;
    pixcl_error err;
    for (int i = 0; i < COUNT(cases); i++) {
        assert_int_equal(pixcl_compare(image, image, &cases[i].option, 1, &result, &err),
                         PIXCL_ERR_ARGUMENT);
        assert_null(result);
        assert_non_null(strstr(err.message, cases[i].message));
    }
    assert_int_equal(pixcl_compare(image, foreign, NULL, 0, &result, NULL), PIXCL_ERR_ARGUMENT);
    pixcl_image_release(image);
    pixcl_image_release(foreign);
}

static int cancel(void *user, double done)
{
    (void)user;
    return done > 0;
}

static void a_cancelled_comparison_has_no_result(void **state)
{
    (void)state;
    const struct picture picture = blocks(600, 900, false, 0);
    pixcl_image *baseline = through_png(&picture), *test = through_png(&picture);
    pixcl_comparison *result;
    pixcl_context_set_progress(test_context(0), cancel, NULL);
    assert_int_equal(pixcl_compare(baseline, test, NULL, 0, &result, NULL), PIXCL_ERR_CANCELLED);
    pixcl_context_set_progress(test_context(0), NULL, NULL);
    assert_null(result);
    pixcl_image_release(baseline);
    pixcl_image_release(test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_back_end_agrees),
        cmocka_unit_test(skipping_equal_bytes_changes_nothing),
        cmocka_unit_test(pixels_count_and_bytes_do_not),
        cmocka_unit_test(a_computed_image_equals_its_stored_pixels),
        cmocka_unit_test(plain_canvases_are_counted_too),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(a_cancelled_comparison_has_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
