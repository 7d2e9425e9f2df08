/* The whole self-test: the primitives' known answers, and then every operation in the registry. */
#include <math.h>
#include <stdio.h>

#include "api/registry.h"
#include "base/json.h"
#include "engine/image.h"
#include "engine/render.h"
#include "opencl/session.h"
#include "selftest/selftest.h"

enum { WIDTH = 163, HEIGHT = 101, MOST_WORDS = 32 };

struct selftest {
    pixcl_context *tested;
    pixcl_context *witness; /* the plainest CPU path, unfused, in which the graphs are built too */
    pixcl_image *input;
    struct pxl_json json;
    cJSON *checks;
    int failures;
    struct pxl_verdict verdict;
};

static void report(void *user, const char *check, const char *fault)
{
    struct selftest *test = user;
    cJSON *entry = pxl_json_object(&test->json, test->checks, NULL);
    pxl_json_text(&test->json, entry, "name", check);
    pxl_json_bool(&test->json, entry, "passed", !fault);
    pxl_json_text(&test->json, entry, "fault", fault);
    test->failures += fault != NULL;
}

/* A driver that runs kernels out of order can spoil any job, as a wrong point kernel can. Image
 * objects are not used for jobs, so their faults are only reported. */
static void report_multipass(void *user, const char *check, const char *fault)
{
    struct selftest *test = user;
    char *kept = test->verdict.faults[PXL_PRIMITIVE_POINT];
    if (fault && !*kept && strstr(check, "buffers"))
        snprintf(kept, sizeof test->verdict.faults[0], "the device failed its '%s' check: %s",
                 check, fault);
    report(test, check, fault);
}

static const float *compute(struct pxl_builder *b, pixcl_context *context,
                            const struct pxl_goal *goal)
{
    const size_t stride = (size_t)pxl_rect_width(goal->area) * pxl_pixel_size(goal->layout);
    const struct pxl_pixels pixels = {pxl_scratch(b, (size_t)pxl_rect_height(goal->area), stride),
                                      stride, goal->layout, goal->area, 0};
    if (pixels.data)
        pxl_render(context, goal, (struct pxl_target){.pixels = &pixels}, &b->error);
    return (const float *)pixels.data;
}

static pixcl_status compare(struct selftest *test, const char *check, const pixcl_image *image,
                            pixcl_error *err)
{
    const struct pxl_cl_session *session = test->tested->accelerator.session;
    const float tolerance = session && session->device.inexact ? 1.0f / 255 : 0;
    struct pxl_builder b = pxl_context_builder(test->witness);
    const struct pxl_goal goal =
        pxl_picture_goal(&b, image->picture, PIXCL_RGBA | PIXCL_F32 | PIXCL_PREMULTIPLIED);
    const float *got = compute(&b, test->tested, &goal),
                *wanted = compute(&b, test->witness, &goal);
    if (!pxl_failed(&b)) {
        const int width = image->picture.width, count = 4 * width * image->picture.height;
        int i = 0;
        while (i < count && fabsf(got[i] - wanted[i]) <= tolerance)
            i++;
        char fault[160];
        if (i < count)
            pxl_format(fault, sizeof fault, "channel %d of the pixel (%d, %d) is %.9g, not %.9g",
                       i % 4, i / 4 % width, i / 4 / width, 255.0 * got[i], 255.0 * wanted[i]);
        report(test, check, i < count ? fault : NULL);
    }
    return pxl_builder_finish(&b, err);
}

static pixcl_status apply_example(struct selftest *test, const char *example, pixcl_image **out,
                                  pixcl_error *err)
{
    struct pxl_arena arena = {0};
    const char *words[MOST_WORDS];
    char *line = pxl_arena_copy(&arena, example, strlen(example) + 1, 1);
    const pixcl_status status =
        line
            ? pixcl_apply_steps(test->witness, test->input, words,
                                (size_t)pxl_split_words(line, words, MOST_WORDS), NULL, 0, out, err)
            : pxl_out_of_memory(err);
    pxl_arena_free(&arena);
    return status;
}

static pixcl_status apply_defaults(struct selftest *test, const struct pxl_op *op,
                                   pixcl_image **out, pixcl_error *err)
{
    pixcl_arg args[MOST_WORDS];
    size_t count = 0;
    for (int i = 0; i < op->param_count && count < MOST_WORDS; i++)
        if (op->params[i].type == &pxl_image || op->params[i].type == &pxl_images)
            args[count++] = (pixcl_arg)PIXCL_IMAGE(op->params[i].name, test->input);
    return pxl_apply_op(test->witness, op, test->input, args, count, out, err);
}

/* An operation is tried with its first step's example, or else with its defaults. One that needs a
 * file or an argument that neither gives is made of others' stages, and is left to their checks. */
static pixcl_status check_operation(struct selftest *test, const struct pxl_op *op,
                                    pixcl_error *err)
{
    pixcl_image *image = NULL;
    const char *example = op->step_count ? op->steps[0].example : NULL;
    pixcl_status status =
        example ? apply_example(test, example, &image, err) : apply_defaults(test, op, &image, err);
    if (status == PIXCL_OK)
        status = compare(test, op->name, image, err);
    else if (status != PIXCL_ERR_MEMORY)
        status = PIXCL_OK;
    pixcl_image_release(image);
    return status;
}

/* The GPU that `auto` would use, or else the best one, or else the CPU. */
static struct pxl_device_choice default_subject(void)
{
    static const struct pxl_device_choice choices[] = {{PXL_DEVICE_AUTO, -1}, {PXL_DEVICE_GPU, -1}};
    struct pxl_cl_device device;
    for (int i = 0; i < COUNT(choices); i++)
        if (pxl_pick_device(choices[i], &device, NULL) == PIXCL_OK)
            return (struct pxl_device_choice){PXL_DEVICE_OPENCL, device.index};
    return (struct pxl_device_choice){PXL_DEVICE_CPU, -1};
}

static pixcl_status open_contexts(struct selftest *test, pixcl_context *context, pixcl_error *err)
{
    struct pxl_settings settings = context->settings;
    settings.max_pixels = INT32_MAX;
    if (settings.device.kind == PXL_DEVICE_AUTO)
        settings.device = default_subject();
    TRY(pxl_context_new(&settings, &test->tested, err));
    if (settings.device.kind != PXL_DEVICE_CPU)
        TRY(pxl_accelerator_start(test->tested, &(struct pxl_log){0}, err));

    settings.device.kind = PXL_DEVICE_CPU;
    settings.threads = 1;
    TRY(pxl_context_new(&settings, &test->witness, err));
    test->witness->cpu.isa = PXL_ISA_BASELINE;
    test->witness->unfused = true;
    struct pxl_builder b = pxl_context_builder(test->witness);
    const pxl_picture picture = pxl_test_picture(&b, WIDTH, HEIGHT, (struct pxl_layout){PXL_U8, 4});
    return pxl_image_finish(test->witness, &b, picture, &test->input, err);
}

static pixcl_status run_checks(struct selftest *test, pixcl_error *err)
{
    const struct pxl_examiner examiner = {report, test};
    struct pxl_cl_session *session = test->tested->accelerator.session;
    TRY(pxl_check_primitives(test->tested, true, examiner, &test->verdict, err));
    if (session) {
        const pixcl_status status =
            pxl_check_multipass(session, (struct pxl_examiner){report_multipass, test}, err);
        pxl_verdict_write(&session->device, &test->verdict);
        TRY(status);
    }
    for (int i = 0; i < pxl_op_count; i++)
        if (pxl_ops[i]->lower)
            TRY(check_operation(test, pxl_ops[i], err));
    return PIXCL_OK;
}

pixcl_status pixcl_selftest(pixcl_context *context, char **json, pixcl_error *err)
{
    struct selftest test = {.json = pxl_json_new()};
    pixcl_error error = {0};
    error.status = open_contexts(&test, context, &error);
    if (error.status == PIXCL_OK) {
        const struct pxl_cl_session *session = test.tested->accelerator.session;
        pxl_json_text(&test.json, test.json.root, "device", session ? session->device.name : "cpu");
        test.checks = pxl_json_array(&test.json, test.json.root, "checks");
        error.status = run_checks(&test, &error);
        if (error.status == PIXCL_ERR_DEVICE) {
            report(&test, "driver", error.message);
            error.status = PIXCL_OK;
        }
        pxl_json_bool(&test.json, test.json.root, "passed", test.failures == 0);
    }
    pixcl_image_release(test.input);
    pixcl_context_release(test.witness);
    pixcl_context_release(test.tested);
    test.json.failed |= error.status != PIXCL_OK;
    const pixcl_status printed = pxl_json_finish(&test.json, json, err);
    return error.status == PIXCL_OK ? printed : pxl_error_copy(err, &error);
}
