#include "ops/geometry/warp.h"

#include <math.h>

#include "graph/cores.h"
#include "ops/geometry/warp.maths.h"

/* A wider ellipse is sampled at every second pixel, or third. Its cost is then bounded. */
enum { MOST_ACROSS = 64, MOST_ACROSS_IF_SINGULAR = 32, MOST_STRETCH = 1024 };

/* A map is probed at this many points in each direction. */
enum { PROBES = 2 * PXL_PADDING };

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

/* What probes tell of a map. */
struct survey {
    struct pxl_gather bound; /* of the positions, before any filter's reach */
    double stretch;          /* the most, and at least 1 */
    bool has_sky;
};

struct probes {
    float x[PROBES][PROBES], y[PROBES][PROBES], out[PXL_WARP_OUTPUTS][PROBES][PROBES];
};

static void run_probes(struct probes *p, struct pxl_call map, int width, int height)
{
    for (int j = 0; j < PROBES; j++) {
        for (int i = 0; i < PROBES; i++) {
            p->x[j][i] = (float)(i * fmax(width - 1, 1) / (PROBES - 1));
            p->y[j][i] = (float)(j * fmax(height - 1, 1) / (PROBES - 1));
        }
    }
    float *out[PXL_WARP_OUTPUTS];
    for (int k = 0; k < PXL_WARP_OUTPUTS; k++)
        out[k] = (float *)p->out[k];
    map.stage->loops[PXL_ISA_BASELINE]((const float *[]){(float *)p->x, (float *)p->y}, out,
                                       map.params, map.table, PROBES * PROBES);
}

/* Fits a plane to the corners of one output, and returns how far the output may stray from it: as
 * far as at any probe, and as much again as that changes between two. */
static double fit_plane(const struct probes *p, int output, double *by_x, double *by_y,
                        double *offset)
{
    enum { LAST = PROBES - 1 };
    const float(*v)[PROBES] = p->out[output];
    const double a = v[0][0], b = v[0][LAST], c = v[LAST][0], d = v[LAST][LAST];
    *by_x = (b - a + d - c) / (2 * p->x[0][LAST]);
    *by_y = (c - a + d - b) / (2 * p->y[LAST][0]);
    *offset = (3 * a + b + c - d) / 4;
    double strays[PROBES][PROBES], farthest = 0, change = 0;
    for (int j = 0; j < PROBES; j++) {
        for (int i = 0; i < PROBES; i++) {
            const double stray = v[j][i] - (*by_x * p->x[j][i] + *by_y * p->y[j][i] + *offset);
            strays[j][i] = stray;
            farthest =
                isfinite(stray) ? fmax(farthest, fabs(stray) + 1e-6 * fabsf(v[j][i])) : INFINITY;
            change = fmax(change, fabs(stray - strays[j][PXL_MAX(i - 1, 0)]) +
                                      fabs(stray - strays[PXL_MAX(j - 1, 0)][i]));
        }
    }
    return farthest + change;
}

/* The larger singular value of the slopes. */
static double stretch_at(const struct probes *p, int i, int j)
{
    const float(*slopes)[PROBES][PROBES] = p->out + PXL_WARP_SLOPES;
    const double a = slopes[0][j][i], b = slopes[1][j][i], c = slopes[2][j][i], d = slopes[3][j][i];
    return (sqrt((a + d) * (a + d) + (b - c) * (b - c)) +
            sqrt((a - d) * (a - d) + (b + c) * (b + c))) /
           2;
}

static struct survey survey_of(struct pxl_builder *b, struct pxl_warp warp, const pxl_picture *out)
{
    struct survey survey = {{.margin = PXL_FAR}, 1};
    struct probes *p = PXL_SCRATCH(b, struct probes, 1);
    if (!p)
        return survey;
    run_probes(p, warp.map, out->width, out->height);
    for (int j = 0; j < PROBES; j++) {
        for (int i = 0; i < PROBES; i++) {
            survey.stretch = fmin(fmax(survey.stretch, stretch_at(p, i, j)), MOST_STRETCH);
            survey.has_sky |= p->out[PXL_WARP_VALIDITY][j][i] < 1;
        }
    }
    struct pxl_gather g = {0};
    const double margin = fmax(fit_plane(p, PXL_WARP_U, &g.xx, &g.xy, &g.x0),
                               fit_plane(p, PXL_WARP_V, &g.yx, &g.yy, &g.y0));
    if (warp.is_singular || survey.has_sky) {
        survey.stretch = MOST_STRETCH;
    } else if (margin < PXL_MAX_SIDE) {
        survey.bound = g;
        survey.bound.margin = (int)ceil(margin);
    }
    return survey;
}

/* What both ways of sampling start from. */
struct sampler {
    const pxl_picture *in;
    pxl_value mapped[PXL_WARP_OUTPUTS];
    struct surround x, y;
    struct survey survey;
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
    struct pxl_gather gather = s->survey.bound;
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
    const double stretch = s->survey.stretch;
    const int most = stretch == MOST_STRETCH ? MOST_ACROSS_IF_SINGULAR : MOST_ACROSS;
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
    if (is_usual && support == 2 && s->survey.stretch < 1.0001) {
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
    gather_sums(b, s, (struct pxl_gather){map, samples}, 2 * support * s->survey.stretch, controls,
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
                              survey_of(b, warp, &out), is_filled(sampling->beyond)};
    pxl_point(b, warp.map, PXL_VALUES(pxl_x(b), pxl_y(b)), sampler.mapped);
    out = sampled(b, &sampler, out, warp.slant, sampling);
    return sampler.survey.has_sky
               ? under_sky(b, out, sampler.mapped[PXL_WARP_VALIDITY], sampling->matte)
               : out;
}
