/* Adding and removing a picture's margins. */
#include "ops/compose/border.maths.h"
#include "ops/compose/operators.h"
#include "ops/core/op.h"
#include "ops/geometry/page.h"
#include "ops/geometry/pieces.h"
#include "ops/geometry/warp.h"

struct border_args {
    struct pxl_geometry geometry;
    struct pxl_rgba color, matte;
    int mode;
};

/* `in` on a page that has grown at its far sides, by as much as the picture has. */
static pxl_picture on_grown_page(pxl_picture out, const pxl_picture *in)
{
    struct pxl_rect page = in->page;
    page.x1 += out.width - in->width;
    page.y1 += out.height - in->height;
    return pxl_on_page(out, page);
}

static pxl_picture surrounded(struct pxl_builder *b, pxl_picture in, const struct border_args *args,
                              struct pxl_rgba around)
{
    const struct pxl_size sides = pxl_geometry_lengths(&args->geometry, in.width, in.height);
    const pxl_picture canvas =
        pxl_resized(b, in, in.width + 2 * sides.width, in.height + 2 * sides.height);
    pxl_picture inside = in, behind = pxl_filled(in, args->color);
    behind.has_alpha |= in.has_alpha;
    if (in.has_alpha || args->mode != PXL_BLEND_OVER)
        inside = pxl_compose(b, (struct pxl_operator){args->mode}, in, behind, 0, 0);
    const struct pxl_piece piece = pxl_piece_at(inside, (int)sides.width, (int)sides.height);
    return on_grown_page(pxl_assemble(b, canvas, &piece, 1, around), &in);
}

static pxl_picture lower_border(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct border_args *args = given;
    if (!args->geometry.has_size)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the geometry has no size, such as 10 or 10x5");
    return surrounded(b, in, args, args->color);
}

/* Lights a bevel from the top left; or, if it is `sunken`, from the bottom right. */
static void add_bevel(struct pxl_builder *b, pxl_picture *picture, struct pxl_rect rect, int width,
                      struct pxl_rgba matte, bool sunken)
{
    const bool gray = pxl_is_gray(picture) && matte.ch[PXL_R] == matte.ch[PXL_G] &&
                      matte.ch[PXL_R] == matte.ch[PXL_B];
    for (int c = PXL_R; c <= PXL_B && width; c++) {
        const float v = matte.ch[c];
        const float shades[] = {v + (1 - v) * 125 / 255, v + (1 - v) * 80 / 255, v * 135 / 255,
                                v * 110 / 255};
        const float *near = shades + 2 * sunken, *far = shades + 2 * !sunken;
        const struct bevel bevel = {(float)rect.x0,
                                    (float)rect.y0,
                                    (float)(rect.x1 - 1),
                                    (float)(rect.y1 - 1),
                                    (float)width,
                                    near[0],
                                    near[1],
                                    far[0],
                                    far[1]};
        picture->ch[c] = gray && c > PXL_R
                             ? picture->ch[PXL_R]
                             : pxl_point1(b, (struct pxl_call){&stage_bevel, &bevel},
                                          PXL_VALUES(picture->ch[c], pxl_x(b), pxl_y(b)));
    }
}

static pxl_picture lower_frame(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct border_args *args = given;
    const int outer = args->geometry.x, inner = args->geometry.y;
    const struct pxl_size sides = pxl_geometry_lengths(&args->geometry, in.width, in.height);
    if (outer < 0 || inner < 0 || outer + inner > PXL_MIN(sides.width, sides.height))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the bevels must fit in the frame");
    pxl_picture out = surrounded(b, in, args, args->matte);
    const struct pxl_rect opening = pxl_piece_at(in, (int)sides.width, (int)sides.height).rect;
    add_bevel(b, &out, pxl_bounds(&out), outer, args->matte, false);
    add_bevel(b, &out, pxl_rect_grow(opening, inner, inner), inner, args->matte, true);
    return out;
}

static pxl_picture lower_shave(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct border_args *args = given;
    const struct pxl_size sides = pxl_geometry_lengths(&args->geometry, in.width, in.height);
    const int x = (int)sides.width, y = (int)sides.height;
    const struct pxl_rect kept = {x, y, in.width - x, in.height - y};
    if (pxl_rect_empty(kept))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "nothing would be left of %dx%d", in.width, in.height);
    return on_grown_page(pxl_cut(b, in, kept), &in);
}

#define SIDES_PARAM(text)                                                                    \
    {                                                                                        \
        "geometry", &pxl_geometry, offsetof(struct border_args, geometry), .required = true, \
                                                                           .help = text      \
    }

static const struct pxl_param frame_params[] = {
    SIDES_PARAM(
        "The thickness at the sides, and at the top and bottom, in pixels or percent; one "
        "number gives both. A frame's offsets are the widths of its outer and inner bevels"),
    {"color", &pxl_color, offsetof(struct border_args, color), .initial = "#dfdfdf",
     .setting = "-bordercolor",
     .help = "The colour of a border, which also lies behind the picture"},
    {"compose", &pxl_choice, offsetof(struct border_args, mode), .keywords = pxl_operators,
     .initial = "Over", .setting = "-compose",
     .help = "How the picture goes on that colour; Copy keeps its transparency"},
    PXL_MATTE_PARAM(offsetof(struct border_args, matte)),
};

const struct pxl_op pxl_op_border = {
    .name = "border",
    .help = "Surround the picture with a colour",
    .params = frame_params,
    .param_count = COUNT(frame_params) - 1,
    .args_size = sizeof(struct border_args),
    .lower = lower_border,
    PXL_STEP("-border", "W[xH][%]", .gives = {"geometry"},
             .example = "-bordercolor teal -border 12x6"),
};

const struct pxl_op pxl_op_frame = {
    .name = "frame",
    .help = "Surround the picture with a bevelled frame",
    PXL_PARAMS(struct border_args, frame_params),
    .lower = lower_frame,
    PXL_STEP("-frame", "W[xH][%][+OUTER[+INNER]]", .gives = {"geometry"},
             .example = "-mattecolor peru -frame 16x16+5+4"),
};

static const struct pxl_param shave_params[] = {
    SIDES_PARAM("How much to cut from each side, and from the top and bottom, as for border"),
};

const struct pxl_op pxl_op_shave = {
    .name = "shave",
    .help = "Cut equal margins from opposite sides",
    .departures = "Leaving nothing is an error.",
    PXL_PARAMS(struct border_args, shave_params),
    .lower = lower_shave,
    PXL_STEP("-shave", "W[xH][%]", .gives = {"geometry"}, .example = "-shave 20%x10%"),
};
