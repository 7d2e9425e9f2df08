#include "engine/image.h"
#include "ops/files/load.h"
#include "ops/files/save.h"

pixcl_status pixcl_image_load(pixcl_context *context, const char *path, pixcl_image **out,
                              pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    if (!path)
        pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "the path is NULL");
    return pxl_image_finish(context, &b, pxl_load_path(&b, path ? path : ""), out, err);
}

pixcl_status pixcl_image_decode(pixcl_context *context, const void *bytes, size_t size,
                                pixcl_image **out, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    if (!bytes && size)
        pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "the bytes are NULL");
    return pxl_image_finish(context, &b, pxl_load_bytes(&b, bytes, size), out, err);
}

int pixcl_image_page_count(const pixcl_image *image)
{
    return pxl_page_count(&image->picture);
}

pixcl_status pixcl_image_page(pixcl_image *image, int index, pixcl_image **out, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(image->context);
    const pxl_picture page = pxl_load_page(&b, image->picture, index);
    return pxl_image_finish(image->context, &b, page, out, err);
}

pixcl_status pixcl_image_save(pixcl_image *image, const char *path, const pixcl_arg *options,
                              size_t option_count, pixcl_error *err)
{
    if (!image || !path)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the image or the path is NULL");
    return pxl_save(image, path, options, option_count, err);
}

pixcl_status pixcl_image_encode(pixcl_image *image, const char *format, const pixcl_arg *options,
                                size_t option_count, void **bytes, size_t *size, pixcl_error *err)
{
    struct pxl_blob file = {0};
    const pixcl_status status =
        image && format ? pxl_encode(image, format, options, option_count, &file, err)
                        : pxl_fail(err, PIXCL_ERR_ARGUMENT, "the image or the format is NULL");
    *bytes = file.bytes;
    *size = file.size;
    return status;
}
