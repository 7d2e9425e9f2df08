/* The formats and steps with palettes, when each allocation fails in turn. */
#include "faults/rig.h"

struct job {
    const char *steps, *format;
    int copies;
};

static pixcl_status write_copies(pixcl_image *image, const struct job *job, void **bytes,
                                 size_t *size)
{
    pixcl_writer *writer = NULL;
    pixcl_status status = pixcl_writer_new(NULL, job->format, NULL, 0, &writer, NULL);
    for (int i = 0; status == PIXCL_OK && i < job->copies; i++)
        status = pixcl_writer_add(writer, image, NULL);
    if (status == PIXCL_OK)
        status = pixcl_writer_finish(writer, bytes, size, NULL);
    pixcl_writer_release(writer);
    return status;
}

/* Writes a file, and hashes its last picture. */
static pixcl_status run(const struct job *job, uint64_t *hash)
{
    pixcl_context *context = NULL;
    pixcl_image *image = NULL, *file = NULL, *last = NULL;
    void *bytes = NULL;
    size_t size = 0;
    pixcl_status status = try_context("cpu", &context, NULL);
    status = status ? status : try_steps(context, 30, 20, job->steps, &image, NULL);
    status = status ? status : write_copies(image, job, &bytes, &size);
    status = status ? status : pixcl_image_decode(context, bytes, size, &file, NULL);
    status = status ? status : pixcl_image_page(file, job->copies - 1, &last, NULL);
    status = status ? status : try_read(last, hash, NULL);
    pixcl_image_release(last);
    pixcl_image_release(file);
    pixcl_image_release(image);
    pixcl_free(bytes);
    pixcl_context_release(context);
    return status;
}

static void a_failure_is_an_error_and_leaks_nothing(void **state)
{
    (void)state;
    static const struct job jobs[] = {
        {"-alpha Off", "gif", 1},
        {"-interlace GIF", "gif", 3},
        {"-colors 4 -interlace PNG", "png", 1},
        {"-remap pattern:gray50", "png8", 1},
        {"-posterize 3", "apng", 2},
        {"-type Palette", "bmp", 1},
        {"-resize 256x4!", "ico", 1},
        {"-define icon:auto-resize=16,8", "ico", 1},
    };
    for (const struct job *job = jobs; job < jobs + COUNT(jobs); job++) {
        uint64_t wanted = 0, hash = 0;
        heap_watch(0);
        assert_int_equal(run(job, &wanted), PIXCL_OK);
        const long count = heap_allocations();
        assert_int_equal(heap_unwatch(), 0);
        for (long failing = 1; failing <= count; failing++) {
            heap_watch(failing);
            const pixcl_status status = run(job, &hash);
            const long leaked = heap_unwatch();
            if (leaked || (status == PIXCL_OK ? hash != wanted : status != PIXCL_ERR_MEMORY))
                fail_msg("%s to %s, allocation %ld: status %d, and %ld blocks leaked", job->steps,
                         job->format, failing, (int)status, leaked);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {RIG_TEST(a_failure_is_an_error_and_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
