/* The text of an SVG document, which may be compressed. */
#ifndef PXL_CODECS_DRAWING_DOCUMENT_H
#define PXL_CODECS_DRAWING_DOCUMENT_H

#include "base/blob.h"
#include "codecs/files/input.h"

bool pxl_is_svg(const char *start, size_t size);

/* Comments may put the first element past any number of first bytes, so this may read all. */
pixcl_status pxl_is_svg_past_prolog(const struct pxl_input *input, bool *is_svg, pixcl_error *err);

/* The text ends with a null byte past its size. Clear it even after a failure. */
pixcl_status pxl_read_svg(const struct pxl_input *input, struct pxl_blob *text, pixcl_error *err);

/* What the picture will lack, or NULL. */
const char *pxl_svg_warning(const char *text);

#endif
