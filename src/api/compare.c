#include <stdlib.h>

#include "diff/compare.h"
#include "engine/image.h"

pixcl_status pixcl_compare(pixcl_image *baseline, pixcl_image *test, const pixcl_arg *options,
                           size_t option_count, pixcl_comparison **out, pixcl_error *err)
{
    *out = NULL;
    if (!baseline || !test)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the baseline or the test image is NULL");
    if (baseline->context != test->context)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the images belong to different contexts");
    pixcl_comparison *result = calloc(1, sizeof *result);
    if (!result)
        return pxl_out_of_memory(err);

    struct pxl_builder b = pxl_context_builder(baseline->context);
    const struct pxl_diff_options read = pxl_diff_options_read(&b, options, option_count);
    if (!pxl_failed(&b))
        pxl_compare(baseline, test, &read, result, &b.error);
    const pixcl_status status = pxl_builder_finish(&b, err);
    if (status == PIXCL_OK)
        *out = result;
    else
        pixcl_comparison_release(result);
    return status;
}

void pixcl_comparison_release(pixcl_comparison *comparison)
{
    if (!comparison)
        return;
    pixcl_image_release(comparison->mask);
    pixcl_image_release(comparison->overlay);
    free(comparison);
}
