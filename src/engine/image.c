#include "engine/image.h"

#include <stdlib.h>

#include "graph/planner/halo.h"

pixcl_status pxl_image_finish(pixcl_context *context, struct pxl_builder *b, pxl_picture picture,
                              pixcl_image **out, pixcl_error *err)
{
    *out = pxl_failed(b) ? NULL : malloc(sizeof **out);
    if (*out) {
        **out = (pixcl_image){
            .references = 1, .context = pxl_context_retain(context), .picture = picture};
        pxl_picture_retain(&picture);
    } else {
        pxl_refuse(b, PIXCL_ERR_MEMORY, "out of memory");
    }
    return pxl_builder_finish(b, err);
}

pixcl_image *pixcl_image_retain(pixcl_image *image)
{
    atomic_fetch_add(&image->references, 1);
    return image;
}

void pixcl_image_release(pixcl_image *image)
{
    if (!image || atomic_fetch_sub(&image->references, 1) != 1)
        return;
    pxl_picture_release(&image->picture);
    pixcl_context_release(image->context);
    pxl_arena_free(&image->arena);
    free(image);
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
