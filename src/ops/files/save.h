/* Images to files and to bytes. */
#ifndef PXL_OPS_FILES_SAVE_H
#define PXL_OPS_FILES_SAVE_H

#include "base/blob.h"
#include "ops/files/encode.h"

/* See pixcl_image_save() and pixcl_image_encode(). */
pixcl_status pxl_save(const pixcl_image *image, const char *path, const pixcl_arg *options,
                      size_t option_count, pixcl_error *err);
pixcl_status pxl_encode(const pixcl_image *image, const char *format, const pixcl_arg *options,
                        size_t option_count, struct pxl_blob *file, pixcl_error *err);

#endif
