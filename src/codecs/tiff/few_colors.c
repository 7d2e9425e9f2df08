#include "codecs/tiff/few_colors.h"

#include <stdlib.h>

#include "codecs/tiff/form.h"
#include "codecs/tiff/write.h"
#include "color/palette.h"

enum { MOST_HELD_PIXELS = 1 << 26, BYTES_A_COLOR = 6 };

struct counter {
    struct pxl_encoder base;
    struct pxl_tiff_chain *chain;
    struct pxl_encoding encoding;
    struct pxl_encoder *page; /* once it is known how the page is stored */

    uint8_t *indices;
    int rows;
    uint32_t *row;
    struct pxl_palette palette;
    uint8_t triples[3 * PXL_MAX_COLORS];
};

bool pxl_tiff_may_have_few_colors(const struct pxl_encoding *encoding)
{
    const struct pxl_tiff_settings *settings = encoding->settings;
    const struct pxl_tags *tags = encoding->tags;
    const bool was_narrow = tags->paletted || (tags->bits && tags->bits < 8);
    const bool may = encoding->layout.channels == 1
                         ? was_narrow && !settings->depth
                         : encoding->layout.channels > 2 && (was_narrow || encoding->bits);
    struct pxl_tiff_form form;
    return may && !encoding->inks && !encoding->palette &&
           (int64_t)encoding->width * encoding->height <= MOST_HELD_PIXELS &&
           pxl_tiff_choose_form(encoding, &form, NULL) == PIXCL_OK && form.bits == 8 &&
           !pxl_tiff_is_lossy(&form);
}

/* Returns false if a palette cannot hold the row. */
static bool hold_row(struct counter *c, const uint8_t *samples)
{
    const size_t width = (size_t)c->encoding.width;
    const int known = c->palette.count;
    pxl_pack_row(c->row, samples, c->encoding.layout.channels, c->encoding.width);
    bool fits = pxl_palette_collect(&c->palette, c->row, width);
    for (int i = known; i < c->palette.count; i++)
        fits &= pxl_alpha(c->palette.colors[i]) == UINT8_MAX;
    if (fits)
        pxl_palette_index(&c->palette, c->row, width, c->indices + (size_t)c->rows++ * width);
    return fits;
}

static pixcl_status open_page(struct counter *c, pixcl_error *err)
{
    struct pxl_encoder *page = NULL;
    const pixcl_status status = pxl_tiff_write_page(c->chain, &c->encoding, &page, err);
    c->page = page;
    return status;
}

/* Opens the page, and gives it the rows that are held as they came. */
static pixcl_status write_pixels(struct counter *c, pixcl_error *err)
{
    const size_t channels = (size_t)c->encoding.layout.channels, width = (size_t)c->encoding.width;
    uint8_t *row = (uint8_t *)c->row;
    TRY(open_page(c, err));
    for (size_t y = 0; y < (size_t)c->rows; y++) {
        for (size_t x = 0; x < width; x++) /* the next pixel replaces any spare bytes */
            memcpy(row + x * channels, &c->palette.colors[c->indices[y * width + x]],
                   sizeof *c->row);
        TRY(c->page->writer.write(&c->page->writer, row, 0, 1, err));
    }
    return PIXCL_OK;
}

/* The fewest bits that have a level for each grey, or an index for each colour. */
static int fewest_bits(const struct counter *c)
{
    const bool is_gray = c->encoding.layout.channels == 1;
    int bits = 1;
    for (int i = 0; i < c->palette.count; i++)
        while (is_gray ? pxl_channel(c->palette.colors[i], 0) % (UINT8_MAX / ((1 << bits) - 1))
                       : i >> bits)
            bits *= 2;
    return bits;
}

static pixcl_status write_whole(struct counter *c, pixcl_error *err)
{
    struct pxl_encoding *encoding = &c->encoding;
    const int bits = fewest_bits(c);
    encoding->bits = bits % 8;
    if (encoding->layout.channels == 1 || 2 * encoding->width * c->rows < BYTES_A_COLOR << bits)
        return write_pixels(c, err);
    encoding->layout.channels = 1;
    for (int i = 0; i < COUNT(c->triples); i++)
        c->triples[i] = pxl_channel(c->palette.colors[i / 3], i % 3);
    encoding->palette = c->triples;
    TRY(open_page(c, err));
    return c->page->writer.write(&c->page->writer, c->indices, (size_t)encoding->width, c->rows,
                                 err);
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct counter *c = (struct counter *)writer;
    for (; !c->page && count && hold_row(c, rows); count--)
        rows += stride;
    if (!count)
        return c->rows == c->encoding.height ? write_whole(c, err) : PIXCL_OK;
    if (!c->page)
        TRY(write_pixels(c, err));
    return c->page->writer.write(&c->page->writer, rows, stride, count, err);
}

static void close_counter(struct pxl_encoder *encoder)
{
    struct counter *c = (struct counter *)encoder;
    if (c->page)
        c->page->close(c->page);
    free(c->indices);
    free(c->row);
    free(c);
}

pixcl_status pxl_tiff_count_colors(struct pxl_tiff_chain *chain,
                                   const struct pxl_encoding *encoding,
                                   struct pxl_encoder **encoder, pixcl_error *err)
{
    struct counter *c = malloc(sizeof *c);
    if (!c)
        return pxl_out_of_memory(err);
    *c = (struct counter){{{write_rows}, close_counter},
                          chain,
                          *encoding,
                          .row = calloc((size_t)encoding->width, sizeof *c->row),
                          .indices = malloc((size_t)encoding->width * (size_t)encoding->height)};
    *encoder = &c->base;
    return c->indices && c->row ? PIXCL_OK : pxl_out_of_memory(err);
}
