/* Finding pictures inside tags. A preview would go on showing what was cropped or blurred away. */
#ifndef PXL_CODECS_TAGS_PREVIEWS_H
#define PXL_CODECS_TAGS_PREVIEWS_H

#include "base/blob.h"

/* Overwrites every JPEG, PNG and WebP in the bytes with zeros. Returns whether there was any. */
bool pxl_erase_pictures(struct pxl_blob bytes);

/* Whether a text holds a picture in Base64 or hexadecimal digits. */
bool pxl_text_holds_picture(struct pxl_blob text);

#endif
