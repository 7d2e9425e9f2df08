/* In a file, a zero is stuffed after each of a scan's bytes that could be taken for a marker's. */
#ifndef PXL_CODECS_JPEG_STUFFING_H
#define PXL_CODECS_JPEG_STUFFING_H

#include "base/blob.h"
#include "base/pool.h"
#include "codecs/files/input.h"
#include "codecs/files/output.h"
#include "codecs/jpeg/kernels.h"
#include "codecs/jpeg/markers.h"

/* A scan, or a piece of one, that is being read. The first three are set at its start, and the rest
 * zero. */
struct pxl_jpeg_unstuffing {
    const struct pxl_jpeg_kernels *kernels;
    struct pxl_cursor cursor;
    uint64_t end;   /* of the piece or the file */
    bool has_ended; /* the scan has, which it also does with the file */
    bool is_odd;    /* it could not be read, or has bytes that no encoder writes */
    int ones;       /* the latest bytes that were all ones */
};

/* The most bytes that `size` of a scan's give, if it has no more restart markers than it should. */
uint64_t pxl_jpeg_most_unstuffed(const struct pxl_jpeg_scan *scan, uint64_t size);

/* Where a scan can be cut into pieces: at `offset` or soon after, or else at the end of the file.
 */
uint64_t pxl_jpeg_cut_near(const struct pxl_input *input, uint64_t offset);

/* Gives the next bytes in the form that scan.maths.h describes, and returns how many. They nearly
 * fill `room` unless the scan or the piece ends. */
size_t pxl_jpeg_unstuff(struct pxl_jpeg_unstuffing *unstuffing, uint8_t *bytes, size_t room);

/* How many bytes of a scan of `size` say anything after its last MCU, which ends at `bit`. Any
 * number of zeros may follow. A scan that is too short has more than are allowed. */
size_t pxl_jpeg_spare_bytes(const uint8_t *bytes, size_t size, uint32_t bit);

/* Writes some pieces of a scan, on all threads. */
pixcl_status pxl_jpeg_write_stuffed(struct pxl_output *output, const struct pxl_blob *pieces,
                                    int count, struct pxl_pool *pool, pixcl_error *err);

/* Writes the scan's last `count` bits, which are the highest of `last`, and ends the file. */
pixcl_status pxl_jpeg_write_end(struct pxl_output *output, uint8_t last, int count,
                                pixcl_error *err);

#endif
