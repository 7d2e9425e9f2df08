/* From a TIFF's decoded strips or tiles to rows of pixels. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "codecs/tiff/decoder.h"

static uint8_t *block_at(const struct pxl_tiff_decoder *d, int plane, uint32_t across)
{
    const size_t row = d->next_row / d->block_height % d->depth;
    return d->band +
           ((row * (size_t)d->planes + (size_t)plane) * d->blocks_across + across) * d->block_size;
}

static uint32_t get_integer(const struct pxl_tiff_decoder *d, const uint8_t *row, size_t index)
{
    if (d->bits == 8 || d->bits == 16 || d->bits == 32)
        return d->bits == 8    ? row[index]
               : d->bits == 16 ? ((const uint16_t *)row)[index]
                               : ((const uint32_t *)row)[index];
    uint32_t value = 0;
    for (size_t bit = index * d->bits; bit < (index + 1) * d->bits; bit++)
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return value;
}

static double from_half(uint32_t half)
{
    const int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
    const double magnitude =
        exponent == 31 ? (fraction ? NAN : INFINITY)
                       : ldexp(fraction + (exponent ? 1024 : 0), PXL_MAX(exponent, 1) - 25);
    return half >> 15 ? -magnitude : magnitude;
}

/* With 1 as full scale. */
static double get_sample(const struct pxl_tiff_decoder *d, const uint8_t *row, size_t index)
{
    if (d->format == SAMPLEFORMAT_IEEEFP)
        return d->bits == 16   ? from_half(get_integer(d, row, index))
               : d->bits == 32 ? ((const float *)row)[index]
                               : ((const double *)row)[index];
    return get_integer(d, row, index) / (double)(((uint64_t)1 << d->bits) - 1);
}

static void put_sample(const struct pxl_tiff_decoder *d, uint8_t *pixel, int channel, double value)
{
    if (d->layout.sample == PXL_F32)
        ((float *)pixel)[channel] = (float)value;
    else if (d->layout.sample == PXL_U16)
        ((uint16_t *)pixel)[channel] = (uint16_t)lrint(value * UINT16_MAX);
    else
        pixel[channel] = (uint8_t)lrint(value * UINT8_MAX);
}

/* Moves the `c`th sample of `count` pixels, which lie `step` samples apart from `first` on. */
static void unpack(const struct pxl_tiff_decoder *d, uint8_t *to, int c, const uint8_t *row,
                   size_t first, size_t step, size_t count)
{
    const size_t pixel_size = pxl_tiff_pixel_size(d), size = d->bits / 8,
                 end = first + count * step;
    const bool inverted = c == 0 && d->photometric == PHOTOMETRIC_MINISWHITE;
    const int channel = c && d->palette[0] ? 3 : c;
    const bool is_float = d->format == SAMPLEFORMAT_IEEEFP;
    const bool is_byte = d->bits == 8 && d->format == SAMPLEFORMAT_UINT && !inverted;
    for (size_t i = first; i < end; i += step, to += pixel_size) {
        if (c == 0 && d->palette[0])
            for (int p = 0; p < 3; p++)
                put_sample(d, to, p,
                           (uint16_t)(d->palette[p][get_integer(d, row, i)] << d->palette_shift) /
                               (double)(UINT16_MAX >> d->palette_shift << d->palette_shift));
        else if (d->keeps_type || (is_float && d->bits == 32 && !inverted))
            memcpy(to + (size_t)c * size, row + i * size, size);
        else if (is_byte)
            to[channel] = row[i];
        else
            put_sample(d, to, channel,
                       inverted ? 1 - get_sample(d, row, i) : get_sample(d, row, i));
    }
}

/* Scans and palettes have up to eight pixels a byte, which are worked out once for each value. */
static pixcl_status make_table(struct pxl_tiff_decoder *d, pixcl_error *err)
{
    const size_t count = 8 / d->bits, size = count * pxl_tiff_pixel_size(d);
    d->table = calloc(UINT8_MAX + 1, size);
    if (!d->table)
        return pxl_out_of_memory(err);
    for (size_t byte = 0; byte <= UINT8_MAX; byte++)
        unpack(d, d->table + byte * size, 0, (const uint8_t[sizeof(double)]){(uint8_t)byte}, 0, 1,
               count);
    return PIXCL_OK;
}

/* It is inlined, so that the usual sizes are copied with no call. */
static inline void look_up(uint8_t *to, size_t total, const uint8_t *row, const uint8_t *table,
                           size_t size)
{
    for (; total > size; total -= size, to += size)
        memcpy(to, table + *row++ * size, size);
    memcpy(to, table + *row * size, total);
}

static void deliver_from_table(const struct pxl_tiff_decoder *d, uint8_t *to, const uint8_t *row,
                               size_t count)
{
    const size_t total = count * pxl_tiff_pixel_size(d),
                 size = 8 / d->bits * pxl_tiff_pixel_size(d);
    if (size == 8)
        look_up(to, total, row, d->table, 8);
    else if (size == 3)
        look_up(to, total, row, d->table, 3);
    else
        look_up(to, total, row, d->table, size);
}

static void deliver_row(const struct pxl_tiff_decoder *d, uint8_t *to, uint32_t across,
                        size_t offset)
{
    const size_t count = PXL_MIN(d->block_width, d->width - across * d->block_width);
    const uint8_t *row = block_at(d, 0, across) + offset;
    if (pxl_tiff_is_stored_as_delivered(d))
        memcpy(to, row, count * pxl_tiff_pixel_size(d));
    else if (d->table)
        deliver_from_table(d, to, row, count);
    else if (d->planes > 1)
        for (int c = 0; c < d->used; c++)
            unpack(d, to, c, block_at(d, c, across) + offset, 0, 1, count);
    else
        for (int c = 0; c < d->used; c++)
            unpack(d, to, c, row, (size_t)c, d->samples, count);
}

/* Block by block, since tiles lie a multiple of 4 kB apart and would share a few of a cache's sets.
 */
static void deliver_rows(const struct pxl_tiff_decoder *d, uint8_t *rows, size_t stride,
                         uint32_t count)
{
    const size_t first = d->next_row % d->block_height;
    for (uint32_t across = 0; across < d->blocks_across; across++) {
        for (size_t y = 0; y < count; y++)
            deliver_row(d, rows + y * stride, across, (first + y) * d->block_stride);
        rows += d->block_width * pxl_tiff_pixel_size(d);
    }
}

/* Takes only the rows that are due from each tile. They then stay in the cache, as a whole row of
 * tiles would not. */
static pixcl_status copy_plain_rows(struct pxl_tiff_decoder *d, uint8_t *rows, size_t stride,
                                    uint32_t count, pixcl_error *err)
{
    TIFF *handle = d->tiff.handle;
    if (!d->band && !(d->band = malloc(d->block_size)))
        return pxl_out_of_memory(err);
    const size_t pixel_size = pxl_tiff_pixel_size(d);
    const size_t skipped = d->next_row % d->block_height * d->block_stride;
    for (uint32_t x = 0; x < d->width; x += d->block_width) {
        const uint64_t offset =
            TIFFGetStrileOffset(handle, pxl_tiff_block_number(d, 0, x, d->next_row));
        TRY(pxl_input_read(d->tiff.input, offset + skipped, d->band, count * d->block_stride, err));
        for (size_t y = 0; y < count; y++)
            memcpy(rows + y * stride + x * pixel_size, d->band + y * d->block_stride,
                   PXL_MIN(d->block_width, d->width - x) * pixel_size);
    }
    return PIXCL_OK;
}

pixcl_status pxl_tiff_read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                                pixcl_error *err)
{
    struct pxl_tiff_decoder *d = (struct pxl_tiff_decoder *)reader;
    if (!d->table && d->samples == 1 && 8 % d->bits == 0 && !pxl_tiff_is_stored_as_delivered(d))
        TRY(make_table(d, err));
    for (uint32_t done = 0, some; done < (uint32_t)count; done += some, d->next_row += some) {
        some = PXL_MIN((uint32_t)count - done, d->block_height - d->next_row % d->block_height);
        if (d->plain) {
            TRY(copy_plain_rows(d, rows + done * stride, stride, some, err));
            continue;
        }
        if (d->next_row % d->block_height == 0 && d->next_row / d->block_height % d->depth == 0)
            TRY(pxl_tiff_read_band(d, err));
        deliver_rows(d, rows + done * stride, stride, some);
    }
    return PIXCL_OK;
}
