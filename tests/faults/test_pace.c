/* `auto` with a GPU that is slower than the CPU. */
#include <unistd.h>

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

DEVICE_TEST(a_job_that_starts_the_gpu_builds_its_kernels_too)
{
    fake_cl.gpu = true;
    pixcl_context *context = open_with_cpu_of(0.5); /* less than two kernels take to build */
    context->band_rows = 0;
    expect_right(context, WIDTH, HEIGHT, TWO_PASSES);
    assert_int_equal(fake_cl_counts.launches, 2);
    pixcl_context_release(context);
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

static int dawdle(void *user, double done)
{
    (void)user, (void)done;
    usleep(100000);
    return 0;
}

DEVICE_TEST(a_slow_callback_is_not_blamed_on_the_gpu)
{
    fake_cl = (struct fake_cl_settings){.gpu = true};
    pixcl_context *context = open_with_cpu_of(1e9);
    expect_right(context, WIDTH, HEIGHT, ONE_PASS); /* which builds the kernel */
    context->cpu_handicap = 0.7;
    start_counting();
    pixcl_context_set_progress(context, dawdle, NULL);
    expect_right(context, WIDTH, HEIGHT, ONE_PASS);
    assert_int_equal(fake_cl_counts.launches, BANDS);
    pixcl_context_release(context);
}

DEVICE_TEST(a_kept_image_leaves_a_slow_gpu_and_does_not_go_back)
{
    fake_cl = (struct fake_cl_settings){.gpu = true, .launch_millis = 200};
    pixcl_context *context = open_with_cpu_of(1);
    for (int job = 0; job < 2; job++) {
        pixcl_image *image, *kept;
        uint64_t got, wanted;
        start_counting();
        expect_ok(try_steps(context, WIDTH, HEIGHT, ONE_PASS, &image, &err));
        expect_ok(pixcl_image_keep(image, PIXCL_RGBA | PIXCL_U8, &kept, &err));
        context->cpu_handicap = 0;
        expect_ok(try_read(kept, &got, &err));
        expect_ok(try_read(image, &wanted, &err));
        assert_int_equal(got, wanted);
        assert_in_range(fake_cl_counts.launches, job == 0, job == 0 ? BANDS / 2 : 0);
        pixcl_image_release(kept);
        pixcl_image_release(image);
    }
    pixcl_context_release(context);
}

/* Of a band that should take 10 ms. */
static void time_band(struct pxl_pace *pace, double start, double seconds)
{
    pxl_pace_time(pace, (struct pxl_band_time){start, seconds, 0.01});
}

static void a_stall_of_any_length_sets_no_lag(void **state)
{
    (void)state;
    struct pxl_pace pace = PXL_PACE_UNKNOWN;
    for (int seconds = 1000; seconds; seconds /= 10) {
        const double start = pxl_now() - seconds;
        for (int job = 0; job < 4; job++)
            time_band(&pace, start, seconds);
        time_band(&pace, pxl_now(), 0.06); /* still warming up */
        time_band(&pace, pxl_now(), 0.015);
        assert_true(pace.lag == 1 && !pxl_pace_is_in_doubt(&pace));
    }
    for (int i = 0; i < 100; i++)
        time_band(&pace, pxl_now(), 0.05);
    assert_float_equal(pace.lag, 5, 1e-6);
}

static void bands_that_end_together_do_not_hide_a_lag(void **state)
{
    (void)state;
    struct pxl_pace pace = PXL_PACE_UNKNOWN;
    for (int i = 0; i < 3; i++)
        time_band(&pace, 0, i ? 0 : 3 * 0.2);
    assert_true(pxl_pace_is_in_doubt(&pace));
    time_band(&pace, pxl_now(), 0.2);
    assert_float_equal(pace.lag, 20, 1e-6);
}

static void a_lone_band_is_believed_for_a_while(void **state)
{
    (void)state;
    struct pxl_pace pace = PXL_PACE_UNKNOWN;
    pxl_pace_time(&pace, (struct pxl_band_time){pxl_now(), 2, 0.01, .ends_job = true});
    pxl_pace_age(&pace);
    assert_float_equal(pace.lag, 200, 1e-6);
    pace.expiry -= 3600;
    pxl_pace_age(&pace);
    assert_true(pace.lag == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_slow_gpu_is_left_and_later_processes_do_not_start_it),
        RIG_TEST(a_jpeg_that_the_slow_gpu_was_to_encode_is_begun_again),
        RIG_TEST(a_job_that_starts_the_gpu_builds_its_kernels_too),
        RIG_TEST(a_gpu_that_says_that_it_is_weak_is_not_checked),
        RIG_TEST(a_slow_callback_is_not_blamed_on_the_gpu),
        RIG_TEST(a_kept_image_leaves_a_slow_gpu_and_does_not_go_back),
        RIG_TEST(a_stall_of_any_length_sets_no_lag),
        RIG_TEST(bands_that_end_together_do_not_hide_a_lag),
        RIG_TEST(a_lone_band_is_believed_for_a_while),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
