#include "codecs/jpeg/device/upload.h"

enum { LEAST_PIECE_BYTES = 1 << 18 };

static void unstuff_piece(void *user, int index)
{
    struct pxl_jpeg_cutting *cutting = user;
    /* A copy, since neighbours in the array would share a cache line. */
    struct pxl_jpeg_unstuffing piece = cutting->pieces[index];
    struct pxl_blob *room = &cutting->rooms[index];
    room->size = pxl_jpeg_unstuff(&piece, room->bytes, room->size);
    piece.is_odd |= !piece.has_ended && piece.cursor.offset < piece.end;
    pxl_cursor_close(&piece.cursor);
    cutting->pieces[index] = piece;
}

/* Returns the number of pieces. The file is cut up to its end, since the scan's is not yet known.
 */
static int cut(struct pxl_jpeg_cutting *cutting, const struct pxl_jpeg_device_scan *scan, int most)
{
    const struct pxl_input *input = scan->start.input;
    const uint64_t end = pxl_input_size(input), size = end - scan->start.offset;
    const uint64_t each = PXL_MAX(size / (uint64_t)most + 1, LEAST_PIECE_BYTES);
    int count = 0;
    for (uint64_t offset = scan->start.offset; offset < end; count++) {
        const uint64_t next = pxl_jpeg_cut_near(input, offset + each);
        cutting->pieces[count] = (struct pxl_jpeg_unstuffing){scan->kernels, {input, offset}, next};
        cutting->rooms[count].size = pxl_jpeg_most_unstuffed(&scan->tables->scan, next - offset);
        offset = next;
    }
    return count;
}

size_t pxl_jpeg_cut_upload(struct pxl_jpeg_upload *upload, struct pxl_jpeg_cutting *cutting,
                           const struct pxl_jpeg_device_scan *scan, int threads)
{
    cutting->rooms = upload->pieces;
    cutting->entries = scan->tables->entries;
    cutting->count = cut(cutting, scan, PXL_MIN(threads, PXL_JPEG_MOST_PIECES));
    size_t size = upload->entries_size =
        (size_t)scan->tables->entry_count * sizeof *scan->tables->entries;
    for (int i = 0; i < cutting->count; i++)
        size += upload->pieces[i].size + PXL_JPEG_PADDING;
    return size;
}

bool pxl_jpeg_fill_upload(struct pxl_jpeg_upload *upload, struct pxl_jpeg_cutting *cutting,
                          uint8_t *memory, struct pxl_pool *pool)
{
    const int count = cutting->count;
    memcpy(memory, cutting->entries, upload->entries_size);
    uint8_t *next = memory + upload->entries_size;
    for (int i = 0; i < count; next += upload->pieces[i++].size + PXL_JPEG_PADDING)
        upload->pieces[i].bytes = next;
    pxl_pool_for(pool, count, unstuff_piece, cutting);

    for (int i = 0; i < count && !cutting->pieces[i].is_odd && !upload->count; i++) {
        struct pxl_blob *piece = &upload->pieces[i];
        upload->scan_size += piece->size;
        if (cutting->pieces[i].has_ended) {
            memset(piece->bytes + piece->size, 0xff, PXL_JPEG_PADDING);
            piece->size += PXL_JPEG_PADDING;
            upload->count = i + 1;
        }
    }
    /* The entries lie just before the first piece, and go up with it. */
    *upload->pieces = (struct pxl_blob){memory, upload->entries_size + upload->pieces->size};
    return upload->count > 0;
}

pixcl_status pxl_jpeg_send_upload(const struct pxl_jpeg_upload *upload, struct pxl_cl_queue *queue,
                                  cl_mem to, size_t offset, pixcl_error *err)
{
    for (int i = 0; i < upload->count; offset += upload->pieces[i++].size)
        TRY(pxl_cl_write(queue, to, offset, upload->pieces[i].bytes, upload->pieces[i].size, err));
    return PIXCL_OK;
}

const uint8_t *pxl_jpeg_join_upload(struct pxl_jpeg_upload *upload)
{
    struct pxl_blob *all = upload->pieces;
    for (int i = 1; i < upload->count; all->size += upload->pieces[i++].size)
        memmove(all->bytes + all->size, upload->pieces[i].bytes, upload->pieces[i].size);
    upload->count = 1;
    return all->bytes + upload->entries_size;
}
