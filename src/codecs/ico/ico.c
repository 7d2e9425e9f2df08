/* Windows' icons and cursors: a directory of small pictures, each a bitmap or a PNG. */
#include <stdlib.h>

#include "base/bytes.h"
#include "codecs/bmp/dib.h"
#include "codecs/ico/write.h"
#include "codecs/png/png.h"

static struct pxl_page page_of(const uint8_t *entry)
{
    return (struct pxl_page){pxl_get_number(entry + 12, 4, false),
                             pxl_get_number(entry + 8, 4, false)};
}

/* Other files start with such small numbers too, so the first entry must follow the directory. */
static bool recognizes(const char *start, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)start;
    if (size < PXL_ICO_HEAD_BYTES + PXL_ICO_ENTRY_BYTES)
        return false;
    const uint32_t kind = pxl_get_number(bytes, 4, false),
                   count = pxl_get_number(bytes + 4, 2, false);
    const uint64_t offset = page_of(bytes + PXL_ICO_HEAD_BYTES).offset;
    return (kind == PXL_ICON << 16 || kind == PXL_CURSOR << 16) && count > 0 &&
           offset >= PXL_ICO_HEAD_BYTES + count * PXL_ICO_ENTRY_BYTES && offset < 1 << 26;
}

static pixcl_status read_entry(const struct pxl_input *input, uint64_t index, struct pxl_page *page,
                               pixcl_error *err)
{
    uint8_t entry[PXL_ICO_ENTRY_BYTES];
    TRY(pxl_input_read(input, PXL_ICO_HEAD_BYTES + index * sizeof entry, entry, sizeof entry, err));
    *page = page_of(entry);
    return page->offset + page->size > pxl_input_size(input) ? pxl_truncated(err) : PIXCL_OK;
}

static pixcl_status list(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    uint8_t head[PXL_ICO_HEAD_BYTES];
    TRY(pxl_input_read(input, 0, head, sizeof head, err));
    for (uint64_t i = 0; i < pxl_get_number(head + 4, 2, false); i++) {
        struct pxl_page page;
        TRY(read_entry(input, i, &page, err));
        TRY(pxl_pages_add(pages, page, err));
    }
    return PIXCL_OK;
}

/* A PNG's reader, with the file that it reads. */
struct png_reader {
    struct pxl_reader reader, *inner;
    struct pxl_input *file;
    uint8_t bytes[];
};

static pixcl_status read_png(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                             pixcl_error *err)
{
    struct pxl_reader *inner = ((struct png_reader *)reader)->inner;
    return inner->read(inner, rows, stride, count, err);
}

static void close_png(struct pxl_reader *reader)
{
    struct png_reader *png = (struct png_reader *)reader;
    if (png->inner)
        png->inner->close(png->inner);
    pxl_input_release(png->file);
    free(png);
}

static pixcl_status decode_png(const struct pxl_decoding *decoding, struct pxl_page page,
                               struct pxl_header *header, struct pxl_reader **reader,
                               pixcl_error *err)
{
    struct png_reader *png = malloc(sizeof *png + page.size);
    if (!png)
        return pxl_out_of_memory(err);
    *png = (struct png_reader){{read_png, close_png}};
    *reader = &png->reader;
    TRY(pxl_input_read(decoding->input, page.offset, png->bytes, page.size, err));
    TRY(pxl_input_lend(png->bytes, page.size, &png->file, err));
    return pxl_decode_png(&(struct pxl_decoding){png->file, NULL, 1, decoding->only_header}, header,
                          &png->inner, err);
}

/* The size in the directory is often too small for a bitmap, and so is not held against one. */
static pixcl_status decode(const struct pxl_decoding *decoding, struct pxl_header *header,
                           struct pxl_reader **reader, pixcl_error *err)
{
    struct pxl_page page = decoding->page ? *decoding->page : (struct pxl_page){0};
    if (!decoding->page)
        TRY(read_entry(decoding->input, 0, &page, err));
    char start[4];
    TRY(pxl_input_read(decoding->input, page.offset, start, sizeof start, err));
    if (memcmp(start, "\x89PNG", sizeof start) == 0)
        return decode_png(decoding, page, header, reader, err);
    const struct pxl_dib_place place = {page.offset, .end = pxl_input_size(decoding->input), true};
    return pxl_dib_decode(decoding, place, header, reader, err);
}

static void convert_sides(struct pxl_builder *b, const struct pxl_param *param,
                          const pixcl_arg *arg, void *field)
{
    const pixcl_arg usual = PIXCL_TEXT(arg->name, "256,192,128,96,64,48,40,32,24,16");
    const bool is_empty =
        arg->type == PIXCL_ARG_TEXT && arg->pointer && !*(const char *)arg->pointer;
    pxl_list.convert(b, param, is_empty ? &usual : arg, field);
}

static const struct pxl_type sides = {"numbers", convert_sides};

enum { LONGEST_SIDE = 512 };

static const struct pxl_param params[] = {
    {"auto_resize", &sides, offsetof(struct pxl_ico_settings, sides), .min = 1, .max = LONGEST_SIDE,
     .setting = "-define icon:auto-resize",
     .help =
         "Stores the picture as a square of each of these sides; if empty, of ten from 256 to 16"},
    {"png_side", &pxl_integer, offsetof(struct pxl_ico_settings, png_side), .max = 65535,
     .initial = "256", .setting = "-define icon:png-compression-size",
     .help = "An entry with a side of at least this is a PNG. Under ImageMagick's names it is 257"},
};

#define KIND(codec, kind, ...)                                                               \
    static pixcl_status encode_##codec(const struct pxl_encoding *encoding,                  \
                                       struct pxl_encoder **encoder, pixcl_error *err)       \
    {                                                                                        \
        return pxl_encode_ico(encoding, kind, encoder, err);                                 \
    }                                                                                        \
    static pixcl_status open_##codec(struct pxl_output *output, struct pxl_book **book,      \
                                     pixcl_error *err)                                       \
    {                                                                                        \
        return pxl_open_ico_book(output, kind, book, err);                                   \
    }                                                                                        \
    const struct pxl_codec pxl_codec_##codec = {__VA_ARGS__,                                 \
                                                .list = list,                                \
                                                .decode = decode,                            \
                                                .encode = encode_##codec,                    \
                                                .open_book = open_##codec,                   \
                                                PXL_PARAMS(struct pxl_ico_settings, params), \
                                                .deepest = PXL_U8,                           \
                                                .color = true,                               \
                                                .alpha = true,                               \
                                                .longest_side = LONGEST_SIDE};

KIND(ico, PXL_ICON, "ICO", {"ico", "icon"}, .recognizes = recognizes,
     .reads = "Bitmap and PNG entries, as pages",
     .writes = "One or several entries of 8 bits a sample, with alpha: PNG from 256 pixels a side, "
               "and else bitmaps")
KIND(cur, PXL_CURSOR, "CUR", {"cur"}, .reads = "As ICO",
     .writes = "As ICO, with the hot spot at the top left")
