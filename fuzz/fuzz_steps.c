/* The step grammar. Each line of the input is one word of a command, which starts with a small
 * picture in its list and may name others. A result is computed twice, by different routes through
 * the engine, and both must give the same finite floats. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "codecs/files/input.h"
#include "engine/context.h"

enum { MOST_WORDS = 48, MOST_BYTES = 2048, MOST_PIXELS = 4096 };

static const struct input {
    const char *name;
    int width, height;
    pixcl_format format;
} inputs[] = {
    {"rgba", 19, 11, PIXCL_RGBA | PIXCL_U8},
    {"rgb", 19, 11, PIXCL_RGB | PIXCL_U8},
    {"gray", 1, 7, PIXCL_GRAY | PIXCL_U16},
    {"float", 5, 3, PIXCL_RGBA | PIXCL_F32 | PIXCL_PREMULTIPLIED},
};

/* libFuzzer's interface, for which it has no C header. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed);

static pixcl_context *context;
static pixcl_arg images[COUNT(inputs)];

/* The linker sends every attempt to open a file here. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
pixcl_status __wrap_pxl_input_open(const char *path, struct pxl_input **out, pixcl_error *err);
pixcl_status __wrap_pxl_input_open(const char *path, struct pxl_input **out, pixcl_error *err)
{
    (void)path;
    *out = NULL;
    return pxl_fail(err, PIXCL_ERR_IO, "there are no files");
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void set_up(void)
{
    static const float awkward[] = {0, 1, 0.5f, NAN, -3, INFINITY, 1e-40f, 1e30f, -INFINITY};
    static float samples[256];
    for (int i = 0; i < COUNT(samples); i++)
        samples[i] = i % 2 ? awkward[i % COUNT(awkward)] : (float)i / 61;

    const pixcl_arg options[] = {PIXCL_TEXT("device", "cpu"), PIXCL_NUMBER("threads", 1),
                                 PIXCL_NUMBER("max_pixels", MOST_PIXELS)};
    require(pixcl_context_new(options, COUNT(options), &context, NULL) == PIXCL_OK);
    for (int i = 0; i < COUNT(inputs); i++) {
        pixcl_image *image;
        require(pixcl_image_wrap(context, samples, inputs[i].width, inputs[i].height, 0,
                                 inputs[i].format, NULL, NULL, &image, NULL) == PIXCL_OK);
        images[i] = (pixcl_arg)PIXCL_IMAGE(inputs[i].name, image);
    }
}

static bool compute(pixcl_image *image, bool roundabout, float *pixels)
{
    context->unfused = roundabout;
    context->cpu.tile_width = roundabout ? 16 : 0;
    context->cpu.tile_height = roundabout ? 9 : 0;
    const pixcl_status status = pixcl_image_read(image, pixels, 0, PIXCL_RGBA | PIXCL_F32, NULL);
    require(status == PIXCL_OK || status == PIXCL_ERR_LIMIT);
    return status == PIXCL_OK;
}

static void check_result(pixcl_image *image)
{
    static float plain[4 * MOST_PIXELS], roundabout[4 * MOST_PIXELS];
    const int count = 4 * pixcl_image_width(image) * pixcl_image_height(image);
    require(count > 0 && count <= COUNT(plain));
    if (compute(image, false, plain) && compute(image, true, roundabout))
        for (int i = 0; i < count; i++)
            require(isfinite(plain[i]) && plain[i] == roundabout[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!context)
        set_up();
    char text[MOST_BYTES + 1] = {0};
    memcpy(text, data, PXL_MIN(size, MOST_BYTES));

    /* A block for each word lets AddressSanitizer see a parser run past its end. */
    char *words[MOST_WORDS], *rest;
    size_t count = 0;
    for (char *word = strtok_r(text, "\n", &rest); word && count < MOST_WORDS;
         word = strtok_r(NULL, "\n", &rest)) {
        words[count] = strdup(word);
        require(words[count++] != NULL);
    }

    pixcl_image *result;
    pixcl_error err = {0};
    const pixcl_status status =
        pixcl_apply_steps(context, (pixcl_image *)images[0].pointer, (const char *const *)words,
                          count, images, COUNT(images), &result, &err);
    while (count > 0)
        free(words[--count]);
    if (status == PIXCL_OK)
        check_result(result);
    else
        require(!result && err.status == status && err.message[0]);
    pixcl_image_release(result);
    return 0;
}

/* Changing bytes at random seldom leaves a command valid, so two mutations keep to the grammar.
 * This one swaps a number for an awkward one. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static const char *const numbers[] = {
        "0",  "1",   "2",   "3",    "0.5",  "1e-9",  "1e-40",    "1e-320",    "17",         "90",
        "99", "360", "999", "2000", "9999", "65536", "16777216", "268435456", "2147483647", "1e38",
    };
    size_t start = size ? (seed >> 8) % size : 0;
    while (start < size && !isdigit(data[start]))
        start++;
    size_t end = start;
    while (end < size && (isdigit(data[end]) || data[end] == '.'))
        end++;
    const char *number = numbers[(seed >> 1) % COUNT(numbers)];
    const size_t length = strlen(number), new_size = size - (end - start) + length;
    if (seed % 2 || start == size || new_size > room)
        return LLVMFuzzerMutate(data, size, room);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)number[i];
    return new_size;
}

/* And this one runs one command after another. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed)
{
    (void)seed;
    if (first_size + 1 + second_size > room)
        return 0;
    memcpy(out, first, first_size);
    out[first_size] = '\n';
    memcpy(out + first_size + 1, second, second_size);
    return first_size + 1 + second_size;
}
