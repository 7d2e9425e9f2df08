#include "ops/core/reuse.h"

#include "engine/render.h"

pxl_picture pxl_lower(struct pxl_builder *b, const struct pxl_op *op, pxl_picture in,
                      const pixcl_arg *args, size_t count)
{
    void *fields = pxl_scratch(b, 1, op->args_size);
    pxl_bind(b, op->params, op->param_count, args, count, fields);
    return pxl_failed(b) ? in : op->lower(b, in, fields);
}

void *pxl_compute_now(struct pxl_builder *b, const pxl_value *values, struct pxl_layout layout,
                      struct pxl_rect area)
{
    if (!b->context)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "it needs pixels, and none can be computed here");
    struct pxl_goal goal = {area, layout};
    memcpy(goal.channels, values, (size_t)layout.channels * sizeof *values);
    const size_t stride = (size_t)pxl_rect_width(area) * pxl_pixel_size(layout);
    const struct pxl_pixels pixels = {pxl_scratch(b, (size_t)pxl_rect_height(area), stride), stride,
                                      layout, area};
    if (pixels.data)
        pxl_render_into(b->context, &goal, &pixels, NULL, &b->error);
    return pxl_failed(b) ? NULL : pixels.data;
}

static void release_source(void *source)
{
    pxl_source_release(source);
}

struct pxl_source *pxl_new_source(struct pxl_builder *b, struct pxl_layout layout,
                                  struct pxl_rect area)
{
    if (pxl_failed(b))
        return NULL;
    struct pxl_source *source = pxl_source_own(pxl_pixels_alloc(layout, area, 0));
    if (!source)
        pxl_refuse_memory(b);
    return source && pxl_hold(b, release_source, source) ? source : NULL;
}
