#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "support/contexts.h"
#include "support/support.h"

const struct size awkward_sizes[5] = {{1, 1}, {37, 1}, {1, 23}, {13, 7}, {139, 53}};

static struct pxl_arena memory;

void *test_memory(size_t count, size_t size)
{
    void *block = pxl_arena_alloc(&memory, count, size);
    if (!block)
        abort();
    return block;
}

int support_teardown(void **state)
{
    (void)state;
    release_test_contexts();
    pxl_arena_free(&memory);
    return 0;
}

double next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    const uint64_t mixed = (*state ^ *state >> 29) * 0xbf58476d1ce4e5b9u;
    return (double)(mixed >> 11) * 0x1p-53;
}

struct picture new_picture(int width, int height, bool has_alpha)
{
    const size_t count = (size_t)width * (size_t)height;
    const struct picture picture = {width, height, has_alpha,
                                    test_memory(count, sizeof(double[4]))};
    for (size_t i = 0; i < count; i++)
        picture.pixels[i][3] = !has_alpha;
    return picture;
}

struct picture random_picture(int width, int height, bool has_alpha, uint64_t seed)
{
    const struct picture picture = new_picture(width, height, has_alpha);
    for (int i = 0; i < width * height; i++) {
        for (int c = 0; c < 3; c++)
            picture.pixels[i][c] = floor(256 * next_random(&seed)) / 255;
        if (has_alpha)
            picture.pixels[i][3] = fmin(fmax(floor(320 * next_random(&seed)) - 32, 0), 255) / 255;
    }
    return picture;
}

double *pixel_at(const struct picture *picture, int x, int y)
{
    return picture->pixels[PXL_CLAMP(y, 0, picture->height - 1) * picture->width +
                           PXL_CLAMP(x, 0, picture->width - 1)];
}

pixcl_image *image_of(pixcl_context *context, const struct picture *picture, pixcl_format sample)
{
    const int channels = picture->has_alpha ? 4 : 3,
              count = picture->width * picture->height * channels;
    void *samples = malloc((size_t)count * (sample / PIXCL_U8));
    for (int i = 0; samples && i < count; i++) {
        const double value = picture->pixels[i / channels][i % channels];
        if (sample == PIXCL_U8)
            ((uint8_t *)samples)[i] = (uint8_t)lround(255 * value);
        else if (sample == PIXCL_U16)
            ((uint16_t *)samples)[i] = (uint16_t)lround(65535 * value);
        else
            ((float *)samples)[i] = (float)value;
    }
    pixcl_image *image;
    expect_ok(pixcl_image_wrap(context, samples, picture->width, picture->height, 0,
                               sample | (pixcl_format)channels, free, samples, &image, &err));
    return image;
}

void expect_close(const struct picture *got, const struct picture *want, double tolerance,
                  const char *what)
{
    if (got->width != want->width || got->height != want->height)
        fail_msg("%s: %dx%d, not %dx%d", what, got->width, got->height, want->width, want->height);
    for (int i = 0; i < got->width * got->height; i++) {
        for (int c = 0; c < 4; c++) {
            const double a = got->pixels[i][c] * (c < 3 ? got->pixels[i][3] : 1);
            const double b = want->pixels[i][c] * (c < 3 ? want->pixels[i][3] : 1);
            if (!(fabs(a - b) <= tolerance))
                fail_msg("%s on %dx%d: channel %d at (%d, %d) is %.8g, not %.8g", what, got->width,
                         got->height, c, i % got->width, i / got->width, a, b);
        }
    }
}
