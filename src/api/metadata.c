#include "ops/files/metadata.h"

#include "engine/image.h"

pixcl_status pixcl_image_metadata(const pixcl_image *image, const char *name, void **bytes,
                                  size_t *size, pixcl_error *err)
{
    struct pxl_blob value = {0};
    const pixcl_status status = pxl_get_metadata(&image->picture, name, &value, err);
    if (status != PIXCL_OK) {
        pxl_blob_clear(&value);
        pxl_error_prefix(err, "%.100s", name ? name : "the names");
    }
    *bytes = value.bytes;
    *size = value.size;
    return status;
}

pixcl_status pixcl_image_with_metadata(pixcl_image *image, const char *name, const void *bytes,
                                       size_t size, pixcl_image **out, pixcl_error *err)
{
    *out = NULL;
    if (!image || !name)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the image or the name is NULL");
    struct pxl_builder b = pxl_context_builder(image->context);
    const struct pxl_blob value = {(uint8_t *)bytes, bytes ? size : 0};
    const pxl_picture picture = pxl_with_metadata(&b, image->picture, name, value);
    if (pxl_failed(&b))
        pxl_error_prefix(&b.error, "%.100s", name);
    return pxl_image_finish(image->context, &b, picture, out, err);
}
