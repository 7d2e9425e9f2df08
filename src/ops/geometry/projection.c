#include "ops/geometry/projection.h"

#include <math.h>

enum { MOST_UNKNOWNS = 8 };

struct pxl_position pxl_project(const struct pxl_projection *projection, struct pxl_position from)
{
    double to[3];
    for (int i = 0; i < 3; i++)
        to[i] = projection->m[i][0] * from.x + projection->m[i][1] * from.y + projection->m[i][2];
    return (struct pxl_position){to[0] / to[2], to[1] / to[2]};
}

struct pxl_projection pxl_projection_product(struct pxl_projection second,
                                             struct pxl_projection first)
{
    struct pxl_projection product = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++)
                product.m[i][j] += second.m[i][k] * first.m[k][j];
    return product;
}

struct pxl_projection pxl_translation(double x, double y)
{
    return (struct pxl_projection){{{1, 0, x}, {0, 1, y}, {0, 0, 1}}};
}

struct pxl_projection pxl_projection_inverse(struct pxl_builder *b,
                                             struct pxl_projection projection)
{
    struct pxl_projection inverse;
    double(*m)[3] = projection.m, determinant = 0;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            inverse.m[j][i] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                              m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
        determinant += m[i][0] * inverse.m[0][i];
    }
    if (!(fabs(determinant) > 1e-18)) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "it would flatten the picture to a line");
        return pxl_translation(0, 0);
    }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            inverse.m[i][j] /= determinant;
    return inverse;
}

struct pxl_projection pxl_turning_back(struct pxl_position centre, struct pxl_position scale,
                                       double degrees, struct pxl_position place)
{
    const double angle = fmod(degrees, 360) * M_PI / 180, c = cos(angle), s = sin(angle);
    const struct pxl_projection turn = {
        {{c / scale.x, s / scale.x, centre.x}, {-s / scale.y, c / scale.y, centre.y}, {0, 0, 1}}};
    return pxl_projection_product(turn, pxl_translation(-place.x, -place.y));
}

/* The normal equations; the last column is their right side. */
struct equations {
    double rows[MOST_UNKNOWNS][MOST_UNKNOWNS + 1];
    int count;
};

static void add_equation(struct equations *e, const double terms[MOST_UNKNOWNS + 1])
{
    for (int i = 0; i < e->count; i++)
        for (int j = 0; j <= MOST_UNKNOWNS; j++)
            e->rows[i][j] += terms[i] * terms[j];
}

static void add_pair(struct equations *e, const double *pair)
{
    const double u = pair[0], v = pair[1], x = pair[2], y = pair[3];
    add_equation(e, (const double[]){x, y, 1, 0, 0, 0, -x * u, -y * u, u});
    add_equation(e, (const double[]){0, 0, 0, x, y, 1, -x * v, -y * v, v});
}

/* Gauss and Jordan's elimination, which needs no pivoting here. Returns false if it is singular. */
static bool solve(struct equations *e, double *unknowns)
{
    const struct equations original = *e;
    for (int i = 0; i < e->count; i++) {
        if (!(e->rows[i][i] > 1e-13 * original.rows[i][i]))
            return false;
        for (int row = 0; row < e->count; row++) {
            const double factor = row == i ? 0 : e->rows[row][i] / e->rows[i][i];
            for (int j = i; j <= MOST_UNKNOWNS; j++)
                e->rows[row][j] -= factor * e->rows[i][j];
        }
    }
    for (int i = 0; i < e->count; i++)
        unknowns[i] = e->rows[i][MOST_UNKNOWNS] / e->rows[i][i];
    return true;
}

struct pxl_projection pxl_projection_fit(struct pxl_builder *b, struct pxl_numbers points,
                                         bool perspective)
{
    const double *p = points.values;
    if (points.count == 4)
        return pxl_translation(p[0] - p[2], p[1] - p[3]);
    struct equations e = {.count = perspective && points.count >= 16 ? 8 : 6};
    for (int i = 0; i < points.count; i += 4)
        add_pair(&e, p + i);
    if (points.count == 8) /* the second point, a quarter turn around the first */
        add_pair(&e, (const double[]){p[0] - p[5] + p[1], p[1] + p[4] - p[0], p[2] - p[7] + p[3],
                                      p[3] + p[6] - p[2]});
    double c[MOST_UNKNOWNS] = {0};
    if (!solve(&e, c)) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the points settle no transform; are they on one line?");
        return pxl_translation(0, 0);
    }
    /* The first point is on the ground, not in the sky. */
    const double s = c[6] * p[2] + c[7] * p[3] + 1 < 0 ? -1 : 1;
    return (struct pxl_projection){
        {{s * c[0], s * c[1], s * c[2]}, {s * c[3], s * c[4], s * c[5]}, {s * c[6], s * c[7], s}}};
}
