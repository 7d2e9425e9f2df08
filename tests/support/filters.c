#include "support/filters.h"

#include <stdio.h>

pixcl_image *apply_operation(pixcl_context *context, const void *applied)
{
    const struct applied *a = applied;
    pixcl_image *in = image_of(context, a->in, PIXCL_U8), *out;
    pixcl_image *in2 = a->in2 ? image_of(context, a->in2, PIXCL_U8) : NULL;
    pixcl_arg args[COUNT(a->args) + 1];
    size_t count = 0;
    for (; count < COUNT(a->args) && a->args[count][0]; count++) {
        const char *name = a->args[count][0], *text = a->args[count][1];
        args[count] = text ? (pixcl_arg)PIXCL_TEXT(name, text) : (pixcl_arg)PIXCL_IMAGE(name, in2);
    }
    expect_ok(pixcl_apply(in, a->operation, args, count, &out, &err));
    pixcl_image_release(in);
    pixcl_image_release(in2);
    return out;
}

const char *plain_filter(const char *format, ...)
{
    char primitives[1024], *document = test_memory(2, sizeof primitives);
    va_list args;
    va_start(args, format);
    assert_in_range(vsnprintf(primitives, sizeof primitives, format, args), 0, COUNT(primitives));
    va_end(args);
    snprintf(document, 2 * sizeof primitives,
             "<filter x='0' y='0' width='1' height='1' color-interpolation-filters='sRGB'>"
             "%s</filter>",
             primitives);
    return document;
}

struct picture filter_on_cpu(const struct picture *in, const char *document)
{
    return APPLY_ON_CPU(in, "svg_filter", {{"text", document}});
}

struct picture filter_everywhere(const struct picture *in, const char *document)
{
    return compute_everywhere(apply_operation,
                              &(struct applied){in, "svg_filter", {{"text", document}}});
}
