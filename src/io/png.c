/* PNG, through libpng. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "io/codec.h"

static void on_error(png_structp png, const char *message)
{
    pixcl_error *error = png_get_error_ptr(png);
    if (error->status == PIXCL_OK)
        pxl_error_set(error, PIXCL_ERR_FORMAT, "bad PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png, (void)message;
}

struct decoder {
    struct pxl_reader reader;
    png_structp png;
    png_infop info;
    pixcl_error error;
    struct pxl_cursor cursor;
    struct pxl_pixels whole; /* of an interlaced picture */
    int passes, next_row;
};

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    struct decoder *d = png_get_io_ptr(png);
    if (pxl_cursor_read(&d->cursor, bytes, size, &d->error) != PIXCL_OK)
        png_longjmp(png, 1);
}

static pixcl_status decode_rows(struct decoder *d, uint8_t *rows, size_t stride, int count,
                                pixcl_error *err)
{
    if (d->passes > 1 && !d->whole.data) {
        d->whole = pxl_pixels_alloc(d->whole.layout, d->whole.rect, 0);
        if (!d->whole.data)
            return pxl_out_of_memory(err);
        for (int pass = 0; pass < d->passes; pass++)
            for (int y = 0; y < d->whole.rect.y1; y++)
                png_read_row(d->png, pxl_pixel_at(&d->whole, 0, y), NULL);
    }
    for (int y = 0; y < count; y++, rows += stride) {
        if (d->whole.data)
            memcpy(rows, pxl_pixel_at(&d->whole, 0, d->next_row++),
                   png_get_rowbytes(d->png, d->info));
        else
            png_read_row(d->png, rows, NULL);
    }
    return PIXCL_OK;
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct decoder *d = (struct decoder *)reader;
    if (setjmp(png_jmpbuf(d->png)))
        return pxl_error_copy(err, &d->error);
    return decode_rows(d, rows, stride, count, err);
}

static void close_decoder(struct pxl_reader *reader)
{
    struct decoder *d = (struct decoder *)reader;
    png_destroy_read_struct(&d->png, &d->info, NULL);
    pxl_cursor_close(&d->cursor);
    free(d->whole.data);
    free(d);
}

pixcl_status pxl_decode_png(const struct pxl_decoding *decoding, struct pxl_header *header,
                            struct pxl_reader **reader, pixcl_error *err)
{
    struct decoder *const d = malloc(sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    *d = (struct decoder){{read_rows, close_decoder}, .cursor = {decoding->input}};
    *reader = &d->reader;
    d->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &d->error, on_error, on_warning);
    d->info = png_create_info_struct(d->png);
    if (!d->info)
        return pxl_out_of_memory(err);
    if (setjmp(png_jmpbuf(d->png)))
        return pxl_error_copy(err, &d->error);
    png_set_read_fn(d->png, d, read_bytes);
    png_read_info(d->png, d->info);
    png_set_expand(d->png);
    png_set_swap(d->png);
    d->passes = png_set_interlace_handling(d->png);
    png_read_update_info(d->png, d->info);
    header->width = png_get_image_width(d->png, d->info);
    header->height = png_get_image_height(d->png, d->info);
    header->layout = (struct pxl_layout){png_get_bit_depth(d->png, d->info) / 8,
                                         png_get_channels(d->png, d->info)};
    d->whole.layout = header->layout;
    d->whole.rect = pxl_rect_sized((int)header->width, (int)header->height);
    return PIXCL_OK;
}

struct encoder {
    struct pxl_encoder base;
    png_structp png;
    png_infop info;
    pixcl_error error;
    struct pxl_output *output;
    int rows_left;
};

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    struct encoder *e = png_get_io_ptr(png);
    if (pxl_output_write(e->output, bytes, size, &e->error) != PIXCL_OK)
        png_longjmp(png, 1);
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    if (setjmp(png_jmpbuf(e->png)))
        return pxl_error_copy(err, &e->error);
    for (int y = 0; y < count; y++)
        png_write_row(e->png, rows + (size_t)y * stride);
    if ((e->rows_left -= count) == 0)
        png_write_end(e->png, NULL);
    return PIXCL_OK;
}

static void close_encoder(struct pxl_encoder *encoder)
{
    struct encoder *e = (struct encoder *)encoder;
    png_destroy_write_struct(&e->png, &e->info);
    free(e);
}

pixcl_status pxl_encode_png(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                            pixcl_error *err)
{
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGBA};
    struct encoder *const e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    *e = (struct encoder){
        {{write_rows}, close_encoder}, .output = encoding->output, .rows_left = encoding->height};
    *encoder = &e->base;
    e->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &e->error, on_error, on_warning);
    e->info = png_create_info_struct(e->png);
    if (!e->info)
        return pxl_out_of_memory(err);
    if (setjmp(png_jmpbuf(e->png)))
        return pxl_error_copy(err, &e->error);
    png_set_write_fn(e->png, e, write_bytes, NULL);
    png_set_IHDR(e->png, e->info, (png_uint_32)encoding->width, (png_uint_32)encoding->height,
                 8 * (int)encoding->layout.sample, types[encoding->layout.channels - 1], 0, 0, 0);
    png_write_info(e->png, e->info);
    png_set_swap(e->png);
    return PIXCL_OK;
}
