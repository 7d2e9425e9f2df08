/* Reading PBM, PGM and PPM, each plain or raw, and PAM. */
#include "codecs/pnm/read.h"

#include <stdlib.h>

#include "base/bytes.h"

enum { WORD_BYTES = 32, END_OF_FILE = -1 };

#define damaged(err, cause) pxl_fail(err, PIXCL_ERR_FORMAT, "bad PNM: " cause)

struct decoder {
    struct pxl_reader reader;
    struct pxl_cursor cursor;
    bool plain, bitmap;
    unsigned maxval;
    enum pxl_sample sample;
    size_t row_samples;
};

static bool is_space(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* A comment reads as the line break that ends it. */
static pixcl_status next_char(struct pxl_cursor *cursor, int *c, pixcl_error *err)
{
    for (bool in_comment = false; cursor->offset < pxl_input_size(cursor->input);) {
        TRY(pxl_cursor_fill(cursor, err));
        *c = *cursor->next;
        pxl_cursor_skip(cursor, 1);
        in_comment = (in_comment || *c == '#') && *c != '\n' && *c != '\r';
        if (!in_comment)
            return PIXCL_OK;
    }
    *c = END_OF_FILE;
    return PIXCL_OK;
}

static pixcl_status next_visible(struct pxl_cursor *cursor, int *c, pixcl_error *err)
{
    do
        TRY(next_char(cursor, c, err));
    while (is_space(*c));
    return *c == END_OF_FILE ? pxl_truncated(err) : PIXCL_OK;
}

/* Also takes the one space that ends the word. */
static pixcl_status read_word(struct pxl_cursor *cursor, char word[WORD_BYTES], pixcl_error *err)
{
    int c, length = 0;
    TRY(next_visible(cursor, &c, err));
    while (c != END_OF_FILE && !is_space(c)) {
        if (length == WORD_BYTES - 1)
            return damaged(err, "a word is too long");
        word[length++] = (char)c;
        TRY(next_char(cursor, &c, err));
    }
    word[length] = '\0';
    return PIXCL_OK;
}

static pixcl_status read_number(struct pxl_cursor *cursor, int64_t *number, pixcl_error *err)
{
    char word[WORD_BYTES];
    TRY(read_word(cursor, word, err));
    if (!*word || word[strspn(word, "0123456789")])
        return damaged(err, "a number was expected");
    *number = strtoll(word, NULL, 10);
    return PIXCL_OK;
}

static unsigned get_sample(const struct decoder *d, const uint8_t *row, size_t i)
{
    return d->sample == PXL_U8 ? row[i] : pxl_get_number(row + 2 * i, 2, true);
}

static pixcl_status put_sample(const struct decoder *d, uint8_t *row, size_t i, int64_t value,
                               pixcl_error *err)
{
    if (value > d->maxval)
        return damaged(err, "a sample is above the maximum value");
    const unsigned full = d->sample == PXL_U8 ? UINT8_MAX : UINT16_MAX;
    const unsigned scaled =
        d->maxval == full ? (unsigned)value : ((unsigned)value * full + d->maxval / 2) / d->maxval;
    if (d->sample == PXL_U8)
        row[i] = (uint8_t)scaled;
    else
        ((uint16_t *)row)[i] = (uint16_t)scaled;
    return PIXCL_OK;
}

static pixcl_status read_plain_row(struct decoder *d, uint8_t *row, pixcl_error *err)
{
    for (size_t i = 0; i < d->row_samples; i++) {
        int64_t value;
        if (d->bitmap) {
            int c;
            TRY(next_visible(&d->cursor, &c, err));
            if (c != '0' && c != '1')
                return damaged(err, "0 or 1 was expected");
            value = c == '0';
        } else {
            TRY(read_number(&d->cursor, &value, err));
        }
        TRY(put_sample(d, row, i, value, err));
    }
    return PIXCL_OK;
}

static size_t raw_row_size(const struct decoder *d)
{
    return d->bitmap ? (d->row_samples + 7) / 8 : d->row_samples * d->sample;
}

static pixcl_status read_raw_row(struct decoder *d, uint8_t *row, pixcl_error *err)
{
    TRY(pxl_cursor_read(&d->cursor, row, raw_row_size(d), err));
    if (d->bitmap)
        for (size_t i = d->row_samples; i-- > 0;)
            row[i] = row[i / 8] >> (7 - i % 8) & 1 ? 0 : UINT8_MAX;
    else if (d->maxval != UINT8_MAX)
        for (size_t i = 0; i < d->row_samples; i++)
            TRY(put_sample(d, row, i, get_sample(d, row, i), err));
    return PIXCL_OK;
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct decoder *d = (struct decoder *)reader;
    for (int y = 0; y < count; y++, rows += stride)
        TRY(d->plain ? read_plain_row(d, rows, err) : read_raw_row(d, rows, err));
    return PIXCL_OK;
}

static void close_decoder(struct pxl_reader *reader)
{
    pxl_cursor_close(&((struct decoder *)reader)->cursor);
    free(reader);
}

static pixcl_status read_pam_fields(struct pxl_cursor *cursor, struct pxl_header *header,
                                    int64_t *channels, int64_t *maxval, pixcl_error *err)
{
    const struct {
        const char *name;
        int64_t *number;
    } fields[] = {{"WIDTH", &header->width},
                  {"HEIGHT", &header->height},
                  {"DEPTH", channels},
                  {"MAXVAL", maxval}};
    int named = 0; /* the channels that its type has */
    for (char word[WORD_BYTES] = ""; strcmp(word, "ENDHDR") != 0;) {
        TRY(read_word(cursor, word, err));
        for (int i = 0; i < COUNT(fields); i++)
            if (strcmp(word, fields[i].name) == 0)
                TRY(read_number(cursor, fields[i].number, err));
        const int alpha = strstr(word, "_ALPHA") != NULL;
        if (pxl_starts_with(word, "GRAYSCALE") || pxl_starts_with(word, "BLACKANDWHITE"))
            named = 1 + alpha;
        else if (pxl_starts_with(word, "RGB") || pxl_starts_with(word, "CMYK"))
            named = (int)strcspn(word, "_") + alpha;
        header->inks = pxl_starts_with(word, "CMYK") ? PXL_CMYK : header->inks;
    }
    if (named ? named != *channels : *channels != 1 && *channels != 3)
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "a PAM of %lld bands is not supported, unless its TUPLTYPE says that they "
                        "are grey, RGB or CMYK, with or without alpha",
                        (long long)*channels);
    return PIXCL_OK;
}

static pixcl_status read_header(struct decoder *d, struct pxl_header *header, pixcl_error *err)
{
    char magic[2];
    TRY(pxl_cursor_read(&d->cursor, magic, sizeof magic, err));
    const char kind = magic[1];
    d->plain = kind <= '3';
    d->bitmap = kind == '1' || kind == '4';
    int64_t channels = kind == '7' ? 0 : kind == '3' || kind == '6' ? 3 : 1, maxval = d->bitmap;
    if (kind == '7') {
        TRY(read_pam_fields(&d->cursor, header, &channels, &maxval, err));
    } else {
        TRY(read_number(&d->cursor, &header->width, err));
        TRY(read_number(&d->cursor, &header->height, err));
        if (!d->bitmap)
            TRY(read_number(&d->cursor, &maxval, err));
    }
    if (maxval < 1 || maxval > UINT16_MAX)
        return damaged(err, "the maximum value is not from 1 to 65535");
    if (channels > 4 + !!header->inks)
        return damaged(err, "the depth is not that of its type");
    d->maxval = (unsigned)maxval;
    d->sample = maxval > UINT8_MAX ? PXL_U16 : PXL_U8;
    d->row_samples = (size_t)header->width * (size_t)channels;
    header->layout = (struct pxl_layout){d->sample, (int)channels};
    return PIXCL_OK;
}

pixcl_status pxl_decode_pnm(const struct pxl_decoding *decoding, struct pxl_header *header,
                            struct pxl_reader **reader, pixcl_error *err)
{
    struct decoder *d = malloc(sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    *d = (struct decoder){{read_rows, close_decoder},
                          {decoding->input, decoding->page ? decoding->page->offset : 0}};
    *reader = &d->reader;
    return read_header(d, header, err);
}

static pixcl_status skip_picture(struct decoder *d, pixcl_error *err)
{
    struct pxl_header header = {0};
    TRY(read_header(d, &header, err));
    if (PXL_MAX(header.width, header.height) > PXL_MAX_SIDE)
        return damaged(err, "the size is absurd");
    if (!d->plain) {
        pxl_cursor_skip(&d->cursor, raw_row_size(d) * (uint64_t)header.height);
        return PIXCL_OK;
    }
    for (int c = 0; c != 'P';)
        TRY(next_visible(&d->cursor, &c, err));
    pxl_cursor_back(&d->cursor);
    return PIXCL_OK;
}

/* Pictures follow one another, perhaps with a line break between them. */
pixcl_status pxl_list_pnm(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    struct decoder d = {.cursor = {input}};
    pixcl_error error = {0};
    for (int first;
         error.status == PIXCL_OK && next_visible(&d.cursor, &first, &error) == PIXCL_OK;) {
        pxl_cursor_back(&d.cursor);
        const uint64_t start = d.cursor.offset;
        char magic[3];
        if (pxl_input_read(input, start, magic, sizeof magic, &error) != PIXCL_OK || first != 'P' ||
            magic[1] < '1' || magic[1] > '7' || !(is_space(magic[2]) || magic[2] == '#'))
            break;
        if (pxl_pages_add(pages, (struct pxl_page){start}, &error) == PIXCL_OK)
            skip_picture(&d, &error);
    }
    pxl_cursor_close(&d.cursor);
    /* Damage is left for the decoder to name. */
    return error.status == PIXCL_ERR_FORMAT ? PIXCL_OK : pxl_error_copy(err, &error);
}
