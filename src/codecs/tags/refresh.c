#include "codecs/tags/refresh.h"

#include "codecs/tags/exif.h"
#include "codecs/tags/photoshop.h"
#include "codecs/tags/previews.h"
#include "codecs/tags/xmp.h"

static pixcl_status refresh_exif(struct pxl_blob *bytes, const struct pxl_facts *facts,
                                 pixcl_error *err)
{
    struct pxl_exif exif = {0};
    pixcl_status status = pxl_exif_parse(&exif, *bytes, err);
    if (status == PIXCL_OK) {
        pxl_exif_refresh(&exif, facts);
        status = pxl_exif_write(&exif, 4, bytes, NULL, err);
    }
    pxl_arena_free(&exif.arena);
    return status;
}

/* ImageMagick and thumbnailers copy what they know of the old file into a PNG's text. */
static bool text_stays(struct pxl_item text, const struct pxl_facts *facts)
{
    static const char *const stale[] = {"exif:Pixel",   "exif:Image",     "exif:Orientation",
                                        "exif:Subject", "exif:MakerNote", "exif:thumbnail",
                                        "tiff:",        "jpeg:",          "png:",
                                        "Thumb::",      "signature"};
    if (facts->unchanged)
        return true;
    for (int i = 0; i < COUNT(stale); i++)
        if (pxl_starts_with(text.name, stale[i]))
            return false;
    return !pxl_describes_layout(text.value) &&
           !pxl_text_holds_picture((struct pxl_blob){(uint8_t *)text.value, strlen(text.value)});
}

static void refresh_texts(struct pxl_blob *texts, const struct pxl_facts *facts)
{
    struct pxl_blob rest = *texts;
    texts->size = 0;
    for (struct pxl_item text; pxl_list_next(&rest, &text);) {
        const size_t size = strlen(text.name) + strlen(text.value) + 2;
        if (text_stays(text, facts)) {
            memmove(texts->bytes + texts->size, text.name, size);
            texts->size += size;
        }
    }
}

pixcl_status pxl_tags_refresh(const struct pxl_tags *tags, const struct pxl_facts *facts,
                              struct pxl_tags *fresh, pixcl_error *err)
{
    *fresh = *tags;
    memset(fresh->blobs, 0, sizeof fresh->blobs);
    for (int i = 0; i < PXL_TAG_BLOBS; i++)
        TRY(pxl_blob_set(&fresh->blobs[i], tags->blobs[i].bytes, tags->blobs[i].size, err));
    if (facts->reframing & PXL_TRANSPOSED) {
        fresh->x_dpi = tags->y_dpi;
        fresh->y_dpi = tags->x_dpi;
        fresh->chroma_x = tags->chroma_y;
        fresh->chroma_y = tags->chroma_x;
    }
    if (facts->reframing & (PXL_SCALED | PXL_TRANSPOSED))
        fresh->unitless[0] = 0;
    refresh_texts(&fresh->texts, facts);
    TRY(refresh_exif(&fresh->exif, facts, err));
    TRY(pxl_xmp_refresh(&fresh->xmp, facts, err));
    return pxl_photoshop_refresh(&fresh->photoshop, facts, err);
}
