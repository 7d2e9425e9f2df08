/* CMYK that stays CMYK. Operations work in RGB, so an image from such a file is RGB. But one that
 * treats each channel alone is applied to the inks too, and a format that can hold those gets them.
 */
#ifndef PXL_OPS_FILES_INKS_H
#define PXL_OPS_FILES_INKS_H

#include "base/blob.h"
#include "engine/image.h"

/* New references to an image's inks, which are all NULL if it has none. Release them even after a
 * failure. */
pixcl_status pxl_inks_of(pixcl_image *image, struct pxl_ink_planes *inks, pixcl_error *err);
void pxl_inks_release(struct pxl_ink_planes *inks);

struct pxl_blob pxl_inks_profile(const struct pxl_ink_planes *inks);

/* Puts the image's inks, with their profile, into `*picture` for an encoder, with black in the
 * place of alpha. Returns false if it has none, and is not to be separated either. */
bool pxl_take_inks(struct pxl_builder *b, pixcl_image *image, pxl_picture *picture);

#endif
