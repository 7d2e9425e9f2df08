#include "ops/files/load.h"
#include "ops/files/save.h"

static struct pxl_reading reading_of(struct pxl_builder *b, const pixcl_arg *options,
                                     size_t option_count)
{
    struct given {
        double density;
        bool upright;
    } given = {0};
    static const struct pxl_param params[] = {
        {"density", &pxl_number, offsetof(struct given, density), .min = 1e-3, .max = 1e6},
        {"upright", &pxl_boolean, offsetof(struct given, upright), .initial = "true"},
    };
    pxl_bind(b, params, COUNT(params), options, option_count, &given);
    return (struct pxl_reading){given.density, !given.upright};
}

pixcl_status pixcl_image_load_with(pixcl_context *context, const char *path,
                                   const pixcl_arg *options, size_t option_count, pixcl_image **out,
                                   pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    if (!path)
        pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "the path is NULL");
    const struct pxl_reading reading = reading_of(&b, options, option_count);
    return pxl_image_finish(context, &b, pxl_load_path_with(&b, path ? path : "", reading), out,
                            err);
}

pixcl_status pixcl_image_load(pixcl_context *context, const char *path, pixcl_image **out,
                              pixcl_error *err)
{
    return pixcl_image_load_with(context, path, NULL, 0, out, err);
}

pixcl_status pixcl_image_decode_with(pixcl_context *context, const void *bytes, size_t size,
                                     const pixcl_arg *options, size_t option_count,
                                     pixcl_image **out, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    if (!bytes && size)
        pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "the bytes are NULL");
    const struct pxl_reading reading = reading_of(&b, options, option_count);
    return pxl_image_finish(context, &b, pxl_load_bytes_with(&b, bytes, size, reading), out, err);
}

pixcl_status pixcl_image_decode(pixcl_context *context, const void *bytes, size_t size,
                                pixcl_image **out, pixcl_error *err)
{
    return pixcl_image_decode_with(context, bytes, size, NULL, 0, out, err);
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
    *bytes = NULL;
    *size = 0;
    if (!image || !format)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the image or the format is NULL");
    struct pxl_blob file = {0};
    const pixcl_status status = pxl_encode(image, format, options, option_count, &file, err);
    *bytes = file.bytes;
    *size = file.size;
    return status;
}
