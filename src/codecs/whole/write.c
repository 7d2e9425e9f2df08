#include "codecs/whole/write.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "codecs/whole/samples.h"

struct encoder {
    struct pxl_encoder base;
    const struct pxl_encoding *encoding;
    struct pxl_whole_book *book;
    bool owns_book;
    struct pxl_pixels pixels;
    int next_row;
};

static void row_to_rgba(uint8_t *to, enum pxl_sample sample, const uint8_t *from,
                        struct pxl_layout layout, int width)
{
    const bool has_alpha = layout.channels % 2 == 0;
    for (int x = 0; x < width; x++, from += pxl_pixel_size(layout)) {
        for (int c = 0; c < 3; c++)
            pxl_put_share(to, 4 * x + c, sample,
                          pxl_share_at(from, layout.channels < 3 ? 0 : c, layout.sample));
        pxl_put_share(to, 4 * x + 3, sample,
                      has_alpha ? pxl_share_at(from, layout.channels - 1, layout.sample) : 1);
    }
}

static pixcl_status hand_over(struct encoder *e, pixcl_error *err)
{
    struct pxl_whole_book *book = e->book;
    pixcl_status status = book->take(book, e->encoding, &e->pixels, err);
    book->count++;
    if (status == PIXCL_OK && e->owns_book)
        status = book->book.finish(&book->book, err);
    return pxl_is_cancelled() ? pxl_cancelled(err) : status;
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    const struct pxl_layout given = e->encoding->layout, kept = e->pixels.layout;
    for (int y = 0; y < count; y++, rows += stride) {
        uint8_t *to = pxl_pixel_at(&e->pixels, 0, e->next_row++);
        if (given.sample == kept.sample && given.channels == kept.channels)
            memcpy(to, rows, e->pixels.stride);
        else
            row_to_rgba(to, kept.sample, rows, given, e->encoding->width);
    }
    return e->next_row == e->encoding->height ? hand_over(e, err) : PIXCL_OK;
}

static void close_encoder(struct pxl_encoder *encoder)
{
    struct encoder *e = (struct encoder *)encoder;
    if (e->owns_book)
        e->book->book.close(&e->book->book);
    pxl_pixels_free(&e->pixels);
    free(e);
}

pixcl_status pxl_add_whole(struct pxl_book *book, const struct pxl_encoding *encoding,
                           struct pxl_encoder **encoder, pixcl_error *err)
{
    struct pxl_whole_book *whole = (struct pxl_whole_book *)book;
    if (whole->count == 0)
        whole->sample = encoding->layout.sample;
    struct pxl_pixels pixels =
        pxl_pixels_alloc(whole->animates ? (struct pxl_layout){whole->sample, 4} : encoding->layout,
                         pxl_rect_sized(encoding->width, encoding->height), 0);
    struct encoder *e = pixels.data ? malloc(sizeof *e) : NULL;
    if (!e) {
        pxl_pixels_free(&pixels);
        return pxl_out_of_memory(err);
    }
    *e = (struct encoder){{{write_rows}, close_encoder}, encoding, whole, .pixels = pixels};
    *encoder = &e->base;
    return PIXCL_OK;
}

pixcl_status pxl_encode_whole(pxl_open_book_fn *open_book, const struct pxl_encoding *encoding,
                              struct pxl_encoder **encoder, pixcl_error *err)
{
    struct pxl_book *book = NULL;
    pixcl_status status = open_book(encoding->output, &book, err);
    if (status == PIXCL_OK) {
        ((struct pxl_whole_book *)book)->animates = false;
        status = pxl_add_whole(book, encoding, encoder, err);
    }
    if (status == PIXCL_OK)
        ((struct encoder *)*encoder)->owns_book = true;
    else if (book)
        book->close(book);
    return status;
}
