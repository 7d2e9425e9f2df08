#include "ops/geometry/page.h"

#include <math.h>

#include "color/color.h"
#include "ops/core/op.h"

pxl_picture pxl_on_page(pxl_picture picture, struct pxl_rect page)
{
    /* As for a page that is read from a file. */
    const int x = PXL_CLAMP(page.x0, -PXL_MAX_SIDE, PXL_MAX_SIDE);
    const int y = PXL_CLAMP(page.y0, -PXL_MAX_SIDE, PXL_MAX_SIDE);
    picture.page = (struct pxl_rect){x, y, x + PXL_CLAMP(pxl_rect_width(page), 1, PXL_MAX_SIDE),
                                     y + PXL_CLAMP(pxl_rect_height(page), 1, PXL_MAX_SIDE)};
    picture.page_is_stored = !pxl_rect_equal(picture.page, pxl_bounds(&picture));
    return picture;
}

struct pxl_rect pxl_scaled_page(const pxl_picture *in, const pxl_picture *out)
{
    const double across = (double)out->width / in->width, down = (double)out->height / in->height;
    const double numbers[] = {across * pxl_rect_width(in->page), down * pxl_rect_height(in->page),
                              across * -in->page.x0, down * -in->page.y0};
    int whole[4];
    for (int i = 0; i < 4; i++)
        whole[i] = (int)floor(PXL_CLAMP(numbers[i], i < 2 ? 1 : -PXL_MAX_SIDE, PXL_MAX_SIDE) + 0.5);
    return pxl_rect_shift(pxl_rect_sized(whole[0], whole[1]), -whole[2], -whole[3]);
}

unsigned pxl_rescaled(const pxl_picture *in, const pxl_picture *out)
{
    /* Scaling down and up again is how people pixelate. */
    const bool grows = out->width > in->width || out->height > in->height;
    return in->reframing | PXL_SCALED | (grows && in->reframing & PXL_SCALED ? PXL_COVERED : 0);
}

pxl_picture pxl_stretched(struct pxl_builder *b, pxl_picture in, struct pxl_size size)
{
    pxl_picture out = pxl_resized(b, in, size.width, size.height);
    out.reframing = pxl_rescaled(&in, &out);
    out.page_is_stored = in.page_is_stored;
    out.page = in.page_is_stored ? pxl_scaled_page(&in, &out) : out.page;
    return out;
}

pxl_picture pxl_cut(struct pxl_builder *b, pxl_picture in, struct pxl_rect kept)
{
    pxl_picture out = pxl_resized(b, in, pxl_rect_width(kept), pxl_rect_height(kept));
    out.page_is_stored = in.page_is_stored;
    out.page = pxl_rect_shift(in.page, -kept.x0, -kept.y0);
    pxl_move(b, -kept.x0, -kept.y0, in.ch, 4, out.ch);
    return out;
}

pxl_picture pxl_nothing_left(struct pxl_builder *b, pxl_picture in)
{
    pxl_log(&b->log, PIXCL_LOG_WARNING, "nothing is left of the picture but a transparent pixel");
    const pxl_picture out =
        pxl_filled(pxl_resized(b, in, 1, 1), (struct pxl_rgba){{1, 1, 1}, true});
    return pxl_on_page(out, pxl_rect_shift(in.page, 1 - in.page.x0, 1 - in.page.y0));
}

struct repage_args {
    struct pxl_geometry geometry;
};

static pxl_picture lower_repage(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct pxl_geometry *g = &((const struct repage_args *)given)->geometry;
    if (!g->has_size && !g->has_offset)
        return pxl_resized(b, in, in.width, in.height);
    if (g->percent || g->area || g->ratio)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a page is given in pixels");
    const int x = (g->has_offset ? g->x : 0) - (!g->has_offset || g->exact ? in.page.x0 : 0);
    const int y = (g->has_y ? g->y : 0) - (!g->has_y || g->exact ? in.page.y0 : 0);
    const struct pxl_size asked = pxl_geometry_lengths(g, in.width, in.height);
    /* A side of 0 makes the page just hold the picture. */
    const double width = !g->has_size  ? pxl_rect_width(in.page)
                         : asked.width ? asked.width
                                       : in.width + PXL_MAX(x, 0);
    const double height = !g->has_size   ? pxl_rect_height(in.page)
                          : asked.height ? asked.height
                                         : in.height + PXL_MAX(y, 0);
    const struct pxl_rect page =
        pxl_rect_sized((int)fmin(width, PXL_MAX_SIDE), (int)fmin(height, PXL_MAX_SIDE));
    return pxl_on_page(in, pxl_rect_shift(page, -x, -y));
}

static const struct pxl_param repage_params[] = {
    {"geometry", &pxl_geometry, offsetof(struct repage_args, geometry), .initial = "",
     .help = "The page's size, the picture's offset on it, or both; with ! the offset is added. "
             "Without any, the page is forgotten"},
};

static const struct pxl_step repage_steps[] = {
    {"+repage", .help = "Forget the page that a crop was cut from, or that a file stored",
     .example = "-crop +20+20 +repage -crop 50%x50%+0+0"},
    {"-repage", "[WxH][+X+Y][!]", .gives = {"geometry"},
     .example = "-repage +20+10 -background navy -flatten"},
};

const struct pxl_op pxl_op_repage = {
    .name = "repage",
    .help = "Set the page, the canvas on which the picture lies, or forget it",
    PXL_PARAMS(struct repage_args, repage_params),
    .lower = lower_repage,
    PXL_STEPS(repage_steps),
};
