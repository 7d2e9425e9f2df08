#include "engine/keep.h"

#include "engine/render.h"

pixcl_status pxl_keep(const pixcl_image *image, pixcl_format format, pixcl_image **out,
                      pixcl_error *err)
{
    pxl_picture picture = image->picture;
    struct pxl_builder b = pxl_context_builder(image->context);
    /* The caller of `auto` did not choose the device, and so must lose nothing with it. */
    struct pxl_sink sink = pxl_keeping_sink(image->context->options.device.kind == PXL_DEVICE_AUTO);
    picture.implies_color &= !format || pxl_format_layout(format).channels > 2;
    picture.implies_alpha &= !format;
    format = format ? format : pxl_exact_format(&picture);
    picture.datatype = (struct pxl_datatype){0}; /* its values are kept as they are */
    const struct pxl_goal goal = pxl_picture_goal(&b, picture, format);
    if (!pxl_failed(&b))
        pxl_render(image->context, &goal, &sink, &b.error);
    struct pxl_source *source = pxl_source_own(sink.pixels);
    if (!source)
        pxl_refuse_memory(&b);
    if (source) {
        const pxl_picture kept = pxl_picture_of(&b, source, format);
        memcpy(picture.ch, kept.ch, sizeof picture.ch);
        picture.datatype = image->picture.datatype;
        picture.implies_color |= kept.implies_color;
        picture.has_alpha = kept.has_alpha;
        picture.premultiplied = kept.premultiplied;
        pxl_source_release(source);
    }
    return pxl_image_finish(image->context, &b, picture, out, err);
}
