/* Coding on an OpenCL device, so that only a scan's bytes cross the bus. The kernels and their host
 * code are in device/. */
#ifndef PXL_CODECS_JPEG_DEVICE_H
#define PXL_CODECS_JPEG_DEVICE_H

#include "codecs/jpeg/huffman.h"
#include "codecs/jpeg/stuffing.h"
#include "engine/pipe.h"

/* What is explained when the device's kernels decline a scan. */
#define PXL_JPEG_DOUBTED "the scan looks damaged to the device"

/* These keep every index within 32 bits, and the host's pinned memory modest. */
enum { PXL_JPEG_DEVICE_BLOCKS = 1 << 22, PXL_JPEG_DEVICE_BYTES = 1 << 26 };

static inline bool pxl_jpeg_suits_devices(const struct pxl_jpeg_frame *frame, uint64_t size)
{
    return frame->columns * frame->rows <= PXL_JPEG_DEVICE_BLOCKS / frame->blocks &&
           size <= PXL_JPEG_DEVICE_BYTES;
}

struct pxl_jpeg_device_scan {
    const struct pxl_jpeg_frame *frame;
    const struct pxl_jpeg_tables *tables;
    const struct pxl_jpeg_kernels *kernels; /* for the host's part */
    struct pxl_cursor start;
};

/* Describes the scan of a reader that pxl_decode_jpeg() gave, for as long as that is open. Returns
 * false if it is none that a device can decode. */
bool pxl_jpeg_scan_of(const struct pxl_reader *reader, struct pxl_jpeg_device_scan *scan);

/* Decodes the rectangle of `pixels` into memory that it allocates on the run's device. It leaves
 * them nowhere if the scan looks damaged, or is too large for the device. */
pixcl_status pxl_jpeg_decode_on_device(struct pxl_run *run, const struct pxl_jpeg_device_scan *scan,
                                       struct pxl_pixels *pixels, pixcl_error *err);

/* What the host does for an encoder. */
struct pxl_jpeg_scan_writer {
    /* Chooses the codes for so many of each symbol. It may be asked again, and writes nothing. */
    void (*choose_codes)(void *user, const uint32_t *counts, uint32_t *codes);
    /* Takes the scan, not yet stuffed, once the device has done all its work. */
    pixcl_status (*write)(void *user, uint8_t *bytes, uint64_t bits, pixcl_error *err);
    void *user;
};

/* Sets `*fits` to whether the device has room for a picture's work, and runs the kernels. */
pixcl_status pxl_jpeg_fits_device(struct pxl_run *run, const struct pxl_jpeg_frame *frame,
                                  bool *fits, pixcl_error *err);

pixcl_status pxl_jpeg_encode_on_device(struct pxl_run *run, const struct pxl_jpeg_frame *frame,
                                       const struct pxl_pixels *pixels,
                                       struct pxl_jpeg_scan_writer writer, pixcl_error *err);

#endif
