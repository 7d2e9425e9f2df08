#include "ops/geometry/warp.h"

#include <math.h>

#include "graph/cores.h"
#include "ops/geometry/warp.maths.h"

/* A wider ellipse is sampled at every second pixel, or third. Its cost is then bounded. */
enum { MOST_ACROSS = 64, MOST_ACROSS_IF_SINGULAR = 32 };

const struct pxl_keyword pxl_virtual_pixels[] = {
    {"Edge", PXL_VIRTUAL_EDGE},
    {"Background", PXL_VIRTUAL_BACKGROUND},
    {"Transparent", PXL_VIRTUAL_TRANSPARENT},
    {"None", PXL_VIRTUAL_TRANSPARENT},
    {"Black", PXL_VIRTUAL_BLACK},
    {"Gray", PXL_VIRTUAL_GRAY},
    {"White", PXL_VIRTUAL_WHITE},
    {"Tile", PXL_VIRTUAL_TILE},
    {"Mirror", PXL_VIRTUAL_MIRROR},
    {"HorizontalTile", PXL_VIRTUAL_HORIZONTAL_TILE},
    {"VerticalTile", PXL_VIRTUAL_VERTICAL_TILE},
    {"HorizontalTileEdge", PXL_VIRTUAL_HORIZONTAL_TILE_EDGE},
    {"VerticalTileEdge", PXL_VIRTUAL_VERTICAL_TILE_EDGE},
    {0},
};

const struct pxl_keyword pxl_interpolations[] = {
    {"Bilinear", PXL_INTERPOLATE_BILINEAR},
    {"Nearest", PXL_INTERPOLATE_NEAREST},
    {"NearestNeighbor", PXL_INTERPOLATE_NEAREST},
    {"Integer", PXL_INTERPOLATE_INTEGER},
    {"Average", PXL_INTERPOLATE_AVERAGE},
    {"Average4", PXL_INTERPOLATE_AVERAGE},
    {"Catrom", PXL_INTERPOLATE_CATROM},
    {"Bicubic", PXL_INTERPOLATE_CATROM},
    {"Spline", PXL_INTERPOLATE_SPLINE},
    {"Average9", PXL_INTERPOLATE_OTHER},
    {"Average16", PXL_INTERPOLATE_OTHER},
    {"Background", PXL_INTERPOLATE_OTHER},
    {"Blend", PXL_INTERPOLATE_OTHER},
    {"Mesh", PXL_INTERPOLATE_OTHER},
    {0},
};

enum side { FILLED, CLAMPED, TILED, MIRRORED };

static const struct {
    enum side x, y;
    struct pxl_rgba color; /* unless it is the background */
} virtual_pixels[] = {
    [PXL_VIRTUAL_EDGE] = {CLAMPED, CLAMPED},
    [PXL_VIRTUAL_BACKGROUND] = {FILLED, FILLED},
    [PXL_VIRTUAL_TRANSPARENT] = {FILLED, FILLED, {{0}, true}},
    [PXL_VIRTUAL_BLACK] = {FILLED, FILLED, {{0, 0, 0, 1}}},
    [PXL_VIRTUAL_GRAY] = {FILLED, FILLED, {{0.5f, 0.5f, 0.5f, 1}}},
    [PXL_VIRTUAL_WHITE] = {FILLED, FILLED, {{1, 1, 1, 1}}},
    [PXL_VIRTUAL_TILE] = {TILED, TILED},
    [PXL_VIRTUAL_MIRROR] = {MIRRORED, MIRRORED},
    [PXL_VIRTUAL_HORIZONTAL_TILE] = {TILED, FILLED},
    [PXL_VIRTUAL_VERTICAL_TILE] = {FILLED, TILED},
    [PXL_VIRTUAL_HORIZONTAL_TILE_EDGE] = {TILED, CLAMPED},
    [PXL_VIRTUAL_VERTICAL_TILE_EDGE] = {CLAMPED, TILED},
};

static struct surround surround_of(enum side side, int length)
{
    const float far = 1e30f, period = (float)(side == MIRRORED ? 2 * length : length);
    return (struct surround){side == FILLED ? 0 : -far, side == FILLED ? (float)(length - 1) : far,
                             side >= TILED ? period : 0, side == MIRRORED ? period - 1 : far};
}

/* What both ways of sampling start from. */
struct sampler {
    const pxl_picture *in;
    pxl_value mapped[PXL_WARP_OUTPUTS];
    struct surround x, y;
    struct pxl_probed probed;
    bool is_filled; /* on some side */
};

static bool repeats(const struct sampler *s)
{
    return s->x.period || s->y.period;
}

/* Gives the four sums, and then the totals. Without alpha, the first total is its sum. */
static void gather_sums(struct pxl_builder *b, const struct sampler *s, struct pxl_gather taken,
                        double radius, const pxl_value *controls, pxl_value *sums)
{
    struct pxl_gather gather = s->probed.bound;
    gather.map = taken.map;
    gather.samples = taken.samples;
    gather.side = taken.side;
    gather.margin = repeats(s) ? PXL_FAR : (int)fmin(gather.margin + radius + 2, PXL_FAR);
    pxl_value lanes[4];
    memcpy(lanes, s->in->ch, sizeof lanes);
    const bool opaque = pxl_is_constant(lanes[PXL_A], 1);
    lanes[PXL_A] = opaque ? pxl_constant(0) : lanes[PXL_A];
    pxl_gather(b, gather, controls, pxl_bounds(s->in), lanes, 4, sums);
    sums[PXL_A] = opaque ? sums[4] : sums[PXL_A];
}

static void gather_square(struct pxl_builder *b, const struct sampler *s, struct pxl_call map,
                          int side, pxl_value *sums)
{
    const pxl_value near = s->is_filled
                               ? pxl_point1(b, PXL_CALL(near_picture, s->x, s->y), s->mapped)
                               : pxl_constant(1);
    gather_sums(b, s, (struct pxl_gather){map, 1, side}, side / 2.0,
                PXL_VALUES(near, s->mapped[PXL_WARP_U], s->mapped[PXL_WARP_V]), sums);
}

/* Sets the controls of ellipse_sample, and returns the most samples that a pixel takes. */
static int lay_ellipses(struct pxl_builder *b, const struct sampler *s, double support,
                        pxl_value controls[12])
{
    const double stretch = s->probed.stretch;
    const int most = stretch == PXL_MOST_STRETCH ? MOST_ACROSS_IF_SINGULAR : MOST_ACROSS;
    const pxl_value u = s->mapped[PXL_WARP_U], v = s->mapped[PXL_WARP_V];
    pxl_value shape[3];
    pxl_point(b, PXL_CALL(ellipse, (float)support, (float)(stretch * stretch)),
              s->mapped + PXL_WARP_SLOPES, shape);
    memcpy(controls, PXL_VALUES(u, v, shape[1], shape[2]), 4 * sizeof *controls);
    pxl_point(b,
              PXL_CALL(footprint, s->x, s->y, (float)(s->in->width - 1), (float)(s->in->height - 1),
                       (float)most),
              PXL_VALUES(u, v, s->mapped[PXL_WARP_VALIDITY], shape[0], shape[1], shape[2]),
              controls + 4);
    const int across = (int)fmin(2 * support * stretch + 0.9995, most + 1);
    return across * across;
}

static void average_ellipses(struct pxl_builder *b, const struct sampler *s,
                             const struct pxl_filter_choice *filter, pxl_value *sums)
{
    const struct pxl_curve curve = pxl_curve_of(filter, PXL_FILTER_ROBIDOUX, true);
    const double support = curve.support * curve.blur;
    if (support < M_SQRT1_2)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "the filter is too narrow to reach a pixel from everywhere");
    const bool is_usual = pxl_curve_is_cubic(&curve) && !repeats(s);
    const float blur = (float)curve.b, ring = (float)curve.c;
    const struct cubic_sample cubic = {s->x,      s->y,          blur + 6 * ring,
                                       -6 * ring, 8 * blur - 12, 18 - 18 * blur - 24 * ring};
    if (is_usual && support == 2 && s->probed.stretch < 1.0001) {
        gather_square(b, s, (struct pxl_call){&stage_circle_square, &cubic}, 4, sums);
        return;
    }
    float weights[PXL_WARP_WEIGHTS + 1] = {0};
    for (int i = 0; i < PXL_WARP_WEIGHTS && !is_usual; i++)
        weights[i] = (float)pxl_curve_weight(&curve, support * sqrt(i) / PXL_WARP_ROOT);
    const struct pxl_call any = {&stage_ellipse_sample, &(struct ellipse_sample){s->x, s->y},
                                 weights, COUNT(weights)};
    pxl_value controls[12];
    const int samples = lay_ellipses(b, s, support, controls);
    /* They fill the parallelogram around an ellipse. */
    const struct pxl_call map = is_usual ? (struct pxl_call){&stage_cubic_sample, &cubic} : any;
    gather_sums(b, s, (struct pxl_gather){map, samples}, 2 * support * s->probed.stretch, controls,
                sums);
}

static void interpolate(struct pxl_builder *b, const struct sampler *s,
                        enum pxl_interpolation interpolation, double slant, pxl_value *sums)
{
    static const struct grid_sample grids[] = {
        [PXL_INTERPOLATE_BILINEAR] = {.inner = {0, 0, -1, 1}, .size = 2},
        [PXL_INTERPOLATE_NEAREST] = {.inner = {.flat = 1}, .size = 1, .lead = -0.5f},
        [PXL_INTERPOLATE_INTEGER] = {.inner = {.flat = 1}, .size = 1},
        [PXL_INTERPOLATE_AVERAGE] = {.inner = {.flat = 1}, .size = 2},
        [PXL_INTERPOLATE_CATROM] = {.inner = {3, -5, 0, 2}, {-1, 5, -8, 4}, .size = 4, .lead = 1},
        [PXL_INTERPOLATE_SPLINE] = {.inner = {3, -6, 0, 4}, {-1, 6, -12, 8}, .size = 4, .lead = 1},
    };
    if (interpolation == PXL_INTERPOLATE_OTHER) {
        pxl_refuse(
            b, PIXCL_ERR_ARGUMENT,
            "a warp interpolates only by Bilinear, Nearest, Integer, Average, Catrom or Spline");
        return;
    }
    struct grid_sample grid = grids[interpolation];
    grid.x = s->x;
    grid.y = s->y;
    grid.inverse_size = 1 / grid.size;
    grid.slant = (float)slant;
    if (grid.size == 4 && slant == 0 && !repeats(s))
        gather_square(b, s, (struct pxl_call){&stage_grid_square, &grid}, 4, sums);
    else
        gather_sums(b, s,
                    (struct pxl_gather){{&stage_grid_sample, &grid}, (int)(grid.size * grid.size)},
                    grid.size * (1 + fabs(slant)), s->mapped, sums);
}

static bool is_filled(enum pxl_virtual_pixel beyond)
{
    return virtual_pixels[beyond].x == FILLED || virtual_pixels[beyond].y == FILLED;
}

/* The colour that fills around the picture; black if nothing does. */
static struct pxl_rgba fill_color(const struct pxl_sampling *sampling)
{
    const struct pxl_rgba own = virtual_pixels[sampling->beyond].color;
    if (!is_filled(sampling->beyond))
        return (struct pxl_rgba){{0, 0, 0, 1}};
    return own.has_alpha || own.ch[PXL_A] ? own : sampling->background;
}

static pxl_picture averaged(struct pxl_builder *b, pxl_picture out, const pxl_value *sums,
                            struct pxl_rgba color)
{
    const pxl_picture fill = pxl_premultiplied(b, pxl_filled(out, color));
    const bool opaque = pxl_is_constant(out.ch[PXL_A], 1) && pxl_is_constant(fill.ch[PXL_A], 1);
    pxl_value shares[2], inputs[4][4];
    pxl_point(b, PXL_PLAIN(warp_shares), sums + 4, shares);
    for (int c = PXL_R; c <= PXL_A; c++)
        memcpy(inputs[c], PXL_VALUES(sums[c], shares[0], shares[1], fill.ch[c]), sizeof inputs[c]);
    pxl_point_each(b, PXL_PLAIN(warp_average), (const pxl_value *)inputs, opaque ? 3 : 4, out.ch);
    out.premultiplied = out.has_alpha |= fill.has_alpha;
    return out;
}

/* Bilinear weights need no dividing by their total. */
static pxl_picture bilinear(struct pxl_builder *b, const struct sampler *s, pxl_picture out,
                            struct pxl_rgba color)
{
    const pxl_picture fill = pxl_premultiplied(b, pxl_filled(out, color));
    const bool opaque = pxl_is_constant(out.ch[PXL_A], 1) && pxl_is_constant(fill.ch[PXL_A], 1);
    pxl_value sums[5] = {{0}}, inputs[4][3];
    gather_square(b, s, (struct pxl_call){&stage_linear_square, &(struct near_picture){s->x, s->y}},
                  2, sums);
    for (int c = PXL_R; c < (opaque ? 3 : 4); c++) {
        out.ch[c] = sums[c];
        memcpy(inputs[c], PXL_VALUES(sums[c], sums[4], fill.ch[c]), sizeof inputs[c]);
    }
    if (s->is_filled && !pxl_is_constant(fill.ch[PXL_A], 0))
        pxl_point_each(b, PXL_PLAIN(warp_fill), (const pxl_value *)inputs, opaque ? 3 : 4, out.ch);
    out.premultiplied = out.has_alpha |= fill.has_alpha;
    return out;
}

static pxl_picture sampled(struct pxl_builder *b, const struct sampler *s, pxl_picture out,
                           double slant, const struct pxl_sampling *sampling)
{
    pxl_value sums[6] = {{0}};
    if (sampling->filter.name != PXL_FILTER_POINT)
        average_ellipses(b, s, &sampling->filter, sums);
    else if (sampling->interpolation != PXL_INTERPOLATE_BILINEAR || slant != 0 || repeats(s))
        interpolate(b, s, sampling->interpolation, slant, sums);
    else
        return bilinear(b, s, out, fill_color(sampling));
    return averaged(b, out, sums, fill_color(sampling));
}

static pxl_picture under_sky(struct pxl_builder *b, pxl_picture out, pxl_value validity,
                             struct pxl_rgba matte)
{
    const pxl_picture sky = pxl_premultiplied(b, pxl_filled(out, matte));
    pxl_value inputs[4][3];
    for (int c = PXL_R; c <= PXL_A; c++)
        memcpy(inputs[c], PXL_VALUES(sky.ch[c], out.ch[c], validity), sizeof inputs[c]);
    out.premultiplied = out.has_alpha |= sky.has_alpha;
    pxl_point_each(b, PXL_PLAIN(warp_sky), (const pxl_value *)inputs, pxl_channel_count(&out),
                   out.ch);
    return out;
}

pxl_picture pxl_warped(struct pxl_builder *b, pxl_picture in, struct pxl_warp warp,
                       struct pxl_size size, const struct pxl_sampling *sampling)
{
    in = pxl_premultiplied(b, in);
    pxl_picture out = pxl_resized(b, in, size.width, size.height);
    out.reframing |= PXL_SCALED | PXL_CUT;
    out.implies_alpha |= sampling->background.has_alpha;
    struct sampler sampler = {&in, .x = surround_of(virtual_pixels[sampling->beyond].x, in.width),
                              surround_of(virtual_pixels[sampling->beyond].y, in.height),
                              pxl_probe_warp(b, warp, &out), is_filled(sampling->beyond)};
    pxl_point(b, warp.map, PXL_VALUES(pxl_x(b), pxl_y(b)), sampler.mapped);
    out = sampled(b, &sampler, out, warp.slant, sampling);
    return sampler.probed.has_sky
               ? under_sky(b, out, sampler.mapped[PXL_WARP_VALIDITY], sampling->matte)
               : out;
}
