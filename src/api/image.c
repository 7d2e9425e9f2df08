/* Images: their sizes, images from and to the caller's memory, and images kept where they were
 * computed. */
#include "engine/keep.h"
#include "engine/render.h"
#include "graph/planner/planner.h"

pixcl_image *pixcl_image_retain(pixcl_image *image)
{
    return pxl_image_retain(image);
}

void pixcl_image_release(pixcl_image *image)
{
    pxl_image_release(image);
}

int pixcl_image_width(const pixcl_image *image)
{
    return image->picture.width;
}

int pixcl_image_height(const pixcl_image *image)
{
    return image->picture.height;
}

pixcl_format pixcl_image_format(const pixcl_image *image)
{
    return pxl_natural_format(&image->picture);
}

pixcl_status pixcl_image_halo(const pixcl_image *image, const pixcl_image *input, int *halo,
                              pixcl_error *err)
{
    return pxl_picture_halo(&image->picture, &input->picture, halo, err);
}

static void check_format(struct pxl_builder *b, pixcl_format format)
{
    if (!pxl_format_is_valid(format))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "0x%x is not a pixel format: join one layout and one sample type", format);
}

static struct pxl_pixels describe(struct pxl_builder *b, const void *data, int width, int height,
                                  size_t stride, pixcl_format format)
{
    check_format(b, format);
    if (!data)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the pixels are NULL");
    if (!pxl_check_size(b, width, height))
        return (struct pxl_pixels){0};

    const struct pxl_layout layout = pxl_format_layout(format);
    const size_t row_size = (size_t)width * pxl_pixel_size(layout);
    if (stride && (stride < row_size || stride > UINT32_MAX))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a stride of %zu bytes does not suit rows of %zu", stride,
                   row_size);
    if (((uintptr_t)data | stride) % layout.sample)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the pixels or the stride are not aligned to %d bytes",
                   (int)layout.sample);
    return (struct pxl_pixels){(uint8_t *)data, stride ? stride : row_size, layout,
                               pxl_rect_sized(width, height), 0};
}

pixcl_status pixcl_image_wrap(pixcl_context *context, const void *pixels, int width, int height,
                              size_t stride, pixcl_format format, void (*done)(void *user),
                              void *user, pixcl_image **out, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    const struct pxl_pixels wrapped = describe(&b, pixels, width, height, stride, format);
    struct pxl_source *source = pxl_failed(&b) ? NULL : pxl_source_wrap(wrapped);
    if (!source)
        pxl_refuse_memory(&b);
    const pxl_picture picture = source ? pxl_picture_of(&b, source, format) : (pxl_picture){0};
    const pixcl_status status = pxl_image_finish(context, &b, picture, out, err);
    if (status == PIXCL_OK)
        pxl_source_on_end(source, done, user);
    pxl_source_release(source);
    return status;
}

pixcl_status pixcl_image_read(pixcl_image *image, void *pixels, size_t stride, pixcl_format format,
                              pixcl_error *err)
{
    const pxl_picture *picture = &image->picture;
    struct pxl_builder b = pxl_context_builder(image->context);
    const struct pxl_pixels target =
        describe(&b, pixels, picture->width, picture->height, stride, format);
    if (!pxl_failed(&b)) {
        const struct pxl_goal goal = pxl_picture_goal(&b, *picture, format);
        if (!pxl_failed(&b))
            pxl_render_into(image->context, &goal, &target, NULL, &b.error);
    }
    return pxl_builder_finish(&b, err);
}

pixcl_status pixcl_image_keep(pixcl_image *image, pixcl_format format, pixcl_image **out,
                              pixcl_error *err)
{
    struct pxl_builder b = {0};
    *out = NULL;
    if (format)
        check_format(&b, format);
    TRY(pxl_builder_finish(&b, err));
    return pxl_keep(image, format, out, err);
}
