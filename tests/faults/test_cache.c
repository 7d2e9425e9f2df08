/* Whatever happens to the kernel cache, the only effect is a compile. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "faults/rig.h"
#include "opencl/cache.h"

/* Runs a one-kernel job as a new process would, and returns whether the source was compiled. */
static bool compiles(const char *steps)
{
    pixcl_context *context = open_context("opencl");
    start_counting();
    expect_right(context, WIDTH, HEIGHT, steps);
    pixcl_context_release(context);
    assert_int_equal(heard.warnings, 0);
    return fake_cl_counts.sources > 0;
}

static void expect_one_compile(void)
{
    assert_true(compiles(ONE_PASS));
    assert_false(compiles(ONE_PASS));
}

static FILE *open_only_entry(void)
{
    glob_t entries;
    assert_int_equal(glob("pixcl/*", 0, NULL, &entries), 0);
    assert_int_equal(entries.gl_pathc, 1);
    FILE *file = fopen(entries.gl_pathv[0], "r+b");
    globfree(&entries);
    return file;
}

DEVICE_TEST(each_part_of_the_key_counts)
{
    use_cache();
    expect_one_compile();
    const char **const parts[] = {&fake_cl.platform, &fake_cl.name, &fake_cl.driver};
    for (int i = 0; i < COUNT(parts); i++) {
        *parts[i] = "another";
        expect_one_compile();
    }
    fake_cl.inexact = true; /* which changes the options */
    expect_one_compile();
    assert_true(compiles(TWO_PASSES));
}

DEVICE_TEST(a_damaged_entry_never_reaches_the_driver)
{
    use_cache();
    expect_one_compile();
    static const long places[] = {0, 7, 8, 10, 15, 16, 24, 1000};
    for (int i = 0; i < 2 * COUNT(places); i++) {
        FILE *file = open_only_entry();
        const long place = places[i / 2];
        fseek(file, place, SEEK_SET);
        const int byte = fgetc(file);
        fseek(file, place, SEEK_SET);
        if (i % 2)
            fputc(byte ^ 1, file);
        else
            assert_int_equal(ftruncate(fileno(file), place), 0);
        fclose(file);
        assert_true(compiles(ONE_PASS));
        assert_int_equal(fake_cl_counts.binaries, 0);
        assert_false(compiles(ONE_PASS));
    }
}

DEVICE_TEST(a_refused_binary_is_compiled_again)
{
    use_cache();
    expect_one_compile();
    fake_cl.refuse_binaries = true;
    assert_true(compiles(ONE_PASS));
    assert_int_equal(fake_cl_counts.binaries, 1);
}

DEVICE_TEST(the_folder_may_be_unwritable_or_missing)
{
    use_cache();
    fclose(fopen("pixcl", "w")); /* a file is in its way, even for root */
    assert_true(compiles(ONE_PASS));
    assert_true(compiles(ONE_PASS));
    assert_int_equal(unlink("pixcl"), 0);

    expect_one_compile();
    assert_int_equal(chmod("pixcl", S_IRUSR | S_IXUSR), 0);
    assert_false(compiles(ONE_PASS));
    fake_cl.driver = "another";
    assert_true(compiles(ONE_PASS));
    assert_int_equal(chmod("pixcl", S_IRWXU), 0);
}

static void set_age(const char *path, int hours)
{
    const struct timespec then = {.tv_sec = time(NULL) - (time_t)hours * 3600};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

/* A file with a hole, which takes no room on the disk. */
static void plant(const char *path, off_t size, int hours)
{
    fclose(fopen(path, "w"));
    assert_int_equal(truncate(path, size), 0);
    set_age(path, hours);
}

static void age_everything(int hours)
{
    glob_t entries;
    assert_int_equal(glob("pixcl/*", 0, NULL, &entries), 0);
    for (size_t i = 0; i < entries.gl_pathc; i++)
        set_age(entries.gl_pathv[i], hours);
    globfree(&entries);
}

DEVICE_TEST(the_least_recently_used_entries_make_room)
{
    use_cache();
    assert_true(compiles(ONE_PASS));
    assert_true(compiles("-flip"));
    age_everything(9);
    plant("pixcl/000000000000000a", PXL_CACHE_LIMIT / 3, 1);
    plant("pixcl/000000000000000b", PXL_CACHE_LIMIT / 3, 3);
    plant("pixcl/000000000000000c", PXL_CACHE_LIMIT / 3, 2);
    plant("pixcl/000000000000000d.AbCdEf", 1, 4);

    assert_false(compiles(ONE_PASS));
    assert_int_equal(access("pixcl/000000000000000b", F_OK), 0); /* reading removes nothing */
    assert_true(compiles(TWO_PASSES));
    assert_int_equal(access("pixcl/000000000000000a", F_OK), 0);
    assert_int_equal(access("pixcl/000000000000000c", F_OK), 0);
    assert_int_equal(access("pixcl/000000000000000b", F_OK), -1);
    assert_int_equal(access("pixcl/000000000000000d.AbCdEf", F_OK), -1);
    assert_false(compiles(ONE_PASS));
    assert_false(compiles(TWO_PASSES));
    assert_true(compiles("-flip"));
}

DEVICE_TEST(verdicts_and_other_files_are_never_removed)
{
    use_cache();
    const struct pxl_cl_device device = {.name = "Acme"};
    pxl_verdict_write(&device, &(struct pxl_verdict){0});
    plant("pixcl/notes.txt", PXL_CACHE_LIMIT, 0);
    age_everything(9);
    plant("pixcl/000000000000000a", PXL_CACHE_LIMIT, 1);
    expect_one_compile();
    assert_int_equal(access("pixcl/000000000000000a", F_OK), -1);
    assert_int_equal(access("pixcl/notes.txt", F_OK), 0);
    assert_true(pxl_verdict_read(&device, &(struct pxl_verdict){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_part_of_the_key_counts),
        RIG_TEST(a_damaged_entry_never_reaches_the_driver),
        RIG_TEST(a_refused_binary_is_compiled_again),
        RIG_TEST(the_folder_may_be_unwritable_or_missing),
        RIG_TEST(the_least_recently_used_entries_make_room),
        RIG_TEST(verdicts_and_other_files_are_never_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
