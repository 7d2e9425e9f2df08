/* What the kernels that work through a tile in local memory share. */

/* A pixel's lanes, moved in one access. A tile's rows are one longer than they need to be, so that
 * a column lies in different banks. */
#if LANES == 1
typedef float cell;
#elif LANES == 2
typedef float2 cell;
#else
typedef float4 cell;
#endif

PXL_INLINE cell to_cell(const float *lanes)
{
#if LANES == 1
    return lanes[0];
#elif LANES == 2
    return (cell)(lanes[0], lanes[1]);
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
    lanes[LANES - 1] = v.w;
    lanes[2] = v.z;
#endif
}
