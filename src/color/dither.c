/* Mapping pixels to a palette, with Floyd and Steinberg's error diffusion. */
#include <stdlib.h>

#include "base/cancel.h"
#include "color/nearest.h"
#include "color/quantize.h"

const struct pxl_keyword pxl_dithers[] = {{"Riemersma", PXL_DITHER_LIGHT},
                                          {"None", PXL_DITHER_NONE},
                                          {"FloydSteinberg", PXL_DITHER_FULL},
                                          {NULL}};

/* Errors are in 256ths of a code value: sixteenths for the weights, and again for the strength. */
enum { MEMO_BITS = 15, WHOLE = 16, ERROR_BITS = 8 };

struct error {
    int at[3];
};

struct mapper {
    const struct pxl_palette *palette;
    int width, strength;
    struct pxl_shade shades[PXL_MAX_COLORS];
    struct pxl_shades sorted;
    struct memo {
        uint32_t color;
        uint32_t index; /* plus 1 */
    } memos[1 << MEMO_BITS];
    struct error errors[]; /* two rows, each with a pixel to spare at both ends */
};

/* `color` is what identifies the shade. */
static uint8_t look_up(struct mapper *m, uint32_t color, struct pxl_shade shade)
{
    struct memo *memo = &m->memos[pxl_color_hash(color, MEMO_BITS)];
    if (!memo->index || memo->color != color)
        *memo = (struct memo){color, (uint32_t)pxl_nearest_shade(&m->sorted, shade) + 1};
    return (uint8_t)(memo->index - 1);
}

/* `error` is the pixel's own in its row, and `below` the same in the next. */
static uint8_t diffuse(struct mapper *m, uint32_t color, struct error *error, struct error *below,
                       int ahead)
{
    struct pxl_shade wanted = pxl_shade_of(color);
    int16_t *at = wanted.at;
    for (int c = 0; c < 3; c++) {
        const int sum = at[c] + ((error->at[c] + (1 << (ERROR_BITS - 1))) >> ERROR_BITS);
        at[c] = (int16_t)PXL_CLAMP(sum, 0, pxl_alpha(color));
    }
    const uint8_t index = look_up(
        m, pxl_pack((uint32_t)at[0], (uint32_t)at[1], (uint32_t)at[2], pxl_alpha(color)), wanted);
    for (int c = 0; c < 3; c++) {
        const int missed = (at[c] - m->shades[index].at[c]) * m->strength;
        error[ahead].at[c] += 7 * missed;
        below[-ahead].at[c] += 3 * missed;
        below->at[c] += 5 * missed;
        below[ahead].at[c] += missed;
    }
    return index;
}

/* Rows are gone through from either end in turn, so that the errors do not drift one way. A colour
 * that the palette has is kept, which leaves flat areas clean. */
static void map_row(struct mapper *m, const uint32_t *pixels, uint8_t *indexes, int y)
{
    const size_t length = (size_t)m->width + 2;
    struct error *errors = m->errors + (size_t)(y % 2) * length + 1,
                 *below = m->errors + (size_t)(1 - y % 2) * length + 1;
    memset(below - 1, 0, length * sizeof *below);
    const int ahead = y % 2 ? -1 : 1;
    for (int i = 0, x = y % 2 ? m->width - 1 : 0; i < m->width; i++, x += ahead) {
        const int own = pxl_palette_find(m->palette, pixels[x]);
        indexes[x] = own >= 0      ? (uint8_t)own
                     : m->strength ? diffuse(m, pixels[x], errors + x, below + x, ahead)
                                   : look_up(m, pixels[x], pxl_shade_of(pixels[x]));
    }
}

pixcl_status pxl_map_to_palette(const uint32_t *pixels, int width, int height,
                                const struct pxl_palette *palette, enum pxl_dither dither,
                                uint8_t *indexes, pixcl_error *err)
{
    static const int strengths[] = {[PXL_DITHER_LIGHT] = WHOLE / 2, [PXL_DITHER_FULL] = WHOLE};
    struct mapper *m = calloc(1, sizeof *m + 2 * ((size_t)width + 2) * sizeof *m->errors);
    if (!m)
        return pxl_out_of_memory(err);
    m->palette = palette;
    m->width = width;
    m->strength = strengths[dither];
    for (int i = 0; i < palette->count; i++)
        m->shades[i] = pxl_shade_of(palette->colors[i]);
    pxl_shades_sort(&m->sorted, m->shades, palette->count);
    for (int y = 0; y < height && !pxl_is_cancelled(); y++, pixels += width, indexes += width)
        map_row(m, pixels, indexes, y);
    free(m);
    return pxl_check_cancelled(err);
}
