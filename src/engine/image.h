/* The public image: a picture that owns its nodes. */
#ifndef PXL_ENGINE_IMAGE_H
#define PXL_ENGINE_IMAGE_H

#include "engine/context.h"
#include "graph/picture.h"

struct pixcl_image {
    atomic_int references;
    pixcl_context *context;
    pxl_picture picture;

    /* Set if each pixel is known to be one of 256 RGB triples, which PNG stores in a third of the
     * time. The index is an 8-bit sample, from a node that `picture` holds. */
    const uint8_t *palette;
    pxl_value palette_index;

    /* If it came from a CMYK file, and no step has needed RGB: the same steps on the inks. */
    struct pxl_ink_planes {
        pixcl_image *cmy, *black;
        pixcl_image *loaded; /* whose file has their profile */
        bool are_gone;       /* even if the picture is still the file's own */
    } inks;

    struct pxl_arena arena;
};

/* Finishes the builder and, unless it failed, makes an image of `picture`. */
pixcl_status pxl_image_finish(pixcl_context *context, struct pxl_builder *b, pxl_picture picture,
                              pixcl_image **out, pixcl_error *err);

/* The same for `image`'s own pixels with other tags, or on another page. */
pixcl_status pxl_image_relabel(const pixcl_image *image, struct pxl_builder *b, pxl_picture picture,
                               pixcl_image **out, pixcl_error *err);

/* These accept NULL. */
pixcl_image *pxl_image_retain(pixcl_image *image);
void pxl_image_release(pixcl_image *image);

#endif
