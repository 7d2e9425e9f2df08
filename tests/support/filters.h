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

void expect_filter(const struct picture *in, const char *document, bool everywhere,
                   const struct picture *want, double tolerance);

/* The 40x30 picture that the next two filter. */
struct picture filter_source(void);

void expect_same_filter(const char *document, const char *plainer);
void expect_filter_refused(const char *document, pixcl_status status, const char *message);

const char *repeated(const char *before, const char *text, int times, const char *after);

#endif
