/* Metadata by name, and percent escapes. The first line is a name, the second a format, and the
 * rest a value, which if it is accepted must outlast being described and saved. */
#include <stdlib.h>

#include "pixcl.h"
#include "steps/escapes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void exercise(pixcl_image *image, const char *name, const char *format)
{
    struct pxl_text text = {0};
    pxl_expand_escapes(&(struct pxl_subject){image}, format, &text, NULL);
    require(pxl_identify_verbosely(&(struct pxl_subject){image}, &text, NULL) == PIXCL_OK);
    free(text.chars);

    void *bytes;
    size_t size;
    pixcl_image *placeless;
    pixcl_image_metadata(image, name, &bytes, &size, NULL);
    pixcl_free(bytes);
    require(pixcl_apply(image, "strip_location", NULL, 0, &placeless, NULL) == PIXCL_OK);
    require(pixcl_image_encode(placeless, "png", NULL, 0, &bytes, &size, NULL) == PIXCL_OK);
    pixcl_free(bytes);
    pixcl_image_release(placeless);
}

/* Ends the line that `*rest` starts with, and moves past it. */
static const char *take_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\n");
    *rest = end + (*end != '\0');
    *end = '\0';
    return line;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pixcl_image *bare;
    if (!bare) {
        const pixcl_arg options[] = {PIXCL_TEXT("device", "cpu"), PIXCL_NUMBER("threads", 1)};
        pixcl_context *context;
        require(pixcl_context_new(options, COUNT(options), &context, NULL) == PIXCL_OK);
        require(pixcl_image_wrap(context, "abcdef", 2, 1, 0, PIXCL_RGB | PIXCL_U8, NULL, NULL,
                                 &bare, NULL) == PIXCL_OK);
        pixcl_context_release(context);
    }
    char *copy = calloc(size + 1, 1), *rest = copy;
    require(copy != NULL);
    memcpy(copy, data, size);
    const char *name = take_line(&rest), *format = take_line(&rest);
    pixcl_image *image;
    pixcl_image_with_metadata(bare, name, rest, size - (size_t)(rest - copy), &image, NULL);
    exercise(image ? image : bare, name, format);
    pixcl_image_release(image);
    free(copy);
    return 0;
}
