/* A JPEG through pixcl: by a job, which may use pixcl's own decoder, and by libjpeg's rows alone.
 */
#ifndef TESTS_SUPPORT_JPEG_PATHS_H
#define TESTS_SUPPORT_JPEG_PATHS_H

#include "base/rect.h"
#include "pixcl.h"
#include "support/libjpeg.h"

struct decoded {
    struct raster raster; /* with no bytes after a failure */
    pixcl_error error;
};

/* Its stored pixels, shrunk, within `crop` as far as that goes. */
struct decoded decode_in_job(pixcl_context *context, struct file file, int shrink,
                             struct pxl_rect crop);
struct decoded decode_by_rows(pixcl_context *context, struct file file, int shrink,
                              struct pxl_rect crop);

/* Replaces a raster with a part of it. */
void crop_raster(struct raster *raster, struct pxl_rect crop);

bool same_raster(const struct raster *a, const struct raster *b);

/* Whether both have the same pixels, or else the same error. */
bool same_outcome(const struct decoded *a, const struct decoded *b);

#endif
