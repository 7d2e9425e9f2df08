/* Colours that a file describes by numbers. They become a profile, and then go the way of any
 * other. */
#ifndef PXL_CODECS_TAGS_COLORIMETRY_H
#define PXL_CODECS_TAGS_COLORIMETRY_H

#include "codecs/tags/exif.h"

/* What is left as zero is sRGB's. */
struct pxl_colorimetry {
    double xy[4][2]; /* of white, red, green and blue */
    double gamma;    /* the power that takes a sample to light */
    bool is_srgb;    /* the file says so in as many words, which overrules the numbers */
};

/* Takes what EXIF says, or the tags of a TIFF, unless `colors` says something already. */
void pxl_colorimetry_from_exif(const struct pxl_exif *exif, struct pxl_colorimetry *colors);

/* Sets the profile from the tags' code points, which overrule one that is there; failing that, from
 * `colors`, which do not. sRGB, and numbers that make no sense, need none. */
pixcl_status pxl_describe_colors(struct pxl_tags *tags, const struct pxl_colorimetry *colors,
                                 bool gray, pixcl_error *err);

/* Makes the profile "sRGB" or "P3". Any other name leaves `icc` as it is. */
pixcl_status pxl_standard_profile(const char *name, struct pxl_blob *icc, pixcl_error *err);

#endif
