/* A bitmap's pixels. Plain rows are read from wherever they lie, and runs are decoded whole. */
#include <stdlib.h>

#include "base/bytes.h"
#include "base/cancel.h"
#include "codecs/bmp/dib.h"

struct decoder {
    struct pxl_reader reader;
    struct pxl_cursor cursor;
    struct pxl_dib dib;
    struct pxl_layout layout;
    int width, height, next_row;
    uint8_t *stored; /* a row as it is stored, or the index of every pixel of runs */
};

/* Draws `count` indexes from `bytes`, which repeat after `period`. Some encoders pad their rows. */
static void draw_run(const struct decoder *d, int64_t x, int64_t y, const uint8_t *bytes, int count,
                     int period)
{
    for (int i = 0; i < count && x + i < d->width; i++)
        d->stored[y * d->width + x + i] = pxl_unpack_bits(bytes, i % period, d->dib.bits);
}

/* Pixels that are moved past keep the first colour. */
static pixcl_status decode_runs(struct decoder *d, pixcl_error *err)
{
    for (int64_t x = 0, y = 0; y < d->height - 1 || (y < d->height && x < d->width);) {
        uint8_t code[2], bytes[UINT8_MAX + 1];
        TRY(pxl_check_cancelled(err));
        TRY(pxl_cursor_read(&d->cursor, code, sizeof code, err));
        if (code[0]) {
            draw_run(d, x, y, code + 1, code[0], 8 / d->dib.bits);
            x += code[0];
        } else if (code[1] == PXL_RLE_END) {
            break;
        } else if (code[1] == PXL_RLE_END_OF_ROW) {
            x = 0;
            y++;
        } else if (code[1] == PXL_RLE_MOVE) {
            TRY(pxl_cursor_read(&d->cursor, bytes, 2, err));
            x += bytes[0];
            y += bytes[1];
        } else {
            TRY(pxl_cursor_read(&d->cursor, bytes, (size_t)(code[1] * d->dib.bits + 15) / 16 * 2,
                                err));
            draw_run(d, x, y, bytes, code[1], code[1]);
            x += code[1];
        }
    }
    return PIXCL_OK;
}

static void paint_indexes(const struct decoder *d, const uint8_t *indexes, int bits, uint8_t *row)
{
    const int channels = d->layout.channels;
    for (int x = 0; x < d->width; x++) {
        const uint32_t color = d->dib.colors[pxl_unpack_bits(indexes, x, bits)];
        for (int c = 0; c < channels; c++)
            *row++ = pxl_channel(color, c);
    }
}

static void paint_field(const struct decoder *d, int c, uint8_t *row)
{
    const uint32_t mask = d->dib.masks[c];
    const int shift = mask ? __builtin_ctz(mask) : 0;
    const size_t size = (size_t)d->dib.bits / 8, channels = (size_t)d->layout.channels;
    const uint64_t top = PXL_MAX(mask >> shift, 1);
    const uint64_t full = d->layout.sample == PXL_U8 ? UINT8_MAX : UINT16_MAX;
    for (size_t x = 0; x < (size_t)d->width; x++) {
        uint32_t pixel;
        memcpy(&pixel, d->stored + x * size, sizeof pixel);
        uint64_t value = (pixel & mask) >> shift;
        value = top == full ? value : (value * full + top / 2) / top;
        if (d->layout.sample == PXL_U8)
            row[x * channels + (size_t)c] = (uint8_t)value;
        else
            ((uint16_t *)row)[x * channels + (size_t)c] = (uint16_t)value;
    }
}

static pixcl_status read_stored(const struct decoder *d, uint64_t start, int bits, int y,
                                pixcl_error *err)
{
    const size_t size = pxl_dib_row_size(d->width, bits);
    return pxl_input_read(d->cursor.input, start + (uint64_t)y * size, d->stored, size, err);
}

static pixcl_status read_row(const struct decoder *d, int y, uint8_t *row, pixcl_error *err)
{
    const struct pxl_dib *dib = &d->dib;
    if (pxl_dib_has_runs(dib)) {
        paint_indexes(d, d->stored + (size_t)y * (size_t)d->width, 8, row);
        return PIXCL_OK;
    }
    TRY(read_stored(d, dib->pixels, dib->bits, y, err));
    if (dib->bits <= 8)
        paint_indexes(d, d->stored, dib->bits, row);
    for (int c = 0; dib->bits > 8 && c < d->layout.channels; c++)
        paint_field(d, c, row);
    if (!dib->stencil)
        return PIXCL_OK;
    TRY(read_stored(d, dib->stencil, 1, y, err));
    const size_t size = pxl_pixel_size(d->layout), sample = d->layout.sample;
    for (int x = 0; x < d->width; x++)
        memset(row + (size_t)(x + 1) * size - sample,
               pxl_unpack_bits(d->stored, x, 1) ? 0 : UINT8_MAX, sample);
    return PIXCL_OK;
}

static pixcl_status start(struct decoder *d, pixcl_error *err)
{
    /* A field is read as a whole word. */
    d->stored = pxl_dib_has_runs(&d->dib)
                    ? calloc((size_t)d->height, (size_t)d->width)
                    : calloc(pxl_dib_row_size(d->width, d->dib.bits) + sizeof(uint32_t), 1);
    if (!d->stored)
        return pxl_out_of_memory(err);
    d->cursor.offset = d->dib.pixels;
    return pxl_dib_has_runs(&d->dib) ? decode_runs(d, err) : PIXCL_OK;
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct decoder *d = (struct decoder *)reader;
    if (!d->stored)
        TRY(start(d, err));
    for (int i = 0; i < count; i++, d->next_row++, rows += stride)
        TRY(read_row(d, d->dib.is_top_down ? d->next_row : d->height - 1 - d->next_row, rows, err));
    return PIXCL_OK;
}

static void close_decoder(struct pxl_reader *reader)
{
    struct decoder *d = (struct decoder *)reader;
    pxl_cursor_close(&d->cursor);
    free(d->stored);
    free(d);
}

static struct pxl_layout layout_of(const struct pxl_dib *dib)
{
    struct pxl_layout layout = {PXL_U8, dib->stencil || dib->masks[PXL_A] ? 4
                                        : dib->is_gray                    ? 1
                                                                          : 3};
    for (int c = PXL_R; c <= PXL_A; c++)
        layout.sample = __builtin_popcount(dib->masks[c]) > 8 ? PXL_U16 : layout.sample;
    return layout;
}

pixcl_status pxl_dib_decode(const struct pxl_decoding *decoding, struct pxl_dib_place place,
                            struct pxl_header *header, struct pxl_reader **reader, pixcl_error *err)
{
    struct decoder *d = malloc(sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    *d = (struct decoder){{read_rows, close_decoder}, {decoding->input}};
    *reader = &d->reader;
    TRY(pxl_dib_read_header(decoding->input, place, &d->dib, decoding->only_header ? header : NULL,
                            err));
    header->width = d->dib.width;
    header->height = d->dib.height;
    header->layout = d->layout = layout_of(&d->dib);
    d->width = (int)header->width;
    d->height = (int)header->height;
    return PIXCL_OK;
}
