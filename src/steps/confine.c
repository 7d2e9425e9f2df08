#include "steps/confine.h"

#include "ops/compose/operators.h"
#include "ops/core/quad.h"
#include "params/geometry.h"
#include "steps/expand.h"
#include "steps/inputs.h"

/* Beyond its edges a mask protects nothing. */
static pxl_quad through_mask(struct pxl_builder *b, pxl_picture mask, pxl_quad old, pxl_quad new)
{
    mask = pxl_straight(b, mask);
    pxl_value kept = pxl_luma(b, &mask);
    pxl_clip(b, pxl_bounds(&mask), &kept, 1, &kept);
    return pxl_mixed(b, new, old, pxl_all(kept));
}

static pxl_quad within_region(struct pxl_builder *b, const struct pxl_confinement *c,
                              const pxl_picture *before, pxl_quad new)
{
    const struct pxl_size size = pxl_geometry_region(b, &c->region, before->width, before->height);
    const struct pxl_rect rect =
        pxl_geometry_place(&c->region, c->gravity, size, before->width, before->height);
    pxl_clip(b, rect, new.ch, new.ch[PXL_A].node ? 4 : 3, new.ch); /* so that no more is computed */
    return pxl_where(b, pxl_mask_of(b, rect, before), new, pxl_quad_of(before));
}

static pxl_picture restored(struct pxl_builder *b, const struct pxl_confinement *c,
                            pxl_picture before, pxl_picture after)
{
    if (before.width != after.width || before.height != after.height)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "steps under -region or -write-mask must leave the size as it is, %dx%d",
                   before.width, before.height);
    before = pxl_straight(b, before);
    after = pxl_straight(b, after);
    after.has_alpha |= before.has_alpha;
    after.reframing |= PXL_COVERED; /* whatever the steps are, they may blot out that part */
    const pxl_quad new = pxl_quad_of(&after);
    const pxl_quad both =
        c->mask.count ? through_mask(b, c->mask.items->image->picture, pxl_quad_of(&before), new)
                      : within_region(b, c, &before, new);
    return pxl_with_quad(b, after, both, PXL_DEFAULT_CHANNELS);
}

static void restore(struct pxl_script *s, struct pxl_entry *entry, struct pxl_entry *before)
{
    if (!pxl_entry_settle(s, entry) || !pxl_entry_settle(s, before))
        return;
    pixcl_image *after = entry->image;
    struct pxl_builder b = pxl_context_builder(s->context);
    pxl_image_finish(s->context, &b,
                     restored(&b, &s->confinement, before->image->picture, after->picture),
                     &entry->image, &s->b.error);
    pxl_image_release(after);
}

void pxl_script_unconfine(struct pxl_script *s)
{
    struct pxl_confinement *c = &s->confinement;
    for (int i = 0; i < c->before.count && c->start + i < s->entries.count; i++)
        restore(s, &s->entries.items[c->start + i], &c->before.items[i]);
    pxl_entries_free(&c->before);
    pxl_entries_free(&c->mask);
}

static void begin(struct pxl_script *s)
{
    struct pxl_confinement *c = &s->confinement;
    c->start = s->levels[s->depth].start;
    for (int i = 0; i < pxl_script_length(s); i++)
        pxl_entries_add(&s->b, &c->before, pxl_script_list(s)[i]);
}

void pxl_script_region(struct pxl_script *s, const char *const *words)
{
    if (*s->word == '+' || !pxl_script_has_images(s))
        return;
    static const struct pxl_param params[] = {
        {"geometry", &pxl_geometry, offsetof(struct pxl_confinement, region), .required = true},
        PXL_GRAVITY_PARAM(struct pxl_confinement)};
    const char *gravity = pxl_setting(s, "-gravity");
    const pixcl_arg args[] = {PIXCL_TEXT("geometry", pxl_script_expand_brackets(s, *words)),
                              PIXCL_TEXT("gravity", gravity)};
    pxl_bind(&s->b, params, COUNT(params), args, gravity ? 2 : 1, &s->confinement);
    begin(s);
}

void pxl_script_mask(struct pxl_script *s, const char *const *words)
{
    if (*s->word == '+' || !pxl_script_has_images(s))
        return;
    pxl_script_read_aside(s, *words, &s->confinement.mask);
    begin(s);
}
