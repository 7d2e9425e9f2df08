/* The boxes around a JPEG 2000 code stream. OpenJPEG 2.5.0 tells of them only after decoding. */
#ifndef PXL_CODECS_JPEG2000_HEADER_H
#define PXL_CODECS_JPEG2000_HEADER_H

#include "codecs/codec.h"

/* As the format numbers them. */
enum pxl_jp2_space {
    PXL_JP2_UNKNOWN,
    PXL_JP2_CMYK = 12,
    PXL_JP2_SRGB = 16,
    PXL_JP2_GRAY,
    PXL_JP2_YCC
};

/* All zero for a bare code stream. */
struct pxl_jp2_boxes {
    enum pxl_jp2_space space;
    int palette_channels, palette_bits; /* 0 if there is none */
    bool is_premultiplied;
};

pixcl_status pxl_jp2_read_boxes(const struct pxl_input *input, struct pxl_jp2_boxes *boxes,
                                struct pxl_tags *tags, pixcl_error *err);

#endif
