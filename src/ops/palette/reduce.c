#include "ops/palette/reduce.h"

#include <stdlib.h>

#include "engine/render.h"

static const pixcl_format packed = PIXCL_RGBA | PIXCL_U8;

/* The picture's colours, which the builder holds; NULL after a failure. */
static struct pxl_source *computed(struct pxl_builder *b, pxl_picture picture)
{
    const struct pxl_goal goal = pxl_picture_goal(b, picture, packed);
    if (!b->context)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "it needs the whole picture, which is not at hand here");
    if (pxl_failed(b))
        return NULL;
    struct pxl_source *source = pxl_source_own(pxl_pixels_alloc(goal.layout, goal.area, 0));
    if (!source) {
        pxl_refuse_memory(b);
        return NULL;
    }
    pxl_picture_of(b, source, packed);
    if (!pxl_failed(b))
        pxl_render_into(b->context, &goal, &source->pixels, NULL, &b->error);
    pxl_source_release(source);
    return pxl_failed(b) ? NULL : source;
}

static uint32_t *colors_of(const struct pxl_source *source)
{
    return (uint32_t *)source->pixels.data;
}

static size_t count_of(const struct pxl_source *source)
{
    return (size_t)pxl_rect_area(source->pixels.rect);
}

static bool is_gray(const struct pxl_palette *palette)
{
    for (int i = 0; i < palette->count; i++)
        for (int c = PXL_G; c <= PXL_B; c++)
            if (pxl_channel(palette->colors[i], c) != pxl_channel(palette->colors[i], PXL_R))
                return false;
    return true;
}

/* Changes the colours of `source`, which are those of `picture`, in place. */
static pxl_picture mapped(struct pxl_builder *b, pxl_picture picture, struct pxl_source *source,
                          const struct pxl_palette *palette, enum pxl_dither dither)
{
    uint32_t *colors = colors_of(source);
    const size_t count = (size_t)picture.width * (size_t)picture.height;
    uint8_t *indexes = malloc(count);
    if (!indexes)
        pxl_refuse_memory(b);
    else if (pxl_map_to_palette(colors, picture.width, picture.height, palette, dither, indexes,
                                &b->error) == PIXCL_OK)
        for (size_t i = 0; i < count; i++)
            colors[i] = palette->colors[indexes[i]];
    free(indexes);

    const pxl_picture held = pxl_picture_of(b, source, packed);
    const bool stays_gray = is_gray(palette);
    for (int c = PXL_R; c < pxl_channel_count(&picture); c++)
        picture.ch[c] = held.ch[stays_gray && c != PXL_A ? PXL_R : c];
    picture.premultiplied = false;
    picture.depth = PXL_U8;
    picture.datatype = (struct pxl_datatype){0};
    return picture;
}

pxl_picture pxl_with_few_colors(struct pxl_builder *b, pxl_picture in, int most,
                                enum pxl_dither dither)
{
    struct pxl_source *source = computed(b, in);
    struct pxl_palette palette;
    if (!source || pxl_choose_palette(colors_of(source), count_of(source),
                                      (struct pxl_color_budget){most}, &palette, &b->error))
        return in;
    return mapped(b, in, source, &palette, dither);
}

pxl_picture pxl_with_palette(struct pxl_builder *b, pxl_picture in,
                             const struct pxl_palette *palette, enum pxl_dither dither)
{
    struct pxl_source *source = computed(b, in);
    return source ? mapped(b, in, source, palette, dither) : in;
}

void pxl_collect_colors(struct pxl_builder *b, pxl_picture picture, struct pxl_palette *palette)
{
    const struct pxl_source *source = computed(b, picture);
    if (source && !pxl_palette_collect(palette, colors_of(source), count_of(source)))
        pxl_refuse(b, PIXCL_ERR_LIMIT, "the palette is past the limit of %d colours",
                   PXL_MAX_COLORS);
}
