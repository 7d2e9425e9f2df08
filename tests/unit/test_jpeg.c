/* pixcl's own JPEG coders against libjpeg-turbo, on seeded files of every kind that they take,
 * sound and damaged. PIXCL_TEST_JPEG_FILES scales their number. */
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "codecs/jpeg/device.h"
#include "engine/context.h"
#include "opencl/errand.h"
#include "opencl/pinned.h"
#include "support/contexts.h"
#include "support/jpeg_paths.h"

static int file_count(void)
{
    const char *count = getenv("PIXCL_TEST_JPEG_FILES");
    return count ? (int)strtol(count, NULL, 10) : 2000;
}

static int below(uint64_t *seed, int limit)
{
    return (int)(next_random(seed) * limit);
}

enum content { WAVES, NOISE, FLAT, PATCH, EXTREMES, SPARSE, CONTENTS };

static int sample_of(enum content content, int x, int y, int c, const struct raster *r,
                     uint64_t *seed)
{
    const int waves = (int)(120 + 100 * sin(x / 9.0 + c) * cos(y / 13.0 - c)) + below(seed, 24);
    switch (content) {
    case WAVES:
        return waves;
    case NOISE:
        return below(seed, 256);
    case FLAT:
        return 255 - 90 * c;
    case PATCH:
        return abs(4 * x - 2 * r->width) < r->width && abs(4 * y - 2 * r->height) < r->height
                   ? waves
                   : 255;
    case EXTREMES:
        return ((x >> r->width % 4) + (y >> r->height % 4) + c / 2) % 2 * 255;
    default: /* only the last coefficient, after the longest run */
        return (int)(128 +
                     100 * cos((x % 8 + 0.5) * 7 * M_PI / 8) * cos((y % 8 + 0.5) * 7 * M_PI / 8));
    }
}

static struct raster make_raster(int width, int height, int channels, enum content content,
                                 uint64_t *seed)
{
    struct raster r = {width, height, channels};
    uint8_t *next = r.bytes = malloc(raster_size(&r));
    for (int y = 0; y < height; y++)
        for (int i = 0; i < width * channels; i++)
            *next++ = (uint8_t)sample_of(content, i / channels, y, i % channels, &r, seed);
    return r;
}

static struct raster random_raster(uint64_t *seed)
{
    const int most = (const int[]){6, 20, 70, 150}[below(seed, 4)];
    const int width = 1 + below(seed, most), height = 1 + below(seed, most),
              channels = below(seed, 5) ? 3 : 1;
    return make_raster(width, height, channels, (enum content)below(seed, CONTENTS), seed);
}

static struct jpeg_recipe random_recipe(uint64_t *seed)
{
    struct jpeg_recipe recipe = {below(seed, 4) ? 1 + below(seed, 100) : 100};
    recipe.across = 1 + below(seed, 2);
    recipe.down = 1 + below(seed, 2);
    recipe.optimize = below(seed, 2);
    return recipe;
}

static struct file random_file(uint64_t *seed, bool *is_progressive)
{
    const struct raster raster = random_raster(seed);
    struct jpeg_recipe recipe = random_recipe(seed);
    recipe.interval = below(seed, 3) ? 0 : 1 + (unsigned)below(seed, 12);
    recipe.table_seed = below(seed, 4) ? 0 : 1 + (uint32_t)below(seed, 1 << 30);
    *is_progressive = recipe.progressive = below(seed, 8) == 0;
    const struct file file = libjpeg_encode(&raster, &recipe);
    free(raster.bytes);
    return file;
}

static struct pxl_rect random_crop(uint64_t *seed, int most)
{
    if (below(seed, 2))
        return PXL_EVERYWHERE;
    const int x = below(seed, most), y = below(seed, most), width = 1 + below(seed, most);
    return (struct pxl_rect){x, y, x + width, y + 1 + below(seed, most)};
}

/* What the latest jobs explained, so that no case passes by way of libjpeg. */
static struct {
    atomic_int declined, on_device;
} heard;

static void hear(void *user, pixcl_topic topic, const char *message, double seconds)
{
    (void)user, (void)topic, (void)seconds;
    heard.declined +=
        strstr(message, "libjpeg takes over") || strcmp(message, PXL_JPEG_DOUBTED) == 0;
    heard.on_device += strstr(message, "coded on the device") != NULL;
}

static pixcl_context *listening(pixcl_context *context)
{
    pixcl_context_set_log(context, PIXCL_LOG_EXPLAIN, hear, NULL);
    heard.declined = heard.on_device = 0;
    return context;
}

static bool is_device(const pixcl_context *context)
{
    return context->options.device.kind != PXL_DEVICE_CPU;
}

static void check_decoding(struct file file, int shrink, struct pxl_rect crop, bool is_progressive,
                           int number)
{
    bool warned;
    struct raster wanted = libjpeg_decode(file, shrink, &warned);
    assert_true(wanted.bytes && !warned);
    crop_raster(&wanted, crop);
    for (int i = 0; i < test_context_count(); i++) {
        const struct decoded got = decode_in_job(listening(test_context(i)), file, shrink, crop);
        if (!same_raster(&got.raster, &wanted) || heard.declined)
            fail_msg("file %d in context %d: declined %d times; %s", number, i, heard.declined,
                     got.error.message);
        assert_int_equal(heard.on_device, is_device(test_context(i)) && !is_progressive);
        free(got.raster.bytes);
    }
    free(wanted.bytes);
}

/* A picture that came from a JPEG is written with that file's quality and sampling. */
static struct file encode_in(pixcl_context *context, const struct raster *raster,
                             const struct jpeg_recipe *recipe)
{
    pixcl_image *bare, *image;
    char json[96];
    snprintf(json, sizeof json, "{\"coding\": [%d, %d, %d, 0]}", recipe->quality, recipe->across,
             recipe->down);
    expect_ok(pixcl_image_wrap(context, raster->bytes, raster->width, raster->height, 0,
                               (raster->channels == 1 ? PIXCL_GRAY : PIXCL_RGB) | PIXCL_U8, NULL,
                               NULL, &bare, &err));
    expect_ok(pixcl_image_with_properties(bare, json, &image, &err));
    struct file file;
    expect_ok(pixcl_image_encode(image, "jpg", &(pixcl_arg)PIXCL_NUMBER("optimize", false),
                                 !recipe->optimize, (void **)&file.bytes, &file.size, &err));
    pixcl_image_release(image);
    pixcl_image_release(bare);
    return file;
}

static void check_encoding(const struct raster *raster, struct jpeg_recipe recipe, int number)
{
    if (raster->channels == 1)
        recipe.across = recipe.down = 1;
    const struct file wanted = libjpeg_encode(raster, &recipe);
    for (int i = 0; i < test_context_count(); i++) {
        const struct file got = encode_in(listening(test_context(i)), raster, &recipe);
        if (got.size != wanted.size || memcmp(got.bytes, wanted.bytes, got.size) != 0)
            fail_msg("picture %d in context %d: %zu bytes are not libjpeg's %zu", number, i,
                     got.size, wanted.size);
        assert_int_equal(heard.on_device, is_device(test_context(i)) && recipe.across <= 2);
        pixcl_free(got.bytes);
    }
    free(wanted.bytes);
}

static void small_files_give_libjpegs_samples(void **state)
{
    (void)state;
    for (int i = 0; i < file_count(); i++) {
        uint64_t seed = (uint64_t)i + 1;
        bool is_progressive;
        const struct file file = random_file(&seed, &is_progressive);
        const int shrink = below(&seed, 2) ? 1 : 2 << below(&seed, 3);
        check_decoding(file, shrink, random_crop(&seed, 40), is_progressive, i);
        free(file.bytes);
    }
}

static void small_pictures_give_libjpegs_bytes(void **state)
{
    (void)state;
    for (int i = 0; i < file_count(); i++) {
        uint64_t seed = (uint64_t)i + 1;
        const struct raster raster = random_raster(&seed);
        struct jpeg_recipe recipe = random_recipe(&seed);
        recipe.across = i % 50 ? recipe.across : 4; /* which is left to libjpeg */
        check_encoding(&raster, recipe, i);
        free(raster.bytes);
    }
}

/* These take many windows, strips and work-groups. Flat areas never settle, and have more symbols
 * than a span has room for. */
static void large_pictures_both_ways(void **state)
{
    (void)state;
    for (int i = 0; i < PXL_MIN(2 * CONTENTS, file_count() / 100); i++) {
        uint64_t seed = (uint64_t)i + 1;
        const enum content content = (enum content)(i % CONTENTS);
        const int side = content == FLAT || content == PATCH ? 1500 : 600,
                  width = side + below(&seed, side);
        const struct raster raster =
            make_raster(width, side + below(&seed, 50), i == 9 ? 1 : 3, content, &seed);
        struct jpeg_recipe recipe = random_recipe(&seed);
        recipe.quality = content == NOISE ? 100 : 90;
        recipe.optimize = i < CONTENTS;
        check_encoding(&raster, recipe, i);
        recipe.interval = (const unsigned[]){0, 0, 1, 0, 97}[i % 5];
        recipe.progressive = i == CONTENTS;
        const struct file file = libjpeg_encode(&raster, &recipe);
        check_decoding(file, 1, PXL_EVERYWHERE, recipe.progressive, i);
        check_decoding(file, 1 << i % 4, random_crop(&seed, side), recipe.progressive, i);
        free(file.bytes);
        free(raster.bytes);
    }
}

static void damage(struct file *file, uint64_t *seed)
{
    const size_t at = (size_t)(sqrt(next_random(seed)) * (double)(file->size - 2));
    const size_t most = 1 + (size_t)below(seed, 24), length = PXL_MIN(most, file->size - at);
    const uint8_t *marker = (const uint8_t[]){0xff, (uint8_t)(0xd0 + below(seed, 10))};
    switch (below(seed, 6)) {
    case 0:
        file->size = at + 1;
        break;
    case 1:
        file->size -= length;
        memmove(file->bytes + at, file->bytes + at + length, file->size - at);
        break;
    case 2:
        memcpy(file->bytes + at, marker, 2);
        break;
    case 3:
        for (size_t i = 0; i < length; i++)
            file->bytes[at + i] = i % 2 ? 0 : 0xff;
        break;
    default:
        file->bytes[at] ^= 1 << below(seed, 8);
    }
}

/* Returns whether there is a picture. */
static bool check_damaged(struct file file, int shrink, struct pxl_rect crop, int number)
{
    const struct decoded wanted = decode_by_rows(test_context(0), file, shrink, crop);
    for (int i = 0; i < test_context_count(); i++) {
        const struct decoded got = decode_in_job(test_context(i), file, shrink, crop);
        if (!same_outcome(&got, &wanted))
            fail_msg("file %d in context %d: '%s', not '%s'", number, i, got.error.message,
                     wanted.error.message);
        free(got.raster.bytes);
    }
    free(wanted.raster.bytes);
    return wanted.error.status == PIXCL_OK;
}

static void damaged_files_fare_as_with_libjpeg(void **state)
{
    (void)state;
    int pictures = 0;
    for (int i = 0; i < file_count(); i++) {
        uint64_t seed = (uint64_t)i + 1;
        struct file file = random_file(&seed, &(bool){0});
        damage(&file, &seed);
        const int shrink = 1 << below(&seed, 4);
        pictures += check_damaged(file, shrink, random_crop(&seed, 40), i);
        free(file.bytes);
    }
    assert_in_range(pictures, file_count() / 20, file_count() - file_count() / 20);
}

static struct file padded_file(int count, int byte)
{
    uint64_t seed = 1;
    const struct raster raster = make_raster(700, file_count() < 100 ? 40 : 1400, 3, NOISE, &seed);
    struct file file = libjpeg_encode(&raster, &(struct jpeg_recipe){95, 2, 2});
    free(raster.bytes);
    file.bytes = realloc(file.bytes, file.size + (size_t)count);
    memset(file.bytes + file.size - 2, byte, (size_t)count);
    file.size += (size_t)count;
    memcpy(file.bytes + file.size - 2, (const uint8_t[]){0xff, 0xd9}, 2);
    return file;
}

/* Spare bytes at the end show only once most rows are out. A crop of the top never uses the rest.
 */
static void libjpeg_takes_over_at_any_row(void **state)
{
    (void)state;
    struct file file = padded_file(40, ' ');
    listening(test_context(0));
    assert_true(check_damaged(file, 1, PXL_EVERYWHERE, 0));
    assert_true(heard.declined > 0);
    file.size -= 1000;
    assert_false(check_damaged(file, 1, pxl_rect_sized(9, 9), 1));
    free(file.bytes);
}

static void any_number_of_zeros_may_follow_a_scan(void **state)
{
    (void)state;
    const struct file file = padded_file(file_count() < 100 ? 500 : 600000, 0);
    check_decoding(file, 1, PXL_EVERYWHERE, false, 0);
    free(file.bytes);
}

/* libjpeg then smooths the blocks, from the scans that it has already read. */
static void a_progressive_file_may_lack_its_last_scan(void **state)
{
    (void)state;
    uint64_t seed = 1;
    const struct raster raster = make_raster(90, 70, 3, WAVES, &seed);
    struct file file =
        libjpeg_encode(&raster, &(struct jpeg_recipe){50, 2, 2, .progressive = true});
    while (memcmp(file.bytes + file.size - 2, "\xff\xda", 2) != 0)
        file.size--;
    file.bytes[file.size - 1] = 0xd9;
    assert_true(check_damaged(file, 1, PXL_EVERYWHERE, 0));
    free(file.bytes);
    free(raster.bytes);
}

struct sharer {
    pthread_t thread;
    pixcl_context *context;
    struct file file;
    struct decoded got;
};

static void *decode_shared(void *user)
{
    struct sharer *sharer = user;
    sharer->got = decode_in_job(sharer->context, sharer->file, 1, PXL_EVERYWHERE);
    return NULL;
}

static int errands_waiting(struct pxl_cl_session *session)
{
    int count = 0;
    pthread_mutex_lock(&session->lock);
    for (const struct pxl_cl_errand *errand = session->errands; errand; errand = errand->next)
        count++;
    pthread_mutex_unlock(&session->lock);
    return count;
}

/* With every queue taken, the files pile up. One is damaged, and one is flat. */
static void waiting_files_share_launches(void **state)
{
    (void)state;
    enum { FILES = 9, SHARED_LAUNCHES = 4, OWN_LAUNCHES = 2 };
    pixcl_context *context = test_context(test_context_count() - 1);
    if (!is_device(context) || getenv("OCLGRIND_DATA_RACES")) /* Oclgrind cannot take threads */
        skip();
    struct sharer sharers[FILES];
    for (int i = 0; i < FILES; i++) {
        uint64_t seed = (uint64_t)i + 1;
        const struct raster raster =
            make_raster(30 + 37 * i, 90 - 7 * i, i == 2 ? 1 : 3, i == 5 ? FLAT : WAVES, &seed);
        sharers[i] = (struct sharer){
            .context = context,
            libjpeg_encode(&raster, &(struct jpeg_recipe){80, 1 + i % 2, 1 + i / 2 % 2})};
        sharers[i].file.size -= i == 3 ? 50 : 0;
        free(raster.bytes);
        decode_shared(&sharers[i]); /* starts the device */
        free(sharers[i].got.raster.bytes);
    }

    struct pxl_cl_session *session = context->accelerator.session;
    struct pxl_cl_pinned pinned[FILES]; /* ahead of time, since pinning needs a queue too */
    for (int i = 0; i < FILES; i++)
        expect_ok(pxl_cl_take_pinned(session, 1, &pinned[i], &err));
    for (int i = 0; i < FILES; i++)
        pxl_cl_return_pinned(session, pinned[i]);
    struct pxl_cl_queue *queues[PXL_CL_QUEUES];
    for (int i = 0; i < PXL_CL_QUEUES; i++)
        queues[i] = pxl_cl_take_queue(session, true);
    const long launches = launches_in(context);
    for (int i = 0; i < FILES; i++)
        assert_int_equal(pthread_create(&sharers[i].thread, NULL, decode_shared, &sharers[i]), 0);
    for (const double start = pxl_now();
         errands_waiting(session) < FILES && pxl_now() < start + 60;)
        sched_yield();
    for (int i = 0; i < PXL_CL_QUEUES; i++)
        pxl_cl_return_queue(queues[i]);

    for (int i = 0; i < FILES; i++) {
        pthread_join(sharers[i].thread, NULL);
        const struct decoded wanted = decode_by_rows(context, sharers[i].file, 1, PXL_EVERYWHERE);
        assert_true(same_outcome(&sharers[i].got, &wanted));
        assert_int_equal(wanted.error.status != PIXCL_OK, i == 3);
        free(wanted.raster.bytes);
        free(sharers[i].got.raster.bytes);
        free(sharers[i].file.bytes);
    }
    assert_in_range(launches_in(context) - launches, FILES, SHARED_LAUNCHES + FILES * OWN_LAUNCHES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_files_give_libjpegs_samples),
        cmocka_unit_test(small_pictures_give_libjpegs_bytes),
        cmocka_unit_test(large_pictures_both_ways),
        cmocka_unit_test(damaged_files_fare_as_with_libjpeg),
        cmocka_unit_test(libjpeg_takes_over_at_any_row),
        cmocka_unit_test(any_number_of_zeros_may_follow_a_scan),
        cmocka_unit_test(a_progressive_file_may_lack_its_last_scan),
        cmocka_unit_test(waiting_files_share_launches),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
