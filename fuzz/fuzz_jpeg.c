/* pixcl's own JPEG decoder must give libjpeg's pixels, or its error. With PIXCL_DEVICE=opencl,
 * under Oclgrind, this checks the kernels too. */
#include <stdlib.h>
#include <string.h>

#include "support/jpeg_paths.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pixcl_context *context;
    const pixcl_arg options[] = {PIXCL_NUMBER("threads", 1), PIXCL_NUMBER("max_pixels", 1 << 15)};
    if (!context && pixcl_context_new(options, COUNT(options), &context, NULL) != PIXCL_OK)
        abort();
    if (size < 3 || memcmp(data, "\xff\xd8\xff", 3) != 0)
        return 0;
    const struct file file = {(uint8_t *)data, size};
    const int shrink = size / 4 % 2 ? 1 : 1 << size % 4, corner = (int)(size % 23);
    const struct pxl_rect crop =
        size % 3 ? PXL_EVERYWHERE : (struct pxl_rect){corner, corner, 40, 30};
    const struct decoded got = decode_in_job(context, file, shrink, crop),
                         wanted = decode_by_rows(context, file, shrink, crop);
    if (!same_outcome(&got, &wanted))
        abort();
    free(got.raster.bytes);
    free(wanted.raster.bytes);
    return 0;
}
