/* Reading PNG through libpng. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "codecs/png/format.h"

struct decoder {
    struct pxl_reader reader;
    png_structp png;
    png_infop info;
    pixcl_error error;
    bool out_of_memory;
    struct pxl_input *frame; /* as a file of its own, or NULL */
    struct pxl_cursor cursor;
    struct pxl_pixels whole; /* its data is set only for an interlaced picture */
    int next_row;
};

static void on_error(png_structp png, const char *message)
{
    struct decoder *d = png_get_error_ptr(png);
    if (d->out_of_memory)
        (void)pxl_out_of_memory(&d->error);
    else
        pxl_error_set(&d->error, PIXCL_ERR_FORMAT, "bad PNG: %s", message);
    png_longjmp(png, 1);
}

/* libpng goes on without a damaged tRNS, and then what was transparent shows. */
static void on_warning(png_structp png, const char *message)
{
    struct decoder *d = png_get_error_ptr(png);
    if (d->info && strncmp(message, "tRNS", 4) == 0 &&
        !(png_get_color_type(png, d->info) & PNG_COLOR_MASK_ALPHA) &&
        !png_get_valid(png, d->info, PNG_INFO_tRNS))
        on_error(png, message);
}

static void *allocate(png_structp png, size_t size)
{
    void *memory = malloc(size);
    ((struct decoder *)png_get_mem_ptr(png))->out_of_memory |= !memory;
    return memory;
}

static void deallocate(png_structp png, void *memory)
{
    (void)png;
    free(memory);
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    struct decoder *d = png_get_io_ptr(png);
    if (pxl_cursor_read(&d->cursor, bytes, size, &d->error) != PIXCL_OK)
        png_longjmp(png, 1);
}

static pixcl_status start(struct decoder *d, pixcl_error *err)
{
    png_set_expand(d->png);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(d->png);
    const int passes = png_set_interlace_handling(d->png);
    png_read_update_info(d->png, d->info);
    if (passes == 1)
        return PIXCL_OK;
    d->whole = pxl_pixels_alloc(d->whole.layout, d->whole.rect, 0);
    if (!d->whole.data)
        return pxl_out_of_memory(err);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < d->whole.rect.y1; y++)
            png_read_row(d->png, pxl_pixel_at(&d->whole, 0, y), NULL);
    return PIXCL_OK;
}

static pixcl_status decode_rows(struct decoder *d, uint8_t *rows, size_t stride, int count,
                                pixcl_error *err)
{
    if (d->next_row == 0)
        TRY(start(d, err));
    for (int y = 0; y < count; y++, d->next_row++, rows += stride) {
        if (d->whole.data)
            memcpy(rows, pxl_pixel_at(&d->whole, 0, d->next_row),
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
    pxl_input_release(d->frame);
    free(d->whole.data);
    free(d);
}

static pixcl_status read_info(struct decoder *d, pixcl_error *err)
{
    d->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, d, on_error, on_warning, d, allocate,
                                      deallocate);
    d->info = png_create_info_struct(d->png);
    if (!d->info)
        return pxl_out_of_memory(err);
    if (setjmp(png_jmpbuf(d->png)))
        return pxl_error_copy(err, &d->error);
    png_set_read_fn(d->png, d, read_bytes);
    png_set_user_limits(d->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(d->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(d->png, d->info);
    return d->out_of_memory ? pxl_out_of_memory(err) : PIXCL_OK;
}

static pixcl_status open_frame(struct decoder *d, const struct pxl_page *frame, pixcl_error *err)
{
    struct pxl_blob file = {0};
    pixcl_status status = pxl_png_frame_file(d->cursor.input, frame, &file, err);
    if (status == PIXCL_OK)
        status = pxl_input_copy(file.bytes, file.size, &d->frame, err);
    pxl_blob_clear(&file);
    d->cursor.input = d->frame;
    return status;
}

pixcl_status pxl_decode_png(const struct pxl_decoding *decoding, struct pxl_header *header,
                            struct pxl_reader **reader, pixcl_error *err)
{
    struct decoder *d = malloc(sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    *d = (struct decoder){{read_rows, close_decoder}, .cursor = {decoding->input}};
    *reader = &d->reader;
    if (decoding->page && decoding->page->offset)
        TRY(open_frame(d, decoding->page, err));
    TRY(read_info(d, err));

    const int type = png_get_color_type(d->png, d->info), bits = png_get_bit_depth(d->png, d->info);
    const bool keyed = png_get_valid(d->png, d->info, PNG_INFO_tRNS);
    header->width = png_get_image_width(d->png, d->info);
    header->height = png_get_image_height(d->png, d->info);
    header->layout.sample = bits == 16 ? PXL_U16 : PXL_U8;
    header->layout.channels =
        (type & PNG_COLOR_MASK_COLOR ? 3 : 1) + (keyed || type & PNG_COLOR_MASK_ALPHA);
    d->whole.layout = header->layout;
    d->whole.rect = pxl_rect_sized((int)header->width, (int)header->height);
    header->tags.bits = bits < 8 ? bits : 0;
    header->tags.paletted = type == PNG_COLOR_TYPE_PALETTE;
    header->tags.interlaced = png_get_interlace_type(d->png, d->info) != PNG_INTERLACE_NONE;
    if (decoding->only_header)
        return pxl_png_read_tags(decoding->input, header, err);
    if (d->frame || keyed || bits < 8 || header->tags.paletted || header->tags.interlaced)
        return PIXCL_OK;

    const uint64_t first_idat = d->cursor.offset - PXL_PNG_HEAD_BYTES;
    close_decoder(*reader);
    *reader = NULL;
    return pxl_png_open_rows(decoding, first_idat, header, reader, err);
}
