/* What libjpeg knows of a picture, in the form that pixcl's own coders use. */
#ifndef PXL_CODECS_JPEG_FRAME_H
#define PXL_CODECS_JPEG_FRAME_H

#include "base/rect.h"
#include "codecs/jpeg/frame.maths.h"
#include "codecs/jpeg/trap.h"

extern const uint8_t pxl_jpeg_zigzag[PXL_JPEG_BLOCK];

/* Each returns false for a picture that is left to libjpeg. */
bool pxl_jpeg_frame_to_read(const struct jpeg_decompress_struct *jpeg,
                            struct pxl_jpeg_frame *frame);
bool pxl_jpeg_frame_to_write(const struct jpeg_compress_struct *jpeg, struct pxl_jpeg_frame *frame);

/* The MCUs that some pixels depend on. */
struct pxl_rect pxl_jpeg_mcus_for(const struct pxl_jpeg_frame *frame, struct pxl_rect pixels);

/* What pxl_jpeg_quantize() takes, for luma and for chroma. */
void pxl_jpeg_invert_steps(const struct pxl_jpeg_frame *frame, float inverses[2][PXL_JPEG_BLOCK]);

#endif
