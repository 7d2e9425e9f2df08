/* Images to files and to bytes. */
#ifndef PXL_OPS_FILES_SAVE_H
#define PXL_OPS_FILES_SAVE_H

#include "base/blob.h"
#include "params/param.h"

/* See pixcl_image_save() and pixcl_image_encode(). */
pixcl_status pxl_save(const pixcl_image *image, const char *path, const pixcl_arg *options,
                      size_t option_count, pixcl_error *err);
pixcl_status pxl_encode(const pixcl_image *image, const char *format, const pixcl_arg *options,
                        size_t option_count, struct pxl_blob *file, pixcl_error *err);

/* Those options: the ones that formats share, and then each format's own, so a name may come
 * again. NULL past the last. */
const struct pxl_param *pxl_save_param(int index);
const struct pxl_param *pxl_find_save_param(const char *name);

#endif
