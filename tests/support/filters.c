#include "support/filters.h"

#include <stdio.h>
#include <string.h>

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

void expect_filter(const struct picture *in, const char *document, bool everywhere,
                   const struct picture *want, double tolerance)
{
    const struct picture got = (everywhere ? filter_everywhere : filter_on_cpu)(in, document);
    expect_close(&got, want, tolerance, document);
}

struct picture filter_source(void)
{
    return random_picture(40, 30, true, 1);
}

void expect_same_filter(const char *document, const char *plainer)
{
    const struct picture in = filter_source();
    const struct picture got = filter_on_cpu(&in, document), want = filter_on_cpu(&in, plainer);
    expect_close(&got, &want, 1e-5, document);
}

void expect_filter_refused(const char *document, pixcl_status status, const char *message)
{
    const struct picture picture = filter_source();
    pixcl_image *in = image_of(test_context(0), &picture, PIXCL_U8), *out;
    pixcl_error err;
    assert_int_equal(
        pixcl_apply(in, "svg_filter", &(pixcl_arg)PIXCL_TEXT("text", document), 1, &out, &err),
        status);
    pixcl_image_release(in);
    if (!strstr(err.message, message))
        fail_msg("\"%s\" lacks \"%s\"", err.message, message);
}

const char *repeated(const char *before, const char *text, int times, const char *after)
{
    char *all = test_memory(strlen(before) + (size_t)times * strlen(text) + strlen(after) + 1, 1);
    char *end = stpcpy(all, before);
    for (int i = 0; i < times; i++)
        end = stpcpy(end, text);
    stpcpy(end, after);
    return all;
}
