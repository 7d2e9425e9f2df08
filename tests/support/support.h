/* What the C tests share: seeded pictures in double precision, and computing on every back end. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/common.h"
#include "pixcl.h"

#define expect_ok(call)                             \
    do {                                            \
        pixcl_error err = {0};                      \
        if ((call) != PIXCL_OK)                     \
            fail_msg("%s: %s", #call, err.message); \
    } while (0)

/* Straight RGBA, with 1 as full scale. */
struct picture {
    int width, height;
    bool has_alpha;
    double (*pixels)[4];
};

/* 1x1, a row, a column, primes, and more than one tile each way. */
extern const struct size {
    int width, height;
} awkward_sizes[5];

/* Zeroed memory. Like every picture, it is freed by support_teardown(). */
void *test_memory(size_t count, size_t size);

/* The group teardown of every test program. */
int support_teardown(void **state);

/* The next number from 0 up to 1. */
double next_random(uint64_t *state);

/* Transparent black if it has alpha, and else opaque black. */
struct picture new_picture(int width, int height, bool has_alpha);

/* Random 8-bit values. With alpha, some pixels are fully transparent and some opaque. */
struct picture random_picture(int width, int height, bool has_alpha, uint64_t seed);

/* The pixel nearest to (x, y). */
double *pixel_at(const struct picture *picture, int x, int y);

/* An image of a copy of `picture`, in PIXCL_U8, PIXCL_U16 or PIXCL_F32 samples. */
pixcl_image *image_of(pixcl_context *context, const struct picture *picture, pixcl_format sample);

/* Builds an image in a context. The caller releases it. */
typedef pixcl_image *recipe_fn(pixcl_context *context, const void *user);

/* Computes a recipe as floats with every instruction set, several thread counts and tile sizes,
 * fused and unfused, and on OpenCL. It fails unless all give the same bytes and a kernel ran. */
struct picture compute_everywhere(recipe_fn *recipe, const void *user);

/* The same for steps, split at spaces outside 'quotes', on a list of 8-bit inputs. */
struct picture run_steps(const struct picture *inputs, int input_count, const char *steps);

/* The same, on the CPU alone: for sweeps over many arguments. */
struct picture run_steps_on_cpu(const struct picture *inputs, int input_count, const char *steps);

/* The image that those steps give, not yet computed. The caller releases it. */
pixcl_image *image_from_steps(pixcl_context *context, const struct picture *inputs, int input_count,
                              const char *steps);

/* Fails unless the steps, on one 8x6 input, are refused with a message that contains `expected`. */
void expect_refused(const char *steps, const char *expected);

/* Compares sizes, and then premultiplied pixels. */
void expect_close(const struct picture *got, const struct picture *want, double tolerance,
                  const char *what);

/* The contexts that compute_everywhere() uses. The first is the plain CPU, and OpenCL is last. */
int test_cpu_context_count(void);
int test_context_count(void);
pixcl_context *test_context(int index);

#endif
