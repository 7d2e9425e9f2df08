/* Writing a still PNG. The header says how the pixels are stored, so rows are put aside for as long
 * as a smaller form may turn out to hold them. For a photograph, that is a row or two. */
#include "codecs/png/write.h"

#include <stdlib.h>

enum {
    /* A small picture may be smaller still without a palette, so both are tried. */
    MOST_BYTES_TO_TRY = 1 << 18,
    /* Leaving out alpha gains too little to hold up a larger one. */
    MOST_BYTES_FOR_KEY = 16 << 20
};

struct encoder {
    struct pxl_encoder base;
    const struct pxl_encoding *encoding;
    int storage, next_row;
    struct pxl_census census;
    struct pxl_palette palette; /* if it is not the census's */
    uint8_t *indexes;           /* of a picture that was quantised, or NULL */

    struct pxl_png_form form;
    struct pxl_png_stream stream;
    struct pxl_png_pass *pass;
};

/* The pixels of one pass: where the first is, and how far apart they are. */
struct grid {
    int x, y, across, down;
};

static uint64_t byte_count(const struct pxl_encoding *encoding)
{
    return (uint64_t)encoding->width * (uint64_t)encoding->height *
           pxl_pixel_size(encoding->layout);
}

static void close_file(struct encoder *e)
{
    pxl_png_pass_close(e->pass);
    pxl_png_file_close(e->stream.file);
    e->pass = NULL;
    e->stream.file = NULL;
}

static pixcl_status open_file(struct encoder *e, struct pxl_output *output, pixcl_error *err)
{
    struct pxl_encoding encoding = *e->encoding;
    encoding.output = output;
    close_file(e);
    e->stream = pxl_png_stream_of(&encoding, &e->form);
    return pxl_png_file_open(&encoding, &e->form, &e->stream.file, err);
}

static int width_of(const struct encoder *e, struct grid grid)
{
    return pxl_ceil_div(e->encoding->width - grid.x, grid.across);
}

static int height_of(const struct encoder *e, struct grid grid)
{
    return pxl_ceil_div(e->encoding->height - grid.y, grid.down);
}

static pixcl_status put_row(struct encoder *e, struct grid grid, const uint8_t *row,
                            pixcl_error *err)
{
    const struct pxl_layout layout =
        e->indexes ? (struct pxl_layout){PXL_U8, 1} : e->encoding->layout;
    pxl_png_pack(&e->form, pxl_png_pass_row(e->pass), row + (size_t)grid.x * pxl_pixel_size(layout),
                 layout, grid.across, width_of(e, grid));
    return pxl_png_pass_advance(e->pass, err);
}

/* Opens a pass, and gives it those of its rows that were put aside. */
static pixcl_status start_pass(struct encoder *e, struct grid grid, bool is_last, pixcl_error *err)
{
    pxl_png_pass_close(e->pass);
    TRY(pxl_png_pass_open(&e->stream, pxl_png_row_size(&e->form, width_of(e, grid)),
                          height_of(e, grid), is_last, &e->pass, err));
    for (int y = grid.y; y < e->census.row_count; y += grid.down) {
        const uint8_t *row =
            e->indexes ? e->indexes + (size_t)y * (size_t)e->encoding->width : NULL;
        if (!row)
            TRY(pxl_census_row(&e->census, y, &row, err));
        TRY(put_row(e, grid, row, err));
    }
    return PIXCL_OK;
}

static const struct grid all_pixels = {0, 0, 1, 1};

static pixcl_status write_whole(struct encoder *e, struct pxl_output *output, pixcl_error *err)
{
    static const struct grid adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                        {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    struct grid grids[COUNT(adam7)];
    int count = 0;
    if (!e->form.is_interlaced)
        grids[count++] = all_pixels;
    for (int i = 0; e->form.is_interlaced && i < COUNT(adam7); i++)
        if (width_of(e, adam7[i]) > 0 && height_of(e, adam7[i]) > 0)
            grids[count++] = adam7[i];
    TRY(open_file(e, output, err));
    for (int i = 0; i < count; i++)
        TRY(start_pass(e, grids[i], i == count - 1, err));
    return pxl_png_write_chunk(e->stream.file, "IEND", "", 0, err);
}

/* The plain form is kept unless the encoder's saves a twentieth, since it asks less of readers. */
static pixcl_status write_smaller(struct encoder *e, struct pxl_png_form plain, pixcl_error *err)
{
    struct pxl_output files[2] = {PXL_OUTPUT_TO_MEMORY, PXL_OUTPUT_TO_MEMORY};
    pixcl_status status = write_whole(e, &files[0], err);
    e->form = plain;
    if (status == PIXCL_OK)
        status = write_whole(e, &files[1], err);
    const struct pxl_output *best =
        &files[files[0].length > files[1].length - files[1].length / 20];
    if (status == PIXCL_OK)
        status = pxl_output_write(e->encoding->output, best->bytes, best->length, err);
    pxl_output_close(&files[0]);
    pxl_output_close(&files[1]);
    return status;
}

static pixcl_status gather(struct encoder *e, uint32_t *pixels, pixcl_error *err)
{
    for (int y = 0; y < e->encoding->height; y++) {
        const uint32_t *colors;
        TRY(pxl_census_colors(&e->census, y, &colors, err));
        for (int x = 0; x < e->encoding->width; x++)
            *pixels++ =
                e->storage & PXL_STORE_CUT_ALPHA ? pxl_with_cut_alpha(colors[x]) : colors[x];
    }
    return PIXCL_OK;
}

static pixcl_status quantize(struct encoder *e, pixcl_error *err)
{
    const struct pxl_encoding *encoding = e->encoding;
    const struct pxl_png_settings *settings = encoding->settings;
    const int bits = e->storage & PXL_STORE_8_BITS ? 8 : PXL_MIN(settings->bits, 8);
    const size_t count = (size_t)encoding->width * (size_t)encoding->height;
    uint32_t *pixels = malloc(count * sizeof *pixels);
    e->indexes = malloc(count);
    pixcl_status status = pixels && e->indexes ? gather(e, pixels, err) : pxl_out_of_memory(err);
    if (status == PIXCL_OK)
        status = pxl_quantize_pixels(pixels, encoding->width, encoding->height,
                                     (struct pxl_color_budget){bits ? 1 << bits : PXL_MAX_COLORS},
                                     settings->dither, &e->palette, e->indexes, err);
    free(pixels);
    e->form = (struct pxl_png_form){1, bits ? bits : pxl_packed_index_bits(e->palette.count),
                                    &e->palette, .is_interlaced = e->form.is_interlaced};
    return status;
}

/* Once every row has been put aside. */
static pixcl_status finish(struct encoder *e, pixcl_error *err)
{
    const struct pxl_png_settings *settings = e->encoding->settings;
    const struct pxl_png_form plain = e->form;
    if (e->storage & PXL_STORE_PALETTE)
        TRY(quantize(e, err));
    else if (!plain.palette)
        TRY(pxl_png_reduce_form(&e->census, &e->form, err));
    if (settings->bits && !e->indexes)
        e->form.bits = PXL_MAX(e->form.bits, settings->bits);
    const bool has_choice = !e->storage && !settings->bits && e->form.channels < plain.channels;
    return has_choice && byte_count(e->encoding) <= MOST_BYTES_TO_TRY
               ? write_smaller(e, plain, err)
               : write_whole(e, e->encoding->output, err);
}

static pixcl_status write_row(struct encoder *e, const uint8_t *row, pixcl_error *err)
{
    const bool is_last = ++e->next_row == e->encoding->height;
    if (!e->pass && (e->census.most_colors || e->census.may_have_key || e->form.is_interlaced ||
                     e->storage & PXL_STORE_PALETTE)) {
        TRY(pxl_census_add(&e->census, row, err));
        return is_last ? finish(e, err) : PIXCL_OK;
    }
    if (!e->pass) {
        TRY(open_file(e, e->encoding->output, err));
        TRY(start_pass(e, all_pixels, true, err));
        pxl_census_free(&e->census);
    }
    TRY(put_row(e, all_pixels, row, err));
    return is_last ? pxl_png_write_chunk(e->stream.file, "IEND", "", 0, err) : PIXCL_OK;
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    for (int y = 0; y < count; y++, rows += stride)
        TRY(write_row((struct encoder *)writer, rows, err));
    return PIXCL_OK;
}

static void close_encoder(struct pxl_encoder *encoder)
{
    struct encoder *e = (struct encoder *)encoder;
    close_file(e);
    pxl_census_free(&e->census);
    free(e->indexes);
    free(e);
}

/* Says what the census is to look for. */
static void plan_census(struct encoder *e)
{
    const struct pxl_encoding *encoding = e->encoding;
    const struct pxl_png_settings *settings = encoding->settings;
    const int channels = encoding->layout.channels;
    if (e->form.bits != 8 || e->storage & (PXL_STORE_ALPHA | PXL_STORE_PALETTE) ||
        (encoding->true_color && !e->storage))
        return;
    /* Where no alpha channel is wanted, a key is the only way to keep any alpha. */
    e->census.may_have_key =
        channels % 2 == 0 && (e->storage || byte_count(encoding) <= MOST_BYTES_FOR_KEY);
    if (channels == 1)
        e->census.most_colors = settings->bits ? 0 : 1 << 4;
    else if (channels == 2 ? e->census.may_have_key : !e->storage)
        e->census.most_colors = PXL_MAX_COLORS;
}

static void take_palette(struct encoder *e, const uint8_t *triples)
{
    for (int i = 0; i < PXL_MAX_COLORS; i++, triples += 3)
        e->palette.colors[e->palette.count++] =
            pxl_pack(triples[0], triples[1], triples[2], UINT8_MAX);
    e->form = (struct pxl_png_form){1, 8, &e->palette, .is_interlaced = e->form.is_interlaced};
}

pixcl_status pxl_encode_png(const struct pxl_encoding *encoding, int storage,
                            struct pxl_encoder **encoder, pixcl_error *err)
{
    const struct pxl_png_settings *settings = encoding->settings;
    struct encoder *e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    *e = (struct encoder){{{write_rows}, close_encoder},
                          encoding,
                          storage,
                          .census = {encoding->layout, encoding->width, encoding->height},
                          .form = pxl_png_plain_form(encoding, storage)};
    *encoder = &e->base;
    if (encoding->palette) {
        take_palette(e, encoding->palette);
        return PIXCL_OK;
    }
    /* Only grey and a palette can have so few bits. */
    if (settings->bits && settings->bits < 8 && e->form.channels > 1) {
        if (storage && !(storage & PXL_STORE_PALETTE))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "that colour type cannot have %d-bit samples",
                            settings->bits);
        e->storage |= PXL_STORE_PALETTE;
    }
    plan_census(e);
    return PIXCL_OK;
}
