/* The maps of warps, as warp.h describes them. */
#ifndef PXL_OPS_GEOMETRY_MAPS_MATHS_H
#define PXL_OPS_GEOMETRY_MAPS_MATHS_H

#include "graph/stage.maths.h"

PXL_INLINE void give_slopes(float *out, float ux, float uy, float vx, float vy)
{
    out[2] = ux;
    out[3] = uy;
    out[4] = vx;
    out[5] = vy;
    out[6] = 1.0f;
}

struct affine_map {
    float ux, uy, u0, vx, vy, v0;
};

PXL_STAGE_WITH(affine_map, 2, 7, 4)
{
    out[0] = pxl_fma(p->ux, in[0], pxl_fma(p->uy, in[1], p->u0));
    out[1] = pxl_fma(p->vx, in[0], pxl_fma(p->vy, in[1], p->v0));
    give_slopes(out, p->ux, p->uy, p->vx, p->vy);
}

/* u and v, each over w. The ground is where w is positive. */
struct projective_map {
    struct affine_map over;
    float wx, wy, w0;
    float to_pixels; /* from w to the distance from the horizon */
};

PXL_STAGE_WITH(projective_map, 2, 7, 30)
{
    const float w = pxl_fma(p->wx, in[0], pxl_fma(p->wy, in[1], p->w0)), scale = pxl_reciprocal(w);
    affine_map_pixel(in, out, &p->over, table);
    const float u = out[0] *= scale, v = out[1] *= scale;
    give_slopes(out, pxl_fma(-u, p->wx, out[2]) * scale, pxl_fma(-u, p->wy, out[3]) * scale,
                pxl_fma(-v, p->wx, out[4]) * scale, pxl_fma(-v, p->wy, out[5]) * scale);
    out[6] = pxl_saturate(pxl_fma(w, p->to_pixels, 0.5f));
}

/* The factor by which a lens scales a radius r: a r^3 + b r^2 + c r + d. */
struct lens {
    float a, b, c, d;
};

struct barrel_map {
    float from_x, from_y, to_x, to_y; /* the centre in the result, and in the source */
    float unit;                       /* of the radius, for a pixel */
    struct lens x, y;
    int inverse;
};

/* Gives the factor, and its derivative. */
PXL_INLINE void lens_at(float *out, float r, ARGUMENT_SPACE struct lens *lens, int inverse)
{
    const float factor = pxl_fma(pxl_fma(pxl_fma(lens->a, r, lens->b), r, lens->c), r, lens->d);
    const float slope = pxl_fma(pxl_fma(3.0f * lens->a, r, 2.0f * lens->b), r, lens->c);
    const float reciprocal = pxl_reciprocal(factor), other = -slope * reciprocal * reciprocal;
    out[0] = inverse ? reciprocal : factor;
    out[1] = inverse ? other : slope;
}

PXL_STAGE_WITH(barrel_map, 2, 7, 70)
{
    const float x = in[0] - p->from_x, y = in[1] - p->from_y;
    const float distance = pxl_sqrt(pxl_fma(x, x, y * y));
    float across[2], down[2];
    lens_at(across, distance * p->unit, &p->x, p->inverse);
    lens_at(down, distance * p->unit, &p->y, p->inverse);
    const float rate = p->unit * pxl_reciprocal(distance);
    const float gx = across[1] * rate * x, gy = down[1] * rate * y;
    out[0] = pxl_fma(x, across[0], p->to_x);
    out[1] = pxl_fma(y, down[0], p->to_y);
    give_slopes(out, pxl_fma(gx, x, across[0]), gx * y, gy * x, pxl_fma(gy, y, down[0]));
}

/* The angle of (x, y) in turns, to 2e-6. */
PXL_INLINE float turns_of(float x, float y)
{
    const float t = pxl_min(pxl_abs(x), pxl_abs(y)) * pxl_reciprocal(pxl_max_abs(x, y));
    /* Around an eighth of a right angle's tangent, Taylor's series converges quickly. */
    const float middle = 0.41421356f, s = (t - middle) * pxl_reciprocal(pxl_fma(t, middle, 1.0f));
    const float square = s * s;
    float sum = -1.0f / 11.0f;
    sum = pxl_fma(sum, square, 1.0f / 9.0f);
    sum = pxl_fma(sum, square, -1.0f / 7.0f);
    sum = pxl_fma(sum, square, 1.0f / 5.0f);
    sum = pxl_fma(sum, square, -1.0f / 3.0f);
    const float eighth = pxl_fma(pxl_fma(sum, square, 1.0f) * s, 0.5f / PXL_PI, 0.0625f);
    const float steep = 0.25f - eighth, quarter = pxl_abs(y) > pxl_abs(x) ? steep : eighth;
    const float behind = 0.5f - quarter;
    return pxl_copysign(x < 0.0f ? behind : quarter, y);
}

/* u follows the angle around a centre, and v the radius. */
struct polar_map {
    float centre_x, centre_y, middle_turn;
    float u_by_turn, u0, v_by_radius, v0;
    float spread; /* a pixel's width in the source, at a radius of 1 */
};

PXL_STAGE_WITH(polar_map, 2, 7, 60)
{
    const float x = in[0] - p->centre_x, y = in[1] - p->centre_y;
    const float radius = pxl_sqrt(pxl_fma(x, x, y * y)), turn = turns_of(x, y) - p->middle_turn;
    out[0] = pxl_fma(turn - pxl_rint(turn), p->u_by_turn, p->u0);
    out[1] = pxl_fma(radius, p->v_by_radius, p->v0);
    give_slopes(out, p->spread * pxl_reciprocal(pxl_max(radius, 0.25f)), 0.0f, 0.0f,
                p->v_by_radius);
}

/* x gives the angle from straight down, and y the radius. */
struct unrolled_map {
    float turn_by_x, turn0, radius_by_y, radius0, centre_u, centre_v;
};

PXL_STAGE_WITH(unrolled_map, 2, 7, 36)
{
    const float turn = pxl_fma(in[0], p->turn_by_x, p->turn0);
    const float radius = pxl_fma(in[1], p->radius_by_y, p->radius0);
    out[0] = pxl_fma(radius, pxl_sin_turns(turn), p->centre_u);
    out[1] = pxl_fma(radius, pxl_cos_turns(turn), p->centre_v);
    give_slopes(out, 1.0f, 0.0f, 0.0f, 1.0f);
}

#endif
