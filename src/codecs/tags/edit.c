#include "codecs/tags/edit.h"

#include <tiff.h>

#include "codecs/tags/exif_fields.h"
#include "codecs/tags/photoshop.h"
#include "codecs/tags/texts.h"
#include "codecs/tags/xmp.h"

enum pxl_orientation pxl_tags_orientation(const struct pxl_tags *tags)
{
    const char *digit = pxl_texts_find(tags->texts, PXL_DROPPED_ORIENTATION);
    return digit && *digit >= '1' && *digit <= '8' ? (enum pxl_orientation)(*digit - '0')
                                                   : tags->pending;
}

void pxl_tags_orient(struct pxl_tags *tags, enum pxl_orientation orientation)
{
    pxl_texts_set(&tags->texts, PXL_DROPPED_ORIENTATION, NULL, NULL);
    pxl_texts_set(&tags->texts, PXL_EXIF_PREFIX "Orientation", NULL, NULL);
    tags->pending = orientation;
}

pixcl_status pxl_tags_drop_orientation(struct pxl_tags *tags, pixcl_error *err)
{
    const char digit[] = {(char)('0' + tags->pending), '\0'};
    if (!tags->pending)
        return PIXCL_OK;
    pxl_tags_orient(tags, 0);
    return pxl_texts_set(&tags->texts, PXL_DROPPED_ORIENTATION, digit, err);
}

static pixcl_status update_resolution(struct pxl_exif *exif, const void *user, pixcl_error *err)
{
    static const char *const names[] = {"XResolution", "YResolution", "ResolutionUnit"};
    const struct pxl_tags *tags = user;
    const double numbers[] = {tags->x_dpi, tags->y_dpi, PXL_PER_INCH};
    const bool is_stated =
        tags->x_dpi > 0 && pxl_ifd_find(&exif->directories[PXL_EXIF_IMAGE], TIFFTAG_XRESOLUTION);
    for (int i = 0; i < COUNT(names); i++) {
        char text[32];
        pxl_format(text, sizeof text, "%.4f", numbers[i]);
        TRY(pxl_exif_set(exif, names[i], is_stated ? text : NULL, err));
    }
    return PIXCL_OK;
}

static bool is_resolution(const char *name, struct pxl_blob value)
{
    (void)value;
    return pxl_name_matches("tiff:*Resolution*", name);
}

pixcl_status pxl_tags_change_density(struct pxl_tags *tags, double x, double y, pixcl_error *err)
{
    tags->x_dpi = tags->y_dpi = tags->unitless[0] = 0;
    pxl_tags_set_density(tags, x, y, PXL_PER_INCH);
    if (tags->x_dpi == 0 && (x != 0 || y != 0))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%gx%g pixels an inch is out of range", x, y);
    TRY(pxl_xmp_remove(&tags->xmp, is_resolution, err));
    return pxl_exif_edit(&tags->exif, update_resolution, tags, err);
}

/* A TIFF has no place for a comment but its description. */
static bool description_is_comment(const struct pxl_tags *tags)
{
    return tags->format && pxl_starts_with(tags->format, "tif");
}

pixcl_status pxl_tags_list_comment(const struct pxl_tags *tags, struct pxl_blob *list,
                                   pixcl_error *err)
{
    const char *comment = pxl_texts_find(tags->texts, "Comment");
    struct pxl_exif exif = {0};
    pixcl_status status = PIXCL_OK;
    if (!comment && description_is_comment(tags)) {
        status = pxl_exif_parse(&exif, tags->exif, err);
        comment = status ? NULL : pxl_exif_text(&exif, PXL_EXIF_IMAGE, TIFFTAG_IMAGEDESCRIPTION);
    }
    if (comment && *comment)
        status = pxl_list_add(list, "comment", pxl_blob_of_text(comment), err);
    pxl_arena_free(&exif.arena);
    return status;
}

/* As PNG has them, but for those that it keeps blocks under. */
static bool is_keyword(const char *keyword)
{
    enum { LONGEST = 79 };
    const size_t length = strlen(keyword);
    bool is_plain = length > 0 && length <= LONGEST && *keyword != ' ';
    for (size_t i = 0; i < length; i++)
        is_plain &= keyword[i] >= ' ' && keyword[i] <= '~';
    return is_plain && keyword[length - 1] != ' ' && !pxl_starts_with(keyword, "Raw profile") &&
           !pxl_starts_with(keyword, "XML:");
}

pixcl_status pxl_tags_set_text(struct pxl_tags *tags, const char *keyword, const char *text,
                               pixcl_error *err)
{
    if (!is_keyword(keyword))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "'%.100s' cannot be the keyword of a text",
                        keyword);
    if (pxl_same_name(keyword, "Comment") && description_is_comment(tags))
        TRY(pxl_tags_set_field(tags, "ImageDescription", NULL, err));
    return pxl_texts_set(&tags->texts, keyword, text, err);
}

static pixcl_status set_field(struct pxl_exif *exif, const void *user, pixcl_error *err)
{
    const struct pxl_item *field = user;
    return pxl_exif_set(exif, field->name, field->value, err);
}

pixcl_status pxl_tags_set_field(struct pxl_tags *tags, const char *name, const char *text,
                                pixcl_error *err)
{
    TRY(pxl_exif_name(name, &name, err));
    if (text && (pxl_name_matches("Pixel?Dimension", name) || strcmp(name, "ImageWidth") == 0 ||
                 strcmp(name, "ImageLength") == 0))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "it follows the picture's size");
    if (text && (pxl_name_matches("?Resolution", name) || strcmp(name, "ResolutionUnit") == 0))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "it follows the density; set that instead");
    if (strcmp(name, "Orientation") == 0) {
        if (text && !pxl_name_matches("[1-8]", text))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "expected a number from 1 to 8");
        pxl_tags_orient(tags, text ? (enum pxl_orientation)(*text - '0') : 0);
    }
    return pxl_exif_edit(&tags->exif, set_field, &(struct pxl_item){name, text}, err);
}

const char *const pxl_block_names[PXL_BLOCKS] = {"8bim", "exif", "icc", "iptc", "xmp"};

struct pxl_blob pxl_tags_block(const struct pxl_tags *tags, enum pxl_block block)
{
    const struct pxl_blob blocks[PXL_BLOCKS] = {tags->photoshop, tags->exif, tags->icc,
                                                pxl_photoshop_iptc(tags->photoshop), tags->xmp};
    return blocks[block];
}

static pixcl_status check_exif(struct pxl_exif *exif, const void *user, pixcl_error *err)
{
    (void)user;
    return exif->is_damaged ? pxl_fail(err, PIXCL_ERR_ARGUMENT, "it is not whole EXIF") : PIXCL_OK;
}

/* ImageMagick copies EXIF's fields into a PNG's text. */
static bool is_no_field(struct pxl_item text, const void *user)
{
    (void)user;
    return !pxl_starts_with(text.name, PXL_EXIF_PREFIX);
}

static pixcl_status set_exif(struct pxl_tags *tags, struct pxl_blob bytes, pixcl_error *err)
{
    pxl_texts_filter(&tags->texts, is_no_field, NULL);
    if (!bytes.size)
        TRY(pxl_tags_drop_orientation(tags, err));
    TRY(pxl_blob_set(&tags->exif, bytes.bytes, bytes.size, err));
    return pxl_exif_edit(&tags->exif, check_exif, NULL, err);
}

pixcl_status pxl_tags_set_block(struct pxl_tags *tags, enum pxl_block block, struct pxl_blob bytes,
                                pixcl_error *err)
{
    bool is_sound;
    switch (block) {
    case PXL_EXIF:
        return set_exif(tags, bytes, err);
    case PXL_XMP:
        TRY(pxl_xmp_check(bytes, &is_sound, err));
        if (bytes.size && !is_sound)
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "it is not well-formed XMP in UTF-8");
        return pxl_blob_set(&tags->xmp, bytes.bytes, bytes.size, err);
    case PXL_IPTC:
        if (bytes.size && !pxl_iptc_is_sound(bytes))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "it is not whole IPTC datasets");
        return pxl_photoshop_set_iptc(&tags->photoshop, bytes, err);
    default:
        if (bytes.size && !pxl_photoshop_is_sound(bytes))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "it is not whole Photoshop resources");
        return pxl_blob_set(&tags->photoshop, bytes.bytes, bytes.size, err);
    }
}
