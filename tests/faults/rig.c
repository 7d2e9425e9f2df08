#include "faults/rig.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "selftest/selftest.h"

struct heard heard;

static uint8_t noise[LARGE][LARGE][4];
static char folder[PATH_MAX];
static long objects_before;

int rig_setup(void **state)
{
    (void)state;
    for (int i = 0; i < 4 * LARGE * LARGE; i++)
        ((uint8_t *)noise)[i] = (uint8_t)pxl_test_sample(i / 4 % LARGE, i / 4 / LARGE, i % 4);
    fake_cl = (struct fake_cl_settings){0};
    objects_before = fake_cl_objects();
    start_counting();
    /* PoCL's own cache must not follow pixcl's into the test's folder. */
    setenv("POCL_CACHE_DIR", POCL_CACHE, 0);
    setenv("XDG_CACHE_HOME", "/dev/null", 1);
    setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors", 0); /* so that `auto` looks for a GPU */
    unsetenv("PIXCL_DISABLE_DEVICES");
    snprintf(folder, sizeof folder, "%s/pixcl-XXXXXX", P_tmpdir);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int rig_teardown(void **state)
{
    (void)state;
    heap_unwatch();
    assert_int_equal(fake_cl_objects(), objects_before);
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void need_opencl(void)
{
    if (getenv("PIXCL_TEST_CPU_ONLY"))
        skip();
}

void use_cache(void)
{
    setenv("XDG_CACHE_HOME", folder, 1);
}

void start_counting(void)
{
    fake_cl_counts = (struct fake_cl_counts){0};
    heard = (struct heard){0};
}

static void hear(void *user, pixcl_topic topic, const char *message, double seconds)
{
    (void)user, (void)seconds;
    heard.warnings += topic == PIXCL_LOG_WARNING;
    if (topic == PIXCL_LOG_WARNING)
        snprintf(heard.warning, sizeof heard.warning, "%s", message);
    else if (pxl_starts_with(message, "device: "))
        snprintf(heard.choice, sizeof heard.choice, "%s", message);
}

static pixcl_status trust(struct pxl_cl_session *session, struct pxl_verdict *verdict,
                          pixcl_error *err)
{
    (void)session, (void)verdict, (void)err;
    return PIXCL_OK;
}

pixcl_status try_context(const char *device, pixcl_context **out, pixcl_error *err)
{
    const pixcl_arg options[] = {PIXCL_TEXT("device", device), PIXCL_NUMBER("threads", 2)};
    TRY(pixcl_context_new(options, COUNT(options), out, err));
    pixcl_context_set_log(*out, PIXCL_LOG_WARNING | PIXCL_LOG_EXPLAIN, hear, NULL);
    (*out)->options.check_device = trust;
    (*out)->cpu_handicap = 1e9;
    return PIXCL_OK;
}

pixcl_context *open_context(const char *device)
{
    pixcl_context *context;
    expect_ok(try_context(device, &context, &err));
    return context;
}

pixcl_status try_steps(pixcl_context *context, int width, int height, const char *steps,
                       pixcl_image **out, pixcl_error *err)
{
    char line[256];
    const char *words[32];
    snprintf(line, sizeof line, "%s", steps);
    const size_t count = (size_t)pxl_split_words(line, words, COUNT(words));
    pixcl_image *input;
    *out = NULL;
    TRY(pixcl_image_wrap(context, noise, width, height, sizeof *noise, PIXCL_RGBA | PIXCL_U8, NULL,
                         NULL, &input, err));
    const pixcl_status status = pixcl_apply_steps(context, input, words, count, NULL, 0, out, err);
    pixcl_image_release(input);
    return status;
}

uint64_t hash_bytes(const void *bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

pixcl_status try_read(pixcl_image *image, uint64_t *hash, pixcl_error *err)
{
    const size_t size = 4 * (size_t)pixcl_image_width(image) * (size_t)pixcl_image_height(image);
    uint8_t *pixels = malloc(size);
    if (!pixels)
        return pxl_out_of_memory(err);
    memset(pixels, 0x55, size);
    const pixcl_status status = pixcl_image_read(image, pixels, 0, PIXCL_RGBA | PIXCL_U8, err);
    *hash = hash_bytes(pixels, size);
    free(pixels);
    return status;
}

pixcl_status try_job(pixcl_context *context, int width, int height, const char *steps,
                     uint64_t *hash, pixcl_error *err)
{
    pixcl_image *image;
    TRY(try_steps(context, width, height, steps, &image, err));
    const pixcl_status status = try_read(image, hash, err);
    pixcl_image_release(image);
    return status;
}

void expect_right(pixcl_context *context, int width, int height, const char *steps)
{
    uint64_t got = 0, wanted = 0;
    pixcl_context *cpu = open_context("cpu");
    pixcl_context_set_log(cpu, 0, NULL, NULL);
    expect_ok(try_job(cpu, width, height, steps, &wanted, &err));
    pixcl_context_release(cpu);
    expect_ok(try_job(context, width, height, steps, &got, &err));
    assert_int_equal(got, wanted);
}

size_t expect_right_jpeg(pixcl_context *context)
{
    pixcl_context *const contexts[] = {open_context("cpu"), context};
    pixcl_image *source;
    void *file, *result;
    size_t file_size, size;
    uint64_t hashes[2];
    expect_ok(try_steps(contexts[0], LARGE, LARGE, "-blur 0x2", &source, &err));
    expect_ok(pixcl_image_encode(source, "jpg", NULL, 0, &file, &file_size, &err));
    for (int i = 0; i < 2; i++) {
        pixcl_image *in, *out;
        expect_ok(pixcl_image_decode(contexts[i], file, file_size, &in, &err));
        expect_ok(pixcl_apply(in, "negate", NULL, 0, &out, &err));
        expect_ok(pixcl_image_encode(out, "jpg", NULL, 0, &result, &size, &err));
        hashes[i] = hash_bytes(result, size);
        pixcl_free(result);
        pixcl_image_release(out);
        pixcl_image_release(in);
    }
    assert_int_equal(hashes[0], hashes[1]);
    pixcl_free(file);
    pixcl_image_release(source);
    pixcl_context_release(contexts[0]);
    return size;
}
