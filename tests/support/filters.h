/* Running SVG filters from text. */
#ifndef TESTS_SUPPORT_FILTERS_H
#define TESTS_SUPPORT_FILTERS_H

#include "support/contexts.h"

/* An operation on a picture. An argument whose value is NULL is the image of `in2`. */
struct applied {
    const struct picture *in;
    const char *operation;
    const char *args[8][2]; /* names and values */
    const struct picture *in2;
};

pixcl_image *apply_operation(pixcl_context *context, const void *applied);

#define APPLY_ON_CPU(...) compute_in(0, apply_operation, &(struct applied){__VA_ARGS__})

/* A filter in sRGB whose region is the picture. Its primitives are formatted as by printf(). */
const char *plain_filter(const char *format, ...) PXL_PRINTF(1);

struct picture filter_on_cpu(const struct picture *in, const char *document);
struct picture filter_everywhere(const struct picture *in, const char *document);

#endif
