/* ICC profiles. A picture without one is sRGB. Little CMS only fills tables here, which stages then
 * read, so a conversion fuses with its neighbours and gives the same bytes on every device. */
#ifndef PXL_COLOR_PROFILE_H
#define PXL_COLOR_PROFILE_H

#include "color/color.h"
#include "graph/tags.h"

/* What the profile's header says that it is for: 1 for grey, 3 for RGB, 4 for CMYK, or else 0. */
int pxl_profile_channels(struct pxl_blob icc);

/* Its name in ASCII, which may be empty. The builder holds it. */
const char *pxl_profile_description(struct pxl_builder *b, struct pxl_blob icc);

/* The picture in sRGB, clipped to its gamut, and without its profile. */
pxl_picture pxl_without_profile(struct pxl_builder *b, pxl_picture picture);

/* As ICC numbers them. */
enum pxl_intent { PXL_PERCEPTUAL, PXL_RELATIVE, PXL_SATURATION, PXL_ABSOLUTE };

/* Both refuse a profile that is damaged or does not suit. The first leaves the samples alone. */
pxl_picture pxl_assign_profile(struct pxl_builder *b, pxl_picture picture, struct pxl_blob icc);
pxl_picture pxl_convert_to_profile(struct pxl_builder *b, pxl_picture picture, struct pxl_blob icc,
                                   enum pxl_intent intent);

/* The picture converted to the RGB profile of `other`, with all of that one's tags. */
pxl_picture pxl_with_profile_of(struct pxl_builder *b, pxl_picture picture,
                                const pxl_picture *other);

/* Converts a colour that a user named, and so is sRGB, to the picture's profile. A picture with a
 * grey profile becomes sRGB instead. */
void pxl_match_color(struct pxl_builder *b, pxl_picture *picture, struct pxl_rgba *color);

/* Converts pictures to one profile, before they are composited: to `first`'s if that is
 * for RGB, and else to sRGB. Pictures whose profiles all agree are left as they are. */
void pxl_match_profiles(struct pxl_builder *b, pxl_picture *first, pxl_picture *others, int count);

/* The same for two that are compared, but to the wider gamut, since clipping hides differences. */
void pxl_match_widest_profile(struct pxl_builder *b, pxl_picture pair[2]);

#endif
