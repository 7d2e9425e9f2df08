#ifndef PXL_OPS_PHOTO_DESPECKLE_MATHS_H
#define PXL_OPS_PHOTO_DESPECKLE_MATHS_H

#include "graph/stage.maths.h"

/* The two passes of one hull of Crimmins's filter, on four pixels in a line, of which the second is
 * this one. `after_behind` is what the first pass sees ahead of the first pixel. A pixel is well
 * above another by two 8-bit code values, and is raised by one. */
#define PXL_DEFINE_HULL(name, type, is_above, is_well_above, raised_if)               \
    PXL_INLINE type name(const type *line, type after_behind)                         \
    {                                                                                 \
        const type behind = raised_if(is_well_above(after_behind, line[0]), line[0]); \
        const type here = raised_if(is_well_above(line[2], line[1]), line[1]);        \
        const type ahead = raised_if(is_well_above(line[3], line[2]), line[2]);       \
        return raised_if(is_well_above(behind, here) & is_above(ahead, here), here);  \
    }

struct hull {
    int lowers;             /* which is to raise the negative */
    float first_x, first_y; /* the column and row with nothing behind them */
};

/* From the line, the pixels ahead in x alone and in y alone, x and y. Behind a pixel on the edge is
 * its neighbour along the edge, whose own diagonal misses this pixel. In a corner nothing can move.
 */
PXL_INLINE float pxl_after_behind(const float *in, ARGUMENT_SPACE struct hull *p)
{
    const float off_the_side = in[6] == p->first_x ? in[4] : in[1];
    return in[7] == p->first_y ? in[5] : off_the_side;
}

/* Any values, as 16-bit codes */

struct to_code16 {
    int keeps_fractions; /* of integers that are finer than 16 bits */
};

PXL_STAGE_WITH(to_code16, 1, 1, 2)
{
    const float code = in[0] * 65535.0f, whole = pxl_rint(code);
    out[0] = p->keeps_fractions ? code : whole;
}

PXL_STAGE(from_code16, 1, 1, 1)
{
    out[0] = in[0] * (1.0f / 65535.0f);
}

#define PXL_CODE_UNIT 257.0f
#define PXL_CODE_IS_ABOVE(a, b) ((a) > (b))
#define PXL_CODE_IS_WELL_ABOVE(a, b) ((a) - (b) >= 2.0f * PXL_CODE_UNIT)

PXL_INLINE float pxl_code_raised_if(bool rises, float code)
{
    const float raised = code + PXL_CODE_UNIT;
    return rises ? raised : code;
}

PXL_DEFINE_HULL(pxl_hull_of_codes, float, PXL_CODE_IS_ABOVE, PXL_CODE_IS_WELL_ABOVE,
                pxl_code_raised_if)

PXL_INLINE float pxl_move_codes(const float *in, float after_behind, int lowers)
{
    const float sign = lowers ? -1.0f : 1.0f;
    const float line[4] = {sign * in[0], sign * in[1], sign * in[2], sign * in[3]};
    return sign * pxl_hull_of_codes(line, sign * after_behind);
}

PXL_DEFINE_STAGE(hull, struct hull, sizeof(struct hull), 4, 1, 20)
{
    out[0] = pxl_move_codes(in, in[1], p->lowers);
}

PXL_DEFINE_STAGE(diagonal_hull, struct hull, sizeof(struct hull), 8, 1, 24)
{
    out[0] = pxl_move_codes(in, pxl_after_behind(in, p), p->lowers);
}

/* Three 8-bit channels at once, in ten bits each of a value that is only ever moved. A comparison's
 * answer is the top bit of each ten. */

#define PXL_EACH_BYTE(number) ((number)*0x100401u)
#define PXL_BYTES_ARE_ABOVE(a, b) ((a) + PXL_EACH_BYTE(512u - 1u) - (b))
#define PXL_BYTES_ARE_WELL_ABOVE(a, b) ((a) + PXL_EACH_BYTE(512u - 2u) - (b))
#define PXL_BYTES_RAISED_IF(rise, bytes) ((bytes) + ((rise) >> 9 & PXL_EACH_BYTE(1u)))

PXL_DEFINE_HULL(pxl_hull_of_bytes, uint32_t, PXL_BYTES_ARE_ABOVE, PXL_BYTES_ARE_WELL_ABOVE,
                PXL_BYTES_RAISED_IF)

PXL_STAGE(to_three_bytes, 3, 1, 12)
{
    out[0] = pxl_from_bits((pxl_quantize(in[0], 255.0f) & 255u) |
                           (pxl_quantize(in[1], 255.0f) & 255u) << 10 |
                           (pxl_quantize(in[2], 255.0f) & 255u) << 20);
}

PXL_STAGE(three_bytes_to_codes, 1, 3, 12)
{
    const uint32_t bytes = pxl_bits(in[0]);
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = (float)(int)(bytes >> 10 * c & 255u) * PXL_CODE_UNIT;
}

PXL_INLINE float pxl_move_bytes(const float *in, float after_behind, int lowers)
{
    const uint32_t flip = lowers ? PXL_EACH_BYTE(255u) : 0u;
    const uint32_t line[4] = {pxl_bits(in[0]) ^ flip, pxl_bits(in[1]) ^ flip,
                              pxl_bits(in[2]) ^ flip, pxl_bits(in[3]) ^ flip};
    return pxl_from_bits(pxl_hull_of_bytes(line, pxl_bits(after_behind) ^ flip) ^ flip);
}

PXL_DEFINE_STAGE(hull_of_bytes, struct hull, sizeof(struct hull), 4, 1, 20)
{
    out[0] = pxl_move_bytes(in, in[1], p->lowers);
}

PXL_DEFINE_STAGE(diagonal_hull_of_bytes, struct hull, sizeof(struct hull), 8, 1, 24)
{
    out[0] = pxl_move_bytes(in, pxl_after_behind(in, p), p->lowers);
}

#endif
