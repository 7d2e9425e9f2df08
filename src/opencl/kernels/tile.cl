/* What the kernels that work through a tile in local memory share. */

/* One more than a tile's rows need, so that a column lies in different banks. */
#define PITCH (GROUP + 1)

/* A pixel's lanes. */
#if LANES == 1
typedef float cell;
#elif LANES == 2
typedef float2 cell;
#elif LANES == 3
typedef struct {
    float x, y, z;
} cell;
#else
typedef float4 cell;
#endif

PXL_INLINE cell to_cell(const float *lanes)
{
#if LANES == 1
    return lanes[0];
#elif LANES == 2
    return (cell)(lanes[0], lanes[1]);
#elif LANES == 3
    return (cell){lanes[0], lanes[1], lanes[2]};
#else
    return (cell)(lanes[0], lanes[1], lanes[2], lanes[LANES - 1]);
#endif
}

PXL_INLINE void from_cell(float *lanes, cell v)
{
#if LANES == 1
    lanes[0] = v;
#else
    lanes[0] = v.x;
    lanes[1] = v.y;
#endif
#if LANES > 2
    lanes[2] = v.z;
#endif
#if LANES > 3
    lanes[3] = v.w;
#endif
}
