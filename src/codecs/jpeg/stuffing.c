#include "codecs/jpeg/stuffing.h"

#include <stdlib.h>
#include <string.h>

enum { MARKER = 0xff, END_OF_FILE = 0xd9, RESTART_BYTES = PXL_JPEG_MARKER_ONES + 1 };

uint64_t pxl_jpeg_most_unstuffed(const struct pxl_jpeg_scan *scan, uint64_t size)
{
    const uint64_t restarts = scan->interval ? PXL_MIN(scan->mcus / scan->interval, size / 2) : 0;
    return size + (restarts + 2) * RESTART_BYTES;
}

uint64_t pxl_jpeg_cut_near(const struct pxl_input *input, uint64_t offset)
{
    uint8_t near[64];
    if (pxl_input_read(input, offset - 1, near, sizeof near, NULL) == PIXCL_OK)
        for (int i = 1; i < COUNT(near); i++)
            if (near[i - 1] != MARKER && near[i] != MARKER)
                return offset - 1 + (uint64_t)i;
    return pxl_input_size(input);
}

static bool has_more(struct pxl_jpeg_unstuffing *u)
{
    u->has_ended |= u->cursor.offset >= pxl_input_size(u->cursor.input);
    if (u->has_ended || u->cursor.offset >= u->end)
        return false;
    if (!u->cursor.available && pxl_cursor_fill(&u->cursor, NULL) != PIXCL_OK)
        u->has_ended = u->is_odd = true;
    return !u->has_ended;
}

static void advance(struct pxl_cursor *cursor, size_t count)
{
    cursor->offset += count;
    cursor->next += count;
    cursor->available -= count;
}

/* Deals with what follows a byte of ones, and returns the bytes that result. */
static size_t take_escaped(struct pxl_jpeg_unstuffing *u, uint8_t *bytes)
{
    int code = MARKER, length = 0;
    for (; code == MARKER; length++) {
        if (!has_more(u))
            return 0;
        code = *u->cursor.next;
        advance(&u->cursor, 1);
    }
    if (code == 0) {
        /* So many ones are no symbols, and could pass for a restart marker. */
        u->has_ended = u->is_odd = length > 1 || ++u->ones == PXL_JPEG_MARKER_ONES;
        return 1;
    }
    u->ones = 0;
    u->has_ended = (code & ~7) != PXL_JPEG_FIRST_RESTART;
    if (u->has_ended)
        return 0;
    memset(bytes, MARKER, PXL_JPEG_MARKER_ONES);
    bytes[PXL_JPEG_MARKER_ONES] = (uint8_t)code;
    return RESTART_BYTES;
}

size_t pxl_jpeg_unstuff(struct pxl_jpeg_unstuffing *u, uint8_t *bytes, size_t room)
{
    size_t size = 0;
    while (has_more(u) && size + RESTART_BYTES < room) {
        const size_t most = PXL_MIN(PXL_MIN(u->cursor.available, u->end - u->cursor.offset),
                                    room - RESTART_BYTES - size);
        struct pxl_blob left = {(uint8_t *)u->cursor.next, most};
        size += u->ones ? 0 : u->kernels->unstuff(&left, bytes + size);
        advance(&u->cursor, most - left.size + 1);
        bytes[size] = *left.bytes;
        if (*left.bytes == MARKER) {
            size += take_escaped(u, bytes + size);
        } else {
            u->ones = 0;
            size++;
        }
    }
    return size;
}

size_t pxl_jpeg_spare_bytes(const uint8_t *bytes, size_t size, uint32_t bit)
{
    size_t count = bit > 8 * size ? PXL_JPEG_MOST_SPARE_BYTES + 1 : 0;
    for (size_t i = (bit + 7) / 8; i < size && count <= PXL_JPEG_MOST_SPARE_BYTES; i++)
        count += bytes[i] != 0;
    return count;
}

struct stuffing {
    const struct pxl_blob *pieces;
    size_t *places; /* first the size of each piece with its zeros, and then its offset */
    uint8_t *room;
};

static void measure_piece(void *user, int index)
{
    enum { RUN = 240 }; /* so few that bytes can count them, many at a time */
    const struct stuffing *stuffing = user;
    const struct pxl_blob piece = stuffing->pieces[index];
    size_t size = piece.size;
    for (size_t at = 0; at < piece.size; at += RUN) {
        uint8_t zeros = 0;
        for (size_t i = at; i < PXL_MIN(at + RUN, piece.size); i++)
            zeros += piece.bytes[i] == MARKER;
        size += zeros;
    }
    stuffing->places[index] = size;
}

static void stuff_piece(void *user, int index)
{
    const struct stuffing *stuffing = user;
    const struct pxl_blob piece = stuffing->pieces[index];
    uint8_t *to = stuffing->room + stuffing->places[index];
    for (size_t done = 0; done < piece.size;) {
        uint8_t *after = memccpy(to, piece.bytes + done, MARKER, piece.size - done);
        if (!after)
            return;
        done += (size_t)(after - to);
        *after = 0;
        to = after + 1;
    }
}

pixcl_status pxl_jpeg_write_stuffed(struct pxl_output *output, const struct pxl_blob *pieces,
                                    int count, struct pxl_pool *pool, pixcl_error *err)
{
    struct stuffing stuffing = {pieces, malloc((size_t)count * sizeof(size_t))};
    if (!stuffing.places)
        return pxl_out_of_memory(err);
    pxl_pool_for(pool, count, measure_piece, &stuffing);
    size_t total = 0;
    for (int i = 0; i < count; i++) {
        total += stuffing.places[i];
        stuffing.places[i] = total - stuffing.places[i];
    }
    const pixcl_status status = pxl_output_extend(output, total, &stuffing.room, err);
    if (status == PIXCL_OK)
        pxl_pool_for(pool, count, stuff_piece, &stuffing);
    free(stuffing.places);
    return status;
}

pixcl_status pxl_jpeg_write_end(struct pxl_output *output, uint8_t last, int count,
                                pixcl_error *err)
{
    const uint8_t padded[] = {last | 0xff >> count, 0};
    if (count)
        TRY(pxl_output_write(output, padded, 1 + (*padded == MARKER), err));
    return pxl_output_write(output, (const uint8_t[]){MARKER, END_OF_FILE}, 2, err);
}
