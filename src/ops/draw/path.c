#include "ops/draw/path.h"

#include <math.h>
#include <stdlib.h>

#include "base/cancel.h"

#define FARTHEST 1e9
#define FLATNESS 0.004      /* how far, in pixels, lines may stray from their curve */
enum { MOST_LINES = 4096 }; /* of one curve */

struct pxl_spot pxl_placed_spot(const struct pxl_placing *placing, struct pxl_spot spot)
{
    return (struct pxl_spot){placing->xx * spot.x + placing->xy * spot.y + placing->x0,
                             placing->yx * spot.x + placing->yy * spot.y + placing->y0};
}

struct pxl_placing pxl_placing_within(const struct pxl_placing *outer, struct pxl_placing inner)
{
    const struct pxl_spot origin = pxl_placed_spot(outer, (struct pxl_spot){inner.x0, inner.y0});
    return (struct pxl_placing){outer->xx * inner.xx + outer->xy * inner.yx,
                                outer->yx * inner.xx + outer->yy * inner.yx,
                                outer->xx * inner.xy + outer->xy * inner.yy,
                                outer->yx * inner.xy + outer->yy * inner.yy,
                                origin.x,
                                origin.y};
}

struct pxl_placing pxl_placing_turned(double x_degrees, double y_degrees)
{
    const double x = fmod(x_degrees, 360) * M_PI / 180, y = fmod(y_degrees, 360) * M_PI / 180;
    return (struct pxl_placing){cos(x), sin(x), -sin(y), cos(y)};
}

double pxl_placing_scale(const struct pxl_placing *placing)
{
    return sqrt(fabs(placing->xx * placing->yy - placing->xy * placing->yx));
}

void pxl_path_free(struct pxl_path *path)
{
    free(path->vertices);
    path->vertices = NULL;
    path->count = 0;
}

static void add_vertex(struct pxl_path *path, struct pxl_spot to, bool starts, bool closes)
{
    struct pxl_builder *b = path->b;
    const struct pxl_spot at = pxl_placed_spot(&path->placing, to);
    if (!(fabs(at.x) <= FARTHEST && fabs(at.y) <= FARTHEST))
        pxl_refuse(b, PIXCL_ERR_LIMIT, "a point is past the limit of %.0f pixels away", FARTHEST);
    if (path->count == PXL_MAX_VERTICES)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "a shape is past the limit of %d lines", PXL_MAX_VERTICES);
    if (pxl_failed(b) || pxl_check_cancelled(&b->error) != PIXCL_OK)
        return;
    struct pxl_vertex *vertices = pxl_grow(path->vertices, (size_t)path->count, sizeof *vertices);
    if (!vertices) {
        pxl_refuse_memory(b);
        return;
    }
    vertices[path->count++] = (struct pxl_vertex){at, starts, closes};
    path->vertices = vertices;
    path->pen = to;
}

void pxl_path_move(struct pxl_path *path, struct pxl_spot to)
{
    add_vertex(path, to, true, false);
    path->start = to;
}

void pxl_path_line(struct pxl_path *path, struct pxl_spot to)
{
    if (path->count == 0) {
        pxl_path_move(path, to);
        return;
    }
    if (path->vertices[path->count - 1].closes)
        pxl_path_move(path, path->start);
    add_vertex(path, to, false, false);
}

void pxl_path_close(struct pxl_path *path)
{
    if (path->count && !path->vertices[path->count - 1].closes)
        add_vertex(path, path->start, false, true);
}

/* How many lines a curve needs, if its second derivative is at most `bend`. */
static int lines_for(const struct pxl_path *path, double bend)
{
    const struct pxl_placing *p = &path->placing;
    const double stretch = fmax(hypot(p->xx, p->yx), hypot(p->xy, p->yy));
    return (int)fmin(1 + sqrt(bend * stretch / (8 * FLATNESS)), MOST_LINES);
}

/* By de Casteljau's method. */
static struct pxl_spot curve_at(const struct pxl_spot *controls, int degree, double t)
{
    struct pxl_spot p[PXL_MAX_CONTROLS + 1];
    memcpy(p, controls, (size_t)(degree + 1) * sizeof *p);
    for (int left = degree; left > 0; left--)
        for (int i = 0; i < left; i++)
            p[i] = (struct pxl_spot){p[i].x + (p[i + 1].x - p[i].x) * t,
                                     p[i].y + (p[i + 1].y - p[i].y) * t};
    return p[0];
}

void pxl_path_curve(struct pxl_path *path, const struct pxl_spot *controls, int count)
{
    struct pxl_spot p[PXL_MAX_CONTROLS + 1] = {path->pen};
    memcpy(p + 1, controls, (size_t)count * sizeof *p);
    double bend = 0;
    for (int i = 1; i < count; i++)
        bend = fmax(bend, hypot(p[i - 1].x - 2 * p[i].x + p[i + 1].x,
                                p[i - 1].y - 2 * p[i].y + p[i + 1].y));
    const int lines = lines_for(path, bend * count * (count - 1));
    for (int i = 1; i < lines && !pxl_failed(path->b); i++)
        pxl_path_line(path, curve_at(p, count, (double)i / lines));
    pxl_path_line(path, p[count]);
}

void pxl_path_arc(struct pxl_path *path, struct pxl_arc arc)
{
    const double radius = fmax(fabs(arc.radii.x), fabs(arc.radii.y));
    /* With a multiple of four, a whole ellipse has vertices at its extremes. */
    const int lines = pxl_round_up(lines_for(path, radius * arc.sweep * arc.sweep), 4);
    const struct pxl_placing ellipse = {arc.radii.x * cos(arc.tilt),
                                        arc.radii.x * sin(arc.tilt),
                                        -arc.radii.y * sin(arc.tilt),
                                        arc.radii.y * cos(arc.tilt),
                                        arc.center.x,
                                        arc.center.y};
    for (int i = 0; i <= lines && !pxl_failed(path->b); i++) {
        const double angle = arc.from + arc.sweep * i / lines;
        pxl_path_line(path, pxl_placed_spot(&ellipse, (struct pxl_spot){cos(angle), sin(angle)}));
    }
}

void pxl_path_rectangle(struct pxl_path *path, struct pxl_spot low, struct pxl_spot high)
{
    pxl_path_move(path, low);
    pxl_path_line(path, (struct pxl_spot){low.x, high.y});
    pxl_path_line(path, high);
    pxl_path_line(path, (struct pxl_spot){high.x, low.y});
    pxl_path_close(path);
}

int pxl_subpath_end(const struct pxl_vertex *vertices, int count, int first)
{
    int end = first + 1;
    while (end < count && !vertices[end].starts)
        end++;
    return end;
}
