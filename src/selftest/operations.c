#include "selftest/operations.h"

#include <math.h>

#include "engine/image.h"
#include "engine/render.h"
#include "opencl/session.h"
#include "steps/interpreter.h"
#include "steps/registry.h"

enum { WIDTH = 163, HEIGHT = 101, MOST_WORDS = 32 };

/* An operation is tried with its first step's example, or else with its defaults. These are for
 * those whose example needs a file, or whose defaults are missing or change nothing. */
static const struct special_case {
    const char *operation;
    const char *arguments; /* names and values in turn */
} special_cases[] = {
    {"place", "width 150 height 120 x -9 y 7"},
    {"svg_filter", "text '<svg xmlns=\"http://www.w3.org/2000/svg\"><filter>"
                   "<feOffset dx=\"3\"/><feBlend in2=\"SourceGraphic\" mode=\"screen\"/>"
                   "</filter></svg>'"},
    {"fe_blend", "mode soft-light"},
    {"fe_color_matrix", "type hueRotate values 40"},
    {"fe_component_transfer", "red 'table 0 0.8 1' green 'gamma 1 2.2 0' blue 'discrete 0.2 0.7'"},
    {"fe_convolve_matrix", "kernel_matrix 1,2,0,-1,3,1,0,1,2 edge_mode wrap"},
    {"fe_diffuse_lighting", "azimuth 225 elevation 50"},
    {"fe_displacement_map", "scale 9 x_channel_selector R"},
    {"fe_flood", "flood_color teal flood_opacity 0.6 subregion 5,7,120,60"},
    {"fe_gaussian_blur", "std_deviation 3"},
    {"fe_morphology", "radius 2 operator dilate"},
    {"fe_offset", "dx 5 dy -3"},
    {"fe_specular_lighting", "light point light_x 60 light_y 30 light_z 40 specular_exponent 8"},
    {"fe_tile", "tile 11,7,40,30"},
    {"fe_turbulence", "base_frequency 0.05 num_octaves 2"},
};

struct contexts {
    pixcl_context *tested;
    pixcl_context
        *reference; /* the plainest CPU path, unfused, in which the graphs are built too */
    pixcl_image *input;
};

static pixcl_status apply_arguments(const struct contexts *contexts, const struct pxl_op *op,
                                    const char **words, int word_count, pixcl_image **out,
                                    pixcl_error *err)
{
    pixcl_arg args[MOST_WORDS];
    size_t count = 0;
    for (int i = 0; i + 1 < word_count; i += 2)
        args[count++] = (pixcl_arg)PIXCL_TEXT(words[i], words[i + 1]);
    for (int i = 0; i < op->param_count && count < MOST_WORDS; i++)
        if (op->params[i].type == &pxl_image || op->params[i].type == &pxl_images)
            args[count++] = (pixcl_arg)PIXCL_IMAGE(op->params[i].name, contexts->input);
    return pxl_apply_op(contexts->reference, op, contexts->input, args, count, out, err);
}

static pixcl_status apply(const struct contexts *contexts, const struct pxl_op *op,
                          pixcl_image **out, pixcl_error *err)
{
    const char *example = op->step_count ? op->steps[0].example : NULL, *arguments = "";
    for (int i = 0; i < COUNT(special_cases); i++) {
        if (strcmp(special_cases[i].operation, op->name) == 0) {
            arguments = special_cases[i].arguments;
            example = NULL;
        }
    }
    char line[512];
    const char *words[MOST_WORDS];
    pxl_format(line, sizeof line, "%s", example ? example : arguments);
    const int count = pxl_split_words(line, words, MOST_WORDS);
    return example ? pxl_run_steps(contexts->reference, contexts->input,
                                   (struct pxl_steps){words, (size_t)count}, out,
                                   &(struct pxl_step_args){0}, err)
                   : apply_arguments(contexts, op, words, count, out, err);
}

static const float *compute(struct pxl_builder *b, pixcl_context *context,
                            const struct pxl_goal *goal)
{
    const size_t stride = (size_t)pxl_rect_width(goal->area) * pxl_pixel_size(goal->layout);
    const struct pxl_pixels pixels = {pxl_scratch(b, (size_t)pxl_rect_height(goal->area), stride),
                                      stride, goal->layout, goal->area, 0};
    if (pixels.data)
        pxl_render_into(context, goal, &pixels, NULL, &b->error);
    return (const float *)pixels.data;
}

/* A wrong pixel leaves a message in `fault`, but is no failure. */
static pixcl_status compare(const struct contexts *contexts, const pixcl_image *image,
                            pixcl_error *fault)
{
    const struct pxl_cl_session *session = contexts->tested->accelerator.session;
    const float tolerance = session && session->device.inexact ? 1.0f / 255 : 0;
    struct pxl_builder b = pxl_context_builder(contexts->reference);
    const struct pxl_goal goal =
        pxl_picture_goal(&b, image->picture, PIXCL_RGBA | PIXCL_F32 | PIXCL_PREMULTIPLIED);
    const float *got = compute(&b, contexts->tested, &goal),
                *wanted = compute(&b, contexts->reference, &goal);
    if (!pxl_failed(&b)) {
        const int width = image->picture.width, count = 4 * width * image->picture.height;
        int i = 0;
        while (i < count && fabsf(got[i] - wanted[i]) <= tolerance)
            i++;
        if (i < count)
            pxl_error_set(fault, PIXCL_OK, "channel %d of the pixel (%d, %d) is %.9g, not %.9g",
                          i % 4, i / 4 % width, i / 4 / width, 255.0 * got[i], 255.0 * wanted[i]);
    }
    return pxl_builder_finish(&b, fault);
}

static pixcl_status check(const struct contexts *contexts, const struct pxl_op *op,
                          struct pxl_reporter reporter, struct pxl_verdict *verdict,
                          pixcl_error *err)
{
    pixcl_image *image = NULL;
    pixcl_error fault = {0};
    pixcl_status status = apply(contexts, op, &image, &fault);
    if (op->uses_fonts && (status == PIXCL_ERR_FORMAT || status == PIXCL_ERR_ARGUMENT))
        return PIXCL_OK; /* the machine has none, which says nothing of the device */
    if (status == PIXCL_OK)
        status = compare(contexts, image, &fault);
    pxl_image_release(image);
    if (status == PIXCL_ERR_DEVICE || status == PIXCL_ERR_MEMORY)
        return pxl_fail(err, status, "%s: %s", op->name, fault.message);

    /* Its stages may join any kernel, so no job is safe on such a device. */
    if (status == PIXCL_OK && *fault.message)
        pxl_verdict_add(verdict, PXL_PRIMITIVE_POINT, op->name, fault.message);
    reporter.report(reporter.user, op->name, *fault.message ? fault.message : NULL);
    return PIXCL_OK;
}

static pixcl_status open_reference(struct contexts *contexts, pixcl_error *err)
{
    const struct pxl_context_options settings = {
        .device = {PXL_DEVICE_CPU, -1}, .threads = 1, .max_pixels = INT32_MAX};
    TRY(pxl_context_new(&settings, &contexts->reference, err));
    contexts->reference->cpu.isa = PXL_ISA_BASELINE;
    contexts->reference->unfused = true;
    struct pxl_builder b = pxl_context_builder(contexts->reference);
    const pxl_picture picture = pxl_test_picture(&b, WIDTH, HEIGHT, (struct pxl_layout){PXL_U8, 4});
    return pxl_image_finish(contexts->reference, &b, picture, &contexts->input, err);
}

pixcl_status pxl_check_operations(pixcl_context *context, const struct pxl_op *const *ops,
                                  int count, struct pxl_reporter reporter,
                                  struct pxl_verdict *verdict, pixcl_error *err)
{
    struct contexts contexts = {.tested = context};
    pixcl_status status = open_reference(&contexts, err);
    for (int i = 0; i < count && status == PIXCL_OK; i++)
        status = check(&contexts, ops[i], reporter, verdict, err);
    pxl_image_release(contexts.input);
    pxl_context_release(contexts.reference);
    return status;
}
