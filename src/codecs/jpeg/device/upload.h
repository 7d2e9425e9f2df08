/* A scan on its way to a device: unstuffed by all threads, each into its own part of pinned memory.
 */
#ifndef PXL_CODECS_JPEG_DEVICE_UPLOAD_H
#define PXL_CODECS_JPEG_DEVICE_UPLOAD_H

#include "codecs/jpeg/device.h"
#include "opencl/queue.h"

/* After a scan come this many bytes of ones, for a walk to read ahead into. */
enum { PXL_JPEG_PADDING = 64, PXL_JPEG_MOST_PIECES = 8 };

/* It starts as {0}. Its pieces, joined, are the tables' entries, the scan and the padding. */
struct pxl_jpeg_upload {
    struct pxl_blob pieces[PXL_JPEG_MOST_PIECES];
    int count;
    size_t entries_size, scan_size;
};

/* What is passed from one of the next two to the other. */
struct pxl_jpeg_cutting {
    struct pxl_jpeg_unstuffing pieces[PXL_JPEG_MOST_PIECES];
    struct pxl_blob *rooms; /* which shrink to what they hold */
    int count;
    const uint32_t *entries;
};

/* Cuts a scan for so many threads, and returns the bytes of memory that it then needs. */
size_t pxl_jpeg_cut_upload(struct pxl_jpeg_upload *upload, struct pxl_jpeg_cutting *cutting,
                           const struct pxl_jpeg_device_scan *scan, int threads);

/* `memory` is aligned for words. Returns false if the scan is odd. */
bool pxl_jpeg_fill_upload(struct pxl_jpeg_upload *upload, struct pxl_jpeg_cutting *cutting,
                          uint8_t *memory, struct pxl_pool *pool);

pixcl_status pxl_jpeg_send_upload(const struct pxl_jpeg_upload *upload, struct pxl_cl_queue *queue,
                                  cl_mem to, size_t offset, pixcl_error *err);

/* Once it has been sent: joins the pieces, and gives the scan. */
const uint8_t *pxl_jpeg_join_upload(struct pxl_jpeg_upload *upload);

#endif
