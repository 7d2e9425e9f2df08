/* The part of an animation's frame that is worth compressing. */
#ifndef PXL_CODECS_WEBP_CHANGES_H
#define PXL_CODECS_WEBP_CHANGES_H

#include "codecs/frames.h"
#include "codecs/webp/picture.h"

/* For `store`: settles the rectangle, and makes a picture of it. With `*blends`, that is clear
 * where what is shown already will do. */
pixcl_status pxl_webp_cut_frame(struct pxl_frames *frames, const WebPConfig *config,
                                struct pxl_webp_picture *picture, bool *blends, pixcl_error *err);

#endif
