/* Filling text and shapes with a picture. */
#ifndef PXL_TEXT_TEXTURE_H
#define PXL_TEXT_TEXTURE_H

#include "text/style.h"

/* Draws with `style`. `args` are the operation's. */
typedef pxl_picture pxl_draw_fn(struct pxl_builder *b, pxl_picture in, const void *args,
                                const struct pxl_text_style *style);

/* What `draw` gives, with copies of `texture` in place of the fill's colour unless that is NULL. */
pxl_picture pxl_with_texture(struct pxl_builder *b, pxl_picture in, const pxl_picture *texture,
                             pxl_draw_fn *draw, const void *args, struct pxl_text_style style);

/* The parameter of the steps that obey -tile, for a field `const pxl_picture *texture`. */
#define PXL_TEXTURE_PARAM(type)                                                         \
    {                                                                                   \
        "texture", &pxl_image, offsetof(type, texture),                                 \
            .help = "An image to fill with, repeated from the top left; -tile gives it" \
    }

#endif
