#include "color/nearest.h"

#include <string.h>

enum { GAP = 128 };

struct pxl_shade pxl_shade_of(uint32_t color)
{
    const int alpha = pxl_alpha(color);
    struct pxl_shade shade;
    for (int c = 0; c < 3; c++)
        shade.at[c] = (int16_t)((pxl_channel(color, c) * alpha + UINT8_MAX / 2) / UINT8_MAX);
    shade.at[3] = (int16_t)(alpha == 0 ? 0 : alpha + (alpha == UINT8_MAX ? 2 * GAP : GAP));
    return shade;
}

uint32_t pxl_color_of(struct pxl_shade shade)
{
    const int alpha = PXL_CLAMP(shade.at[3] - GAP, 0, UINT8_MAX);
    uint32_t color = (uint32_t)alpha << 24;
    for (int c = 0; alpha && c < 3; c++)
        color |= (uint32_t)PXL_MIN((shade.at[c] * UINT8_MAX + alpha / 2) / alpha, UINT8_MAX)
                 << 8 * c;
    return color;
}

static int sum_of(struct pxl_shade shade)
{
    return shade.at[0] + shade.at[1] + shade.at[2];
}

void pxl_shades_sort(struct pxl_shades *shades, const struct pxl_shade *list, int count)
{
    uint16_t next[COUNT(shades->first_with)] = {0};
    for (int i = 0; i < count; i++)
        next[sum_of(list[i]) + 1]++;
    for (int sum = 1; sum < COUNT(next); sum++)
        next[sum] += next[sum - 1];
    memcpy(shades->first_with, next, sizeof next);
    shades->count = count;
    for (int i = 0; i < count; i++)
        shades->sorted[next[sum_of(list[i])]++] =
            (struct pxl_sorted_shade){list[i], (int16_t)sum_of(list[i]), (int16_t)i};
}

/* `*best` is a squared distance above an index. Returns false if this one and those beyond it are
 * too far to matter. */
static inline bool consider(const struct pxl_sorted_shade *one, struct pxl_shade wanted, int *best)
{
    const int gap = one->sum - sum_of(wanted);
    int distance = 0;
    for (int c = 0; c < 4; c++)
        distance += (one->shade.at[c] - wanted.at[c]) * (one->shade.at[c] - wanted.at[c]);
    *best = PXL_MIN(*best, distance << 8 | one->index);
    return gap * gap <= 3 * (*best >> 8);
}

int pxl_nearest_shade(const struct pxl_shades *shades, struct pxl_shade wanted)
{
    int best = INT32_MAX, above = shades->first_with[sum_of(wanted)], below = above - 1;
    for (bool goes_on = true; goes_on;) {
        goes_on = above < shades->count && consider(&shades->sorted[above++], wanted, &best);
        goes_on |= below >= 0 && consider(&shades->sorted[below--], wanted, &best);
    }
    return best & UINT8_MAX;
}
