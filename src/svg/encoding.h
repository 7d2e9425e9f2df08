/* Documents in the encodings that Expat lacks. */
#ifndef PXL_SVG_ENCODING_H
#define PXL_SVG_ENCODING_H

#include "graph/builder.h"

/* Appends the bytes to `text` as UTF-8, or refuses them. */
void pxl_append_as_utf8(struct pxl_builder *b, const char *encoding, const char *bytes, size_t size,
                        struct pxl_text *text);

#endif
