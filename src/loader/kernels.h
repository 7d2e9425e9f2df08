/* The loader's inner loops on the CPU. Each is built for every instruction set. */
#ifndef PXL_LOADER_KERNELS_H
#define PXL_LOADER_KERNELS_H

#include "base/isa.h"
#include "loader/loader.maths.h"
#include "ops/geometry/pillow_weights.h"

/* Rows of bytes. They may be read this far past their end, and those that are written are not. */
enum { PXL_LOADER_PADDING = 32 };

struct pxl_loader_rows {
    uint8_t *bytes;
    size_t stride;
    int width, height; /* in pixels */
};

/* One axis of a resize, which stops if the job is cancelled. Across, `scratch` has 32 aligned bytes
 * for each sample of an input row, and of its padding. */
typedef void pxl_loader_resample_fn(struct pxl_loader_rows from, struct pxl_loader_rows to,
                                    int channels, const struct pxl_pillow_axis *axis,
                                    void *scratch);

/* One picture of the stack, which has bytes or floats, to its part of a tensor. */
struct pxl_loader_store {
    const void *from;
    bool has_floats, is_planar;
    size_t pixels;
    int channels;
    struct pxl_loader_scaling scalings[3];
    enum pxl_tensor_type type;
    void *to;
};

typedef void pxl_loader_store_fn(const struct pxl_loader_store *store);

struct pxl_loader_kernels {
    pxl_loader_resample_fn *across, *down;
    pxl_loader_store_fn *store;
};

extern const struct pxl_loader_kernels pxl_loader_kernels_BASELINE, pxl_loader_kernels_AVX2,
    pxl_loader_kernels_AVX512;

static inline const struct pxl_loader_kernels *pxl_loader_kernels_for(enum pxl_isa isa)
{
#ifdef __x86_64__
    if (isa != PXL_ISA_BASELINE)
        return isa == PXL_ISA_AVX2 ? &pxl_loader_kernels_AVX2 : &pxl_loader_kernels_AVX512;
#endif
    (void)isa;
    return &pxl_loader_kernels_BASELINE;
}

#endif
