/* What only the library shows of files: lifetimes, descriptors, and profiles on every device. */
#include <lcms2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "codecs/codec.h"
#include "codecs/files/new_file.h"
#include "engine/image.h"
#include "graph/tags.h"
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

static void pages_are_counted_and_chosen(void **state)
{
    (void)state;
    static const char three[] = "P2 1 1 255 10\nP2 2 1 255 20 21\nP2 1 1 255 30\n";
    static const int indexes[] = {0, 1, 2, -1, -3}, values[] = {10, 20, 30, 30, 10};
    expect_ok(pxl_write_file(path, three, strlen(three), &err));
    pixcl_image *image = load(), *page;
    assert_int_equal(pixcl_image_page_count(image), 3);
    for (int i = 0; i < COUNT(indexes); i++) {
        uint8_t got[2];
        expect_ok(pixcl_image_page(image, indexes[i], &page, &err));
        expect_ok(pixcl_image_read(page, got, 0, PIXCL_GRAY | PIXCL_U8, &err));
        assert_int_equal(got[0], values[i]);
        assert_int_equal(pixcl_image_page_count(page), 1);
        pixcl_image_release(page);
    }
    assert_int_equal(pixcl_image_page(image, 3, &page, NULL), PIXCL_ERR_ARGUMENT);
    assert_null(page);
    assert_int_equal(pixcl_image_save(image, path, NULL, 0, NULL), PIXCL_ERR_ARGUMENT);
    pixcl_image_release(image);
    image = load();
    assert_int_equal(pixcl_image_page_count(image), 3);
    pixcl_image_release(image);
}

static void a_picture_is_known_by_its_name_or_its_start(void **state)
{
    (void)state;
    char bare[sizeof path];
    snprintf(bare, sizeof bare, "%s/file", folder);
    assert_true(pxl_is_picture("missing.heic"));
    assert_false(pxl_is_picture(bare));
    expect_ok(pxl_write_file(bare, "GIF89a", 6, &err));
    assert_true(pxl_is_picture(bare));
    expect_ok(pxl_write_file(bare, "P1 is a note", 12, &err));
    assert_false(pxl_is_picture(bare));
    assert_int_equal(unlink(bare), 0);
}

static void an_error_tells_the_systems_reason(void **state)
{
    (void)state;
    pixcl_error error;
    pixcl_image *image;
    assert_int_equal(pixcl_image_load(test_context(0), "/missing/a.png", &image, &error),
                     PIXCL_ERR_IO);
    assert_int_equal(error.system_error, ENOENT);
    assert_int_equal(pxl_write_file(folder, "", 0, &error), PIXCL_ERR_IO);
    assert_int_equal(error.system_error, EISDIR);
    assert_int_equal(pixcl_image_decode(test_context(0), "?", 1, &image, &error), PIXCL_ERR_FORMAT);
    assert_int_equal(error.system_error, 0);
}

static void no_file_is_written_once_they_are_abandoned(void **state)
{
    (void)state;
    expect_ok(pxl_write_file(path, "old", 3, &err));
    const pid_t child = fork();
    if (child == 0) {
        pxl_abandon_files();
        _exit(pxl_write_file(path, "newer", 5, NULL) == PIXCL_OK);
    }
    int status;
    struct stat file;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_int_equal(stat(path, &file), 0);
    assert_int_equal(file.st_size, 3);
}

static void properties_carry_all_but_the_pixels(void **state)
{
    (void)state;
    const struct picture picture = random_picture(32, 32, false, 6);
    pixcl_image *bare = image_from_steps(test_context(0), &picture, 1, "");
    pixcl_image *set = image_from_steps(test_context(0), &picture, 1, "-quality 10"), *copy;
    char *json;
    expect_ok(pixcl_image_properties(set, &json, &err));
    expect_ok(pixcl_image_with_properties(bare, json, &copy, &err));
    pixcl_image *images[] = {bare, set, copy};
    size_t sizes[COUNT(images)];
    for (int i = 0; i < COUNT(images); i++) {
        void *bytes;
        expect_ok(pixcl_image_encode(images[i], "jpg", NULL, 0, &bytes, &sizes[i], &err));
        pixcl_free(bytes);
    }
    assert_int_equal(sizes[2], sizes[1]);
    assert_true(sizes[2] < sizes[0]);
    static const char *const wrong[] = {"", "[]", "{\"icc\":\"0g\"}", "{\"dpi\":[-1,1]}"};
    for (int i = 0; i < COUNT(wrong); i++)
        assert_int_equal(pixcl_image_with_properties(bare, wrong[i], &set, NULL),
                         PIXCL_ERR_ARGUMENT);
    for (int i = 0; i < COUNT(images); i++)
        pixcl_image_release(images[i]);
    pixcl_free(json);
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
        cmocka_unit_test(pages_are_counted_and_chosen),
        cmocka_unit_test(a_picture_is_known_by_its_name_or_its_start),
        cmocka_unit_test(an_error_tells_the_systems_reason),
        cmocka_unit_test(no_file_is_written_once_they_are_abandoned),
        cmocka_unit_test(properties_carry_all_but_the_pixels),
        cmocka_unit_test(profiles_convert_as_little_cms_does_everywhere),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
