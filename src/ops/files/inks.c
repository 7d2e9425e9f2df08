#include "ops/files/inks.h"

#include "codecs/source.h"
#include "color/model.h"
#include "color/profile.h"
#include "ops/geometry/orient.h"

static pixcl_status plane_of(const pixcl_image *image, bool is_black, const pxl_picture *all,
                             pixcl_image **plane, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(image->context);
    pxl_picture picture = image->picture;
    for (int c = PXL_R; c <= PXL_B; c++)
        picture.ch[c] = all->ch[is_black ? PXL_A : c];
    return pxl_image_finish(image->context, &b, picture, plane, err);
}

pixcl_status pxl_inks_of(pixcl_image *image, struct pxl_ink_planes *inks, pixcl_error *err)
{
    const struct pxl_ink_planes *own = &image->inks;
    *inks = (struct pxl_ink_planes){pxl_image_retain(own->cmy), pxl_image_retain(own->black),
                                    pxl_image_retain(own->loaded)};
    const struct pxl_file *file =
        own->cmy || own->are_gone ? NULL : pxl_file_behind(&image->picture);
    if (!file || !file->header.inks || file->header.layout.channels != 4 ||
        file->header.datatype.bytes)
        return PIXCL_OK;
    inks->loaded = pxl_image_retain(image);
    struct pxl_builder b = pxl_context_builder(image->context);
    struct pxl_file *inked = pxl_file_with_inks(&b, file);
    const pxl_picture all =
        inked ? pxl_orient(&b, pxl_file_picture(&b, inked), file->orientation) : (pxl_picture){0};
    if (!pxl_failed(&b) && plane_of(image, false, &all, &inks->cmy, &b.error) == PIXCL_OK)
        plane_of(image, true, &all, &inks->black, &b.error);
    return pxl_builder_finish(&b, err);
}

void pxl_inks_release(struct pxl_ink_planes *inks)
{
    pxl_image_release(inks->cmy);
    pxl_image_release(inks->black);
    pxl_image_release(inks->loaded);
    *inks = (struct pxl_ink_planes){0};
}

struct pxl_blob pxl_inks_profile(const struct pxl_ink_planes *inks)
{
    return pxl_file_behind(&inks->loaded->picture)->cmyk_profile;
}

static void release(void *inks)
{
    pxl_inks_release(inks);
}

bool pxl_take_inks(struct pxl_builder *b, pixcl_image *image, pxl_picture *picture)
{
    struct pxl_ink_planes *inks = PXL_SCRATCH(b, struct pxl_ink_planes, 1);
    if (!inks || !pxl_hold(b, release, inks) || pxl_inks_of(image, inks, &b->error) != PIXCL_OK ||
        picture->has_alpha || (!inks->cmy && pxl_model_of(picture) != PXL_MODEL_CMYK))
        return false;
    if (inks->cmy) {
        struct pxl_tags tags = *pxl_tags_of(picture);
        tags.icc = pxl_inks_profile(inks);
        *picture = pxl_tagged(b, *picture, &tags);
        memcpy(picture->ch, inks->cmy->picture.ch, sizeof picture->ch);
        picture->ch[PXL_A] = inks->black->picture.ch[PXL_R];
    } else {
        const pxl_picture rgb = *picture = pxl_srgb(b, pxl_without_profile(b, *picture));
        pxl_cmyk_of(b, rgb.ch, picture->ch);
    }
    picture->has_alpha = true;
    picture->premultiplied = false;
    return true;
}
