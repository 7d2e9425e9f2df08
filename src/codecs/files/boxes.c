#include "codecs/files/boxes.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "base/cancel.h"

enum { LETTERS = 4, LONGEST_HEAD = 16 };

struct pxl_blob pxl_take_bytes(struct pxl_fields *fields, uint64_t size)
{
    if (size > fields->rest.size) {
        *fields = (struct pxl_fields){.overran = true};
        return fields->rest;
    }
    const struct pxl_blob taken = {fields->rest.bytes, size};
    fields->rest = pxl_blob_after(fields->rest, size);
    return taken;
}

uint64_t pxl_take_field(struct pxl_fields *fields, int size)
{
    const struct pxl_blob field = pxl_take_bytes(fields, (uint64_t)size);
    return pxl_get_wide(field.bytes, (int)field.size, true);
}

/* Returns the size of the body of a box that has `room` bytes before the end. */
static uint64_t take_head(struct pxl_fields *fields, uint64_t room, struct pxl_box *box)
{
    enum { TO_THE_END, WIDE };
    const size_t before = fields->rest.size;
    uint64_t size = pxl_take_field(fields, 4);
    *box = (struct pxl_box){0};
    pxl_put_be32((uint8_t *)box->type, (uint32_t)pxl_take_field(fields, LETTERS));
    size = size == WIDE ? pxl_take_field(fields, 8) : size == TO_THE_END ? room : size;
    const size_t head = before - fields->rest.size;
    fields->overran |= size < head || size > room;
    return size - head;
}

bool pxl_take_box(struct pxl_fields *fields, struct pxl_box *box)
{
    if (!fields->rest.size)
        return false;
    const uint64_t size = take_head(fields, fields->rest.size, box);
    box->body = pxl_take_bytes(fields, size);
    return !fields->overran;
}

struct pxl_blob pxl_find_box(struct pxl_blob boxes, const char *path)
{
    struct pxl_fields fields = {boxes};
    for (struct pxl_box box; pxl_take_box(&fields, &box);) {
        if (memcmp(box.type, path, LETTERS) != 0)
            continue;
        if (!path[LETTERS])
            return box.body;
        fields.rest = box.body;
        path += LETTERS + 1;
    }
    return (struct pxl_blob){0};
}

pixcl_status pxl_read_box(const struct pxl_input *input, uint64_t *offset, const char *type,
                          struct pxl_blob *body, pixcl_error *err)
{
    pxl_blob_clear(body);
    for (uint64_t room; (room = pxl_input_size(input) - *offset) > 0;) {
        uint8_t head[LONGEST_HEAD];
        const size_t at_hand = PXL_MIN(room, sizeof head);
        TRY(pxl_check_cancelled(err));
        TRY(pxl_input_read(input, *offset, head, at_hand, err));
        struct pxl_fields fields = {{head, at_hand}};
        struct pxl_box box;
        const uint64_t size = take_head(&fields, room, &box);
        if (fields.overran) /* some cameras add bytes that are no box */
            return pxl_box_is(&box, type) ? pxl_truncated(err) : PIXCL_OK;
        *offset += at_hand - fields.rest.size + size;
        if (!pxl_box_is(&box, type))
            continue;
        if (size > PXL_MAX_TAG_BYTES)
            return pxl_fail(err, PIXCL_ERR_LIMIT, "its '%s' box is past the limit of %d bytes",
                            type, PXL_MAX_TAG_BYTES);
        *body = (struct pxl_blob){malloc(size + 1), size};
        return body->bytes ? pxl_input_read(input, *offset - size, body->bytes, size, err)
                           : pxl_out_of_memory(err);
    }
    return PIXCL_OK;
}

bool pxl_has_brand(const char *start, size_t size, const char *brands)
{
    enum { MAIN_BRAND = 8, MINOR_VERSION = 12 };
    if (size < MAIN_BRAND || memcmp(start + 4, "ftyp", LETTERS) != 0)
        return false;
    const size_t end = PXL_MIN(size, pxl_get_be32((const uint8_t *)start));
    for (size_t at = MAIN_BRAND; at + LETTERS <= end; at += LETTERS)
        for (const char *brand = brands; *brand && at != MINOR_VERSION; brand += LETTERS)
            if (memcmp(start + at, brand, LETTERS) == 0)
                return true;
    return false;
}

void pxl_skip_exif_offset(struct pxl_blob *exif)
{
    if (pxl_blob_starts(*exif, "II", 2) || pxl_blob_starts(*exif, "MM", 2) ||
        pxl_blob_starts(*exif, "Exif", 4))
        return; /* some writers leave it out */
    struct pxl_fields fields = {*exif};
    pxl_take_bytes(&fields, pxl_take_field(&fields, 4));
    exif->size = fields.rest.size;
    if (exif->size)
        memmove(exif->bytes, fields.rest.bytes, exif->size);
}

void pxl_put_field(struct pxl_text *out, int size, uint64_t number)
{
    uint8_t bytes[sizeof number];
    pxl_put_number(bytes, size, true, number);
    pxl_text_append(out, (const char *)bytes, (size_t)size);
}

size_t pxl_begin_box(struct pxl_text *out, const char *type)
{
    const size_t mark = out->length;
    pxl_put_field(out, 4, 0);
    pxl_text_append(out, type, LETTERS);
    return mark;
}

void pxl_end_box(struct pxl_text *out, size_t mark)
{
    if (!out->failed)
        pxl_put_be32((uint8_t *)out->chars + mark, (uint32_t)(out->length - mark));
}

void pxl_put_box(struct pxl_text *out, const char *type, const void *body, size_t size)
{
    const size_t mark = pxl_begin_box(out, type);
    if (size)
        pxl_text_append(out, body, size);
    pxl_end_box(out, mark);
}
