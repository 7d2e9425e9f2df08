/* `auto` with a GPU that is slower than the CPU. */
#include "faults/rig.h"

enum { BAND_ROWS = 4, BANDS = HEIGHT / BAND_ROWS };

static pixcl_context *open_with_cpu_of(double seconds)
{
    pixcl_context *context = open_context("auto");
    context->cpu_handicap = seconds;
    context->band_rows = BAND_ROWS;
    start_counting();
    return context;
}

DEVICE_TEST(a_slow_gpu_is_left_and_later_processes_do_not_start_it)
{
    use_cache();
    fake_cl = (struct fake_cl_settings){.gpu = true, .launch_millis = 200};
    pixcl_context *context = open_with_cpu_of(1);
    expect_right(context, WIDTH, HEIGHT, ONE_PASS);
    expect_text(heard.choice, "device: cpu");
    assert_in_range(fake_cl_counts.launches, 1, BANDS / 2);
    assert_int_equal(heard.warnings, 0);
    pixcl_context_release(context);

    context = open_with_cpu_of(0.5);
    context->band_rows = 0;
    expect_right(context, LARGE, LARGE, ONE_PASS);
    assert_int_equal(fake_cl_counts.calls, 0);
    context->cpu_handicap = 1e9; /* which even this GPU beats */
    expect_right(context, WIDTH, HEIGHT, ONE_PASS);
    assert_int_equal(fake_cl_counts.launches, 1);
    pixcl_context_release(context);
}

static pixcl_status must_not_check(struct pxl_cl_session *session, struct pxl_verdict *verdict,
                                   pixcl_error *error)
{
    (void)session, (void)verdict, (void)error;
    fail_msg("the device was checked");
    return PIXCL_OK;
}

DEVICE_TEST(a_jpeg_that_the_slow_gpu_was_to_encode_is_begun_again)
{
    fake_cl = (struct fake_cl_settings){.gpu = true, .launch_millis = 200};
    uint64_t hashes[2];
    for (int i = 0; i < COUNT(hashes); i++) {
        pixcl_context *context = open_with_cpu_of(i);
        pixcl_image *image;
        void *bytes;
        size_t size;
        expect_ok(try_steps(context, WIDTH, HEIGHT, ONE_PASS, &image, &err));
        expect_ok(pixcl_image_encode(image, "jpg", NULL, 0, &bytes, &size, &err));
        hashes[i] = hash_bytes(bytes, size);
        assert_in_range(fake_cl_counts.launches, i, i * BANDS / 2);
        pixcl_free(bytes);
        pixcl_image_release(image);
        pixcl_context_release(context);
    }
    expect_text(heard.choice, "for its latest band");
    assert_int_equal(hashes[0], hashes[1]);
}

static int give_up(void *user, double done)
{
    (void)user, (void)done;
    return 1;
}

DEVICE_TEST(a_gpu_that_says_that_it_is_weak_is_not_checked)
{
    use_cache();
    fake_cl = (struct fake_cl_settings){.gpu = true, .megahertz = 100};
    for (int process = 0; process < 2; process++) {
        pixcl_context *context = open_with_cpu_of(0.5);
        context->band_rows = 0;
        context->options.check_device = must_not_check;
        pixcl_image *image;
        expect_ok(try_steps(context, LARGE, LARGE, "-resize 4000% -despeckle", &image, &err));
        pixcl_context_set_progress(context, give_up, NULL);
        pixcl_statistics statistics[4];
        assert_int_equal(pixcl_image_statistics(image, statistics, NULL), PIXCL_ERR_CANCELLED);
        expect_text(heard.choice, "device: cpu");
        assert_int_equal(fake_cl_counts.calls > 0, process == 0);
        pixcl_image_release(image);
        pixcl_context_release(context);
    }
}

static void one_stall_sets_no_lag(void **state)
{
    (void)state;
    struct pxl_pace pace = PXL_PACE_UNKNOWN;
    pxl_pace_time(&pace, 1, 0.01);
    for (int i = 0; i < 100; i++) {
        assert_true(pace.lag == 1);
        pxl_pace_time(&pace, i ? 0.015 : 0.01, 0.01);
    }
    for (int i = 0; i < 100; i++)
        pxl_pace_time(&pace, 0.05, 0.01);
    assert_float_equal(pace.lag, 5, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_slow_gpu_is_left_and_later_processes_do_not_start_it),
        RIG_TEST(a_jpeg_that_the_slow_gpu_was_to_encode_is_begun_again),
        RIG_TEST(a_gpu_that_says_that_it_is_weak_is_not_checked), RIG_TEST(one_stall_sets_no_lag)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
