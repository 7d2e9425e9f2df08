#include <stdlib.h>

#include "engine/image.h"
#include "svg/effect.h"

struct pixcl_filter {
    struct pxl_builder owner; /* of the effect's memory and pictures */
    struct pxl_effect effect;
};

static pixcl_status finish_filter(struct pxl_builder *b, struct pxl_effect effect,
                                  pixcl_filter **out, pixcl_error *err)
{
    *out = pxl_failed(b) ? NULL : malloc(sizeof **out);
    if (!*out) {
        pxl_refuse_memory(b);
        return pxl_builder_finish(b, err);
    }
    **out = (pixcl_filter){*b, effect};
    return PIXCL_OK;
}

pixcl_status pixcl_filter_parse_svg(pixcl_context *context, const void *bytes, size_t size,
                                    const char *id, pixcl_filter **out, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    if (!bytes)
        pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "the document is NULL");
    return finish_filter(&b, pxl_effect_from_svg(&b, bytes, size, id, NULL), out, err);
}

pixcl_status pixcl_filter_parse_css(pixcl_context *context, const char *text, pixcl_filter **out,
                                    pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    return finish_filter(&b, pxl_effect_from_css(&b, text ? text : ""), out, err);
}

pixcl_status pixcl_filter_apply(const pixcl_filter *filter, pixcl_image *in, const pixcl_arg *args,
                                size_t arg_count, int origin[2], pixcl_image **out,
                                pixcl_error *err)
{
    *out = NULL;
    if (!filter || !in)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the filter or the image is NULL");
    struct pxl_builder b = pxl_context_builder(in->context);
    const struct pxl_placement placement = pxl_placement_read(&b, args, arg_count);
    struct pxl_rect canvas;
    const pxl_picture picture =
        pxl_effect_apply(&b, &filter->effect, in->picture, &placement, &canvas);
    if (origin) {
        origin[0] = canvas.x0;
        origin[1] = canvas.y0;
    }
    return pxl_image_finish(in->context, &b, picture, out, err);
}

void pixcl_filter_release(pixcl_filter *filter)
{
    if (filter)
        pxl_builder_finish(&filter->owner, NULL);
    free(filter);
}
