#include "ops/fx/pictures.h"

#include <math.h>

#include "graph/cores.h"
#include "graph/tags.h"
#include "ops/core/reuse.h"
#include "ops/fx/fx.maths.h"
#include "ops/photo/statistics.h"

static double of_channel(const pixcl_statistics *statistics, enum pxl_fx_property property,
                         double pixels)
{
    switch (property) {
    case PXL_FX_MINIMUM:
        return statistics->minimum;
    case PXL_FX_MAXIMUM:
        return statistics->maximum;
    case PXL_FX_MEAN:
        return statistics->mean;
    default: /* ImageMagick's deviation is a sample's */
        return statistics->deviation * sqrt(pixels / fmax(pixels - 1, 1));
    }
}

static double statistic(struct pxl_builder *b, struct pxl_fx_picture *of,
                        enum pxl_fx_property property, int lane)
{
    pxl_picture fine = of->picture; /* what was computed is not rounded to its file's 8 bits */
    fine.depth = PXL_MAX(fine.depth, PXL_U16);
    if (!of->statistics && (of->statistics = PXL_SCRATCH(b, pixcl_statistics, 4)))
        pxl_take_statistics(b->context, &fine, of->statistics, &b->error);
    if (!of->statistics || pxl_failed(b))
        return 0;
    const int channels = pxl_format_layout(pxl_natural_format(&of->picture)).channels;
    const double pixels = (double)pxl_rect_area(pxl_bounds(&of->picture));
    if (lane == PXL_A && channels % 2)
        return property != PXL_FX_DEVIATION;
    if (lane != PXL_FX_OVERALL)
        return of_channel(&of->statistics[lane == PXL_A  ? channels - 1
                                          : channels < 3 ? 0
                                                         : lane],
                          property, pixels);
    double least = INFINITY, most = -INFINITY, sum = 0;
    for (int c = 0; c < channels; c++) {
        const double own = of_channel(&of->statistics[c], property, pixels);
        least = fmin(least, own);
        most = fmax(most, own);
        sum += own;
    }
    return property == PXL_FX_MINIMUM ? least : property == PXL_FX_MAXIMUM ? most : sum / channels;
}

double pxl_fx_property(struct pxl_builder *b, struct pxl_fx_picture *of,
                       enum pxl_fx_property property, int lane)
{
    if (property >= PXL_FX_MINIMUM)
        return statistic(b, of, property, lane);
    const pxl_picture *picture = &of->picture;
    const struct pxl_tags *tags = pxl_tags_of(picture);
    const double known[] = {
        [PXL_FX_WIDTH] = picture->width,
        [PXL_FX_HEIGHT] = picture->height,
        [PXL_FX_DEPTH] = 8 * picture->depth,
        [PXL_FX_QUALITY] = tags->jpeg_quality,
        [PXL_FX_PAGE_X] = -picture->page.x0,
        [PXL_FX_PAGE_Y] = -picture->page.y0,
        [PXL_FX_PAGE_WIDTH] = pxl_rect_width(picture->page),
        [PXL_FX_PAGE_HEIGHT] = pxl_rect_height(picture->page),
        [PXL_FX_RESOLUTION_X] = tags->x_dpi,
        [PXL_FX_RESOLUTION_Y] = tags->y_dpi,
        [PXL_FX_PRINT_WIDTH] = picture->width / (tags->x_dpi ? tags->x_dpi : 72),
        [PXL_FX_PRINT_HEIGHT] = picture->height / (tags->y_dpi ? tags->y_dpi : 72),
    };
    return known[property];
}

/* The four pixels around a position, row by row. */
static void corners_of(double x, double y, struct pxl_tap corners[4])
{
    const double left = floor(x), top = floor(y), across = x - left, down = y - top;
    for (int k = 0; k < 4; k++)
        corners[k] =
            (struct pxl_tap){(int)left + k % 2, (int)top + k / 2,
                             (float)((k % 2 ? across : 1 - across) * (k / 2 ? down : 1 - down))};
}

/* NaN gives `low`. */
static double limited(double v, int low, int high)
{
    return fmin(fmax(v, low), high);
}

void pxl_fx_pixel_now(struct pxl_builder *b, const pxl_picture *picture, double x, double y,
                      double out[4])
{
    struct pxl_tap corners[4];
    corners_of(limited(x, 0, picture->width - 1), limited(y, 0, picture->height - 1), corners);
    const struct pxl_rect around = pxl_rect_shift(pxl_rect_sized(2, 2), corners->dx, corners->dy);
    const struct pxl_rect area = pxl_rect_intersect(around, pxl_bounds(picture));
    const float *samples = pxl_compute_now(b, picture->ch, (struct pxl_layout){PXL_F32, 4}, area);
    memset(out, 0, 4 * sizeof *out);
    for (int k = 0; samples && k < 4; k++) {
        if (corners[k].weight == 0)
            continue;
        const float *pixel = samples + 4 * (k / 2 * pxl_rect_width(area) + k % 2);
        const double weight = corners[k].weight * pxl_fx_exact(pixel[PXL_A]);
        for (int c = PXL_R; c <= PXL_A; c++)
            out[c] += weight * (c == PXL_A ? 1 : pxl_fx_exact(pixel[c]));
    }
    for (int c = PXL_R; c <= PXL_B; c++)
        out[c] /= out[PXL_A] != 0 ? out[PXL_A] : 1;
}

void pxl_fx_pixel_at(struct pxl_builder *b, const pxl_picture *picture, pxl_value x, pxl_value y,
                     pxl_value out[4])
{
    const struct pxl_gather gather = {PXL_PLAIN(fx_bilinear), .samples = 4, .margin = PXL_FAR};
    out[PXL_A] = picture->ch[PXL_A];
    pxl_gather(b, gather, PXL_VALUES(x, y), pxl_bounds(picture), picture->ch,
               pxl_channel_count(picture), out);
}

void pxl_fx_pixel_near(struct pxl_builder *b, const pxl_picture *picture, double dx, double dy,
                       struct pxl_rect area, pxl_value out[4])
{
    memcpy(out, picture->ch, sizeof picture->ch);
    if (dx == 0 && dy == 0 && pxl_rect_contains(pxl_bounds(picture), area))
        return;
    struct pxl_tap taps[4];
    corners_of(limited(dx, -area.x1, picture->width), limited(dy, -area.y1, picture->height), taps);
    int count = 0;
    for (int k = 0; k < 4; k++)
        if (taps[k].weight > 1e-30f)
            taps[count++] = taps[k];
    pxl_stencil(b, taps, count, pxl_clamped_border(pxl_bounds(picture)), out,
                pxl_channel_count(picture), out);
}
