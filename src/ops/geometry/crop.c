/* Cutting a picture, and its page. */
#include "ops/core/blend.h"
#include "ops/core/op.h"
#include "params/geometry.h"

struct crop_args {
    struct pxl_geometry geometry;
    enum pxl_gravity gravity;
};

static pxl_picture lower_crop(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct crop_args *args = given;
    const struct pxl_geometry *geometry = &args->geometry;
    /* ImageMagick cuts tiles when there is no offset, but for a percentage placed by gravity. */
    if (!geometry->has_offset && !(geometry->percent && args->gravity != PXL_NORTH_WEST))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the offset is missing; add one, such as +0+0");

    /* Offsets count from the page's corner, so a side that is left out spans the page. */
    const struct pxl_rect whole = geometry->percent ? pxl_bounds(&in) : in.page;
    const struct pxl_size size =
        pxl_geometry_region(b, geometry, pxl_rect_width(whole), pxl_rect_height(whole));
    const struct pxl_rect on_page =
        pxl_geometry_place(geometry, args->gravity, size, in.width, in.height);
    const struct pxl_rect kept =
        pxl_rect_intersect(pxl_rect_shift(on_page, in.page.x0, in.page.y0), pxl_bounds(&in));
    if (pxl_rect_empty(kept))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the region lies outside the picture, %dx%d%+d%+d%s",
                   in.width, in.height, -in.page.x0, -in.page.y0,
                   in.page.x0 || in.page.y0 ? "; +repage resets its offset" : "");

    pxl_picture out = pxl_resized(b, in, pxl_rect_width(kept), pxl_rect_height(kept));
    out.page_is_stored = in.page_is_stored;
    out.page = pxl_rect_shift(in.page, -kept.x0, -kept.y0);
    pxl_move(b, -kept.x0, -kept.y0, in.ch, 4, out.ch);
    return out;
}

static const struct pxl_param crop_params[] = {
    PXL_REGION_PARAM(struct crop_args),
    PXL_GRAVITY_PARAM(struct crop_args),
};

const struct pxl_op pxl_op_crop = {
    .name = "crop",
    .help = "Keep a region, which remembers its place on the page",
    .departures = "A region with no offset is an error where ImageMagick cuts tiles, which is "
                  "unless it is a percentage placed by -gravity. So is one that misses the "
                  "picture. The page is written to a file only if it was read from one.",
    PXL_PARAMS(struct crop_args, crop_params),
    .lower = lower_crop,
    PXL_STEP("-crop", "[W][xH][%]+X+Y", .gives = {"geometry"},
             .example = "-gravity Center -crop 50%x50%+0+0 +repage"),
};

static pxl_picture lower_repage(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    return pxl_resized(b, in, in.width, in.height);
}

const struct pxl_op pxl_op_repage = {
    .name = "repage",
    .help = "Forget the page that a crop was cut from, or that a file stored",
    .lower = lower_repage,
    PXL_STEP("+repage", .example = "-crop +20+20 +repage -crop 50%x50%+0+0"),
};
