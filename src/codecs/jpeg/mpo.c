/* Writing several pictures in one file, by CIPA DC-007. The first has an index of them all, so
 * their bytes are held until the last is known. */
#include <stdlib.h>
#include <tiff.h>

#include "base/bytes.h"
#include "codecs/jpeg/markers.h"

enum {
    VERSION = 0xb000,
    PICTURE_COUNT,
    PICTURE_LIST,
    NUMBER = 0xb101,
    BASE_VIEW = 0xb204,
    ANGLE,
    BASELINE
};
enum { VERSION_0100 = 0x30313030, REPRESENTATIVE = 1 << 29, DISPARITY = 0x020002 };

/* A segment is a marker, a length and a label; then a TIFF header, from which its offsets count;
 * in the first picture, the index and its list; and the picture's attributes and their values. */
enum {
    LABEL_END = 8,
    HEADER_BYTES = 8,
    INDEX_BYTES = 2 + 3 * 12 + 4,
    ITEM_BYTES = 16,
    ATTRIBUTE_BYTES = 2 + 5 * 12 + 4,
    VALUE_BYTES = 8,
    MOST_PICTURES = 4000
};

struct book {
    struct pxl_book base;
    struct pxl_output *output, held;
    struct pxl_encoding encoding;
    int count;
    size_t starts[MOST_PICTURES + 1]; /* among the held bytes */
};

static pixcl_status add(struct pxl_book *base, const struct pxl_encoding *encoding,
                        struct pxl_encoder **encoder, pixcl_error *err)
{
    struct book *book = (struct book *)base;
    if (book->count == MOST_PICTURES)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "past MPO's limit of %d pictures", MOST_PICTURES);
    book->starts[book->count++] = book->held.length;
    book->encoding = *encoding;
    book->encoding.output = &book->held;
    return pxl_encode_fitted_jpeg(&book->encoding, encoder, err);
}

static size_t segment_size(const struct book *book, int picture)
{
    const size_t index = picture ? 0 : INDEX_BYTES + ITEM_BYTES * (size_t)book->count;
    return LABEL_END + HEADER_BYTES + index + ATTRIBUTE_BYTES + VALUE_BYTES;
}

/* The segment goes after JFIF's and EXIF's. */
static size_t place_of_segment(const uint8_t *picture)
{
    size_t at = 2;
    while (picture[at + 1] == PXL_JPEG_APP1 - 1 || picture[at + 1] == PXL_JPEG_APP1)
        at += 2 + pxl_get_number(picture + at + 2, 2, true);
    return at;
}

static void put(uint8_t **at, int size, uint64_t number)
{
    pxl_put_number(*at, size, true, number);
    *at += size;
}

static void put_entry(uint8_t **at, unsigned tag, unsigned type, uint64_t count, uint64_t value)
{
    put(at, 2, tag);
    put(at, 2, type);
    put(at, 4, count);
    put(at, 4, value);
}

static void put_index(const struct book *book, uint8_t **at)
{
    const uint64_t list_size = ITEM_BYTES * (uint64_t)book->count;
    put(at, 2, 3);
    put_entry(at, VERSION, TIFF_UNDEFINED, 4, VERSION_0100);
    put_entry(at, PICTURE_COUNT, TIFF_LONG, 1, (uint64_t)book->count);
    put_entry(at, PICTURE_LIST, TIFF_UNDEFINED, list_size, HEADER_BYTES + INDEX_BYTES);
    put(at, 4, HEADER_BYTES + INDEX_BYTES + list_size);
    const uint64_t header = place_of_segment(book->held.bytes) + LABEL_END;
    uint64_t start = 0;
    for (int i = 0; i < book->count; i++) {
        const uint64_t size = book->starts[i + 1] - book->starts[i] + segment_size(book, i);
        put(at, 4, i ? DISPARITY : DISPARITY | REPRESENTATIVE);
        put(at, 4, size);
        put(at, 4, i ? start - header : 0);
        put(at, 4, 0);
        start += size;
    }
}

static void put_segment(const struct book *book, int picture, uint8_t *at)
{
    const size_t size = segment_size(book, picture), unknown = size - LABEL_END - VALUE_BYTES;
    put(&at, 2, 0xff00 | PXL_JPEG_APP2);
    put(&at, 2, size - 2);
    put(&at, 4, pxl_get_be32((const uint8_t *)"MPF"));
    put(&at, 2, TIFF_BIGENDIAN);
    put(&at, 2, TIFF_VERSION_CLASSIC);
    put(&at, 4, HEADER_BYTES);
    if (picture == 0)
        put_index(book, &at);
    put(&at, 2, 5);
    put_entry(&at, VERSION, TIFF_UNDEFINED, 4, VERSION_0100);
    put_entry(&at, NUMBER, TIFF_LONG, 1, (uint64_t)picture + 1);
    put_entry(&at, BASE_VIEW, TIFF_LONG, 1, 1);
    put_entry(&at, ANGLE, TIFF_SRATIONAL, 1, unknown);
    put_entry(&at, BASELINE, TIFF_RATIONAL, 1, unknown);
    put(&at, 4, 0);
    put(&at, VALUE_BYTES, UINT64_MAX);
}

static pixcl_status finish(struct pxl_book *base, pixcl_error *err)
{
    struct book *book = (struct book *)base;
    book->starts[book->count] = book->held.length;
    if (book->held.length + segment_size(book, 0) + (size_t)book->count * segment_size(book, 1) >
        UINT32_MAX)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "past MPO's limit of 4 GB");
    for (int i = 0; i < book->count; i++) {
        const uint8_t *picture = book->held.bytes + book->starts[i];
        const size_t size = book->starts[i + 1] - book->starts[i],
                     place = place_of_segment(picture);
        uint8_t *segment;
        TRY(pxl_output_write(book->output, picture, place, err));
        TRY(pxl_output_extend(book->output, segment_size(book, i), &segment, err));
        put_segment(book, i, segment);
        TRY(pxl_output_write(book->output, picture + place, size - place, err));
    }
    return PIXCL_OK;
}

static void close_book(struct pxl_book *book)
{
    pxl_output_close(&((struct book *)book)->held);
    free(book);
}

pixcl_status pxl_open_mpo(struct pxl_output *output, struct pxl_book **out, pixcl_error *err)
{
    struct book *book = malloc(sizeof *book);
    if (!book)
        return pxl_out_of_memory(err);
    *book = (struct book){{add, finish, close_book}, output, PXL_OUTPUT_TO_MEMORY};
    *out = &book->base;
    return PIXCL_OK;
}
