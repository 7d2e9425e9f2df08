/* The frames of an animation, as a player shows them. */
#ifndef PXL_CODECS_ANIMATION_H
#define PXL_CODECS_ANIMATION_H

#include "codecs/codec.h"

/* Opens a reader of the canvas once the frame `index` is drawn. `canvas` gives its size and its
 * layout, which is RGBA. Even after a failure, the caller closes any reader. */
pixcl_status pxl_open_frame(pxl_decode_fn *decode, const struct pxl_input *input,
                            struct pxl_pages *pages, int index, struct pxl_pixels canvas,
                            struct pxl_reader **reader, pixcl_error *err);

#endif
