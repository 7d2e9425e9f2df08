/* Coefficients to samples. */
#include "codecs/jpeg/kernels/names.h"

/* What PXL_JPEG_EXTENT() gave, ORed. */
struct extents {
    pxl_ints coefficients, columns;
};

PXL_INLINE void inverse_block(const int16_t *block, const int *steps, int side, uint8_t *to,
                              size_t stride, struct extents *extents)
{
    const pxl_ints *quarters = (const pxl_ints *)block,
                   but_dc = {~0xffff, ~0, ~0, ~0, ~0, ~0, ~0, ~0};
    if (side == 1 || is_zero((quarters[0] & but_dc) | quarters[1] | quarters[2] | quarters[3])) {
        const int dc = *block * *steps;
        const uint64_t flat =
            UINT64_C(0x0101010101010101) * (uint8_t)PXL_CLAMP(pxl_jpeg_inverse_mean(dc), 0, 255);
        extents->coefficients |= PXL_JPEG_EXTENT(dc, PXL_JPEG_COEFFICIENT_BITS);
        EACH (y, side)
            memcpy(to + (size_t)y * stride, &flat, (size_t)side);
        return;
    }
    pxl_ints v[8] = {0};
    EACH (y, 8) {
        /* The fewer the samples, the more of the even frequencies cancel out. */
        if (y % 2 || y == 0 || side == 8 || (side == 4 && y != 4)) {
            v[y] = load_shorts(block + 8 * y) * *(const pxl_ints *)(steps + 8 * y);
            extents->coefficients |= PXL_JPEG_EXTENT(v[y], PXL_JPEG_COEFFICIENT_BITS);
        }
    }
    pxl_jpeg_inverse_line(v, 1, side, false);
    EACH (y, 8) {
        if (y < side)
            extents->columns |= PXL_JPEG_EXTENT(v[y], PXL_JPEG_COLUMN_BITS);
        else
            v[y] = v[y % side];
    }
    transpose(v);
    pxl_jpeg_inverse_line(v, 1, side, true);
    store_columns(v, side, to, stride);
}

/* The same block of several MCUs. */
struct run {
    const int16_t *block;
    const int *steps;
    uint8_t *to;
    size_t stride;
    int count, block_step, sample_step;
};

PXL_INLINE bool inverse_run(struct run run, int side)
{
    struct extents extents = {0};
    for (int i = 0; i < run.count; i++, run.block += run.block_step, run.to += run.sample_step)
        inverse_block(run.block, run.steps, side, run.to, run.stride, &extents);
    return is_zero(extents.coefficients >> PXL_JPEG_COEFFICIENT_BITS |
                   extents.columns >> PXL_JPEG_COLUMN_BITS);
}

bool KERNEL(jpeg_inverse)(const struct pxl_jpeg_frame *frame, const int16_t *coefficients,
                          int column, int count, const struct pxl_jpeg_planes *planes)
{
    bool in_range = true;
    for (int block = 0; block < frame->blocks; block++) {
        const int c = pxl_jpeg_component(frame->across * frame->down, block);
        const int side = c ? frame->chroma_side : frame->luma_side, across = c ? 1 : frame->across;
        const int x = side * (column * across + block % across),
                  y = c ? 0 : side * (block / across);
        const struct run run = {coefficients + block * PXL_JPEG_BLOCK,
                                frame->steps[c],
                                planes->samples[c] + (size_t)y * planes->strides[c] + x,
                                planes->strides[c],
                                count,
                                frame->blocks * PXL_JPEG_BLOCK,
                                side * across};
        in_range &= side == 8   ? inverse_run(run, 8)
                    : side == 4 ? inverse_run(run, 4)
                    : side == 2 ? inverse_run(run, 2)
                                : inverse_run(run, 1);
    }
    return in_range;
}
