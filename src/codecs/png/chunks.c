/* Walking a PNG's chunks, and finding an animation's frames among them. */
#include <libdeflate.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "codecs/png/format.h"

enum { SIZE_BYTES = 8 };

static bool is(const struct pxl_png_chunk *chunk, const char *type)
{
    return strcmp(chunk->type, type) == 0;
}

/* A file that ends within any other chunk than its pixels' has lost nothing that it cannot spare.
 */
pixcl_status pxl_png_next_chunk(const struct pxl_input *input, struct pxl_png_chunk *chunk,
                                pixcl_error *err)
{
    const uint64_t end = pxl_input_size(input);
    const uint64_t at =
        chunk->offset ? chunk->offset + chunk->size + PXL_PNG_CRC_BYTES : PXL_PNG_SIGNATURE_BYTES;
    uint8_t head[PXL_PNG_HEAD_BYTES];
    *chunk = (struct pxl_png_chunk){.offset = at + sizeof head};
    if (chunk->offset > end)
        return PIXCL_OK;
    TRY(pxl_input_read(input, at, head, sizeof head, err));
    memcpy(chunk->type, head + 4, 4);
    chunk->size = pxl_get_be32(head);
    const bool is_cut = chunk->offset + chunk->size + PXL_PNG_CRC_BYTES > end;
    if (is_cut && is(chunk, "IDAT"))
        return pxl_truncated(err);
    if (is_cut || is(chunk, "IEND"))
        *chunk->type = '\0';
    return PIXCL_OK;
}

static pixcl_status read_frame_control(const struct pxl_input *input,
                                       const struct pxl_png_chunk *chunk, struct pxl_page *frame,
                                       pixcl_error *err)
{
    uint8_t data[PXL_PNG_FRAME_CONTROL_BYTES];
    TRY(pxl_input_read(input, chunk->offset, data, sizeof data, err));
    int fields[4]; /* width, height, x and y */
    for (size_t i = 0; i < 4; i++)
        fields[i] =
            (int)PXL_MIN(pxl_get_be32(data + PXL_PNG_SEQUENCE_BYTES + 4 * i), 2u * PXL_MAX_SIDE);
    *frame = (struct pxl_page){
        chunk->offset, chunk->size,
        pxl_rect_shift(pxl_rect_sized(fields[0], fields[1]), fields[2], fields[3]), data[25] == 1,
        data[24] == 0   ? PXL_LEAVE
        : data[24] == 1 ? PXL_CLEAR
                        : PXL_RESTORE};
    const double per_second = pxl_get_number(data + 22, 2, true);
    frame->delay = pxl_get_number(data + 20, 2, true) / (per_second ? per_second : 100);
    return PIXCL_OK;
}

static pixcl_status read_control(const struct pxl_input *input, const struct pxl_png_chunk *chunk,
                                 struct pxl_pages *pages, int64_t *frames, pixcl_error *err)
{
    uint8_t data[8];
    pages->animated = true;
    if (chunk->size != sizeof data)
        return PIXCL_OK;
    TRY(pxl_input_read(input, chunk->offset, data, sizeof data, err));
    *frames = pxl_get_be32(data);
    pages->plays = (int)PXL_MIN(pxl_get_be32(data + 4), INT32_MAX);
    return PIXCL_OK;
}

/* The picture that other readers show need not be a frame. Then it comes first, and is cleared. */
pixcl_status pxl_list_png(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    struct pxl_png_chunk chunk = {0};
    TRY(pxl_png_next_chunk(input, &chunk, err));
    uint8_t size[SIZE_BYTES];
    TRY(pxl_input_read(input, chunk.offset, size, sizeof size, err));
    struct pxl_page frame = {chunk.offset, chunk.size,
                             pxl_rect_sized((int)PXL_MIN(pxl_get_be32(size), PXL_FAR),
                                            (int)PXL_MIN(pxl_get_be32(size + 4), PXL_FAR)),
                             .disposal = PXL_CLEAR};
    int64_t missing = 0; /* frames */
    while (*chunk.type && (pages->animated || !is(&chunk, "IDAT"))) {
        if (is(&chunk, "acTL"))
            TRY(read_control(input, &chunk, pages, &missing, err));
        const bool starts_frame = is(&chunk, "fcTL") && chunk.size == PXL_PNG_FRAME_CONTROL_BYTES;
        missing -= starts_frame;
        if (starts_frame)
            TRY(read_frame_control(input, &chunk, &frame, err));
        if (starts_frame || (is(&chunk, "IDAT") && pages->count == 0))
            TRY(pxl_pages_add(pages, frame, err));
        TRY(pxl_png_next_chunk(input, &chunk, err));
    }
    if (!pages->animated)
        pages->count = 0;
    /* Frames that are cut off stand as one without pixels, so that those before can be read. */
    frame.offset = pxl_input_size(input);
    return missing > 0 && pages->count ? pxl_pages_add(pages, frame, err) : PIXCL_OK;
}

/* Copies a chunk, which is checked since its checksum is made anew: the header gets the frame's
 * size, and a frame's data becomes the picture's. */
static pixcl_status copy_chunk(const struct pxl_input *input, const struct pxl_png_chunk *chunk,
                               struct pxl_rect rect, struct pxl_blob *file, pixcl_error *err)
{
    size_t size = chunk->size;
    uint8_t *room = malloc(PXL_PNG_HEAD_BYTES + size + PXL_PNG_CRC_BYTES), *head = room;
    if (!room)
        return pxl_out_of_memory(err);
    pixcl_status status = pxl_input_read(input, chunk->offset - PXL_PNG_HEAD_BYTES, head,
                                         PXL_PNG_HEAD_BYTES + size + PXL_PNG_CRC_BYTES, err);
    uint8_t *crc = head + PXL_PNG_HEAD_BYTES + size;
    if (status == PIXCL_OK && libdeflate_crc32(0, head + 4, size + 4) != pxl_get_be32(crc))
        status = pxl_fail(err, PIXCL_ERR_FORMAT, "bad PNG: %s: CRC error", chunk->type);
    if (is(chunk, "IHDR") && size >= SIZE_BYTES) {
        pxl_put_be32(head + PXL_PNG_HEAD_BYTES, (uint32_t)pxl_rect_width(rect));
        pxl_put_be32(head + PXL_PNG_HEAD_BYTES + 4, (uint32_t)pxl_rect_height(rect));
    } else if (is(chunk, "fdAT") && size >= PXL_PNG_SEQUENCE_BYTES) {
        head += PXL_PNG_SEQUENCE_BYTES;
        size -= PXL_PNG_SEQUENCE_BYTES;
        pxl_put_be32(head, (uint32_t)size);
        pxl_put_be32(head + 4, pxl_get_be32((const uint8_t *)"IDAT"));
    }
    if (status == PIXCL_OK) {
        pxl_put_be32(crc, libdeflate_crc32(0, head + 4, size + 4));
        status = pxl_blob_append(file, head, PXL_PNG_HEAD_BYTES + size + PXL_PNG_CRC_BYTES, err);
    }
    free(room);
    return status;
}

pixcl_status pxl_png_frame_file(const struct pxl_input *input, const struct pxl_page *frame,
                                struct pxl_blob *file, pixcl_error *err)
{
    TRY(pxl_blob_set(file, "\x89PNG\r\n\x1a\n", PXL_PNG_SIGNATURE_BYTES, err));
    struct pxl_png_chunk chunk = {0};
    do {
        TRY(pxl_png_next_chunk(input, &chunk, err));
        if (is(&chunk, "IHDR") || is(&chunk, "PLTE") || is(&chunk, "tRNS"))
            TRY(copy_chunk(input, &chunk, frame->rect, file, err));
    } while (*chunk.type && !is(&chunk, "IDAT"));

    chunk = (struct pxl_png_chunk){.offset = frame->offset, .size = (uint32_t)frame->size};
    do {
        TRY(pxl_png_next_chunk(input, &chunk, err));
        if (is(&chunk, "IDAT") || is(&chunk, "fdAT"))
            TRY(copy_chunk(input, &chunk, frame->rect, file, err));
    } while (*chunk.type && !is(&chunk, "fcTL"));
    return PIXCL_OK;
}
