#include "ops/files/strip.h"

#include "color/profile.h"
#include "graph/tags.h"
#include "ops/core/op.h"

pxl_picture pxl_stripped(struct pxl_builder *b, pxl_picture in)
{
    struct pxl_tags tags = *pxl_tags_of(&in);
    tags.icc = tags.exif = tags.xmp = tags.photoshop = tags.texts = (struct pxl_blob){0};
    memset(tags.cicp, 0, sizeof tags.cicp);
    return pxl_tagged(b, pxl_without_profile(b, in), &tags);
}

static pxl_picture lower_strip(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    return pxl_stripped(b, in);
}

static pxl_picture lower_auto_orient(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)b, (void)given;
    return in;
}

const struct pxl_op pxl_op_strip = {
    .name = "strip",
    .help = "Convert to sRGB, and drop the colour profile, EXIF, XMP, IPTC and comments",
    .departures = "ImageMagick drops the profile without converting, which shifts the colours.",
    .lower = lower_strip,
    PXL_STEP("-strip", .example = "-strip"),
};

const struct pxl_op pxl_op_auto_orient = {
    .name = "auto_orient",
    .help = "Change nothing, since every picture is put upright as it is loaded",
    .departures = "ImageMagick leaves a picture as it is stored until this step.",
    .lower = lower_auto_orient,
    PXL_STEP("-auto-orient", .example = "-auto-orient"),
};
