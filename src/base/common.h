/* The few macros and integer helpers that every layer uses. */
#ifndef PXL_BASE_COMMON_H
#define PXL_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define PXL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PXL_MAX(a, b) ((a) > (b) ? (a) : (b))
#define PXL_CLAMP(value, low, high) PXL_MIN(PXL_MAX(value, low), high)

#define PXL_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* These take a positive divisor and a dividend of either sign. */
static inline int pxl_floor_div(int dividend, int divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static inline int pxl_floor_mod(int dividend, int divisor)
{
    return dividend % divisor + (dividend % divisor < 0 ? divisor : 0);
}

static inline int pxl_ceil_div(int dividend, int divisor)
{
    return dividend / divisor + (dividend % divisor > 0);
}

static inline int pxl_round_up(int value, int multiple)
{
    return pxl_ceil_div(value, multiple) * multiple;
}

#endif
