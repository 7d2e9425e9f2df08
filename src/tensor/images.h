/* Images from tensors, and into them. */
#ifndef PXL_TENSOR_IMAGES_H
#define PXL_TENSOR_IMAGES_H

#include "engine/image.h"
#include "tensor/tensor.h"

/* See pixcl_image_from_tensor() and pixcl_image_read_tensor(). */
pixcl_status pxl_image_from_tensor(pixcl_context *context, DLManagedTensor *managed,
                                   pixcl_image **out, pixcl_error *err);
pixcl_status pxl_image_read_tensor(const pixcl_image *image, DLManagedTensor *managed,
                                   pixcl_error *err);

#endif
