/* Tensors as DLPack describes them, on the host, in OpenCL's memory or in CUDA's. */
#ifndef PXL_TENSOR_TENSOR_H
#define PXL_TENSOR_TENSOR_H

#include <dlpack/dlpack.h>

#include "engine/context.h"
#include "opencl/session.h"
#include "tensor/type.maths.h"

enum { PXL_MOST_RANK = 4 };

/* A tensor whose numbers are packed, with the last axis fastest. */
struct pxl_tensor {
    DLManagedTensor *managed;
    enum pxl_tensor_type type;
    int rank;
    int64_t shape[PXL_MOST_RANK];
    size_t size;
    DLDeviceType memory;
};

size_t pxl_tensor_type_size(enum pxl_tensor_type type);

/* Checks that it is packed, not empty, and somewhere that the context can reach. */
pixcl_status pxl_tensor_describe(pixcl_context *context, DLManagedTensor *managed,
                                 struct pxl_tensor *tensor, pixcl_error *err);

/* See pixcl_tensor_new(), pixcl_tensor_wrap_opencl() and pixcl_tensor_retain(). */
pixcl_status pxl_tensor_new(pixcl_context *context, DLDevice device, enum pxl_tensor_type type,
                            int rank, const int64_t *shape, DLManagedTensor **out,
                            pixcl_error *err);
pixcl_status pxl_tensor_wrap(pixcl_context *context, cl_mem buffer, enum pxl_tensor_type type,
                             int rank, const int64_t *shape, DLManagedTensor **out,
                             pixcl_error *err);
DLManagedTensor *pxl_tensor_retain(DLManagedTensor *managed);

/* NULL unless it is on the host. */
uint8_t *pxl_tensor_bytes(const struct pxl_tensor *tensor);

/* The buffer that the context's kernels know it by, or NULL if it has to be copied. */
cl_mem pxl_tensor_buffer(const pixcl_context *context, const struct pxl_tensor *tensor);

/* Waits until nothing that the caller has queued can still be using it. */
pixcl_status pxl_tensor_wait(const struct pxl_tensor *tensor, pixcl_error *err);

/* Copies it all, between two of one size. At least one is on the host, or else both are CUDA's. */
pixcl_status pxl_tensor_copy(pixcl_context *context, const struct pxl_tensor *to,
                             const struct pxl_tensor *from, pixcl_error *err);

/* A tensor of the same shape and type that is to be copied to or from it: one that has a buffer, if
 * it `wants_buffer` and that can be, and else one on the host. Release `like->managed` even after a
 * failure. */
pixcl_status pxl_tensor_like(pixcl_context *context, const struct pxl_tensor *tensor,
                             bool wants_buffer, struct pxl_tensor *like, pixcl_error *err);

static inline void pxl_tensor_release(DLManagedTensor *managed)
{
    if (managed && managed->deleter)
        managed->deleter(managed);
}

#endif
