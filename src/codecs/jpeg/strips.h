/* Encoding on all threads. A strip of rows becomes symbols, which are counted, and then bits. The
 * counts say where each strip's bits start, so strips are coded at once and need no restart
 * markers. */
#ifndef PXL_CODECS_JPEG_STRIPS_H
#define PXL_CODECS_JPEG_STRIPS_H

#include "base/pool.h"
#include "codecs/files/output.h"
#include "codecs/jpeg/kernels.h"

struct pxl_jpeg_strips;

/* With `holds`, symbols are kept until all rows are in. The frame outlasts them. Even after a
 * failure, the caller frees any strips. */
pixcl_status pxl_jpeg_strips_new(const struct pxl_jpeg_frame *frame, struct pxl_jpeg_cpu cpu,
                                 bool holds, struct pxl_jpeg_strips **strips, pixcl_error *err);
void pxl_jpeg_strips_free(struct pxl_jpeg_strips *strips);

/* Turns some of the next `count` rows of MCUs into symbols, and gives how many. Unless they are
 * held, those must be written before more are added. */
pixcl_status pxl_jpeg_strips_add(struct pxl_jpeg_strips *strips, const uint8_t *pixels,
                                 size_t stride, int count, int *taken, pixcl_error *err);

/* Of all the symbols that are yet to be written. */
void pxl_jpeg_strips_count(const struct pxl_jpeg_strips *strips, uint64_t counts[PXL_JPEG_SYMBOLS]);

/* Writes those, and after the picture's last it ends the file. */
pixcl_status pxl_jpeg_strips_write(struct pxl_jpeg_strips *strips,
                                   const uint32_t codes[PXL_JPEG_SYMBOLS],
                                   struct pxl_output *output, pixcl_error *err);

#endif
