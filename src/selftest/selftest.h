/* Judging a device by known answers. */
#ifndef PXL_SELFTEST_SELFTEST_H
#define PXL_SELFTEST_SELFTEST_H

#include "base/blob.h"
#include "engine/context.h"
#include "graph/picture.h"

/* The short check that `auto` makes before it first relies on a device and driver. */
pxl_device_check_fn pxl_check_device;

/* Receives each check's result. `fault` is NULL if it passed. */
struct pxl_reporter {
    void (*report)(void *user, const char *check, const char *fault);
    void *user;
};

/* These run on the context's device. A wrong answer is reported; the status is for any other
 * failure. */

/* Checks the primitives: briefly, or with every variant of their kernels and every pixel format.
 * Then it checks JPEG. */
pixcl_status pxl_check_primitives(pixcl_context *context, bool thorough,
                                  struct pxl_reporter reporter, struct pxl_verdict *verdict,
                                  pixcl_error *err);

/* Codes JPEG files both ways, and asks for libjpeg's bytes and samples. */
pixcl_status pxl_check_jpeg(pixcl_context *context, struct pxl_reporter reporter,
                            struct pxl_verdict *verdict, pixcl_error *err);

/* Whether a batch of a file's crops is the CPU's. It is true too after the builder has failed. */
bool pxl_loads_as_cpu(struct pxl_builder *b, pixcl_context *context, struct pxl_blob file);

/* Sums eight pictures through two accumulators, on buffers and on image objects. */
pixcl_status pxl_check_multipass(struct pxl_cl_session *session, struct pxl_reporter reporter,
                                 pixcl_error *err);

/* A code value that depends only on its arguments, and looks random. */
static inline int pxl_test_sample(int x, int y, int channel)
{
    uint32_t bits =
        (uint32_t)x * 0x9e3779b1u + (uint32_t)y * 0x85ebca6bu + (uint32_t)channel * 0xc2b2ae35u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return (int)((bits ^ bits >> 12) >> 8 & 0xff);
}

/* A picture of those values, in a builder. */
pxl_picture pxl_test_picture(struct pxl_builder *b, int width, int height,
                             struct pxl_layout layout);

#endif
