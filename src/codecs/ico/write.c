/* The directory comes first, so the entries wait in memory. Small ones are bitmaps, which every
 * reader knows, and large ones are PNG. */
#include "codecs/ico/write.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "codecs/bmp/dib.h"
#include "codecs/png/png.h"

enum { MOST_ENTRIES = 1024 };

struct entry {
    int width, height;
    size_t start; /* among the pictures */
    bool is_png;
};

struct book {
    struct pxl_book book;
    struct pxl_output *output;
    enum pxl_ico_kind kind;
    struct pxl_output pictures;
    struct pxl_encoding encoding; /* of the latest */
    int count;
    struct entry entries[MOST_ENTRIES];
};

static pixcl_status add(struct pxl_book *book, const struct pxl_encoding *encoding,
                        struct pxl_encoder **encoder, pixcl_error *err)
{
    static const struct pxl_tags no_tags;
    static const struct pxl_png_settings usual = PXL_USUAL_PNG_SETTINGS;
    struct book *b = (struct book *)book;
    if (b->count == MOST_ENTRIES)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "an icon is past the limit of %d pictures",
                        MOST_ENTRIES);
    const struct pxl_ico_settings *settings = encoding->settings;
    struct entry *entry = &b->entries[b->count++];
    *entry = (struct entry){encoding->width, encoding->height, b->pictures.length,
                            PXL_MAX(encoding->width, encoding->height) >= settings->png_side};
    b->encoding = *encoding;
    b->encoding.output = &b->pictures;
    b->encoding.tags = &no_tags;
    b->encoding.settings = &usual;
    b->encoding.page = (struct pxl_rect){0};
    return entry->is_png
               ? pxl_encode_png(&b->encoding, PXL_STORE_RGB | PXL_STORE_ALPHA, encoder, err)
               : pxl_dib_encode(&b->encoding, (struct pxl_dib_style){PXL_DIB_INFO, .is_icon = true},
                                encoder, err);
}

/* A cursor has its hot spot, here the corner, where an icon has its planes and bits. */
static pixcl_status write_entry(const struct book *b, int index, pixcl_error *err)
{
    enum { BITS_IN_BITMAP = 14 };
    const struct entry *entry = &b->entries[index];
    const size_t end = index + 1 < b->count ? entry[1].start : b->pictures.length;
    const int bits = entry->is_png ? 32 : b->pictures.bytes[entry->start + BITS_IN_BITMAP];
    uint8_t bytes[PXL_ICO_ENTRY_BYTES] = {entry->width > UINT8_MAX ? 0 : (uint8_t)entry->width,
                                          entry->height > UINT8_MAX ? 0 : (uint8_t)entry->height,
                                          bits < 8 ? (uint8_t)(1 << bits) : 0};
    if (b->kind == PXL_ICON) {
        bytes[4] = 1;
        bytes[6] = (uint8_t)bits;
    }
    pxl_put_number(bytes + 8, 4, false, end - entry->start);
    pxl_put_number(bytes + 12, 4, false,
                   PXL_ICO_HEAD_BYTES + (size_t)b->count * sizeof bytes + entry->start);
    return pxl_output_write(b->output, bytes, sizeof bytes, err);
}

static pixcl_status finish(struct pxl_book *book, pixcl_error *err)
{
    const struct book *b = (struct book *)book;
    uint8_t head[PXL_ICO_HEAD_BYTES] = {[2] = (uint8_t)b->kind};
    pxl_put_number(head + 4, 2, false, (uint64_t)b->count);
    TRY(pxl_output_write(b->output, head, sizeof head, err));
    for (int i = 0; i < b->count; i++)
        TRY(write_entry(b, i, err));
    return pxl_output_write(b->output, b->pictures.bytes, b->pictures.length, err);
}

static void close_book(struct pxl_book *book)
{
    pxl_output_close(&((struct book *)book)->pictures);
    free(book);
}

pixcl_status pxl_open_ico_book(struct pxl_output *output, enum pxl_ico_kind kind,
                               struct pxl_book **book, pixcl_error *err)
{
    struct book *b = malloc(sizeof *b);
    if (!b)
        return pxl_out_of_memory(err);
    *b = (struct book){{add, finish, close_book}, output, kind, PXL_OUTPUT_TO_MEMORY};
    *book = &b->book;
    return PIXCL_OK;
}

/* A single picture is a book too, which its last row finishes. */
struct single {
    struct pxl_encoder base, *page;
    struct pxl_book *book;
    int rows_left;
};

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct single *single = (struct single *)writer;
    TRY(single->page->writer.write(&single->page->writer, rows, stride, count, err));
    single->rows_left -= count;
    return single->rows_left ? PIXCL_OK : finish(single->book, err);
}

static void close_single(struct pxl_encoder *encoder)
{
    struct single *single = (struct single *)encoder;
    if (single->page)
        single->page->close(single->page);
    if (single->book)
        close_book(single->book);
    free(single);
}

pixcl_status pxl_encode_ico(const struct pxl_encoding *encoding, enum pxl_ico_kind kind,
                            struct pxl_encoder **encoder, pixcl_error *err)
{
    struct single *single = malloc(sizeof *single);
    if (!single)
        return pxl_out_of_memory(err);
    *single = (struct single){{{write_rows}, close_single}, .rows_left = encoding->height};
    *encoder = &single->base;
    TRY(pxl_open_ico_book(encoding->output, kind, &single->book, err));
    return add(single->book, encoding, &single->page, err);
}
