#include "color/palette.h"

#include <stdlib.h>
#include <string.h>

void pxl_pack_row(uint32_t *colors, const uint8_t *samples, int channels, int width)
{
    if (channels == 4) {
        memcpy(colors, samples, (size_t)width * sizeof *colors);
        return;
    }
    const int green = channels == 3 ? 1 : 0, blue = 2 * green;
    for (int x = 0; x < width; x++, samples += channels)
        colors[x] = pxl_pack(samples[0], samples[green], samples[blue],
                             channels == 2 ? samples[1] : UINT8_MAX);
}

/* The slot that holds the colour, or else the empty one where it belongs. */
static uint32_t slot_of(const struct pxl_palette *palette, uint32_t color)
{
    uint32_t slot = pxl_color_hash(color, PXL_PALETTE_SLOT_BITS);
    while (palette->slots[slot] && palette->colors[palette->slots[slot] - 1] != color)
        slot = (slot + 1) % COUNT(palette->slots);
    return slot;
}

int pxl_palette_find(const struct pxl_palette *palette, uint32_t color)
{
    return palette->slots[slot_of(palette, color)] - 1;
}

int pxl_palette_add(struct pxl_palette *palette, uint32_t color)
{
    uint16_t *slot = &palette->slots[slot_of(palette, color)];
    if (!*slot && palette->count < PXL_MAX_COLORS) {
        palette->colors[palette->count++] = color;
        *slot = (uint16_t)palette->count;
    }
    return *slot - 1;
}

bool pxl_palette_collect(struct pxl_palette *palette, const uint32_t *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((i == 0 || pixels[i] != pixels[i - 1]) && pxl_palette_add(palette, pixels[i]) < 0)
            return false;
    return true;
}

void pxl_palette_index(const struct pxl_palette *palette, const uint32_t *pixels, size_t count,
                       uint8_t *indexes)
{
    for (size_t i = 0; i < count; i++)
        indexes[i] = (uint8_t)pxl_palette_find(palette, pixels[i]);
}

static uint64_t rank_of(uint32_t color)
{
    const int luma = 2 * pxl_channel(color, 0) + 5 * pxl_channel(color, 1) + pxl_channel(color, 2);
    return (uint64_t)pxl_alpha(color) << 48 | (uint64_t)luma << 32 | color;
}

static int compare_colors(const void *a, const void *b)
{
    const uint64_t first = rank_of(*(const uint32_t *)a), second = rank_of(*(const uint32_t *)b);
    return (first > second) - (first < second);
}

void pxl_palette_sort(struct pxl_palette *palette)
{
    qsort(palette->colors, (size_t)palette->count, sizeof *palette->colors, compare_colors);
    memset(palette->slots, 0, sizeof palette->slots);
    for (int i = 0; i < palette->count; i++)
        palette->slots[slot_of(palette, palette->colors[i])] = (uint16_t)(i + 1);
}

int pxl_index_bits(int count)
{
    int bits = 1;
    while (1 << bits < count)
        bits++;
    return bits;
}

void pxl_pack_bits(uint8_t *packed, const uint8_t *numbers, int count, int bits)
{
    if (bits == 8) {
        memmove(packed, numbers, (size_t)count);
        return;
    }
    for (int i = 0; i < count;) {
        unsigned byte = 0;
        for (int filled = 0; filled < 8; filled += bits, i++)
            byte = byte << bits | (i < count ? numbers[i] : 0);
        *packed++ = (uint8_t)byte;
    }
}
