/* The back ends and settings that must all give the same bytes. */
#include "support/contexts.h"

#include <stdlib.h>

#include "engine/context.h"
#include "opencl/session.h"

static const struct variant {
    const char *name, *device;
    int threads;
    enum pxl_isa most_isa;
    int tile_width, tile_height, band_rows;
    bool unfused;
} variants[] = {
    {"the CPU", "cpu", 2, PXL_ISA_AVX512},
    {"the baseline instruction set", "cpu", 1, PXL_ISA_BASELINE},
    {"AVX2 in small tiles", "cpu", 3, PXL_ISA_AVX2, .tile_width = 29, .tile_height = 11},
    {"unfused passes in bands", "cpu", 2, PXL_ISA_AVX512, .band_rows = 7, .unfused = true},
    {"OpenCL", "opencl", 2, PXL_ISA_AVX512},
};

static pixcl_context *contexts[COUNT(variants)];

int test_cpu_context_count(void)
{
    return COUNT(variants) - 1;
}

int test_context_count(void)
{
    /* Where there is no OpenCL, as under an emulator, that has to be said. */
    return COUNT(variants) - (getenv("PIXCL_TEST_CPU_ONLY") != NULL);
}

pixcl_context *test_context(int index)
{
    if (contexts[index])
        return contexts[index];
    const struct variant *variant = &variants[index];
    const pixcl_arg options[] = {PIXCL_TEXT("device", variant->device),
                                 PIXCL_NUMBER("threads", variant->threads)};
    expect_ok(pixcl_context_new(options, COUNT(options), &contexts[index], &err));
    pixcl_context *context = contexts[index];
    context->cpu.isa = PXL_MIN(context->cpu.isa, variant->most_isa);
    context->cpu.tile_width = variant->tile_width;
    context->cpu.tile_height = variant->tile_height;
    context->band_rows = variant->band_rows;
    context->unfused = variant->unfused;
    return context;
}

void release_test_contexts(void)
{
    for (int i = 0; i < COUNT(contexts); i++) {
        pixcl_context_release(contexts[i]);
        contexts[i] = NULL;
    }
}

long launches_in(const pixcl_context *context)
{
    return context->accelerator.session ? context->accelerator.session->launches : 0;
}

struct picture compute_in(int context, recipe_fn *recipe, const void *user)
{
    pixcl_image *image = recipe(test_context(context), user);
    const struct picture picture = new_picture(pixcl_image_width(image), pixcl_image_height(image),
                                               pixcl_image_format(image) % 2 == 0);
    const size_t count = (size_t)picture.width * (size_t)picture.height;
    float(*floats)[4] = test_memory(count, sizeof *floats);
    memset(floats, 0x55, count * sizeof *floats); /* shows a pixel that was never written */
    const long launches = launches_in(test_context(context));
    expect_ok(pixcl_image_read(image, floats, 0, PIXCL_RGBA | PIXCL_F32, &err));
    if (strcmp(variants[context].device, "cpu") != 0)
        assert_true(launches_in(test_context(context)) > launches);
    pixcl_image_release(image);
    for (size_t i = 0; i < 4 * count; i++)
        picture.pixels[i / 4][i % 4] = floats[i / 4][i % 4];
    return picture;
}

struct picture compute_everywhere(recipe_fn *recipe, const void *user)
{
    const struct picture first = compute_in(0, recipe, user);
    for (int v = 1; v < test_context_count(); v++) {
        const struct picture other = compute_in(v, recipe, user);
        for (int i = 0; i < 4 * first.width * first.height; i++) {
            const double want = first.pixels[i / 4][i % 4], got = other.pixels[i / 4][i % 4];
            if (got != want)
                fail_msg("with %s, channel %d at (%d, %d) of %dx%d is %.9g, not %.9g",
                         variants[v].name, i % 4, i / 4 % first.width, i / 4 / first.width,
                         first.width, first.height, got, want);
        }
    }
    return first;
}
