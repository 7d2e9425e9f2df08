#include "engine/image.h"

#include <stdlib.h>

pixcl_status pxl_image_finish(pixcl_context *context, struct pxl_builder *b, pxl_picture picture,
                              pixcl_image **out, pixcl_error *err)
{
    *out = pxl_failed(b) ? NULL : malloc(sizeof **out);
    if (*out) {
        **out = (pixcl_image){
            .references = 1, .context = pxl_context_retain(context), .picture = picture};
        pxl_picture_retain(&picture);
    } else {
        pxl_refuse_memory(b);
    }
    return pxl_builder_finish(b, err);
}

pixcl_status pxl_image_relabel(const pixcl_image *image, struct pxl_builder *b, pxl_picture picture,
                               pixcl_image **out, pixcl_error *err)
{
    const pixcl_status status = pxl_image_finish(image->context, b, picture, out, err);
    const struct pxl_ink_planes *inks = &image->inks;
    if (*out)
        (*out)->inks =
            (struct pxl_ink_planes){pxl_image_retain(inks->cmy), pxl_image_retain(inks->black),
                                    pxl_image_retain(inks->loaded), inks->are_gone};
    return status;
}

pixcl_image *pxl_image_retain(pixcl_image *image)
{
    if (image)
        atomic_fetch_add(&image->references, 1);
    return image;
}

void pxl_image_release(pixcl_image *image)
{
    if (!image || atomic_fetch_sub(&image->references, 1) != 1)
        return;
    pxl_image_release(image->inks.cmy);
    pxl_image_release(image->inks.black);
    pxl_image_release(image->inks.loaded);
    pxl_picture_release(&image->picture);
    pxl_context_release(image->context);
    pxl_arena_free(&image->arena);
    free(image);
}
