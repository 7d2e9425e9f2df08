#include "codecs/tags/location.h"

#include <tiff.h>

#include "codecs/tags/exif.h"
#include "codecs/tags/photoshop.h"
#include "codecs/tags/previews.h"
#include "codecs/tags/texts.h"
#include "codecs/tags/xmp.h"

static pixcl_status remove_from_exif(struct pxl_exif *exif, const void *user, pixcl_error *err)
{
    (void)user, (void)err;
    enum { LAST_GPS_TAG = 31 }; /* some writers put those in the wrong directory */
    exif->directories[PXL_EXIF_GPS].count = 0;
    for (int d = PXL_EXIF_IMAGE; d <= PXL_EXIF_CAMERA; d++) {
        struct pxl_ifd *ifd = &exif->directories[d];
        int kept = 0;
        for (int i = 0; i < ifd->count; i++) {
            const struct pxl_ifd_entry *entry = &ifd->entries[i];
            if (entry->tag > LAST_GPS_TAG && entry->tag != EXIFTAG_MAKERNOTE &&
                !pxl_ties_to_ground(entry->tag) &&
                !pxl_text_holds_picture((struct pxl_blob){entry->value, pxl_ifd_size(entry)}))
                ifd->entries[kept++] = *entry;
        }
        ifd->count = kept;
    }
    return PIXCL_OK;
}

static bool matches_any(const char *const *patterns, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (pxl_name_matches(patterns[i], name))
            return true;
    return false;
}

/* Drones, phones and catalogues each have a schema of their own, so a name counts in any. */
static bool may_locate(const char *name, struct pxl_blob value)
{
    static const char *const places[] = {
        "*gps*",      "*latitude*", "*longitude*", "*longtitude*", "*altitude*", "*coordinates",
        "lat",        "lon",        "long",        "lng",          "geo*",       "*iso6709*",
        "*location*", "*locality*", "*country*",   "*province*",   "*address",   "*postalcode",
        "ciadr*",     "city",       "county",      "state",        "place",      "placename",
        "landmark",   "coverage",   "worldregion", "makernote"};
    static const char *const others[] = {"subjectlocation", "isospeed*", "geometr*",
                                         "*emailaddress"};
    const char *colon = strrchr(name, ':'), *local = colon ? colon + 1 : name;
    return (matches_any(places, COUNT(places), local) &&
            !matches_any(others, COUNT(others), local)) ||
           pxl_text_holds_picture(value);
}

static bool text_stays(struct pxl_item text, const void *user)
{
    (void)user;
    return !may_locate(text.name, pxl_blob_of_text(text.value));
}

static bool dataset_stays(unsigned record, unsigned number)
{
    /* The content's location and its code; city, part of it, province, and country and its code */
    static const uint8_t places[] = {26, 27, 90, 92, 95, 100, 101};
    return record != 2 || !memchr(places, (int)number, sizeof places);
}

pixcl_status pxl_remove_location(struct pxl_tags *tags, pixcl_error *err)
{
    bool is_sound;
    TRY(pxl_xmp_check(tags->xmp, &is_sound, err));
    if (!is_sound)
        pxl_blob_clear(&tags->xmp);
    TRY(pxl_xmp_remove(&tags->xmp, may_locate, err));
    TRY(pxl_exif_edit(&tags->exif, remove_from_exif, NULL, err));
    pxl_texts_filter(&tags->texts, text_stays, NULL);
    return pxl_photoshop_set_iptc(
        &tags->photoshop, pxl_iptc_filter(pxl_photoshop_iptc(tags->photoshop), dataset_stays), err);
}
