/* How a device is chosen and used, and what its limits change. */
#include <stdio.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "faults/rig.h"
#include "opencl/session.h"
#include "selftest/selftest.h"

/* The resize's weights, which no piece can do without. */
enum { MOST_TABLE_BYTES = 1 << 15 };

static void expect_right_once(const char *device, int width, int height, const char *steps)
{
    pixcl_context *context = open_context(device);
    start_counting();
    expect_right(context, width, height, steps);
    pixcl_context_release(context);
}

static void expect_failure(pixcl_context *context, int side, const char *steps, pixcl_status status,
                           const char *message)
{
    pixcl_error err;
    assert_int_equal(try_job(context, side, side, steps, &(uint64_t){0}, &err), status);
    expect_text(err.message, message);
}

/* Limits */

DEVICE_TEST(small_groups_and_little_local_memory_change_nothing)
{
    const struct fake_cl_settings limits[] = {{.group = 64},
                                              {.kernel_group = 64},
                                              {.group = 1},
                                              {.kernel_group = 1},
                                              {.group_width = 100},
                                              {.local_memory = 1024},
                                              {.local_memory = 36000, .local_padding = 12000},
                                              {.local_memory = 32768, .local_padding = 32768}};
    for (int i = 0; i < COUNT(limits); i++) {
        fake_cl = limits[i];
        expect_right_once("opencl", WIDTH, HEIGHT, TWO_PASSES);
    }
}

DEVICE_TEST(tallies_fit_little_local_memory)
{
    fake_cl.local_memory = 1024;
    expect_right_once("opencl", WIDTH, HEIGHT, "-equalize");
    fake_cl = (struct fake_cl_settings){.local_memory = 32768, .local_padding = 20000};
    expect_right_once("opencl", WIDTH, HEIGHT, "-equalize");
}

DEVICE_TEST(exact_division_and_images_are_optional)
{
    fake_cl.inexact = fake_cl.no_images = true;
    expect_right_once("opencl", WIDTH, HEIGHT, ONE_PASS);
}

DEVICE_TEST(an_event_that_lags_is_waited_for)
{
    fake_cl.late_events = true;
    expect_right_once("opencl", WIDTH, HEIGHT, ONE_PASS);
}

DEVICE_TEST(pieces_fit_the_largest_buffer)
{
    fake_cl.largest_buffer = 100000;
    expect_right_once("opencl", LARGE, LARGE, TWO_PASSES);
    assert_true(fake_cl_counts.launches > 20);
}

DEVICE_TEST(pieces_fit_the_budget)
{
    for (int64_t budget = 1 << 16; budget <= 1 << 22; budget *= 8) {
        pixcl_context *context = open_context("opencl");
        context->options.device_memory = budget;
        start_counting();
        expect_right(context, LARGE, LARGE, TWO_PASSES);
        assert_in_range(fake_cl_counts.most_bytes, budget / 16, budget + MOST_TABLE_BYTES);
        pixcl_context_release(context);
    }
}

DEVICE_TEST(a_budget_below_one_pixels_needs_is_a_limit)
{
    pixcl_context *context = open_context("opencl");
    context->options.device_memory = 1 << 8;
    expect_failure(context, WIDTH, TWO_PASSES, PIXCL_ERR_LIMIT, "device-memory");
    expect_right(context, 8, 8, ONE_PASS);
    pixcl_context_release(context);
}

DEVICE_TEST(a_late_shortage_shrinks_the_pieces)
{
    static const cl_int codes[] = {CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES,
                                   CL_OUT_OF_HOST_MEMORY};
    for (int i = 0; i < COUNT(codes); i++) {
        fake_cl = (struct fake_cl_settings){.shortage = codes[i]};
        pixcl_context *context = open_context("opencl");
        context->options.device_memory = 16 << 20;
        expect_right(context, LARGE, LARGE, TWO_PASSES);
        context->band_rows = 100;
        expect_right(context, LARGE, LARGE, TWO_PASSES); /* several queues now hold buffers */
        fake_cl.free_memory = 400000;
        expect_right(context, LARGE, LARGE, TWO_PASSES);
        pixcl_context_release(context);
    }
}

DEVICE_TEST(a_full_device_still_gives_back_kept_images)
{
    fake_cl.gpu = true;
    pixcl_context *context = open_context("auto");
    pixcl_image *image, *first, *second;
    uint64_t hashes[3];
    expect_ok(try_steps(context, WIDTH, HEIGHT, ONE_PASS, &image, &err));
    expect_ok(try_read(image, &hashes[0], &err));
    expect_ok(pixcl_image_keep(image, 0, &first, &err));
    fake_cl.free_memory = 1;
    expect_ok(pixcl_image_keep(image, 0, &second, &err));
    expect_ok(try_read(first, &hashes[1], &err));
    expect_ok(try_read(second, &hashes[2], &err));
    assert_true(hashes[0] == hashes[1] && hashes[0] == hashes[2]);
    assert_int_equal(heard.warnings, 1);
    expect_text(heard.warning, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    pixcl_image_release(second);
    pixcl_image_release(first);
    pixcl_image_release(image);
    pixcl_context_release(context);
}

DEVICE_TEST(what_auto_keeps_is_whole_on_both_sides_however_it_was_cut)
{
    fake_cl = (struct fake_cl_settings){.gpu = true};
    pixcl_context *context = open_context("auto");
    context->options.device_memory = 4 * LARGE * LARGE + 4096;
    context->band_rows = LARGE / 3;
    pixcl_image *image, *kept;
    uint64_t wanted, on_device, on_host;
    expect_ok(try_steps(context, LARGE, LARGE, TWO_PASSES, &image, &err));
    expect_ok(pixcl_image_keep(image, PIXCL_RGBA | PIXCL_U8, &kept, &err));
    assert_true(fake_cl_counts.launches > 2 * 4 && fake_cl_counts.downloads <= 4);
    expect_ok(try_read(image, &wanted, &err));
    expect_ok(try_read(kept, &on_device, &err));
    context->accelerator.session->lost = true;
    expect_ok(try_read(kept, &on_host, &err));
    assert_true(on_device == wanted && on_host == wanted);
    pixcl_image_release(kept);
    pixcl_image_release(image);
    pixcl_context_release(context);
}

DEVICE_TEST(a_forced_device_works_again_once_it_has_room)
{
    pixcl_context *context = open_context("opencl");
    fake_cl.free_memory = 1;
    for (int i = 0; i < 8; i++)
        expect_failure(context, WIDTH, ONE_PASS, PIXCL_ERR_DEVICE,
                       "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    fake_cl.free_memory = 0;
    expect_right(context, WIDTH, HEIGHT, ONE_PASS);
    assert_int_equal(fake_cl_counts.launches, 1);
    pixcl_context_release(context);
}

DEVICE_TEST(more_work_makes_more_launches_and_not_longer_ones)
{
    /* A device that does 10^8 operations a second, and so 10^7 in 100 ms. */
    fake_cl.megahertz = 100;
    expect_right_once("opencl", LARGE, LARGE, TWO_PASSES);
    assert_true(fake_cl_counts.launches > 2);

    fake_cl.dead_kernels = true;
    static const int radii[] = {40, 80, 160};
    for (int i = 0; i < COUNT(radii); i++) {
        char steps[32];
        snprintf(steps, sizeof steps, "-motion-blur %dx%d+30", radii[i], radii[i]);
        pixcl_context *context = open_context("opencl");
        start_counting();
        expect_ok(try_job(context, LARGE, LARGE, steps, &(uint64_t){0}, &err));
        assert_in_range(fake_cl_counts.most_items * 4 * radii[i], 1, 10000000);
        assert_true(fake_cl_counts.flushes >= fake_cl_counts.launches);
        pixcl_context_release(context);
    }
}

DEVICE_TEST(nothing_empty_is_sent)
{
    /* The pieces on the right read none of the picture. */
    pixcl_context *context = open_context("opencl");
    context->options.device_memory = 1 << 16;
    expect_right(context, 8, 8, "-background none -extent 300x200");
    pixcl_context_release(context);
}

/* Economy */

DEVICE_TEST(a_repeated_call_builds_and_allocates_nothing)
{
    pixcl_context *context = open_context("opencl");
    expect_right(context, WIDTH, HEIGHT, TWO_PASSES);
    assert_int_equal(fake_cl_counts.sources, 2);
    start_counting();
    expect_right(context, WIDTH, HEIGHT, "-resize 75% -blur 1x0.7");
    assert_int_equal(fake_cl_counts.sources + fake_cl_counts.binaries + fake_cl_counts.buffers, 0);
    assert_int_equal(fake_cl_counts.launches, 2);
    pixcl_context_release(context);
}

DEVICE_TEST(a_growing_blur_or_a_moving_crop_builds_few_kernels)
{
    pixcl_context *context = open_context("opencl");
    char steps[64];
    for (int frame = 1; frame <= 12; frame++) { /* each with more taps than the last */
        snprintf(steps, sizeof steps, "-blur 0x%g", 0.25 * frame);
        expect_right(context, WIDTH, HEIGHT, steps);
    }
    assert_in_range(fake_cl_counts.sources, 1, 3);
    start_counting();
    for (int frame = 0; frame < 20; frame++) /* one that stays */
        expect_right(context, WIDTH, HEIGHT, "-blur 0x1");
    assert_int_equal(fake_cl_counts.sources, 1);
    start_counting();
    for (int frame = 1; frame <= 8; frame++) {
        snprintf(steps, sizeof steps, "-crop %dx%d+%d+%d -resize 32x32!", 60 + 5 * frame,
                 40 + frame, frame, 2 * frame);
        expect_right(context, WIDTH, HEIGHT, steps);
    }
    assert_in_range(fake_cl_counts.sources, 1, 2);
    pixcl_context_release(context);
}

static long launches_of_batch(pixcl_context *context, int count)
{
    pixcl_item *items = test_memory((size_t)count, sizeof *items);
    for (int i = 0; i < count; i++)
        items[i].path = "in.jpg";
    pixcl_tensor *tensor;
    expect_ok(pixcl_tensor_new(context, "opencl", "float16", 4, (const int64_t[]){count, 3, 16, 16},
                               &tensor, &err));
    start_counting();
    expect_ok(pixcl_load_batch(context, items, (size_t)count, (const char *[]){ONE_PASS}, 1, NULL,
                               0, tensor, &err));
    pixcl_tensor_release(tensor);
    assert_in_range(fake_cl_counts.downloaded_bytes, 0, 64 * count); /* how each file went */
    return fake_cl_counts.launches;
}

DEVICE_TEST(a_batch_takes_as_many_launches_as_one_picture)
{
    pixcl_context *context = open_context("opencl");
    pixcl_image *image;
    expect_ok(try_steps(context, WIDTH, HEIGHT, "", &image, &err));
    expect_ok(pixcl_image_save(image, "in.jpg", NULL, 0, &err));
    pixcl_image_release(image);
    assert_int_equal(launches_of_batch(context, 1), launches_of_batch(context, 100));
    pixcl_context_release(context);
}

DEVICE_TEST(a_chain_goes_up_once_and_comes_down_once)
{
    expect_right_once("opencl", LARGE, LARGE, TWO_PASSES);
    assert_int_equal(fake_cl_counts.uploads, 2); /* the other is the resize's weights */
    assert_in_range(fake_cl_counts.uploaded_bytes - 4 * LARGE * LARGE, 1, MOST_TABLE_BYTES);
    assert_int_equal(fake_cl_counts.downloads, 1);
    assert_int_equal(fake_cl_counts.downloaded_bytes, 4 * LARGE * LARGE * 9 / 16);
}

DEVICE_TEST(only_a_jpegs_compressed_bytes_cross_the_bus)
{
    enum { TABLES = 24 << 10 };
    pixcl_context *context = open_context("opencl");
    const size_t size = expect_right_jpeg(context);
    assert_true(size + TABLES < LARGE * LARGE);
    assert_in_range(fake_cl_counts.uploaded_bytes, size / 2, size + TABLES);
    assert_in_range(fake_cl_counts.downloaded_bytes, size / 2, size + TABLES);
    pixcl_context_release(context);
}

DEVICE_TEST(a_device_too_small_for_jpeg_leaves_it_to_the_host)
{
    static const struct fake_cl_settings limits[] = {
        {.group = 64}, {.kernel_group = 128}, {.largest_buffer = 1 << 19}};
    for (int i = 0; i < COUNT(limits); i++) {
        fake_cl = limits[i];
        pixcl_context *context = open_context("opencl");
        start_counting();
        expect_right_jpeg(context);
        assert_true(fake_cl_counts.uploaded_bytes >= 3 * LARGE * LARGE);
        pixcl_context_release(context);
    }
}

DEVICE_TEST(padded_and_unaligned_rows_are_respected)
{
    enum { STRIDE = 4 * WIDTH + 7, SIZE = 1 + HEIGHT * STRIDE };
    static uint8_t rows[2][SIZE];
    memset(rows, 0x55, sizeof rows);
    for (int i = 0; i < 2; i++) {
        pixcl_context *context = open_context(i ? "opencl" : "cpu");
        pixcl_image *image;
        expect_ok(try_steps(context, WIDTH, HEIGHT, ONE_PASS, &image, &err));
        expect_ok(pixcl_image_read(image, rows[i] + 1, STRIDE, PIXCL_RGBA | PIXCL_U8, &err));
        pixcl_image_release(image);
        pixcl_context_release(context);
    }
    assert_memory_equal(rows[0], rows[1], SIZE);
    assert_int_equal(rows[1][STRIDE], 0x55);
}

/* Choosing */

static void expect_absent(const char *reason)
{
    expect_right_once("auto", WIDTH, HEIGHT, ONE_PASS);
    expect_text(heard.choice, "device: cpu");
    expect_text(heard.choice, reason);
    assert_int_equal(heard.warnings, 0);
    pixcl_context *context = open_context("gpu");
    expect_failure(context, 8, ONE_PASS, PIXCL_ERR_DEVICE, reason);
    pixcl_context_release(context);
}

DEVICE_TEST(auto_uses_the_cpu_when_there_is_no_gpu)
{
    expect_absent("there is no GPU");
    fake_cl = (struct fake_cl_settings){.no_platform = true};
    expect_absent("no driver is installed");
    fake_cl = (struct fake_cl_settings){.no_device = true};
    expect_absent("no driver finds one");
}

DEVICE_TEST(a_device_can_be_switched_off_by_name)
{
    fake_cl = (struct fake_cl_settings){.gpu = true, .name = "Acme Painter 9"};
    static const char *const lists[] = {"Acme Painter 9", "other,painter", " other , er 9 , more"};
    for (int i = 0; i < COUNT(lists); i++) {
        setenv("PIXCL_DISABLE_DEVICES", lists[i], 1);
        expect_absent("switched off by PIXCL_DISABLE_DEVICES");
    }
    setenv("PIXCL_DISABLE_DEVICES", "Painter 8,, ", 1);
    expect_right_once("auto", WIDTH, HEIGHT, ONE_PASS);
    expect_text(heard.choice, "device: Acme Painter 9: an estimated");
}

DEVICE_TEST(auto_never_picks_a_gpu_that_is_not_exact)
{
    static const struct {
        long lacks;
        const char *reason;
    } cases[] = {{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "division"},
                 {CL_FP_FMA, "fused multiply-add"},
                 {CL_FP_ROUND_TO_NEAREST, "nearest"},
                 {CL_FP_INF_NAN, "NaN"},
                 {CL_FP_DENORM, "denormals"}};
    for (int i = 0; i < COUNT(cases); i++) {
        fake_cl = (struct fake_cl_settings){.gpu = true, .lacks = cases[i].lacks};
        expect_right_once("auto", WIDTH, HEIGHT, ONE_PASS);
        expect_text(heard.choice, cases[i].reason);
        assert_int_equal(fake_cl_counts.launches + heard.warnings, 0);
        expect_right_once("gpu", WIDTH, HEIGHT, ONE_PASS);
        assert_int_equal(fake_cl_counts.launches, 1);
    }
}

DEVICE_TEST(auto_passes_over_a_faster_gpu_for_an_exact_one)
{
    fake_cl = (struct fake_cl_settings){.gpu = true, .rival = true, .name = "Acme"};
    struct pxl_cl_device best;
    expect_ok(pxl_pick_device((struct pxl_device_choice){PXL_DEVICE_GPU, -1}, &best, &err));
    assert_string_equal(best.name, "Rival");
    expect_right_once("auto", WIDTH, HEIGHT, ONE_PASS);
    expect_text(heard.choice, "device: Acme");
}

DEVICE_TEST(auto_starts_the_gpu_only_once_it_would_have_paid)
{
    fake_cl.gpu = true;
    pixcl_context *context = open_context("auto");
    context->cpu_handicap = 0;
    expect_right(context, WIDTH, HEIGHT, ONE_PASS);
    expect_text(heard.choice, "to start it");
    context->cpu_handicap = 0.02;
    expect_right(context, WIDTH, HEIGHT, ONE_PASS);
    assert_int_equal(fake_cl_counts.calls, 0);
    for (int i = 0; i < 200 && !fake_cl_counts.launches; i++)
        expect_right(context, WIDTH, HEIGHT, ONE_PASS);
    assert_int_equal(fake_cl_counts.launches, 1);
    pixcl_context_release(context);
}

/* Sources */

DEVICE_TEST(a_broken_kernel_shows_its_line)
{
    fake_cl = (struct fake_cl_settings){.dead_kernels = true, .append = "\n\nnonsense x;"};
    pixcl_context *context = open_context("opencl");
    pixcl_error err;
    assert_int_equal(try_job(context, 8, 8, ONE_PASS, &(uint64_t){0}, &err), PIXCL_ERR_DEVICE);
    expect_text(err.message, "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE");
    expect_text(err.message, ":3:1:");
    expect_text(err.message, "nonsense");
    pixcl_context_release(context);
}

static void no_source_uses_inexact_arithmetic(void **state)
{
    (void)state;
    static const char *const banned[] = {
        "native_",        "mad(",          "mad24(",      "mul24(",           "half_exp",
        "half_log",       "half_pow",      "half_sqrt",   "half_rsqrt",       "half_recip",
        "half_divide",    "half_sin",      "half_cos",    "half_tan",         "fast_length",
        "fast_normalize", "fast_distance", "cl_khr_fp64", "CLK_FILTER_LINEAR"};
    bool contraction_is_off = false;
    for (const struct pxl_embedded_file *file = pxl_embedded_files; file->path; file++) {
        for (int i = 0; i < COUNT(banned); i++)
            if (strstr(file->text, banned[i]))
                fail_msg("%s has %s", file->path, banned[i]);
        contraction_is_off |= strstr(file->text, "#pragma OPENCL FP_CONTRACT OFF") != NULL;
    }
    assert_true(contraction_is_off);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(small_groups_and_little_local_memory_change_nothing),
        RIG_TEST(tallies_fit_little_local_memory),
        RIG_TEST(exact_division_and_images_are_optional),
        RIG_TEST(an_event_that_lags_is_waited_for),
        RIG_TEST(pieces_fit_the_largest_buffer),
        RIG_TEST(pieces_fit_the_budget),
        RIG_TEST(a_budget_below_one_pixels_needs_is_a_limit),
        RIG_TEST(a_late_shortage_shrinks_the_pieces),
        RIG_TEST(a_full_device_still_gives_back_kept_images),
        RIG_TEST(what_auto_keeps_is_whole_on_both_sides_however_it_was_cut),
        RIG_TEST(a_forced_device_works_again_once_it_has_room),
        RIG_TEST(more_work_makes_more_launches_and_not_longer_ones),
        RIG_TEST(nothing_empty_is_sent),
        RIG_TEST(a_repeated_call_builds_and_allocates_nothing),
        RIG_TEST(a_growing_blur_or_a_moving_crop_builds_few_kernels),
        RIG_TEST(a_batch_takes_as_many_launches_as_one_picture),
        RIG_TEST(a_chain_goes_up_once_and_comes_down_once),
        RIG_TEST(only_a_jpegs_compressed_bytes_cross_the_bus),
        RIG_TEST(a_device_too_small_for_jpeg_leaves_it_to_the_host),
        RIG_TEST(padded_and_unaligned_rows_are_respected),
        RIG_TEST(auto_uses_the_cpu_when_there_is_no_gpu),
        RIG_TEST(a_device_can_be_switched_off_by_name),
        RIG_TEST(auto_never_picks_a_gpu_that_is_not_exact),
        RIG_TEST(auto_passes_over_a_faster_gpu_for_an_exact_one),
        RIG_TEST(auto_starts_the_gpu_only_once_it_would_have_paid),
        RIG_TEST(a_broken_kernel_shows_its_line),
        cmocka_unit_test(no_source_uses_inexact_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
