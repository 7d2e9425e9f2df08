/* How the self-test finds a device wrong, and what the device is then spared. */
#include <stdio.h>

#include "faults/rig.h"
#include "opencl/session.h"
#include "selftest/operations.h"
#include "selftest/selftest.h"
#include "steps/registry.h"

static pixcl_context *open_wary_context(void)
{
    pixcl_context *context = open_context("auto");
    context->options.check_device = pxl_check_device;
    start_counting();
    return context;
}

DEVICE_TEST(a_wrong_primitive_runs_on_the_cpu_until_the_driver_changes)
{
    use_cache();
    fake_cl = (struct fake_cl_settings){.gpu = true, .driver = "1", .corrupt = "#define MAP "};
    for (int process = 0; process < 2; process++) {
        pixcl_context *context = open_wary_context();
        expect_right(context, WIDTH, HEIGHT, "-rotational-blur 5");
        expect_text(heard.choice, "device: cpu");
        expect_text(heard.choice, "'gather' check: channel 0 of the pixel (5, 0)");
        assert_int_equal(fake_cl_counts.launches > 0, process == 0);
        expect_right(context, WIDTH, HEIGHT, ONE_PASS);
        assert_null(strstr(heard.choice, "device: cpu"));
        pixcl_context_release(context);
    }
    fake_cl = (struct fake_cl_settings){.gpu = true, .driver = "2"};
    pixcl_context *context = open_wary_context();
    expect_right(context, WIDTH, HEIGHT, ONE_PASS);
    assert_true(fake_cl_counts.launches > PXL_PRIMITIVE_COUNT);
    assert_string_equal(context->accelerator.verdict.faults[PXL_PRIMITIVE_GATHER], "");
    pixcl_context_release(context);
}

DEVICE_TEST(a_driver_that_draws_nothing_is_not_used)
{
    fake_cl.gpu = fake_cl.dead_kernels = true;
    pixcl_context *context = open_wary_context();
    expect_right(context, WIDTH, HEIGHT, TWO_PASSES);
    expect_text(heard.choice, "the device failed its");
    pixcl_context_release(context);
}

static struct pxl_verdict expect_distrust(void)
{
    pixcl_context *context = open_wary_context();
    expect_right(context, WIDTH, HEIGHT, ONE_PASS);
    expect_text(heard.choice, "device: cpu");
    const struct pxl_verdict verdict = context->accelerator.verdict;
    pixcl_context_release(context);
    return verdict;
}

DEVICE_TEST(a_gpu_that_only_claims_to_be_exact_is_not_used)
{
    fake_cl = (struct fake_cl_settings){.gpu = true, .options = "-cl-denorms-are-zero"};
    expect_distrust();
    expect_text(heard.choice, "'arithmetic, corner cases' check: channel 1");

    /* Its sums are right but for their last bits. */
    fake_cl.options = NULL;
    fake_cl.prepend = "#undef fma\n#define fma(a, b, c) ((a) * (b) + (c))\n";
    const struct pxl_verdict verdict = expect_distrust();
    expect_text(verdict.faults[PXL_PRIMITIVE_SEPARABLE], "'separable' check");
}

/* Neither mistake touches a pass. */
DEVICE_TEST(wrong_jpeg_kernels_leave_the_codecs_to_the_host)
{
    static const char *const mistakes[][2] = {
        {"#undef convert_short8\n#define convert_short8(v) convert_short8_sat((v) / 2)\n",
         "bytes are not"},
        {"#undef convert_uchar8_sat\n#define convert_uchar8_sat convert_uchar8_rte\n",
         "samples are not"},
    };
    for (int i = 0; i < COUNT(mistakes); i++) {
        fake_cl = (struct fake_cl_settings){.gpu = true, .prepend = mistakes[i][0]};
        pixcl_context *context = open_wary_context();
        expect_right_jpeg(context);
        assert_null(strstr(heard.choice, "device: cpu"));
        expect_text(context->accelerator.verdict.faults[PXL_PRIMITIVE_CODEC], mistakes[i][1]);
        pixcl_context_release(context);
    }
}

DEVICE_TEST(a_check_that_was_cut_short_leaves_no_verdict)
{
    use_cache();
    fake_cl = (struct fake_cl_settings){.gpu = true, .dead_kernels = true, .fail_command = 5};
    pixcl_context *context = open_wary_context();
    expect_right(context, WIDTH, HEIGHT, ONE_PASS);
    assert_int_equal(heard.warnings, 1);
    struct pxl_cl_device device;
    expect_ok(pxl_pick_device(context->options.device, &device, &err));
    assert_false(pxl_verdict_read(&device, &(struct pxl_verdict){0}));
    pixcl_context_release(context);
}

static void note_check(void *user, const char *check, const char *fault)
{
    char *notes = user;
    sprintf(notes + strlen(notes), "%s: %s\n", check, fault ? fault : "right");
}

static const char *check_multipass(void)
{
    static char notes[1024];
    *notes = '\0';
    pixcl_context *context = open_context("opencl");
    expect_ok(pxl_accelerator_start(&context->accelerator, &context->options, &(struct pxl_log){0},
                                    &err));
    expect_ok(pxl_check_multipass(context->accelerator.session,
                                  (struct pxl_reporter){note_check, notes}, &err));
    pixcl_context_release(context);
    return notes;
}

DEVICE_TEST(the_multipass_check_finds_a_wrong_sum)
{
    assert_string_equal(check_multipass(), "multipass, buffers: right\n"
                                           "multipass, images at integer coordinates: right\n"
                                           "multipass, images at float coordinates: right\n");
    fake_cl = (struct fake_cl_settings){
        .no_images = true, .group_width = 32, .corrupt = "#define VARIANT"};
    const char *notes = check_multipass();
    expect_text(notes, "multipass, buffers: channel 0 of the pixel (20, 0) is 68, not");
    assert_null(strstr(notes, "images"));
}

static pxl_picture lower_refusal(struct pxl_builder *b, pxl_picture in, const void *args)
{
    (void)args;
    pxl_refuse(b, PIXCL_ERR_ARGUMENT, "it will not");
    return in;
}

DEVICE_TEST(an_operation_fails_the_selftest_by_an_error_or_by_wrong_pixels)
{
    static const struct pxl_op refusal = {.name = "refusal", .lower = lower_refusal};
    const struct pxl_op *const ops[] = {&refusal, pxl_ops[0]};
    for (int corrupt = 0; corrupt < 2; corrupt++) {
        fake_cl.corrupt = corrupt ? "KERNEL" : NULL;
        char notes[1024] = "";
        struct pxl_verdict verdict = {0};
        pixcl_context *context = open_context("opencl");
        expect_ok(pxl_check_operations(context, ops, COUNT(ops),
                                       (struct pxl_reporter){note_check, notes}, &verdict, &err));
        expect_text(notes, "refusal: it will not\n");
        expect_text(notes, corrupt ? ": channel 0 of the pixel (5, 0)" : ": right\n");
        assert_int_equal(*verdict.faults[PXL_PRIMITIVE_POINT] != '\0', corrupt);
        pixcl_context_release(context);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_wrong_primitive_runs_on_the_cpu_until_the_driver_changes),
        RIG_TEST(a_driver_that_draws_nothing_is_not_used),
        RIG_TEST(a_gpu_that_only_claims_to_be_exact_is_not_used),
        RIG_TEST(wrong_jpeg_kernels_leave_the_codecs_to_the_host),
        RIG_TEST(a_check_that_was_cut_short_leaves_no_verdict),
        RIG_TEST(the_multipass_check_finds_a_wrong_sum),
        RIG_TEST(an_operation_fails_the_selftest_by_an_error_or_by_wrong_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
