/* Comparing folders and applying a review, with each allocation failing in turn. */
#include <stdio.h>
#include <string.h>

#include "codecs/folders/whole_file.h"
#include "faults/rig.h"

/* Replacing a file would wait for the disk. */
static void put(const char *path, const char *text)
{
    remove(path);
    assert_int_equal(pxl_place_file(path, text, strlen(text), NULL), PIXCL_OK);
}

static void lay_out(void)
{
    remove("report/index.html");
    remove("masks/deep/changed.pgm.png");
    put("old/deep/changed.pgm", "P2 2 1 255 1 2\n");
    put("new/deep/changed.pgm", "P2 2 1 255 1 9\n");
    put("old/ignored.pgm", "P2 2 1 255 1 2\n");
    put("new/ignored.pgm", "P2 2 1 255 9 2\n");
    put("new/left-out.ppm", "P3 1 1 255 1 2 3\n");
}

/* A pair that lacked memory has failed, and the run has not. */
static pixcl_status compare(pixcl_context *context)
{
    const pixcl_arg options[] = {PIXCL_TEXT("ignore", "0,0,1,1"), PIXCL_TEXT("match", "*.pgm"),
                                 PIXCL_TEXT("mask", "masks")};
    pixcl_diff *diff;
    char *json = NULL;
    pixcl_status status = pixcl_diff_new(context, "report", &diff, NULL);
    if (status == PIXCL_OK)
        status = pixcl_diff_add(diff, "old", "new", options, COUNT(options), NULL);
    if (status == PIXCL_OK)
        status = pixcl_diff_run(diff, NULL, NULL, &json, NULL);
    if (status == PIXCL_OK && strstr(json, "out of memory"))
        status = PIXCL_ERR_MEMORY;
    if (status == PIXCL_OK)
        assert_non_null(strstr(json, "\"same\":\t1,\n\t\t\"changed\":\t1,"));
    pixcl_free(json);
    pixcl_diff_release(diff);
    return status;
}

static pixcl_status accept_first(void)
{
    struct pxl_blob page;
    char review[16], *json;
    TRY(pxl_read_file("report/index.html", &page, NULL));
    snprintf(review, sizeof review, "%.12s:1", strstr((char *)page.bytes, "\"id\":\"") + 6);
    pxl_blob_clear(&page);
    TRY(pixcl_diff_accept(review, "report", "old", &json, NULL));
    pixcl_free(json);
    assert_true(pxl_same_bytes("old/deep/changed.pgm", "new/deep/changed.pgm"));
    return PIXCL_OK;
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    const pixcl_arg options[] = {PIXCL_TEXT("device", "cpu"), PIXCL_NUMBER("threads", 1)};
    for (long failing = 1, made = 1; failing <= made; failing++) {
        pixcl_context *context;
        lay_out();
        heap_watch(failing);
        pixcl_status status = pixcl_context_new(options, COUNT(options), &context, NULL);
        if (status == PIXCL_OK)
            status = compare(context);
        if (status == PIXCL_OK)
            status = accept_first();
        pixcl_context_release(context);
        made = heap_allocations() + (status != PIXCL_OK);
        assert_int_equal(heap_unwatch(), 0);
        assert_true(status == PIXCL_OK || status == PIXCL_ERR_MEMORY);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {RIG_TEST(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
