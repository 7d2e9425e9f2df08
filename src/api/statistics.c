#include "ops/photo/statistics.h"
#include "engine/image.h"

pixcl_status pixcl_image_statistics(pixcl_image *image, pixcl_statistics statistics[4],
                                    pixcl_error *err)
{
    if (!image || !statistics)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the image or the statistics are NULL");
    return pxl_take_statistics(image->context, &image->picture, statistics, err);
}
