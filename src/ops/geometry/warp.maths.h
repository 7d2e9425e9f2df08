#ifndef PXL_OPS_GEOMETRY_WARP_MATHS_H
#define PXL_OPS_GEOMETRY_WARP_MATHS_H

#include "graph/stage.maths.h"

/* The filter's table has this many weights, by squared distance, and then one for the rest. */
#define PXL_WARP_WEIGHTS 1024
#define PXL_WARP_ROOT 32.0f /* its square root */

/* Stands for a weight of zero, which would end a gather's sum. */
#define PXL_NO_WEIGHT 1e-20f

/* One direction of what lies around a picture. */
struct surround {
    float low, high;      /* positions beyond these are the background's */
    float period, mirror; /* of a repeat, or 0; and the sum of two positions that are alike */
};

PXL_INLINE int is_within(float from, float to, ARGUMENT_SPACE struct surround *s)
{
    return (to >= s->low) & (from <= s->high);
}

PXL_INLINE float repeated(float v, ARGUMENT_SPACE struct surround *s)
{
    const float phase = pxl_fma(-pxl_floor((v + 0.5f) / pxl_max(s->period, 1.0f)), s->period, v);
    return pxl_min(phase, s->mirror - phase);
}

struct ellipse {
    float support;
    float widest; /* the square of the most that a pixel is stretched */
};

/* The slopes of a map. A pixel's circle becomes an ellipse, whose axes are made at least 1. Gives
 * half its height, half the width of its middle row, and how far each row lies right of the last.
 */
PXL_STAGE_WITH(ellipse, 4, 3, 70)
{
    const float uu = pxl_fma(in[0], in[0], in[1] * in[1]),
                vv = pxl_fma(in[2], in[2], in[3] * in[3]);
    const float uv = pxl_fma(in[0], in[2], in[1] * in[3]);
    const float mean = 0.5f * (uu + vv), lean = 0.5f * (uu - vv);
    const float spread = pxl_sqrt(pxl_fma(lean, lean, uv * uv));
    const float major = pxl_clamp(mean + spread, 1.0f, p->widest);
    const float minor = pxl_clamp(mean - spread, 1.0f, p->widest);
    const float gain = 0.5f * (major - minor) * pxl_reciprocal(spread);
    const float height = pxl_clamp(pxl_fma(gain, spread - lean, minor), minor, major);
    const float inverse = pxl_reciprocal(height), shear = gain * uv * inverse;
    out[0] = p->support * pxl_sqrt(height);
    out[1] = p->support * pxl_sqrt(major * minor * inverse);
    out[2] = gain > 0.0f ? shear : 0.0f;
}

struct footprint {
    struct surround x, y;
    float last_x, last_y;
    float most; /* samples in each direction, beyond which pixels are skipped */
};

/* u, v, validity and an ellipse. Gives the rest of ellipse_sample's controls. */
PXL_STAGE_WITH(footprint, 6, 8, 70)
{
    const float u = in[0], v = in[1], down = in[3], across = in[4];
    const float reach = pxl_fma(pxl_abs(in[5]), down, across);
    const bool shows = is_within(u - reach, u + reach, &p->x) &
                       is_within(v - down, v + down, &p->y) & (in[2] > 0.0f);
    /* Far outside there are only streaks of the edge, which fewer samples show as well. */
    const bool is_streak =
        ((p->x.period == 0.0f) & ((u + reach < 0.0f) | (u - reach > p->last_x))) |
        ((p->y.period == 0.0f) & ((v + down < 0.0f) | (v - down > p->last_y)));
    const float each = 2.0f * pxl_reciprocal(is_streak ? 24.0f : p->most);
    const float step_x = pxl_floor(pxl_fma(across, each, 0.999f));
    const float step_y = pxl_floor(pxl_fma(down, each, 0.999f));
    const float columns = pxl_floor(pxl_fma(2.0f * across, pxl_reciprocal(step_x), 0.999f));
    const float rows = pxl_floor(pxl_fma(2.0f * down, pxl_reciprocal(step_y), 0.999f));
    out[0] = pxl_floor(v - down) + 1.0f;
    out[1] = pxl_reciprocal(down);
    out[2] = pxl_reciprocal(across);
    out[3] = columns;
    out[4] = pxl_reciprocal(columns);
    out[5] = shows ? rows : 0.0f;
    out[6] = step_x;
    out[7] = step_y;
}

/* A gather's outputs for a sample: its position, its weight if it is in the picture, and the totals
 * of those weights and of all. */
PXL_INLINE void give_sample(float *out, float x, float y, float weight, bool goes_on, bool inside)
{
    const float counts = goes_on ? 1.0f : 0.0f, is_taken = inside ? counts : 0.0f;
    out[0] = x;
    out[1] = y;
    out[2] = out[3] = pxl_fma(weight, is_taken, counts * PXL_NO_WEIGHT);
    out[4] = weight * counts;
}

/* Goes through an ellipse row by row. `in` holds the sample's number; u, v, half the width and the
 * shear; and what footprint gives. Sets the position, and returns its index in the filter's table.
 */
PXL_INLINE float place_sample(const float *in, float *x, float *y, bool *goes_on)
{
    const float row = pxl_floor((in[0] + 0.5f) * in[9]), column = pxl_fma(-row, in[8], in[0]);
    *y = pxl_fma(row, in[12], in[5]);
    const float middle = pxl_fma(*y - in[2], in[4], in[1]);
    *x = pxl_fma(column, in[11], pxl_floor(middle - in[3]) + 1.0f);
    *goes_on = row < in[10];
    const float across = (*x - middle) * in[7], down = (*y - in[2]) * in[6];
    return pxl_min(pxl_fma(across, across, down * down), 1.0f) * (float)PXL_WARP_WEIGHTS;
}

struct ellipse_sample {
    struct surround x, y;
};

/* A gather's map, for any filter and any surroundings. */
PXL_STAGE_WITH(ellipse_sample, 13, 5, 70)
{
    float x, y;
    bool goes_on;
    const float weight = table[(int)place_sample(in, &x, &y, &goes_on)];
    give_sample(out, repeated(x, &p->x), repeated(y, &p->y), weight, goes_on,
                is_within(x, x, &p->x) & is_within(y, y, &p->y));
}

struct cubic_sample {
    struct surround x, y;
    /* Of how far a sample lies inside a distance of 2, and of 1 */
    float outer_cube, outer_square, inner_cube, inner_square;
};

/* `index` is the one in the filter's table. */
PXL_INLINE float cubic_weight(float index, ARGUMENT_SPACE struct cubic_sample *p)
{
    const float outer = pxl_fma(pxl_sqrt(pxl_floor(index)), -2.0f / PXL_WARP_ROOT, 2.0f);
    const float inner = pxl_max(outer - 1.0f, 0.0f);
    return pxl_fma(outer * outer, pxl_fma(outer, p->outer_cube, p->outer_square),
                   inner * inner * pxl_fma(inner, p->inner_cube, p->inner_square));
}

/* The usual case, with a cubic filter and no repeats. Computing its weights is faster than looking
 * them up. */
PXL_STAGE_WITH(cubic_sample, 13, 5, 40)
{
    float x, y;
    bool goes_on;
    const float weight = cubic_weight(place_sample(in, &x, &y, &goes_on), p);
    give_sample(out, x, y, weight, goes_on, is_within(x, x, &p->x) & is_within(y, y, &p->y));
}

struct near_picture {
    struct surround x, y;
};

/* From u and v, the first control of a square's map: whether 4 by 4 pixels reach the picture. */
PXL_STAGE_WITH(near_picture, 2, 1, 8)
{
    const bool is_near =
        is_within(in[0] - 2.0f, in[0] + 2.0f, &p->x) & is_within(in[1] - 2.0f, in[1] + 2.0f, &p->y);
    out[0] = is_near ? 1.0f : 0.0f;
}

/* Completes a gather's outputs for a square of 4 by 4, whose position and weights are set. Pixels
 * beyond the picture lose their weight, and the totals are as give_sample()'s. */
PXL_INLINE void finish_square(float *out, float is_near, ARGUMENT_SPACE struct surround *across,
                              ARGUMENT_SPACE struct surround *down)
{
    float inside = 0.0f, all = 0.0f;
    PXL_UNROLL
    for (int k = 0; k < 16; k++) {
        const float x = out[0] + (float)(k & 3), y = out[1] + (float)(k >> 2), weight = out[2 + k];
        out[2 + k] = (is_within(x, x, across) & is_within(y, y, down)) ? weight : 0.0f;
        inside += out[2 + k];
        all += weight;
    }
    out[18] = inside;
    out[19] = is_near != 0.0f ? all : 0.0f;
}

/* The same filter where nothing shrinks, so that each ellipse is a circle in a square. It takes the
 * sample's number, near_picture, u and v. */
PXL_DEFINE_STAGE(circle_square, struct cubic_sample, sizeof(struct cubic_sample), 4, 20, 400)
{
    out[0] = pxl_floor(in[2]) - 1.0f;
    out[1] = pxl_floor(in[3]) - 1.0f;
    PXL_UNROLL
    for (int k = 0; k < 16; k++) {
        const float across = out[0] + (float)(k & 3) - in[2],
                    down = out[1] + (float)(k >> 2) - in[3];
        const float square = pxl_min(pxl_fma(across, across, down * down), 4.0f);
        out[2 + k] = cubic_weight(square * (0.25f * (float)PXL_WARP_WEIGHTS), p);
    }
    finish_square(out, in[1], &p->x, &p->y);
}

/* A cubic in the distance, from its highest power down. */
struct polynomial {
    float cube, square, linear, flat;
};

PXL_INLINE float polynomial_at(float t, ARGUMENT_SPACE struct polynomial *c)
{
    return pxl_fma(pxl_fma(pxl_fma(c->cube, t, c->square), t, c->linear), t, c->flat);
}

struct grid_sample {
    struct surround x, y;
    struct polynomial inner, outer; /* the weights up to a distance of 1, and beyond */
    float size, inverse_size;       /* of the square of samples: 1, 2 or 4 */
    float lead;                     /* from a position back to its square */
    float slant;
};

PXL_INLINE float grid_weight(float distance, ARGUMENT_SPACE struct grid_sample *p)
{
    const float t = pxl_abs(distance);
    const float inner = polynomial_at(t, &p->inner), outer = polynomial_at(t, &p->outer);
    return t <= 1.0f ? inner : outer;
}

/* A gather's map that interpolates: the sample's number, u and v. */
PXL_STAGE_WITH(grid_sample, 3, 5, 60)
{
    const float row = pxl_floor(in[0] * p->inverse_size), column = pxl_fma(-row, p->size, in[0]);
    const float y = pxl_floor(in[2] - p->lead) + row, middle = pxl_fma(y - in[2], p->slant, in[1]);
    const float x = pxl_floor(middle - p->lead) + column;
    give_sample(out, repeated(x, &p->x), repeated(y, &p->y),
                grid_weight(x - middle, p) * grid_weight(y - in[2], p), true,
                is_within(x, x, &p->x) & is_within(y, y, &p->y));
}

/* All sixteen at once, where nothing repeats or slants. Its inputs are as circle_square's. */
PXL_DEFINE_STAGE(grid_square, struct grid_sample, sizeof(struct grid_sample), 4, 20, 170)
{
    out[0] = pxl_floor(in[2] - p->lead);
    out[1] = pxl_floor(in[3] - p->lead);
    PXL_UNROLL
    for (int k = 0; k < 16; k++)
        out[2 + k] = grid_weight(out[0] + (float)(k & 3) - in[2], p) *
                     grid_weight(out[1] + (float)(k >> 2) - in[3], p);
    finish_square(out, in[1], &p->x, &p->y);
}

/* The two pixels around `position` in one direction, of which it returns the first. */
PXL_INLINE float linear_weights(float *weights, float position, ARGUMENT_SPACE struct surround *s)
{
    const float first = pxl_floor(position), share = position - first, rest = 1.0f - share;
    weights[0] = is_within(first, first, s) ? rest : 0.0f;
    weights[1] = is_within(first + 1.0f, first + 1.0f, s) ? share : 0.0f;
    return first;
}

/* Likewise for bilinear weights. They add up to 1, so the total is the share that the picture has.
 */
PXL_DEFINE_STAGE(linear_square, struct near_picture, sizeof(struct near_picture), 4, 7, 30)
{
    float across[2], down[2];
    out[0] = linear_weights(across, in[2], &p->x);
    out[1] = linear_weights(down, in[3], &p->y);
    PXL_UNROLL
    for (int k = 0; k < 4; k++)
        out[2 + k] = across[k & 1] * down[k >> 1];
    out[6] = (across[0] + across[1]) * (down[0] + down[1]);
}

/* A sum, that share and the background. */
PXL_STAGE(warp_fill, 3, 1, 2)
{
    out[0] = pxl_fma(1.0f - in[1], in[2], in[0]);
}

/* The two totals. Gives what scales the sums, and the share that the background has. */
PXL_STAGE(warp_shares, 2, 2, 10)
{
    out[0] = pxl_reciprocal(in[1]);
    const float missing = (in[1] - in[0]) * out[0];
    out[1] = ((out[0] == 0.0f) | (pxl_abs(in[0]) < 1e-12f)) ? 1.0f : missing;
}

/* A sum, the two shares and the background. */
PXL_STAGE(warp_average, 4, 1, 3)
{
    const float mixed = pxl_fma(in[2], in[3], in[0] * in[1]);
    out[0] = in[2] == 1.0f ? in[3] : mixed;
}

/* The matte colour, a value and its validity. */
PXL_STAGE(warp_sky, 3, 1, 2)
{
    out[0] = pxl_mix(in[0], in[1], in[2]);
}

#endif
