/* A program written against release 1.0.0. It is never edited: every later release must still
 * compile it, link it and pass it. It is both C and C++. */
#include <pixcl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                             \
    do {                                                                             \
        if (!(condition)) {                                                          \
            fprintf(stderr, "line %d: %s: %s\n", __LINE__, #condition, err.message); \
            exit(1);                                                                 \
        }                                                                            \
    } while (0)
#define OK(call) CHECK((call) == PIXCL_OK)

enum { WIDTH = 8, HEIGHT = 4, STRIDE = 40 };

static pixcl_error err;
static unsigned char pixels[HEIGHT][STRIDE];

static void count_release(void *user)
{
    ++*(int *)user;
}

static void count_message(void *user, pixcl_topic topic, const char *message, double seconds)
{
    *(int *)user += topic == PIXCL_LOG_EXPLAIN && *message && seconds == 0;
}

static int cancel(void *user, double done)
{
    return !user && done >= 0;
}

static void check_operations(pixcl_context *context, pixcl_image *in)
{
    const double weights[] = {0, 0, 0, 0, 0, 1, 0, 0, 0};
    const pixcl_arg shift[] = {PIXCL_NUMBERS("kernel", weights, 9)};
    const pixcl_arg soft[] = {PIXCL_NUMBER("radius", 2), PIXCL_TEXT("sigma", "1.5")};
    const pixcl_arg named[] = {PIXCL_IMAGE("top", in)};
    const char *const words[] = {"top", "-compose", "Src", "-composite", "-flop"};
    pixcl_image *shifted, *blurred, *flopped, *refused;
    unsigned char rgb[HEIGHT][WIDTH][3];
    int halo;

    OK(pixcl_apply(in, "convolve", shift, 1, &shifted, &err));
    OK(pixcl_image_read(shifted, rgb, 0, PIXCL_RGB | PIXCL_U8, &err));
    CHECK(memcmp(rgb[1][2], &pixels[1][4 * 3], 3) == 0);

    OK(pixcl_apply(in, "gaussian_blur", soft, 2, &blurred, &err));
    OK(pixcl_image_halo(blurred, in, &halo, &err));
    CHECK(halo >= 2);

    OK(pixcl_apply_steps(context, blurred, words, 5, named, 1, &flopped, &err));
    OK(pixcl_image_read(flopped, rgb, 0, PIXCL_BGR | PIXCL_U8, &err));
    CHECK(rgb[2][WIDTH - 1][0] == pixels[2][2]);

    CHECK(pixcl_apply(in, "no_such_thing", NULL, 0, &refused, &err) == PIXCL_ERR_ARGUMENT);
    CHECK(!refused && err.status == PIXCL_ERR_ARGUMENT && strstr(err.message, "no_such_thing"));
    pixcl_image_release(shifted);
    pixcl_image_release(blurred);
    pixcl_image_release(flopped);
}

static void check_comparison(pixcl_image *a, pixcl_image *b, int64_t different_pixels)
{
    const pixcl_arg options[] = {PIXCL_TEXT("metric", "exact"), PIXCL_NUMBER("pictures", 1)};
    pixcl_comparison *found;
    OK(pixcl_compare(a, b, options, 2, &found, &err));
    CHECK(found->different == (different_pixels > 0));
    CHECK(found->different_pixels == different_pixels && found->total_pixels == 32);
    CHECK(pixcl_image_width(found->mask) == WIDTH && pixcl_image_height(found->overlay) == HEIGHT);
    pixcl_comparison_release(found);
}

static void check_files(pixcl_context *context, pixcl_image *in)
{
    const pixcl_arg quality[] = {PIXCL_NUMBER("quality", 90)};
    pixcl_image *decoded, *loaded, *flipped, *kept;
    void *bytes;
    size_t size;

    OK(pixcl_image_encode(in, "png", quality, 1, &bytes, &size, &err));
    OK(pixcl_image_decode(context, bytes, size, &decoded, &err));
    pixcl_free(bytes);
    OK(pixcl_image_save(decoded, "client.png", NULL, 0, &err));
    OK(pixcl_image_load(context, "client.png", &loaded, &err));
    check_comparison(in, loaded, 0);

    OK(pixcl_apply(loaded, "flip", NULL, 0, &flipped, &err));
    OK(pixcl_image_keep(flipped, PIXCL_RGBA | PIXCL_F32 | PIXCL_PREMULTIPLIED, &kept, &err));
    check_comparison(in, kept, 32);
    pixcl_image_release(decoded);
    pixcl_image_release(loaded);
    pixcl_image_release(flipped);
    pixcl_image_release(kept);
    CHECK(pixcl_image_load(context, "absent.png", &loaded, &err) == PIXCL_ERR_IO);
}

static void check_listings(pixcl_context *context)
{
    char *json;
    OK(pixcl_list_operations(&json, &err));
    CHECK(strstr(json, "\"gaussian_blur\""));
    pixcl_free(json);
    OK(pixcl_list_devices(context, &json, &err));
    CHECK(strstr(json, "\"cpu\""));
    pixcl_free(json);
}

int main(void)
{
    const pixcl_arg options[] = {PIXCL_TEXT("device", "cpu"), PIXCL_NUMBER("threads", 2)};
    const pixcl_format rgba = PIXCL_RGBA | PIXCL_U8;
    pixcl_context *context;
    pixcl_image *in, *cancelled;
    int releases = 0, messages = 0;

    for (int y = 0; y < HEIGHT; y++)
        for (int i = 0; i < STRIDE; i++)
            pixels[y][i] = (unsigned char)(i % 4 == 3 ? 255 : 50 * y + i);
    CHECK(strncmp(pixcl_version(), "1.", 2) == 0);
    OK(pixcl_context_new(options, 2, &context, &err));
    CHECK(pixcl_context_threads(context) == 2);
    pixcl_context_set_log(context, PIXCL_LOG_EXPLAIN, count_message, &messages);
    OK(pixcl_image_wrap(context, pixels, WIDTH, HEIGHT, STRIDE, rgba, count_release, &releases, &in,
                        &err));
    CHECK(pixcl_image_format(in) == rgba);

    check_operations(context, in);
    check_files(context, in);
    check_listings(context);
    pixcl_context_set_progress(context, cancel, NULL);
    CHECK(pixcl_image_keep(in, 0, &cancelled, &err) == PIXCL_ERR_CANCELLED);

    pixcl_context_release(context);
    pixcl_image_release(pixcl_image_retain(in));
    CHECK(releases == 0 && messages > 0);
    pixcl_image_release(in);
    CHECK(releases == 1);
    puts("ok");
    return 0;
}
