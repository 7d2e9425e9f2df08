/* The median of a square of 3, 5 or 7 values a side, by comparisons alone. */
#ifndef PXL_GRAPH_MEDIAN_MATHS_H
#define PXL_GRAPH_MEDIAN_MATHS_H

#include "graph/builder.maths.h"

enum { PXL_LARGEST_MEDIAN = 7 };

/* The side of the smallest square that holds `count` values. */
PXL_INLINE int pxl_median_side(int count)
{
    return count <= 3 * 3 ? 3 : count <= 5 * 5 ? 5 : 7;
}

/* Both extremes in turn fill the rest. Of an even count, that leaves the upper of the middle two.
 */
PXL_INLINE float pxl_median_padding(int i)
{
    return i % 2 ? -PXL_LARGEST : PXL_LARGEST;
}

/* Batcher's network sorts seven values, or fewer if the pairs past their end are left out. */
#define PXL_SORTED_PAIRS                                                                    \
    {0, 1}, {2, 3}, {4, 5}, {0, 2}, {1, 3}, {4, 6}, {1, 2}, {5, 6}, {0, 4}, {1, 5}, {2, 6}, \
        {2, 4}, {3, 5}, {1, 2}, {3, 4},                                                     \
    {                                                                                       \
        5, 6                                                                                \
    }

/* In a square whose rows and columns are sorted. */
PXL_INLINE bool pxl_may_be_median(int row, int column, int side)
{
    const int half_of_all = side * side / 2 + 1;
    return (row + 1) * (column + 1) <= half_of_all && (side - row) * (side - column) <= half_of_all;
}

/* How many may, and roughly the comparisons that it all takes. */
#define PXL_MEDIAN_CANDIDATES(side) ((side) == 3 ? 3 : (side) == 5 ? 13 : 29)
#define PXL_MEDIAN_COST(side) ((side) * (side) * (side) * (side) / 3)

/* Defines `type name(type *values, int side)`, which reorders the values.
 *
 * Once the rows and then the columns are sorted, a value with over half of the square on one side
 * of it is out of the running. Of just over half of the rest, neither the least nor the greatest
 * can be the median, so both are dropped and one more is taken in, until one is left. */
#define PXL_DEFINE_MEDIAN(name, type, least, greatest)                                       \
    PXL_INLINE void name##_order(type *v, int low, int high)                                 \
    {                                                                                        \
        const type first = v[low], second = v[high];                                         \
        v[low] = least(first, second);                                                       \
        v[high] = greatest(second, first);                                                   \
    }                                                                                        \
    PXL_INLINE void name##_sort(type *v, int first, int step, int count)                     \
    {                                                                                        \
        const int network[16][2] = {PXL_SORTED_PAIRS};                                       \
        PXL_UNROLL                                                                           \
        for (int i = 0; i < 16; i++)                                                         \
            if (network[i][1] < count)                                                       \
                name##_order(v, first + network[i][0] * step, first + network[i][1] * step); \
    }                                                                                        \
    PXL_INLINE type name##_select(type *v, int count)                                        \
    {                                                                                        \
        const int last = count / 2 + 1;                                                      \
        PXL_UNROLL                                                                           \
        for (int first = 0; first < last - 1; first++) {                                     \
            v[last] = v[last + first];                                                       \
            PXL_UNROLL                                                                       \
            for (int k = 0; k <= last / 2; k++)                                              \
                if (first + k < last - k)                                                    \
                    name##_order(v, first + k, last - k);                                    \
            PXL_UNROLL                                                                       \
            for (int k = 1; k <= last / 2; k++) {                                            \
                if (first + k <= last - k) {                                                 \
                    name##_order(v, first, first + k);                                       \
                    name##_order(v, last - k, last);                                         \
                }                                                                            \
            }                                                                                \
        }                                                                                    \
        return v[last - 1];                                                                  \
    }                                                                                        \
    PXL_INLINE type name(type *v, int side)                                                  \
    {                                                                                        \
        PXL_UNROLL                                                                           \
        for (int row = 0; row < side; row++)                                                 \
            name##_sort(v, row *side, 1, side);                                              \
        PXL_UNROLL                                                                           \
        for (int column = 0; column < side; column++)                                        \
            name##_sort(v, column, side, side);                                              \
        int count = 0;                                                                       \
        PXL_UNROLL                                                                           \
        for (int i = 0; i < side * side; i++)                                                \
            if (pxl_may_be_median(i / side, i % side, side))                                 \
                v[count++] = v[i];                                                           \
        return name##_select(v, PXL_MEDIAN_CANDIDATES(side));                                \
    }

#endif
