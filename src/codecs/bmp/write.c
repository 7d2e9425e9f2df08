/* Writing a bitmap, in the fewest bits that hold it. Its rows are stored from the bottom, so all
 * are put aside first. */
#include <math.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "codecs/bmp/dib.h"
#include "codecs/census.h"

struct writer {
    struct pxl_census *census;
    const struct pxl_dib_style *style;
    int bits, color_count;
    enum pxl_dib_method method;
    uint64_t pixel_bytes;
    uint8_t *indexes, *line; /* for one row */
};

/* A palette has no alpha, but an icon's stencil can make some of its colours clear. */
static bool fits_palette(const struct writer *w)
{
    const struct pxl_palette *palette = &w->census->palette;
    for (int i = 0; i < palette->count; i++) {
        const int alpha = pxl_alpha(palette->colors[i]);
        if (alpha != UINT8_MAX && !(alpha == 0 && w->style->is_icon))
            return false;
    }
    return w->census->most_colors > 0;
}

static void choose_form(struct writer *w)
{
    const struct pxl_dib_style *style = w->style;
    const int count = w->census->palette.count;
    if (fits_palette(w)) {
        pxl_palette_sort(&w->census->palette);
        w->bits = count <= 2 ? 1 : count <= 16 ? 4 : 8;
        w->color_count =
            style->is_icon || style->header_size == PXL_DIB_CORE ? 1 << w->bits : PXL_MAX(count, 2);
    } else if (w->census->layout.channels == 4 &&
               (style->is_icon || style->header_size == PXL_DIB_V5)) {
        w->bits = 32;
        w->method = style->is_icon ? PXL_DIB_PLAIN : PXL_DIB_FIELDS;
    } else {
        w->bits = 24;
    }
    w->pixel_bytes = pxl_dib_row_size(w->census->width, w->bits) * (uint64_t)w->census->height;
}

static int run_at(const uint8_t *indexes, int left)
{
    int length = 1;
    while (length < PXL_MIN(left, UINT8_MAX) && indexes[length] == *indexes)
        length++;
    return length;
}

/* Returns the size of the line, which is at most two bytes a pixel and two more. */
static size_t code_runs(const struct writer *w, bool is_last)
{
    enum { LEAST_ALONE = 3, LEAST_RUN = 4 };
    uint8_t *next = w->line;
    const uint8_t *at = w->indexes;
    for (int left = w->census->width, count; left > 0; left -= count, at += count) {
        count = 0;
        while (count < PXL_MIN(left, UINT8_MAX - 1) && run_at(at + count, left - count) < LEAST_RUN)
            count++;
        if (count < LEAST_ALONE) {
            count = run_at(at, left);
            *next++ = (uint8_t)count;
            *next++ = *at;
        } else {
            *next++ = 0;
            *next++ = (uint8_t)count;
            memcpy(next, at, (size_t)count);
            next[count] = 0;
            next += count + count % 2;
        }
    }
    *next++ = 0;
    *next++ = is_last ? PXL_RLE_END : PXL_RLE_END_OF_ROW;
    return (size_t)(next - w->line);
}

static void put_colors(uint8_t *to, const uint32_t *colors, int count, int size)
{
    for (int i = 0; i < count; i++)
        for (int c = 0; c < size; c++)
            *to++ = pxl_channel(colors[i], c == PXL_A ? c : PXL_B - c);
}

/* Fills the line with a row, or with its stencil. */
static pixcl_status code_row(const struct writer *w, int y, bool is_stencil, size_t *size,
                             pixcl_error *err)
{
    const int width = w->census->width, bits = is_stencil ? 1 : w->bits;
    const uint32_t *colors;
    TRY(pxl_census_colors(w->census, y, &colors, err));
    *size = pxl_dib_row_size(width, bits);
    memset(w->line, 0, *size);
    for (int x = 0; is_stencil && x < width; x++)
        w->indexes[x] = pxl_alpha(colors[x]) == 0;
    if (!is_stencil && bits <= 8)
        pxl_palette_index(&w->census->palette, colors, (size_t)width, w->indexes);
    if (w->method == PXL_DIB_RLE8)
        *size = code_runs(w, y == 0);
    else if (bits <= 8)
        pxl_pack_bits(w->line, w->indexes, width, bits);
    else
        put_colors(w->line, colors, width, bits / 8);
    return PIXCL_OK;
}

/* Fewer readers know runs, so those must save a twentieth. */
static pixcl_status try_runs(struct writer *w, pixcl_error *err)
{
    struct writer runs = *w;
    runs.method = PXL_DIB_RLE8;
    runs.pixel_bytes = 0;
    for (int y = 0; y < w->census->height; y++) {
        size_t size;
        TRY(code_row(&runs, y, false, &size, err));
        runs.pixel_bytes += size;
    }
    if (runs.pixel_bytes < w->pixel_bytes - w->pixel_bytes / 20)
        *w = runs;
    return PIXCL_OK;
}

/* Returns the place after the numbers. */
static uint8_t *put_numbers(uint8_t *at, int size, const uint64_t *numbers, int count)
{
    for (int i = 0; i < count; i++, at += size)
        pxl_put_number(at, size, false, numbers[i]);
    return at;
}

#define PUT(at, size, ...) \
    put_numbers(at, size, (uint64_t[]){__VA_ARGS__}, COUNT(((uint64_t[]){__VA_ARGS__})))

static uint64_t per_metre(double dpi)
{
    return (uint64_t)lround(dpi / 0.0254);
}

static void fill_header(const struct writer *w, uint8_t *at)
{
    enum { SRGB = 0x73524742, INTENT_OFFSET = 108, PERCEPTUAL = 4 };
    const struct pxl_dib_style *style = w->style;
    const uint64_t height = (uint64_t)w->census->height * (style->is_icon ? 2 : 1);
    uint8_t *next = PUT(at, 4, (uint64_t)style->header_size);
    next =
        PUT(next, style->header_size == PXL_DIB_CORE ? 2 : 4, (uint64_t)w->census->width, height);
    next = PUT(next, 2, 1, (uint64_t)w->bits);
    if (style->header_size >= PXL_DIB_INFO)
        next = PUT(next, 4, w->method, w->pixel_bytes, per_metre(style->x_dpi),
                   per_metre(style->y_dpi), (uint64_t)w->color_count, 0);
    if (style->header_size == PXL_DIB_V5) {
        PUT(next, 4, 0xff0000, 0xff00, 0xff, 0xff000000, SRGB);
        at[INTENT_OFFSET] = PERCEPTUAL;
    }
}

static pixcl_status write_head(const struct writer *w, struct pxl_output *output, pixcl_error *err)
{
    uint8_t bytes[PXL_BMP_FILE_BYTES + PXL_DIB_V5 + 4 * PXL_MAX_COLORS] = "BM";
    uint8_t *header = bytes + PXL_BMP_FILE_BYTES, *next = header + w->style->header_size;
    fill_header(w, header);
    const struct pxl_palette *palette = &w->census->palette;
    for (int i = 0; i < w->color_count; i++, next += w->style->header_size == PXL_DIB_CORE ? 3 : 4)
        if (i < palette->count && pxl_alpha(palette->colors[i])) /* under a stencil, it is black */
            put_colors(next, &palette->colors[i], 1, 3);
    const uint64_t start = (uint64_t)(next - bytes);
    if (start + w->pixel_bytes > UINT32_MAX)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "the picture is past BMP's limit of 4 GiB");
    PUT(bytes + 2, 4, start + w->pixel_bytes, 0, start);
    const uint8_t *first = w->style->is_icon ? header : bytes;
    return pxl_output_write(output, first, (size_t)(next - first), err);
}

static pixcl_status write_all(struct writer *w, struct pxl_output *output, pixcl_error *err)
{
    choose_form(w);
    if (w->bits == 8 && w->style->may_have_runs && w->style->header_size != PXL_DIB_CORE)
        TRY(try_runs(w, err));
    TRY(write_head(w, output, err));
    for (int is_stencil = 0; is_stencil <= w->style->is_icon; is_stencil++)
        for (int y = w->census->height - 1; y >= 0; y--) {
            size_t size;
            TRY(code_row(w, y, is_stencil, &size, err));
            TRY(pxl_output_write(output, w->line, size, err));
        }
    return PIXCL_OK;
}

struct encoder {
    struct pxl_encoder base;
    struct pxl_output *output;
    struct pxl_dib_style style;
    struct pxl_census census;
};

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    for (int y = 0; y < count; y++, rows += stride)
        TRY(pxl_census_add(&e->census, rows, err));
    if (e->census.row_count < e->census.height)
        return PIXCL_OK;
    const size_t width = (size_t)e->census.width;
    struct writer w = {&e->census, &e->style, .indexes = malloc(width),
                       .line = malloc(4 * width + 4)};
    const pixcl_status status =
        w.indexes && w.line ? write_all(&w, e->output, err) : pxl_out_of_memory(err);
    free(w.indexes);
    free(w.line);
    return status;
}

static void close_encoder(struct pxl_encoder *encoder)
{
    pxl_census_free(&((struct encoder *)encoder)->census);
    free(encoder);
}

pixcl_status pxl_dib_encode(const struct pxl_encoding *encoding, struct pxl_dib_style style,
                            struct pxl_encoder **encoder, pixcl_error *err)
{
    if (style.header_size == PXL_DIB_CORE &&
        PXL_MAX(encoding->width, encoding->height) > UINT16_MAX)
        return pxl_fail(err, PIXCL_ERR_LIMIT,
                        "the picture is past BMP2's limit of %d pixels a side", UINT16_MAX);
    struct encoder *e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    *e = (struct encoder){{{write_rows}, close_encoder},
                          encoding->output,
                          style,
                          {encoding->layout, encoding->width, encoding->height,
                           encoding->true_color ? 0 : PXL_MAX_COLORS}};
    *encoder = &e->base;
    return PIXCL_OK;
}
