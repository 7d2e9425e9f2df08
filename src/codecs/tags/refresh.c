#include "codecs/tags/refresh.h"

#include "codecs/tags/exif_fields.h"
#include "codecs/tags/photoshop.h"
#include "codecs/tags/previews.h"
#include "codecs/tags/texts.h"
#include "codecs/tags/xmp.h"

struct truth {
    const struct pxl_facts *facts;
    enum pxl_orientation orientation;
};

static pixcl_status refresh_exif(struct pxl_exif *exif, const void *user, pixcl_error *err)
{
    const struct truth *truth = user;
    pxl_exif_refresh(exif, truth->facts);
    const char digit[] = {(char)('0' + truth->orientation), '\0'};
    return truth->orientation == PXL_UPRIGHT ? PIXCL_OK
                                             : pxl_exif_set(exif, "Orientation", digit, err);
}

/* ImageMagick and thumbnailers copy what they know of the old file into a PNG's text. */
static bool text_stays(struct pxl_item text, const void *user)
{
    static const char *const stale[] = {"exif:Pixel",   "exif:Image",     "exif:Orientation",
                                        "exif:Subject", "exif:MakerNote", "exif:thumbnail",
                                        "tiff:",        "jpeg:",          "png:",
                                        "Thumb::",      "signature"};
    const struct pxl_facts *facts = user;
    if (strcmp(text.name, PXL_DROPPED_ORIENTATION) == 0)
        return false;
    if (facts->unchanged)
        return true;
    for (int i = 0; i < COUNT(stale); i++)
        if (pxl_starts_with(text.name, stale[i]))
            return false;
    return !pxl_describes_layout(text.value) &&
           !pxl_text_holds_picture((struct pxl_blob){(uint8_t *)text.value, strlen(text.value)});
}

pixcl_status pxl_tags_copy(const struct pxl_tags *tags, struct pxl_tags *copy, pixcl_error *err)
{
    *copy = *tags;
    memset(copy->blobs, 0, sizeof copy->blobs);
    for (int i = 0; i < PXL_TAG_BLOBS; i++)
        TRY(pxl_blob_set(&copy->blobs[i], tags->blobs[i].bytes, tags->blobs[i].size, err));
    return PIXCL_OK;
}

pixcl_status pxl_tags_refresh(const struct pxl_tags *tags, const struct pxl_facts *facts,
                              struct pxl_tags *fresh, pixcl_error *err)
{
    const struct truth truth = {facts, PXL_MAX(tags->pending, PXL_UPRIGHT)};
    TRY(pxl_tags_copy(tags, fresh, err));
    if (facts->reframing & PXL_TRANSPOSED) {
        fresh->x_dpi = tags->y_dpi;
        fresh->y_dpi = tags->x_dpi;
        fresh->chroma_x = tags->chroma_y;
        fresh->chroma_y = tags->chroma_x;
    }
    if (facts->reframing & (PXL_SCALED | PXL_TRANSPOSED))
        fresh->unitless[0] = 0;
    pxl_texts_filter(&fresh->texts, text_stays, facts);
    TRY(pxl_exif_edit(&fresh->exif, refresh_exif, &truth, err));
    TRY(pxl_xmp_refresh(&fresh->xmp, facts, truth.orientation, err));
    return pxl_photoshop_refresh(&fresh->photoshop, facts, err);
}

pixcl_status pxl_tags_as_saved(const pxl_picture *picture, struct pxl_tags *fresh, pixcl_error *err)
{
    const struct pxl_tags *own = pxl_tags_of(picture);
    const struct pxl_facts facts = {picture->width, picture->height, pxl_is_gray(picture),
                                    own->icc.size > 0, picture->reframing};
    return pxl_tags_refresh(own, &facts, fresh, err);
}
