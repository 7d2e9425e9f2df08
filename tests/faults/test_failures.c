/* Every OpenCL call, every command and every allocation of a job fails in turn. The job must end in
 * the right answers or a clean error, with nothing leaked. */
#include <dirent.h>
#include <stdio.h>

#include "base/error.h"
#include "codecs/files/output.h"
#include "faults/rig.h"
#include "opencl/driver.h"

/* A job's answers in order, as far as it got. Its images are released however it ends. */
struct run {
    pixcl_context *context;
    pixcl_image *images[6];
    uint64_t answers[4];
    int answer_count;
    pixcl_error error;
    long calls;
};

typedef pixcl_status job_fn(struct run *run, pixcl_error *err);

static pixcl_status answer_pixels(struct run *run, pixcl_image *image, pixcl_error *err)
{
    TRY(try_read(image, &run->answers[run->answer_count], err));
    run->answer_count++;
    return PIXCL_OK;
}

static pixcl_status answer_comparison(struct run *run, pixcl_image *a, pixcl_image *b,
                                      pixcl_error *err)
{
    pixcl_comparison *comparison;
    TRY(pixcl_compare(a, b, NULL, 0, &comparison, err));
    assert_true(comparison->different);
    run->answers[run->answer_count++] = (uint64_t)comparison->different_pixels;
    pixcl_comparison_release(comparison);
    return PIXCL_OK;
}

/* Two passes in three pieces, a kept image, and a tally. */
static pixcl_status compute_keep_and_compare(struct run *run, pixcl_error *err)
{
    pixcl_image **image = run->images;
    run->context->band_rows = 16;
    TRY(try_steps(run->context, WIDTH, HEIGHT, TWO_PASSES, &image[0], err));
    TRY(answer_pixels(run, image[0], err));
    run->context->band_rows = 0;
    TRY(try_steps(run->context, WIDTH, HEIGHT, ONE_PASS, &image[1], err));
    TRY(pixcl_image_keep(image[1], 0, &image[2], err));
    TRY(try_steps(run->context, WIDTH, HEIGHT, "", &image[3], err));
    TRY(answer_comparison(run, image[2], image[3], err));
    return answer_pixels(run, image[2], err);
}

/* Codecs at both ends, and a histogram. */
static pixcl_status convert_files(struct run *run, pixcl_error *err)
{
    pixcl_image **image = run->images;
    run->context->band_rows = 32;
    TRY(try_steps(run->context, WIDTH, HEIGHT, ONE_PASS, &image[0], err));
    TRY(pixcl_image_save(image[0], "out.png", NULL, 0, err));
    TRY(pixcl_image_load(run->context, "out.png", &image[1], err));
    TRY(pixcl_apply_steps(run->context, image[1], (const char *[]){"-normalize"}, 1, NULL, 0,
                          &image[2], err));
    return answer_pixels(run, image[2], err);
}

static pixcl_status answer_jpeg(struct run *run, pixcl_image *image, pixcl_image **decoded,
                                pixcl_error *err)
{
    void *bytes;
    size_t size;
    TRY(pixcl_image_encode(image, "jpg", NULL, 0, &bytes, &size, err));
    run->answers[run->answer_count++] = hash_bytes(bytes, size);
    const pixcl_status status = pixcl_image_decode(run->context, bytes, size, decoded, err);
    pixcl_free(bytes);
    return status;
}

/* A device's own codecs: the encoder, both in one job, and the decoder before several bands. */
static pixcl_status code_jpeg(struct run *run, pixcl_error *err)
{
    pixcl_image **image = run->images;
    run->context->band_rows = 32;
    TRY(try_steps(run->context, WIDTH, HEIGHT, ONE_PASS, &image[0], err));
    TRY(answer_jpeg(run, image[0], &image[1], err));
    TRY(answer_jpeg(run, image[1], &image[2], err));
    return answer_pixels(run, image[2], err);
}

/* One file for the device's decoder, one for the host's, and a bad one; with a step and without. */
static pixcl_status load_batches(struct run *run, pixcl_error *err)
{
    static const char gray[] = "P2 2 2 255 1 2 3 4\n";
    static const int64_t shape[] = {3, 3, 8, 8};
    TRY(try_steps(run->context, WIDTH, HEIGHT, ONE_PASS, &run->images[0], err));
    TRY(pixcl_image_save(run->images[0], "out.jpg", NULL, 0, err));
    pixcl_item items[] = {{"out.jpg"}, {NULL, gray, strlen(gray)}, {NULL, "bad", 3}};
    pixcl_tensor *tensor;
    TRY(pixcl_tensor_new(run->context, "cpu", "uint8", 4, shape, &tensor, err));
    pixcl_status status = PIXCL_OK;
    for (size_t words = 0; words < 2 && status == PIXCL_OK; words++) {
        status = pixcl_load_batch(run->context, items, 3, (const char *[]){"-negate"}, words, NULL,
                                  0, tensor, err);
        if (status == PIXCL_OK)
            run->answers[run->answer_count++] =
                hash_bytes(pixcl_tensor_data(tensor), 3 * 3 * 8 * 8);
    }
    pixcl_tensor_release(tensor);
    return status;
}

static pixcl_status code_every_format(struct run *run, pixcl_error *err)
{
    static const char *const names[] = {"out.jpg", "out.webp", "out.tif", "out.pam"};
    TRY(try_steps(run->context, 24, 16, "", &run->images[0], err));
    for (int i = 0; i < COUNT(names); i++) {
        TRY(pixcl_image_save(run->images[0], names[i], NULL, 0, err));
        TRY(pixcl_image_load(run->context, names[i], &run->images[1 + i], err));
        TRY(answer_pixels(run, run->images[1 + i], err));
    }
    return PIXCL_OK;
}

/* A second page, with EXIF, XMP, IPTC and a comment, cropped and saved in each format for those. */
static pixcl_status carry_pages_and_tags(struct run *run, pixcl_error *err)
{
    static const char pages[] = "P2 1 1 9 1\nP2 2 2 9 1 2 3 4\n";
    static const char tags[] =
        "{\"gamma\":0.7,\"exif\":\"49492a000800000001000f010200040000006162630000000000\","
        "\"xmp\":\"3c783a786d706d65746120786d6c6e733a783d2261646f62653a6e733a6d6574612f222f3e\","
        "\"photoshop\":\"3842494d04040000000000061c0205000161\",\"texts\":"
        "\"436f6d6d656e74006100\"}";
    static const char *const names[] = {"out.jpg", "out.png", "out.webp", "out.tif"};
    pixcl_image **image = run->images;
    TRY(pxl_write_file("out.pgm", pages, strlen(pages), err));
    TRY(pixcl_image_load(run->context, "out.pgm", &image[0], err));
    TRY(pixcl_image_page(image[0], 1, &image[1], err));
    TRY(pixcl_image_with_properties(image[1], tags, &image[2], err));
    TRY(pixcl_apply(image[2], "crop", &(pixcl_arg)PIXCL_TEXT("geometry", "1x2+1+0"), 1, &image[3],
                    err));
    for (int i = 0; i < COUNT(names); i++) {
        char *json;
        TRY(pixcl_image_save(image[3], names[i], NULL, 0, err));
        pixcl_image_release(image[4]);
        TRY(pixcl_image_load(run->context, names[i], &image[4], err));
        TRY(pixcl_image_properties(image[4], &json, err));
        run->answers[run->answer_count++] = strlen(json);
        pixcl_free(json);
    }
    return PIXCL_OK;
}

static pixcl_status filter(struct run *run, pixcl_error *err)
{
    static const char svg[] =
        "<svg xmlns='http://www.w3.org/2000/svg'><style>:root { --c: red } filter > :not(.a) {"
        "color-interpolation-filters: var(--space, sRGB) }</style><filter "
        "style='color-interpolation-filters:sRGB'>"
        "<feOffset dx='2' result='moved'/><feColorMatrix type='saturate' values='.5'/>"
        "<feMerge><feMergeNode/><feMergeNode in='moved'/></feMerge></filter></svg>";
    pixcl_filter *parsed;
    TRY(try_steps(run->context, WIDTH, HEIGHT, "", &run->images[0], err));
    TRY(pixcl_filter_parse_svg(run->context, svg, strlen(svg), NULL, &parsed, err));
    const pixcl_status status =
        pixcl_filter_apply(parsed, run->images[0], NULL, 0, NULL, &run->images[1], err);
    pixcl_filter_release(parsed);
    TRY(status);
    return answer_pixels(run, run->images[1], err);
}

static void expect_no_temporary_file(void)
{
    DIR *folder = opendir(".");
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!strstr("..", entry->d_name) &&
            (strncmp(entry->d_name, "out.", 4) != 0 || strlen(entry->d_name) > strlen("out.webp")))
            fail_msg("%s was left", entry->d_name);
    closedir(folder);
}

/* After a warning, `auto` must do its work without another word to the driver or the user. */
static void expect_device_left_alone(pixcl_context *context)
{
    const long calls = fake_cl_counts.calls;
    expect_right(context, 8, 8, ONE_PASS);
    assert_int_equal(fake_cl_counts.calls, calls);
    assert_int_equal(heard.warnings, 1);
}

static struct run attempt(job_fn *job, const char *device, long failing_allocation)
{
    const long objects = fake_cl_objects();
    struct run run = {0};
    start_counting();
    heap_watch(failing_allocation);
    pixcl_status status = try_context(device, &run.context, &run.error);
    if (status == PIXCL_OK)
        status = job(&run, &run.error);
    if (status == PIXCL_OK)
        run.error.status = PIXCL_OK;
    assert_int_equal(status, run.error.status);
    run.calls = fake_cl_counts.calls;
    fake_cl_settle();
    if (heard.warnings && !failing_allocation)
        expect_device_left_alone(run.context);
    for (int i = 0; i < COUNT(run.images); i++)
        pixcl_image_release(run.images[i]);
    pixcl_context_release(run.context);

    const long blocks = heap_unwatch();
    if (blocks || fake_cl_objects() != objects)
        fail_msg("%ld blocks and %ld objects leaked after allocation %ld, call %ld or command %ld",
                 blocks, fake_cl_objects() - objects, failing_allocation, fake_cl.fail_call,
                 fake_cl.fail_command);
    expect_no_temporary_file();
    return run;
}

static void expect_answers(const struct run *run, const struct run *right, long number)
{
    if (memcmp(run->answers, right->answers, (size_t)run->answer_count * sizeof *run->answers) != 0)
        fail_msg("failure %ld gave a wrong answer", number);
}

static void expect_cause(const char *message)
{
    expect_text(message,
                fake_cl.code ? "CL_OUT_OF_RESOURCES (-5)" : "CL_INVALID_COMMAND_QUEUE (-36)");
    if (fake_cl.fail_call && !fake_cl.code) /* after a shortage, the last attempt is reported */
        expect_text(message, fake_cl_counts.failed);
}

/* Calls that tidy up may fail without the job's failing. */
static bool was_needed(void)
{
    const char *call = fake_cl_counts.failed;
    return !call || !strstr("clEnqueueUnmapMemObject clFinish", call);
}

static void judge_forced(const struct run *run)
{
    assert_int_equal(heard.warnings, 0);
    if (run->error.status == PIXCL_OK && !was_needed())
        return;
    assert_int_equal(run->error.status, PIXCL_ERR_DEVICE);
    expect_cause(run->error.message);
}

static void judge_automatic(const struct run *run)
{
    assert_int_equal(run->error.status, PIXCL_OK);
    /* A driver that cannot even list its device counts as having none. */
    expect_cause(heard.warnings ? heard.warning : heard.choice);
    if (!heard.warnings)
        expect_text(heard.choice, "there is no OpenCL device");
}

/* Sets `*knob` to each number in turn, up to the count that a sound run leaves in `*count`. */
static void sweep(job_fn *job, const char *device, long *knob, const long *count)
{
    need_opencl();
    const struct run right = attempt(job, "cpu", 0);
    assert_int_equal(right.error.status, PIXCL_OK);
    fake_cl.gpu = true;
    *knob = 0;
    const struct run sound = attempt(job, device, 0);
    assert_int_equal(sound.answer_count, right.answer_count);
    assert_true(fake_cl_counts.launches > 3);
    const long last = knob == &fake_cl.fail_call ? sound.calls : *count;
    for (*knob = 1; *knob <= last; ++*knob) {
        const struct run run = attempt(job, device, 0);
        expect_answers(&run, &right, *knob);
        (strcmp(device, "auto") == 0 ? judge_automatic : judge_forced)(&run);
    }
    print_message("%ld failures\n", last);
}

static void a_forced_device_names_the_failed_call(void **state)
{
    (void)state;
    sweep(compute_keep_and_compare, "gpu", &fake_cl.fail_call, &fake_cl_counts.calls);
}

static void auto_survives_losing_the_device_at_any_call(void **state)
{
    (void)state;
    fake_cl.keep_failing = true;
    sweep(compute_keep_and_compare, "auto", &fake_cl.fail_call, &fake_cl_counts.calls);
    fake_cl.code = CL_OUT_OF_RESOURCES; /* which also stands for a device that was reset */
    sweep(compute_keep_and_compare, "auto", &fake_cl.fail_call, &fake_cl_counts.calls);
}

static void a_failed_command_is_never_trusted(void **state)
{
    (void)state;
    job_fn *const jobs[] = {compute_keep_and_compare, convert_files, code_jpeg, load_batches};
    for (int i = 0; i < COUNT(jobs); i++) {
        sweep(jobs[i], "gpu", &fake_cl.fail_command, &fake_cl_counts.commands);
        sweep(jobs[i], "auto", &fake_cl.fail_command, &fake_cl_counts.commands);
    }
}

/* Makes each call or command after the device's start run short, once. */
static void sweep_shortages(job_fn *job, long *knob, const long *count)
{
    *knob = 0;
    start_counting();
    pixcl_context *context = open_context("opencl");
    expect_ok(pxl_accelerator_start(&context->accelerator, &context->options, &(struct pxl_log){0},
                                    &err));
    pixcl_context_release(context);
    const long first = *count + 1;
    const struct run right = attempt(job, "opencl", 0);
    const long last = *count;
    for (*knob = first; *knob <= last; ++*knob) {
        const struct run run = attempt(job, "opencl", 0);
        if (run.error.status != PIXCL_OK)
            fail_msg("shortage %ld gave \"%s\"", *knob, run.error.message);
        expect_answers(&run, &right, *knob);
    }
}

static void a_passing_shortage_changes_no_answer(void **state)
{
    (void)state;
    need_opencl();
    fake_cl.code = CL_OUT_OF_HOST_MEMORY;
    sweep_shortages(compute_keep_and_compare, &fake_cl.fail_call, &fake_cl_counts.calls);
    fake_cl = (struct fake_cl_settings){.code = CL_OUT_OF_RESOURCES, .late_events = true};
    sweep_shortages(compute_keep_and_compare, &fake_cl.fail_command, &fake_cl_counts.commands);
    sweep_shortages(code_jpeg, &fake_cl.fail_command, &fake_cl_counts.commands);
}

static void sweep_allocations(job_fn *job, const char *device)
{
    const struct run right = attempt(job, "cpu", 0);
    assert_int_equal(right.error.status, PIXCL_OK);
    long number = 1;
    for (;; number++) {
        const struct run run = attempt(job, device, number);
        expect_answers(&run, &right, number);
        assert_int_equal(heard.warnings, 0);
        if (run.error.status != PIXCL_OK && run.error.status != PIXCL_ERR_MEMORY)
            fail_msg("allocation %ld gave \"%s\"", number, run.error.message);
        if (run.error.status != PIXCL_OK)
            expect_text(run.error.message, "memory");
        if (heap_allocations() < number)
            break;
    }
    print_message("%ld failures\n", number - 1);
}

static void any_allocation_may_fail_on_the_cpu(void **state)
{
    (void)state;
    sweep_allocations(compute_keep_and_compare, "cpu");
    sweep_allocations(convert_files, "cpu");
    sweep_allocations(code_every_format, "cpu");
    sweep_allocations(carry_pages_and_tags, "cpu");
    sweep_allocations(filter, "cpu");
    sweep_allocations(load_batches, "cpu");
}

static void any_allocation_may_fail_on_a_device(void **state)
{
    (void)state;
    need_opencl();
    fake_cl.gpu = true;
    sweep_allocations(compute_keep_and_compare, "auto");
    sweep_allocations(convert_files, "gpu");
    sweep_allocations(code_jpeg, "auto");
    sweep_allocations(filter, "gpu");
    sweep_allocations(load_batches, "gpu");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(any_allocation_may_fail_on_the_cpu),
        RIG_TEST(a_forced_device_names_the_failed_call),
        RIG_TEST(auto_survives_losing_the_device_at_any_call),
        RIG_TEST(a_failed_command_is_never_trusted),
        RIG_TEST(a_passing_shortage_changes_no_answer),
        RIG_TEST(any_allocation_may_fail_on_a_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
