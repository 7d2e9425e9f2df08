/* Decoding any number of pictures on a device, in launches that they share. */
#ifndef PXL_CODECS_JPEG_DEVICE_BATCH_H
#define PXL_CODECS_JPEG_DEVICE_BATCH_H

#include "codecs/jpeg/device/kernels.h"
#include "codecs/jpeg/device/upload.h"

struct pxl_jpeg_decoder_kernels {
    struct pxl_cl_kernel *items[5];
};

/* See pxl_jpeg_build(). */
pixcl_status pxl_jpeg_build_decoder(struct pxl_cl_session *session,
                                    struct pxl_jpeg_decoder_kernels *kernels, bool *usable,
                                    const struct pxl_log *log, pixcl_error *err);

/* The share of a batch that a picture takes, with so many blocks wanted and a scan of `size` bytes.
 */
double pxl_jpeg_weight(const struct pxl_cl_session *session, int64_t blocks, uint64_t size);

struct pxl_jpeg_member {
    struct pxl_jpeg_picture picture;
    struct pxl_jpeg_upload upload;
    cl_mem pixels;
    bool is_decoded;
};

/* Its pixels in `rect` are to go to a buffer, in packed rows from the word `first_word` on. The
 * caller sets that buffer, and prepares the upload. */
struct pxl_jpeg_member pxl_jpeg_member_of(const struct pxl_jpeg_device_scan *scan,
                                          struct pxl_rect rect, uint32_t first_word);

struct pxl_jpeg_batch {
    const struct pxl_job *job;
    const struct pxl_jpeg_decoder_kernels *kernels;
    struct pxl_jpeg_member *const *members; /* whose weights add up to 1 at most */
    int count;
    struct pxl_blob block; /* if all their uploads lie in it, in one piece each; otherwise empty */
};

/* In a queue that has begun a turn and has no transfer from its staging pending. It waits for all
 * the queue's commands. */
pixcl_status pxl_jpeg_decode_batch(struct pxl_cl_queue *queue, const struct pxl_jpeg_batch *batch,
                                   pixcl_error *err);

#endif
