/* Bringing EXIF up to date with the picture that it is written with. */
#include <tiff.h>

#include "base/bytes.h"
#include "codecs/tags/exif.h"
#include "codecs/tags/previews.h"

enum { INTEROP_INDEX = 1, GAMMA = 42240, SRGB = 1, SMALLEST_PICTURE = 64 };
enum { FIRST_WINDOWS_TEXT = 40091, LAST_WINDOWS_TEXT = 40095, GDAL_METADATA = 42112 };

bool pxl_describes_layout(const char *description)
{
    static const char *const starts[] = {"ImageJ=",      "SCIFIO=",      "{\"shape\":", "shape=(",
                                         "Aperio Image", "Aperio Leica", "<MetaData>"};
    for (int i = 0; i < COUNT(starts); i++)
        if (pxl_starts_with(description, starts[i]))
            return true;
    return *description == '<' && (strstr(description, "<OME") || strstr(description, ":OME "));
}

/* The rest of GDAL's list says what the numbers mean. */
static void erase_statistics(char *list)
{
    static const char closing[] = "</Item>";
    for (char *item, *end;
         (item = strstr(list, "<Item name=\"STATISTICS_")) && (end = strstr(item, closing));) {
        list = end + strlen(closing);
        memset(item, ' ', (size_t)(list - item));
    }
}

static void set_number(struct pxl_exif *exif, enum pxl_exif_directory directory, unsigned tag,
                       int number)
{
    struct pxl_ifd_entry *entry = pxl_ifd_find(&exif->directories[directory], tag);
    if (!entry)
        return;
    entry->type = entry->type == TIFF_SHORT && number <= UINT16_MAX ? TIFF_SHORT : TIFF_LONG;
    entry->count = 1;
    pxl_put_number(entry->value, (int)pxl_ifd_size(entry), exif->big_endian, (uint64_t)number);
}

static void swap_values(struct pxl_ifd *ifd, uint16_t first_tag, uint16_t second_tag)
{
    struct pxl_ifd_entry *first = pxl_ifd_find(ifd, first_tag),
                         *second = pxl_ifd_find(ifd, second_tag);
    if (!first || !second)
        return;
    const struct pxl_ifd_entry held = *first;
    *first = *second;
    *second = held;
    first->tag = first_tag;
    second->tag = second_tag;
}

bool pxl_ties_to_ground(unsigned tag)
{
    static const uint16_t tags[] = {33550, 33920, 33922, 34264, 34735, 34736, 34737, 50844};
    for (int i = 0; i < COUNT(tags); i++)
        if (tag == tags[i])
            return true;
    return false;
}

static bool places_pixels(unsigned tag)
{
    return tag == EXIFTAG_SUBJECTAREA || tag == EXIFTAG_SUBJECTLOCATION || pxl_ties_to_ground(tag);
}

static bool is_text(const struct pxl_ifd_entry *entry)
{
    return entry->type == TIFF_ASCII || entry->tag == EXIFTAG_USERCOMMENT ||
           (entry->tag >= FIRST_WINDOWS_TEXT && entry->tag <= LAST_WINDOWS_TEXT);
}

static bool describes_colors(unsigned tag)
{
    return tag == TIFFTAG_TRANSFERFUNCTION || tag == TIFFTAG_WHITEPOINT ||
           tag == TIFFTAG_PRIMARYCHROMATICITIES || tag == GAMMA;
}

/* A preview that is not compressed cannot be told from other bytes. So once a part of the scene is
 * cut away or covered, no value is kept that could hold one. */
static bool stays(const struct pxl_ifd_entry *entry, const struct pxl_facts *facts)
{
    const struct pxl_blob value = {entry->value, pxl_ifd_size(entry)};
    const bool is_note = entry->tag == EXIFTAG_MAKERNOTE;
    if (pxl_erase_pictures(value) && !is_note)
        return false;
    if (!facts->has_profile && describes_colors(entry->tag))
        return false;
    if (facts->unchanged)
        return true;
    if (is_text(entry) &&
        (pxl_text_holds_picture(value) || (entry->tag == TIFFTAG_IMAGEDESCRIPTION &&
                                           pxl_describes_layout((const char *)value.bytes))))
        return false;
    if (entry->tag == GDAL_METADATA)
        erase_statistics((char *)value.bytes);
    const bool is_opaque = (is_note || (!is_text(entry) && !places_pixels(entry->tag))) &&
                           value.size > SMALLEST_PICTURE;
    return !((facts->reframing & ~PXL_COVERED) && places_pixels(entry->tag)) &&
           !((facts->reframing & (PXL_CUT | PXL_COVERED)) && is_opaque);
}

/* Without its profile, a picture from a camera that was set to Adobe RGB is sRGB. */
static void call_it_srgb(struct pxl_exif *exif)
{
    if (strcmp(pxl_exif_text(exif, PXL_EXIF_INTEROP, INTEROP_INDEX), "R03") == 0)
        memcpy(pxl_ifd_find(&exif->directories[PXL_EXIF_INTEROP], INTEROP_INDEX)->value, "R98", 4);
    set_number(exif, PXL_EXIF_CAMERA, EXIFTAG_COLORSPACE, SRGB);
}

void pxl_exif_refresh(struct pxl_exif *exif, const struct pxl_facts *facts)
{
    for (struct pxl_ifd *ifd = exif->directories; ifd < exif->directories + PXL_EXIF_DIRECTORIES;
         ifd++) {
        int kept = 0;
        for (int i = 0; i < ifd->count; i++)
            if (stays(&ifd->entries[i], facts))
                ifd->entries[kept++] = ifd->entries[i];
        ifd->count = kept;
    }
    set_number(exif, PXL_EXIF_IMAGE, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    set_number(exif, PXL_EXIF_IMAGE, TIFFTAG_IMAGEWIDTH, facts->width);
    set_number(exif, PXL_EXIF_IMAGE, TIFFTAG_IMAGELENGTH, facts->height);
    set_number(exif, PXL_EXIF_CAMERA, EXIFTAG_PIXELXDIMENSION, facts->width);
    set_number(exif, PXL_EXIF_CAMERA, EXIFTAG_PIXELYDIMENSION, facts->height);
    if (facts->reframing & PXL_TRANSPOSED)
        swap_values(&exif->directories[PXL_EXIF_IMAGE], TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION);
    if (!facts->has_profile)
        call_it_srgb(exif);
}
