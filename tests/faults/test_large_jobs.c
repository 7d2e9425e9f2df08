/* Jobs that are cut into parts or shared among threads, with their allocations failing in turn. */
#include <stdio.h>

#include "faults/rig.h"

enum { MOST_WORDS = 64 };

struct job {
    const char *file;
    int copies;
    const char *steps;
};

static pixcl_status try_command(pixcl_context *context, struct job job, pixcl_image **image)
{
    char line[512];
    const char *words[MOST_WORDS];
    snprintf(line, sizeof line, "%s", job.steps);
    for (int i = 0; i < job.copies; i++)
        words[i] = job.file;
    const int count =
        job.copies + pxl_split_words(line, words + job.copies, MOST_WORDS - job.copies);
    return pixcl_apply_steps(context, NULL, words, (size_t)count, NULL, 0, image, NULL);
}

static pixcl_status try_encoding(pixcl_context *context, struct job job, uint64_t *hash)
{
    const pixcl_arg zip = PIXCL_TEXT("compress", "zip");
    pixcl_image *image = NULL;
    void *bytes = NULL;
    size_t size = 0;
    pixcl_status status = try_command(context, job, &image);
    if (status == PIXCL_OK)
        status = pixcl_image_encode(image, "tif", &zip, 1, &bytes, &size, NULL);
    *hash = hash_bytes(bytes, status == PIXCL_OK ? size : 0);
    pixcl_free(bytes);
    pixcl_image_release(image);
    return status;
}

static pixcl_status try_failing(long failing, int threads, struct job job, uint64_t *hash,
                                long *made)
{
    const pixcl_arg options[] = {PIXCL_TEXT("device", "cpu"), PIXCL_NUMBER("threads", threads)};
    pixcl_context *context;
    heap_watch(failing);
    pixcl_status status = pixcl_context_new(options, COUNT(options), &context, NULL);
    if (status == PIXCL_OK)
        status = try_encoding(context, job, hash);
    pixcl_context_release(context);
    *made = heap_allocations();
    assert_int_equal(heap_unwatch(), 0);
    return status;
}

static void expect_right_or_out_of_memory(int threads, struct job job)
{
    uint64_t wanted = 0, got = 0;
    long count, made;
    assert_int_equal(try_failing(0, 1, job, &wanted, &made), PIXCL_OK);
    assert_int_equal(try_failing(0, threads, job, &got, &count), PIXCL_OK);
    for (long failing = 0; failing <= count; failing++) {
        const pixcl_status status = try_failing(failing, threads, job, &got, &made);
        if (status == PIXCL_OK ? got != wanted : status != PIXCL_ERR_MEMORY)
            fail_msg("%s: allocation %ld gave status %d", job.file, failing, status);
    }
}

static void write_file(const char *name, int side, const char *steps)
{
    pixcl_context *context = open_context("cpu");
    pixcl_image *image;
    const pixcl_arg zip = PIXCL_TEXT("compress", "zip");
    expect_ok(try_steps(context, side, side, steps, &image, &err));
    expect_ok(pixcl_image_save(image, name, &zip, strstr(name, ".tif") != NULL, &err));
    pixcl_image_release(image);
    pixcl_context_release(context);
}

static void a_stack_in_parts(void **state)
{
    (void)state;
    write_file("in.pam", 8, ONE_PASS);
    expect_right_or_out_of_memory(1, (struct job){"in.pam", 36, "-flatten -crop 5x5+1+2"});
}

static void a_chain_with_checkpoints(void **state)
{
    (void)state;
#define ROUND "( +clone -blur 0x1 -equalize ) -compose Overlay -composite -normalize "
    write_file("in.pam", 8, ONE_PASS);
    expect_right_or_out_of_memory(1, (struct job){"in.pam", 1, ROUND ROUND ROUND});
}

static void codecs_on_threads(void **state)
{
    (void)state;
    static const char *const names[] = {"in.tif", "in.png"};
    for (int i = 0; i < COUNT(names); i++) {
        write_file(names[i], 8, "-sample 520x520");
        expect_right_or_out_of_memory(3, (struct job){names[i], 1, ""});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {RIG_TEST(a_stack_in_parts),
                                       RIG_TEST(a_chain_with_checkpoints),
                                       RIG_TEST(codecs_on_threads)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
