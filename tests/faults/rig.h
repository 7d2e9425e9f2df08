/* What the tests against the fake OpenCL library share. Kernels are slow to compile, so they all
 * use the same few jobs. */
#ifndef TESTS_FAULTS_RIG_H
#define TESTS_FAULTS_RIG_H

#include <string.h>

#include "engine/context.h"
#include "faults/fake_opencl/fake.h"
#include "faults/heap.h"
#include "support/support.h"

#define ONE_PASS "-negate"
#define TWO_PASSES "-resize 75% -blur 1x1"

enum { WIDTH = 120, HEIGHT = 64, LARGE = 400 };

/* A test that starts with a well-behaved driver, an empty log and no cache, in an empty folder, and
 * must leave no OpenCL object behind. */
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)
int rig_setup(void **state);
int rig_teardown(void **state);

/* Skips the test if there is said to be no OpenCL. */
void need_opencl(void);

/* Begins a test that needs OpenCL. */
#define DEVICE_TEST(name)          \
    static void name##_body(void); \
    static void name(void **state) \
    {                              \
        (void)state;               \
        need_opencl();             \
        name##_body();             \
    }                              \
    static void name##_body(void)

/* Keeps the cache in the test's folder, as pixcl/. */
void use_cache(void);

/* Zeroes the fake's counts and the log. */
void start_counting(void);

extern struct heard {
    int warnings;
    char warning[2048], choice[2048]; /* the last of each; a choice is "device: ..." */
} heard;

/* A context that logs to `heard`. Under "auto" it trusts any GPU, and finds it worth using. */
pixcl_status try_context(const char *device, pixcl_context **out, pixcl_error *err);
pixcl_context *open_context(const char *device);

/* Steps on fixed RGBA noise, of at most LARGE pixels a side. */
pixcl_status try_steps(pixcl_context *context, int width, int height, const char *steps,
                       pixcl_image **out, pixcl_error *err);

uint64_t hash_bytes(const void *bytes, size_t size);

/* Computes an image, or steps, as 8-bit RGBA, and hashes that. */
pixcl_status try_read(pixcl_image *image, uint64_t *hash, pixcl_error *err);
pixcl_status try_job(pixcl_context *context, int width, int height, const char *steps,
                     uint64_t *hash, pixcl_error *err);

/* Fails unless the steps give the same bytes in `context` as on the CPU. */
void expect_right(pixcl_context *context, int width, int height, const char *steps);

/* The same, from one JPEG to another. Returns its size. */
size_t expect_right_jpeg(pixcl_context *context);

#define expect_text(text, part)                              \
    do {                                                     \
        if (!strstr(text, part))                             \
            fail_msg("\"%s\" lacks \"%s\"", (text), (part)); \
    } while (0)

#endif
