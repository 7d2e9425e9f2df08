/* A row of a picture's distinct colours. */
#include <stdlib.h>

#include "ops/core/reuse.h"

/* ImageMagick lists colours by their bits from the top: alpha's first, then blue's, green's and
 * red's. So a colour's key is its 16-bit codes, interleaved. */
static uint64_t key_of(const uint16_t rgba[4])
{
    uint64_t key = 0;
    for (int c = PXL_R; c <= PXL_A; c++) {
        uint64_t bits = rgba[c];
        bits = (bits | bits << 24) & 0x000000ff000000ff;
        bits = (bits | bits << 12) & 0x000f000f000f000f;
        bits = (bits | bits << 6) & 0x0303030303030303;
        key |= ((bits | bits << 3) & 0x1111111111111111) << c;
    }
    return key;
}

static int by_key(const void *a, const void *b)
{
    const uint64_t first = key_of(a), second = key_of(b);
    return (first > second) - (first < second);
}

/* Keeps the first of each run of equal pixels, and returns how many that is. */
static size_t drop_repeats(uint16_t (*pixels)[4], size_t count)
{
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (memcmp(pixels[i], pixels[kept - 1], sizeof *pixels) != 0)
            memmove(pixels[kept++], pixels[i], sizeof *pixels);
    return kept;
}

/* Those that would be written alike are one colour. */
static void round_to_8_bits(uint16_t *codes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        codes[i] = (uint16_t)((codes[i] + 128) / 257 * 257);
}

static pxl_picture lower_unique_colors(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    if (pxl_is_flat(&in))
        return pxl_resized(b, in, 1, 1);
    in = pxl_straight(b, in);
    const struct pxl_layout layout = {PXL_U16, 4};
    uint16_t(*pixels)[4] = pxl_compute_now(b, in.ch, layout, pxl_bounds(&in));
    if (!pixels)
        return in;
    size_t count = (size_t)in.width * (size_t)in.height;
    if (in.depth == PXL_U8)
        round_to_8_bits((uint16_t *)pixels, 4 * count);
    count = drop_repeats(pixels, count);
    qsort(pixels, count, sizeof *pixels, by_key);
    count = drop_repeats(pixels, count);

    pxl_picture out = pxl_resized(b, in, (double)count, 1);
    struct pxl_source *row = pxl_new_source(b, layout, pxl_bounds(&out));
    if (!row)
        return in;
    memcpy(row->pixels.data, pixels, count * sizeof *pixels);
    pxl_value stored[4];
    pxl_read_source(b, row, stored);
    for (int c = PXL_R; c < pxl_channel_count(&in); c++)
        out.ch[c] = stored[c < PXL_A && pxl_is_gray(&in) ? PXL_R : c];
    out.reframing |= PXL_CUT;
    return out;
}

const struct pxl_op pxl_op_unique_colors = {
    .name = "unique_colors",
    .help = "Make a row of the picture's distinct colours; it computes the picture at once",
    .departures = "In a picture of 8 bits, colours are first rounded to those.",
    .lower = lower_unique_colors,
    .hides = true,
    PXL_STEP("-unique-colors", .example = "-posterize 2 -unique-colors -scale 2000%"),
};
