/* What only the library shows of files: lifetimes, descriptors, and profiles on every device. */
#include <lcms2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/image.h"
#include "io/tags.h"
#include "support/support.h"

/* Large enough that the file is held open, and not read at once. */
enum { WIDTH = 301, HEIGHT = 200 };

static char folder[] = "/tmp/pixcl-test-XXXXXX", path[sizeof folder + 16];

static void save(const struct picture *picture)
{
    pixcl_image *image = image_of(test_context(0), picture, PIXCL_U8);
    expect_ok(pixcl_image_save(image, path, NULL, 0, &err));
    pixcl_image_release(image);
}

static pixcl_image *load(void)
{
    pixcl_image *image;
    expect_ok(pixcl_image_load(test_context(0), path, &image, &err));
    return image;
}

static void expect_pixels(pixcl_image *image, const struct picture *want)
{
    uint8_t *got = test_memory((size_t)WIDTH * HEIGHT, 3);
    expect_ok(pixcl_image_read(image, got, 0, PIXCL_RGB | PIXCL_U8, &err));
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        assert_int_equal(got[i], (int)(want->pixels[i / 3][i % 3] * 255 + 0.25));
}

static void an_image_outlives_its_file(void **state)
{
    (void)state;
    const struct picture old = random_picture(WIDTH, HEIGHT, false, 1);
    const struct picture new = random_picture(WIDTH, HEIGHT, false, 2);
    save(&old);
    pixcl_image *image = load();
    save(&new);
    expect_pixels(image, &old);
    assert_int_equal(unlink(path), 0);
    expect_pixels(image, &old);
    pixcl_image_release(image);
}

static void a_file_changed_in_place_is_refused(void **state)
{
    (void)state;
    const struct picture picture = random_picture(WIDTH, HEIGHT, false, 3);
    save(&picture);
    pixcl_image *image = load(), *kept;
    assert_int_equal(truncate(path, 1 << 20), 0);
    pixcl_error error;
    assert_int_equal(pixcl_image_keep(image, 0, &kept, &error), PIXCL_ERR_IO);
    assert_non_null(strstr(error.message, "overwritten"));
    pixcl_image_release(image);
}

static void images_do_not_use_up_descriptors(void **state)
{
    (void)state;
    const struct picture picture = random_picture(WIDTH, HEIGHT, false, 4);
    save(&picture);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, usual.rlim_max}), 0);
    pixcl_image *images[100];
    for (int i = 0; i < COUNT(images); i++)
        images[i] = load();
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
    expect_pixels(images[COUNT(images) - 1], &picture);
    for (int i = 0; i < COUNT(images); i++)
        pixcl_image_release(images[i]);
}

static void options_override_the_steps_settings(void **state)
{
    (void)state;
    const struct picture picture = random_picture(32, 32, false, 5);
    pixcl_image *image = image_from_steps(test_context(0), &picture, 1, "-quality 10");
    size_t sizes[2];
    for (size_t count = 0; count < 2; count++) {
        void *bytes;
        expect_ok(pixcl_image_encode(image, "jpg", &(pixcl_arg)PIXCL_NUMBER("quality", 95), count,
                                     &bytes, &sizes[count], &err));
        pixcl_free(bytes);
    }
    assert_true(sizes[1] > 2 * sizes[0]);
    pixcl_image_release(image);
}

struct profiled {
    struct picture picture;
    struct pxl_tags tags;
};

static pixcl_image *stripped(pixcl_context *context, const void *user)
{
    const struct profiled *given = user;
    pixcl_image *plain = image_of(context, &given->picture, PIXCL_U8), *tagged, *out;
    struct pxl_builder b = pxl_context_builder(context);
    expect_ok(
        pxl_image_finish(context, &b, pxl_tagged(&b, plain->picture, &given->tags), &tagged, &err));
    expect_ok(pixcl_apply(tagged, "strip", NULL, 0, &out, &err));
    pixcl_image_release(tagged);
    pixcl_image_release(plain);
    return out;
}

static cmsHPROFILE make_profile(bool with_table)
{
    static const cmsCIExyYTRIPLE primaries = {{0.62, 0.33, 1}, {0.31, 0.55, 1}, {0.17, 0.09, 1}};
    cmsToneCurve *curve = cmsBuildGamma(NULL, 1.8), *curves[] = {curve, curve, curve};
    cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.329, 1}, &primaries, curves);
    cmsFreeToneCurve(curve);
    if (!with_table)
        return profile;
    cmsHPROFILE lab = cmsCreateLab4Profile(NULL);
    cmsHTRANSFORM to_lab = cmsCreateTransform(profile, TYPE_RGB_16, lab, TYPE_Lab_16, 1, 0);
    cmsHPROFILE table = cmsTransform2DeviceLink(to_lab, 2.1, cmsFLAGS_GUESSDEVICECLASS);
    cmsDeleteTransform(to_lab);
    cmsCloseProfile(lab);
    cmsCloseProfile(profile);
    return table;
}

static void profiles_convert_as_little_cms_does_everywhere(void **state)
{
    (void)state;
    for (int with_table = 0; with_table < 2; with_table++) {
        cmsHPROFILE profile = make_profile(with_table), srgb = cmsCreate_sRGBProfile();
        cmsUInt32Number size = 1 << 20;
        struct profiled given = {random_picture(53, 37, true, 6), {.icc = {test_memory(size, 1)}}};
        assert_true(cmsSaveProfileToMem(profile, given.tags.icc.bytes, &size));
        given.tags.icc.size = size;

        struct picture want = random_picture(53, 37, true, 6);
        const cmsUInt32Number format = TYPE_RGB_DBL | EXTRA_SH(1);
        cmsHTRANSFORM transform = cmsCreateTransform(profile, format, srgb, format,
                                                     INTENT_PERCEPTUAL, cmsFLAGS_NOOPTIMIZE);
        cmsDoTransform(transform, given.picture.pixels, want.pixels, 53 * 37);
        for (int i = 0; i < 53 * 37 * 4; i++)
            want.pixels[i / 4][i % 4] = PXL_CLAMP(want.pixels[i / 4][i % 4], 0, 1);
        const struct picture got = compute_everywhere(stripped, &given);
        expect_close(&got, &want, with_table ? 3.0 / 255 : 0.1 / 255, "a profile");
        cmsDeleteTransform(transform);
        cmsCloseProfile(profile);
        cmsCloseProfile(srgb);
    }
}

static int set_up(void **state)
{
    (void)state;
    return !mkdtemp(folder) || snprintf(path, sizeof path, "%s/file.png", folder) < 0;
}

static int tear_down(void **state)
{
    unlink(path);
    return rmdir(folder) | support_teardown(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_outlives_its_file),
        cmocka_unit_test(a_file_changed_in_place_is_refused),
        cmocka_unit_test(images_do_not_use_up_descriptors),
        cmocka_unit_test(options_override_the_steps_settings),
        cmocka_unit_test(profiles_convert_as_little_cms_does_everywhere),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
