/* Metadata and escapes, with each allocation failing in turn. */
#include <stdlib.h>
#include <string.h>

#include "faults/heap.h"
#include "steps/escapes.h"
#include "support/support.h"

static const char *const pieces[][2] = {
    {"exif:Make", "Maker"},
    {"exif:GPSLatitude", "1,2,3"},
    {"exif:Orientation", "6"},
    {"xmp", "<rdf:RDF><rdf:Description photoshop:City='Bath' dc:rights='Mine'/></rdf:RDF>"},
    {"comment", "Hello"},
    {"density", "300"}};
static const char *const steps[] = {"-strip-location", "-profile", "sRGB",        "+profile",
                                    "8bim,exif",       "-strip",   "-auto-orient"};

static pixcl_status describe(const pixcl_image *image)
{
    void *names;
    struct pxl_text text = {0};
    const struct pxl_subject subject = {image};
    pixcl_status status = pixcl_image_metadata(image, NULL, &names, &(size_t){0}, NULL);
    if (status == PIXCL_OK)
        status = pxl_expand_escapes(&subject, "%[exif:*] %c %[mean] %k", &text, NULL);
    if (status == PIXCL_OK)
        status = pxl_identify_verbosely(&subject, &text, NULL);
    if (status == PIXCL_OK)
        assert_non_null(strstr(text.chars, "exif:Orientation=6\n Hello 514 1"));
    pixcl_free(names);
    free(text.chars);
    return status;
}

static pixcl_status job(pixcl_context *context)
{
    pixcl_image *image, *next = NULL;
    pixcl_status status = pixcl_image_wrap(context, "\1\2\3", 1, 1, 0, PIXCL_RGB | PIXCL_U8, NULL,
                                           NULL, &image, NULL);
    for (int i = 0; status == PIXCL_OK && i < COUNT(pieces); i++) {
        pixcl_image *old = image;
        status = pixcl_image_with_metadata(old, pieces[i][0], pieces[i][1], strlen(pieces[i][1]),
                                           &image, NULL);
        pixcl_image_release(old);
    }
    if (status == PIXCL_OK)
        status = describe(image);
    if (status == PIXCL_OK)
        status = pixcl_apply_steps(context, image, steps, COUNT(steps), NULL, 0, &next, NULL);
    pixcl_image_release(next);
    pixcl_image_release(image);
    return status;
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    const pixcl_arg options[] = {PIXCL_TEXT("device", "cpu"), PIXCL_NUMBER("threads", 1)};
    for (long failing = 1, made = 1; failing <= made; failing++) {
        pixcl_context *context;
        heap_watch(failing);
        pixcl_status status = pixcl_context_new(options, COUNT(options), &context, NULL);
        if (status == PIXCL_OK)
            status = job(context);
        pixcl_context_release(context);
        made = heap_allocations() + (status != PIXCL_OK);
        assert_int_equal(heap_unwatch(), 0);
        assert_true(status == PIXCL_OK || status == PIXCL_ERR_MEMORY);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
