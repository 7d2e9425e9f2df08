/* A shape is covered with rectangles, since each of those is separable. A disk needs about as many
 * as its radius. */
#include "ops/photo/morphology.h"

#include "ops/core/blend.maths.h"
#include "ops/photo/rank.h"

enum { MOST_RECTANGLES = 512 }; /* in all the iterations, as each is a pass */

struct shape {
    struct pxl_rect rects[MOST_RECTANGLES]; /* from the origin */
    int count, iterations;
    bool lacks_origin; /* which ImageMagick counts in an erosion all the same */
};

static bool has_run(const struct pxl_kernel *kernel, int x0, int x1, int y)
{
    for (int x = x0; x < x1; x++)
        if (y < 0 || y >= kernel->height || kernel->weights[y * kernel->width + x] <= 0.5)
            return false;
    return true;
}

/* Covers a run of a row with the tallest rectangle of its width, unless one covers it already. */
static void cover(struct pxl_builder *b, struct shape *shape, const struct pxl_kernel *kernel,
                  struct pxl_rect run)
{
    for (int i = 0; i < shape->count; i++)
        if (pxl_rect_contains(shape->rects[i], pxl_rect_shift(run, -kernel->x, -kernel->y)))
            return;
    while (has_run(kernel, run.x0, run.x1, run.y0 - 1))
        run.y0--;
    while (has_run(kernel, run.x0, run.x1, run.y1))
        run.y1++;
    if ((shape->count + 1) * shape->iterations > MOST_RECTANGLES)
        pxl_refuse(b, PIXCL_ERR_LIMIT,
                   "the shape, times its iterations, is past the limit of %d rectangles",
                   MOST_RECTANGLES);
    else
        shape->rects[shape->count++] = pxl_rect_shift(run, -kernel->x, -kernel->y);
}

static void find_shape(struct pxl_builder *b, const struct pxl_kernel *kernel, struct shape *shape)
{
    for (int y = 0; y < kernel->height && !pxl_failed(b); y++) {
        for (int x = 0; x < kernel->width; x++) {
            const int first = x;
            while (x < kernel->width && has_run(kernel, x, x + 1, y))
                x++;
            if (x > first)
                cover(b, shape, kernel, (struct pxl_rect){first, y, x, y + 1});
        }
    }
    if (shape->count == 0)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "kernel: no weight is above a half, so it has no shape");
}

static pxl_picture folded(struct pxl_builder *b, pxl_picture in, const struct shape *shape,
                          enum pxl_fold fold, bool turned)
{
    const struct pxl_call join =
        fold == PXL_FOLD_MIN ? PXL_PLAIN(blend_darken) : PXL_PLAIN(blend_lighten);
    for (int i = 0; i < shape->iterations; i++) {
        pxl_quad all = pxl_quad_of(&in);
        for (int k = 0; k < shape->count; k++) {
            const struct pxl_rect r = shape->rects[k];
            const pxl_quad one = pxl_fold_window(
                b, &in, turned ? (struct pxl_rect){1 - r.x1, 1 - r.y1, 1 - r.x0, 1 - r.y0} : r,
                fold);
            all = k || (fold == PXL_FOLD_MIN && shape->lacks_origin) ? PXL_EACH(b, join, all, one)
                                                                     : one;
        }
        in = pxl_with_quad(b, in, all, PXL_DEFAULT_CHANNELS);
    }
    return in;
}

static pxl_picture morphed(struct pxl_builder *b, pxl_picture in, enum pxl_morphology method,
                           const struct shape *shape)
{
    switch (method) {
    case PXL_ERODE:
    case PXL_EDGE_IN:
        return folded(b, in, shape, PXL_FOLD_MIN, false);
    case PXL_OPENING:
    case PXL_TOP_HAT:
        return morphed(b, morphed(b, in, PXL_ERODE, shape), PXL_DILATE, shape);
    case PXL_CLOSING:
    case PXL_BOTTOM_HAT:
        return folded(b, folded(b, in, shape, PXL_FOLD_MAX, false), shape, PXL_FOLD_MIN, true);
    case PXL_SMOOTHING:
        return morphed(b, morphed(b, in, PXL_OPENING, shape), PXL_CLOSING, shape);
    default:
        return folded(b, in, shape, PXL_FOLD_MAX, true);
    }
}

pxl_picture pxl_morphed(struct pxl_builder *b, pxl_picture in, enum pxl_morphology method,
                        const struct pxl_kernel *kernel, int iterations, unsigned channels)
{
    struct shape shape = {.iterations = iterations,
                          .lacks_origin = !has_run(kernel, kernel->x, kernel->x + 1, kernel->y)};
    find_shape(b, kernel, &shape);
    in = pxl_straight(b, in);
    const pxl_picture out = morphed(b, in, method, &shape);
    if (method < PXL_EDGE_IN)
        return pxl_with_quad(b, in, pxl_quad_of(&out), channels);
    const pxl_picture other = method == PXL_EDGES ? morphed(b, in, PXL_ERODE, &shape) : in;
    return pxl_with_quad(
        b, in, PXL_EACH(b, PXL_PLAIN(blend_difference), pxl_quad_of(&out), pxl_quad_of(&other)),
        pxl_sparing_alpha(channels));
}
