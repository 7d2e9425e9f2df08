/* Neighbours are joined in pairs, and then the pairs. Each join is clipped to its own rectangle, so
 * a pixel passes over all the branches that do not hold it. */
#include "ops/geometry/pieces.h"

#include "ops/core/blend.h"
#include "ops/geometry/pieces.maths.h"

/* Its values are zero outside `rect`. */
struct branch {
    pxl_picture picture;
    pxl_value covered;
    struct pxl_rect rect;
};

typedef void join_fn(struct pxl_builder *b, struct branch *first, const struct branch *second);

static void clip(struct pxl_builder *b, struct branch *branch)
{
    pxl_clip(b, branch->rect, branch->picture.ch, 4, branch->picture.ch);
    pxl_clip(b, branch->rect, &branch->covered, 1, &branch->covered);
}

static struct branch leaf_of(struct pxl_builder *b, const struct pxl_piece *piece,
                             bool premultiplied)
{
    struct branch leaf = {premultiplied ? pxl_premultiplied(b, piece->picture)
                                        : pxl_straight(b, piece->picture),
                          pxl_constant(1), piece->rect};
    leaf.picture.has_alpha = true;
    leaf.picture.premultiplied = premultiplied;
    pxl_move(b, piece->dx, piece->dy, leaf.picture.ch, 4, leaf.picture.ch);
    clip(b, &leaf);
    return leaf;
}

static void join_beside(struct pxl_builder *b, struct branch *first, const struct branch *second)
{
    pxl_value pairs[4][2];
    for (int c = PXL_R; c <= PXL_A; c++) {
        pairs[c][0] = first->picture.ch[c];
        pairs[c][1] = second->picture.ch[c];
    }
    pxl_point_each(b, PXL_PLAIN(either_piece), (const pxl_value *)pairs, 4, first->picture.ch);
    first->covered =
        pxl_point1(b, PXL_PLAIN(either_piece), PXL_VALUES(first->covered, second->covered));
}

static void join_over(struct pxl_builder *b, struct branch *first, const struct branch *second)
{
    first->picture = pxl_blend(b, PXL_BLEND_OVER, second->picture, first->picture);
}

static struct branch joined(struct pxl_builder *b, const struct pxl_piece *pieces, int count,
                            join_fn *join)
{
    if (count == 1)
        return leaf_of(b, pieces, join == join_over);
    struct branch first = joined(b, pieces, count / 2, join);
    const struct branch second = joined(b, pieces + count / 2, count - count / 2, join);
    if (pxl_rect_empty(first.rect) || pxl_rect_empty(second.rect))
        return pxl_rect_empty(first.rect) ? second : first;
    join(b, &first, &second);
    first.rect = pxl_rect_union(first.rect, second.rect);
    clip(b, &first);
    return first;
}

/* Gives the canvas the pieces' alpha, if any has one. Returns whether all are opaque. */
static bool inherit_alpha(pxl_picture *canvas, const struct pxl_piece *pieces, int count)
{
    bool opaque = true;
    for (int i = 0; i < count; i++) {
        canvas->has_alpha |= pieces[i].picture.has_alpha;
        canvas->implies_alpha |= pieces[i].picture.implies_alpha;
        opaque &= pxl_is_constant(pieces[i].picture.ch[PXL_A], 1);
    }
    return opaque;
}

pxl_picture pxl_assemble(struct pxl_builder *b, pxl_picture canvas, const struct pxl_piece *pieces,
                         int count, struct pxl_rgba gaps)
{
    int64_t uncovered = pxl_rect_area(pxl_bounds(&canvas));
    for (int i = 0; i < count; i++)
        uncovered -= pxl_rect_area(pxl_rect_intersect(pieces[i].rect, pxl_bounds(&canvas)));
    canvas = pxl_filled(canvas, gaps);
    bool opaque = inherit_alpha(&canvas, pieces, count);
    opaque &= !uncovered || pxl_is_constant(canvas.ch[PXL_A], 1);

    const struct branch all = joined(b, pieces, count, join_beside);
    pxl_value triples[4][3];
    for (int c = PXL_R; c <= PXL_A; c++) {
        triples[c][0] = all.picture.ch[c];
        triples[c][1] = all.covered;
        triples[c][2] = canvas.ch[c];
    }
    if (uncovered)
        pxl_point_each(b, PXL_PLAIN(piece_or_gap), (const pxl_value *)triples, 4, canvas.ch);
    else
        memcpy(canvas.ch, all.picture.ch, sizeof canvas.ch);
    canvas.ch[PXL_A] = opaque ? pxl_constant(1) : canvas.ch[PXL_A];
    return canvas;
}

pxl_picture pxl_overlay(struct pxl_builder *b, pxl_picture canvas, const struct pxl_piece *pieces,
                        int count, struct pxl_rgba background)
{
    canvas = pxl_filled(canvas, background);
    inherit_alpha(&canvas, pieces, count);
    return pxl_blend(b, PXL_BLEND_OVER, joined(b, pieces, count, join_over).picture, canvas);
}
