/* TIFF's encoders and books. */
#include <stdlib.h>

#include "codecs/tiff/few_colors.h"
#include "codecs/tiff/write.h"

struct book {
    struct pxl_book base;
    struct pxl_tiff_chain chain;
};

/* A file of one page. */
struct leaf {
    struct pxl_encoder base, *page;
    struct pxl_tiff_chain chain;
};

static pixcl_status open_page(struct pxl_tiff_chain *chain, const struct pxl_encoding *encoding,
                              struct pxl_encoder **encoder, pixcl_error *err)
{
    return pxl_tiff_may_have_few_colors(encoding)
               ? pxl_tiff_count_colors(chain, encoding, encoder, err)
               : pxl_tiff_write_page(chain, encoding, encoder, err);
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct pxl_writer *page = &((struct leaf *)writer)->page->writer;
    return page->write(page, rows, stride, count, err);
}

static void close_leaf(struct pxl_encoder *encoder)
{
    struct leaf *leaf = (struct leaf *)encoder;
    if (leaf->page)
        leaf->page->close(leaf->page);
    free(leaf);
}

static pixcl_status encode(const struct pxl_encoding *encoding, int word,
                           struct pxl_encoder **encoder, pixcl_error *err)
{
    struct leaf *leaf = malloc(sizeof *leaf);
    if (!leaf)
        return pxl_out_of_memory(err);
    *leaf = (struct leaf){{{write_rows}, close_leaf}, .chain = {encoding->output, word}};
    *encoder = &leaf->base;
    return open_page(&leaf->chain, encoding, &leaf->page, err);
}

pixcl_status pxl_encode_tiff(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                             pixcl_error *err)
{
    return encode(encoding, 4, encoder, err);
}

pixcl_status pxl_encode_big_tiff(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                                 pixcl_error *err)
{
    return encode(encoding, 8, encoder, err);
}

static pixcl_status add(struct pxl_book *book, const struct pxl_encoding *encoding,
                        struct pxl_encoder **encoder, pixcl_error *err)
{
    return open_page(&((struct book *)book)->chain, encoding, encoder, err);
}

/* The file is whole after each page. */
static pixcl_status finish(struct pxl_book *book, pixcl_error *err)
{
    (void)book, (void)err;
    return PIXCL_OK;
}

static void close_book(struct pxl_book *book)
{
    free(book);
}

static pixcl_status open_book(struct pxl_output *output, int word, struct pxl_book **out,
                              pixcl_error *err)
{
    struct book *book = malloc(sizeof *book);
    if (!book)
        return pxl_out_of_memory(err);
    *book = (struct book){{add, finish, close_book}, {output, word, .is_book = true}};
    *out = &book->base;
    return PIXCL_OK;
}

pixcl_status pxl_open_tiff_book(struct pxl_output *output, struct pxl_book **book, pixcl_error *err)
{
    return open_book(output, 4, book, err);
}

pixcl_status pxl_open_big_tiff_book(struct pxl_output *output, struct pxl_book **book,
                                    pixcl_error *err)
{
    return open_book(output, 8, book, err);
}
