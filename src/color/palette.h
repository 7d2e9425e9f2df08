/* Palettes of 8-bit colours. A colour is a word whose bytes in memory are straight R, G, B and A.
 */
#ifndef PXL_COLOR_PALETTE_H
#define PXL_COLOR_PALETTE_H

#include "base/common.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "red is a word's low byte");

enum { PXL_MAX_COLORS = 256, PXL_PALETTE_SLOT_BITS = 11 };

static inline uint32_t pxl_pack(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha)
{
    return red | green << 8 | blue << 16 | alpha << 24;
}

static inline uint8_t pxl_channel(uint32_t color, int c)
{
    return (uint8_t)(color >> 8 * c);
}

static inline uint8_t pxl_alpha(uint32_t color)
{
    return pxl_channel(color, 3);
}

/* Opaque, or else 0. */
static inline uint32_t pxl_with_cut_alpha(uint32_t color)
{
    return pxl_alpha(color) > UINT8_MAX / 2 ? color | pxl_pack(0, 0, 0, UINT8_MAX) : 0;
}

/* A number of `bits` bits that depends on all of the colour's. */
static inline uint32_t pxl_color_hash(uint32_t color, int bits)
{
    return color * 0x9e3779b1U >> (32 - bits);
}

/* From grey or RGB samples of 8 bits, with or without alpha. */
void pxl_pack_row(uint32_t *colors, const uint8_t *samples, int channels, int width);

/* Distinct colours, in the order in which they were added. Starts as {0}. */
struct pxl_palette {
    int count;
    uint32_t colors[PXL_MAX_COLORS];
    uint16_t slots[1 << PXL_PALETTE_SLOT_BITS]; /* a hash table of their indexes plus 1 */
};

/* Each gives the colour's index, or -1 if it is missing or there is no room for it. */
int pxl_palette_find(const struct pxl_palette *palette, uint32_t color);
int pxl_palette_add(struct pxl_palette *palette, uint32_t color);

/* Adds the colours of some pixels, and returns whether there was room for all. */
bool pxl_palette_collect(struct pxl_palette *palette, const uint32_t *pixels, size_t count);

/* For pixels whose colours are all in the palette. */
void pxl_palette_index(const struct pxl_palette *palette, const uint32_t *pixels, size_t count,
                       uint8_t *indexes);

/* Puts colours that are not opaque first, and the rest from dark to light. */
void pxl_palette_sort(struct pxl_palette *palette);

/* The bits that an index among `count` colours takes: at least 1. */
int pxl_index_bits(int count);

/* The same among 1, 2, 4 and 8. */
static inline int pxl_packed_index_bits(int count)
{
    return count <= 2 ? 1 : count <= 4 ? 2 : count <= 16 ? 4 : 8;
}

/* Numbers of 1, 2, 4 or 8 bits, with the first in a byte's highest. The first may work in place. */
void pxl_pack_bits(uint8_t *packed, const uint8_t *numbers, int count, int bits);

static inline uint8_t pxl_unpack_bits(const uint8_t *packed, int index, int bits)
{
    const int at = index * bits;
    return (uint8_t)(packed[at / 8] >> (8 - bits - at % 8) & ((1 << bits) - 1));
}

#endif
