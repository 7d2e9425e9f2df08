#include "support/comparisons.h"

#include <math.h>
#include <string.h>

const char *const metrics[6] = {"exact", "pixelmatch", "oklab", "perceptual", "psnr", "ssim"};

struct picture blocks(int width, int height, bool has_alpha, double shift)
{
    const struct picture picture = new_picture(width, height, has_alpha);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const double edge = x % 14 == 7 ? 0.3 + shift : x % 14 > 7;
            const double shade = round(255 * (y % 23 < 15 ? edge : 0.5)) / 255;
            double *pixel = pixel_at(&picture, x, y);
            pixel[0] = pixel[1] = shade;
            pixel[2] = 1;
            pixel[3] = has_alpha && y % 40 > 30 ? 0.6 : 1;
        }
    }
    return picture;
}

struct pair changed_pair(int width, int height, bool has_alpha, uint64_t seed)
{
    const struct pair pair = {blocks(width, height, has_alpha, 0),
                              blocks(width, height, has_alpha, 0)};
    const struct picture patches[] = {blocks(width, height, has_alpha, 0.4),
                                      random_picture(width, height, has_alpha, seed)};
    for (int patch = 0; patch < 12; patch++) {
        const int left = (int)(next_random(&seed) * width),
                  top = (int)(next_random(&seed) * height);
        for (int y = top; y < top + 1 + patch; y++)
            for (int x = left; x < left + 1 + 3 * patch; x++)
                memcpy(pixel_at(&pair.test, x, y), pixel_at(&patches[patch % 2], x, y),
                       sizeof *pair.test.pixels);
    }
    pixel_at(&pair.test, width - 1, height - 1)[2] = 0;
    return pair;
}

pixcl_image *through_png(const struct picture *picture)
{
    pixcl_image *image = image_of(test_context(0), picture, PIXCL_U8), *decoded;
    void *bytes;
    size_t size;
    expect_ok(pixcl_image_encode(image, "png", NULL, 0, &bytes, &size, &err));
    expect_ok(pixcl_image_decode(test_context(0), bytes, size, &decoded, &err));
    pixcl_free(bytes);
    pixcl_image_release(image);
    return decoded;
}

bool same_numbers(const pixcl_comparison *a, const pixcl_comparison *b)
{
    bool same = a->different == b->different && a->different_pixels == b->different_pixels &&
                a->antialiased_pixels == b->antialiased_pixels &&
                (a->score == b->score || (isnan(a->score) && isnan(b->score))) && a->x == b->x &&
                a->y == b->y && a->width == b->width && a->height == b->height;
    for (int c = 0; c < 4; c++)
        same &= a->max_difference[c] == b->max_difference[c];
    return same;
}
