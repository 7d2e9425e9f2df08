/* Reading a file again in another way, while nothing has yet changed its pixels. */
#ifndef PXL_OPS_FILES_REOPEN_H
#define PXL_OPS_FILES_REOPEN_H

#include "codecs/source.h"
#include "ops/geometry/orient.h"

/* `in` with the pixels of `copy`, which is a changed copy of the file behind it. */
static inline pxl_picture pxl_reopened(struct pxl_builder *b, pxl_picture in, struct pxl_file *copy)
{
    const pxl_picture stored = pxl_file_picture(b, copy);
    memcpy(in.ch, stored.ch, sizeof in.ch);
    if (in.reframing & PXL_TURNED) { /* it was turned as it was loaded */
        in = pxl_resized(b, in, stored.width, stored.height);
        in.reframing = stored.reframing;
    }
    copy->is_chosen = true;
    return copy->loaded = pxl_orient(b, in, copy->orientation);
}

#endif
