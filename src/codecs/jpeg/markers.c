#include "codecs/jpeg/markers.h"

#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"

enum { MARKER = 0xff, RESTART = 0xd0, START = 0xd8, END, SCAN, APP0 = 0xe0 };

/* Passes over whatever lies before the marker, as libjpeg does. */
static pixcl_status next_marker(struct pxl_cursor *cursor, uint8_t *code, pixcl_error *err)
{
    for (uint8_t previous = 0;; previous = *code) {
        TRY(pxl_cursor_read(cursor, code, 1, err));
        if (previous == MARKER && *code != MARKER && *code > 1 &&
            (*code < RESTART || *code > START))
            return PIXCL_OK;
    }
}

pixcl_status pxl_jpeg_check_end(const struct pxl_input *input, uint64_t offset, pixcl_error *err)
{
    static const uint8_t zeros[16];
    uint8_t last[sizeof zeros], code = 0;
    TRY(pxl_input_read(input, pxl_input_size(input) - sizeof last, last, sizeof last, err));
    if (memcmp(last, zeros, sizeof zeros) != 0)
        return PIXCL_OK;
    struct pxl_cursor cursor = {input, offset};
    pixcl_status status = PIXCL_OK;
    while (status == PIXCL_OK && code != END)
        status = next_marker(&cursor, &code, err);
    pxl_cursor_close(&cursor);
    return status;
}

static pixcl_status visit_segments(struct pxl_cursor *cursor, uint8_t *room, pxl_segment_fn *visit,
                                   void *user, pixcl_error *err)
{
    for (uint8_t code, length[2];;) {
        TRY(next_marker(cursor, &code, err));
        if (code == SCAN || code == END)
            return PIXCL_OK;
        TRY(pxl_cursor_read(cursor, length, sizeof length, err));
        const size_t size = PXL_MAX(pxl_get_number(length, 2, true), 2) - 2;
        const struct pxl_segment segment = {code, cursor->offset, {room, size}};
        TRY(pxl_cursor_read(cursor, room, size, err));
        if (code >= APP0)
            TRY(visit(user, &segment, err));
    }
}

pixcl_status pxl_jpeg_each_segment(const struct pxl_input *input, uint64_t offset,
                                   pxl_segment_fn *visit, void *user, pixcl_error *err)
{
    struct pxl_cursor cursor = {input, offset};
    uint8_t *room = malloc(UINT16_MAX);
    const pixcl_status status =
        room ? visit_segments(&cursor, room, visit, user, err) : pxl_out_of_memory(err);
    free(room);
    pxl_cursor_close(&cursor);
    return status;
}

/* What a run of stray bytes is made of. */
struct strays {
    uint64_t count;    /* of those that are neither 0 nor 0xff */
    uint64_t trailing; /* zeros */
    bool all_text, all_alike;
};

static struct strays examine(const struct pxl_input *input, uint64_t offset, uint64_t count)
{
    struct pxl_cursor cursor = {input, offset};
    struct strays strays = {.all_text = true, .all_alike = true};
    for (uint8_t byte, previous = 0, first = 0; count--; previous = byte) {
        if (pxl_cursor_read(&cursor, &byte, 1, NULL) != PIXCL_OK) {
            strays = (struct strays){UINT64_MAX};
            break;
        }
        strays.trailing = byte == 0 && previous != MARKER ? strays.trailing + 1 : 0;
        if (byte == 0 || byte == MARKER)
            continue;
        first = strays.count++ ? first : byte;
        strays.all_text &= (byte >= ' ' && byte <= '~') || (byte >= '\t' && byte <= '\r');
        strays.all_alike &= byte == first;
    }
    pxl_cursor_close(&cursor);
    return strays;
}

bool pxl_jpeg_are_spare(const struct pxl_input *input, uint64_t end, uint64_t count, int code)
{
    enum { READ_AHEAD = 8 };
    count = PXL_MIN(count, end);
    const struct strays strays = examine(input, end - count, count);
    const bool is_filler = strays.all_text || strays.all_alike;
    if ((code & ~7) != RESTART)
        return strays.count <= PXL_JPEG_MOST_SPARE_BYTES || is_filler;
    /* Padding so short that libjpeg had read past it is counted towards a later marker's. */
    return strays.count == 0 || (is_filler && strays.count >= READ_AHEAD) ||
           (strays.trailing > 0 && strays.trailing <= READ_AHEAD);
}

/* Several pictures in one file, by CIPA DC-007 */

enum { ENTRY_BYTES = 16, PICTURE_LIST = 0xb002, UNDEFINED = 0, MULTI_FRAME = 2, PRIMARY = 3 };

struct listing {
    const struct pxl_input *input;
    struct pxl_pages *pages;
    struct pxl_blob index;
    uint64_t index_offset;
    bool names_helpers;
};

/* Phones list gain maps and depth maps as pictures of no type, and say in XMP what they are. */
static pixcl_status note_segment(void *user, const struct pxl_segment *segment, pixcl_error *err)
{
    static const char *const signs[] = {"hdr-gain-map",         "HDRGainMap",
                                        "AuxiliaryImageType",   "iso:ts:21496",
                                        "photos/1.0/container", "photos/dd/1.0"};
    struct listing *listing = user;
    for (int i = 0; i < COUNT(signs); i++)
        listing->names_helpers |= pxl_blob_holds(segment->data, signs[i]);
    if (segment->code != PXL_JPEG_APP2 || !pxl_blob_starts(segment->data, "MPF", 4) ||
        listing->index.size)
        return PIXCL_OK;
    listing->index_offset = segment->offset + 4;
    return pxl_blob_set(&listing->index, segment->data.bytes + 4, segment->data.size - 4, err);
}

/* An editor that drops the other pictures often leaves their entries. */
static pixcl_status add_picture(const struct listing *listing, uint64_t offset, unsigned type,
                                pixcl_error *err)
{
    uint8_t start[3];
    if (pxl_input_read(listing->input, offset, start, sizeof start, NULL) != PIXCL_OK ||
        memcmp(start, "\xff\xd8\xff", sizeof start) != 0 ||
        (type != UNDEFINED && type != MULTI_FRAME && type != PRIMARY))
        return PIXCL_OK;
    struct listing own = {.names_helpers = listing->names_helpers};
    const pixcl_status status =
        pxl_jpeg_each_segment(listing->input, offset, note_segment, &own, NULL);
    pxl_blob_clear(&own.index);
    if (status == PIXCL_ERR_MEMORY)
        return pxl_out_of_memory(err);
    return type == UNDEFINED && own.names_helpers
               ? PIXCL_OK
               : pxl_pages_add(listing->pages, (struct pxl_page){offset}, err);
}

static pixcl_status add_listed(const struct listing *listing, const struct pxl_input *index,
                               struct pxl_arena *arena, pixcl_error *err)
{
    struct pxl_ifd_file file;
    struct pxl_ifd ifd;
    if (!pxl_ifd_open(index, &file))
        return PIXCL_OK;
    TRY(pxl_ifd_read(&file, file.first, arena, &ifd, err));
    const struct pxl_ifd_entry *list = pxl_ifd_find(&ifd, PICTURE_LIST);
    uint8_t entry[ENTRY_BYTES];
    for (uint64_t at = ENTRY_BYTES;
         list && at + ENTRY_BYTES <= list->count &&
         pxl_input_read(index, list->offset + at, entry, sizeof entry, NULL) == PIXCL_OK;
         at += ENTRY_BYTES) {
        const unsigned type = pxl_get_number(entry, 4, file.big_endian) >> 16 & 0xff;
        TRY(add_picture(listing,
                        listing->index_offset + pxl_get_number(entry + 8, 4, file.big_endian), type,
                        err));
    }
    return PIXCL_OK;
}

pixcl_status pxl_list_jpeg(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    TRY(pxl_pages_add(pages, (struct pxl_page){0}, err));
    struct listing listing = {input, pages};
    struct pxl_input *index = NULL;
    struct pxl_arena arena = {0};
    /* Damage is left for the decoder to name. */
    pixcl_error error = {0};
    error.status = pxl_jpeg_each_segment(input, 0, note_segment, &listing, &error);
    pixcl_status status = error.status == PIXCL_ERR_FORMAT ? PIXCL_OK : pxl_error_copy(err, &error);
    if (status == PIXCL_OK && listing.index.size)
        status = pxl_input_copy(listing.index.bytes, listing.index.size, &index, err);
    if (index)
        status = add_listed(&listing, index, &arena, err);
    pxl_arena_free(&arena);
    pxl_input_release(index);
    pxl_blob_clear(&listing.index);
    return status;
}
