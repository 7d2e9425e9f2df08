#include "ops/geometry/probes.h"

#include <math.h>

/* A map is probed at this many points in each direction. */
enum { PROBES = 2 * PXL_PADDING };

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

struct pxl_probed pxl_probe_warp(struct pxl_builder *b, struct pxl_warp warp,
                                 const pxl_picture *out)
{
    struct pxl_probed probed = {{.margin = PXL_FAR}, 1};
    struct probes *p = PXL_SCRATCH(b, struct probes, 1);
    if (!p)
        return probed;
    run_probes(p, warp.map, out->width, out->height);
    for (int j = 0; j < PROBES; j++) {
        for (int i = 0; i < PROBES; i++) {
            probed.stretch = fmin(fmax(probed.stretch, stretch_at(p, i, j)), PXL_MOST_STRETCH);
            probed.has_sky |= p->out[PXL_WARP_VALIDITY][j][i] < 1;
        }
    }
    struct pxl_gather g = {0};
    const double margin = fmax(fit_plane(p, PXL_WARP_U, &g.xx, &g.xy, &g.x0),
                               fit_plane(p, PXL_WARP_V, &g.yx, &g.yy, &g.y0));
    if (warp.is_singular || probed.has_sky) {
        probed.stretch = PXL_MOST_STRETCH;
    } else if (margin < PXL_MAX_SIDE) {
        probed.bound = g;
        probed.bound.margin = (int)ceil(margin);
    }
    return probed;
}
