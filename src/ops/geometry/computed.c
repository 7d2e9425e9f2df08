#include "ops/geometry/computed.h"

#include "engine/render.h"
#include "ops/core/reuse.h"

/* The goal's pixels, which the builder holds; NULL after a failure. */
static struct pxl_source *source_of(struct pxl_builder *b, struct pxl_goal goal)
{
    struct pxl_source *source = pxl_new_source(b, goal.layout, goal.area);
    if (source)
        pxl_render_into(b->context, &goal, &source->pixels, NULL, &b->error);
    return pxl_failed(b) ? NULL : source;
}

/* Whether its values are no more than views of memory. */
static bool is_in_memory(const pxl_picture *picture)
{
    for (int c = PXL_R; c <= PXL_A; c++) {
        pxl_value value = picture->ch[c];
        while (value.node && value.node->kind == PXL_NODE_VIEW)
            value = value.node->inputs[value.lane];
        if (value.node && (value.node->kind != PXL_NODE_SOURCE || value.node->source->coding.speed))
            return false;
    }
    return true;
}

pxl_picture pxl_in_memory(struct pxl_builder *b, pxl_picture picture)
{
    if (is_in_memory(&picture))
        return picture;
    pxl_picture plain = picture;
    plain.datatype = (struct pxl_datatype){0}; /* its values are kept as they are */
    const pixcl_format format = pxl_exact_format(&plain);
    struct pxl_source *source = source_of(b, pxl_picture_goal(b, plain, format));
    if (source)
        memcpy(picture.ch, pxl_picture_of(b, source, format).ch, sizeof picture.ch);
    return picture;
}
