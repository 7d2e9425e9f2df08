#include "ops/files/strip.h"

#include "codecs/tags/location.h"
#include "codecs/tags/photoshop.h"
#include "codecs/tags/texts.h"
#include "color/profile.h"
#include "ops/core/op.h"
#include "ops/files/metadata.h"

pxl_picture pxl_stripped(struct pxl_builder *b, pxl_picture in)
{
    if (pxl_failed(b))
        return in;
    struct pxl_tags tags = *pxl_tags_of(&in);
    tags.pending = pxl_tags_orientation(&tags);
    tags.icc = tags.exif = tags.xmp = tags.photoshop = tags.texts = (struct pxl_blob){0};
    memset(tags.cicp, 0, sizeof tags.cicp);
    pxl_tags_drop_orientation(&tags, &b->error);
    const pxl_picture out = pxl_tagged(b, pxl_without_profile(b, in), &tags);
    pxl_blob_clear(&tags.texts);
    return out;
}

static pxl_picture lower_strip(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    return pxl_stripped(b, in);
}

#define SHIFTS_COLORS "ImageMagick drops the profile without converting, which shifts the colours."

const struct pxl_op pxl_op_strip = {
    .name = "strip",
    .help = "Convert to sRGB, and drop the colour profile, EXIF, XMP, IPTC and comments",
    .departures = SHIFTS_COLORS,
    .lower = lower_strip,
    PXL_STEP("-strip", .example = "-strip"),
};

static pxl_picture lower_strip_location(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    struct pxl_tags *tags = pxl_tags_to_edit(b, &in);
    return tags && pxl_remove_location(tags, &b->error) == PIXCL_OK ? pxl_tagged(b, in, tags) : in;
}

const struct pxl_op pxl_op_strip_location = {
    .name = "strip_location",
    .help = "Drop coordinates, names of places and the maker's note, and keep the other tags",
    .departures = "ImageMagick has no such step.",
    .lower = lower_strip_location,
    PXL_STEP("-strip-location", .example = "-strip-location"),
};

struct remove_args {
    const char *names;
};

/* The first of the patterns that matches decides. */
static bool is_named(const char *patterns, enum pxl_block block)
{
    for (size_t length; *patterns; patterns += length + (patterns[length] != '\0')) {
        char pattern[64];
        length = strcspn(patterns, ", ");
        pxl_format(pattern, sizeof pattern, "%.*s", (int)PXL_MIN(length, sizeof pattern), patterns);
        const bool spares = *pattern == '!';
        if (pxl_name_matches(pattern + spares, pxl_block_names[block]) ||
            (block == PXL_ICC && pxl_name_matches(pattern + spares, "icm")))
            return !spares;
    }
    return false;
}

static pxl_picture lower_remove_profiles(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct remove_args *args = given;
    const struct pxl_blob iptc = pxl_tags_block(pxl_tags_of(&in), PXL_IPTC);
    for (int block = 0; block < PXL_BLOCKS; block++)
        if (is_named(args->names, block))
            in = pxl_with_block(b, in, block, (struct pxl_blob){0});
    /* IPTC lies among Photoshop's resources, but has a name of its own. */
    struct pxl_tags *tags = is_named(args->names, PXL_8BIM) && !is_named(args->names, PXL_IPTC)
                                ? pxl_tags_to_edit(b, &in)
                                : NULL;
    return tags && pxl_photoshop_add(&tags->photoshop, iptc, &b->error) == PIXCL_OK
               ? pxl_tagged(b, in, tags)
               : in;
}

static const struct pxl_param remove_params[] = {
    {"names", &pxl_string, offsetof(struct remove_args, names), .initial = "*",
     .help = "Patterns for icc, exif, xmp, iptc and 8bim, between commas. One after ! is spared, "
             "as in '!icc,*'"},
};

const struct pxl_op pxl_op_remove_profiles = {
    .name = "remove_profiles",
    .help = "Drop blocks of metadata by name; without its colour profile, a picture becomes sRGB",
    .departures = SHIFTS_COLORS,
    PXL_PARAMS(struct remove_args, remove_params),
    .lower = lower_remove_profiles,
    PXL_STEP("+profile", "NAMES", .gives = {"names"}, .example = "+profile '!icc,*'"),
};
