/* Pixels to samples, and those to coefficients. */
#define FRAME_SPACE __private
#include "codecs/jpeg/device/common.cl"
#include "codecs/jpeg/symbols.maths.h"

#if defined(SPLIT)

/* A work-item has one sample of chroma, and the luma that lies on it. All have 128 taken from them.
 */
KERNEL(const struct pxl_jpeg_frame given, __global const uchar *restrict pixels,
       __global char *restrict samples, __global uint *restrict counts)
{
    const struct pxl_jpeg_frame *frame = &given;
    if (get_group_id(1) == 0)
        clear(counts, PXL_JPEG_SYMBOLS);
    const int x = get_global_id(0), y = get_group_id(1), stride = 8 * frame->columns;
    if (x >= stride)
        return;
    /* The last column and row are repeated. For chroma, that is the last row once it has been
     * shrunk. */
    const int top = min(y, frame->chroma_height - 1) * frame->down;
    int sums[2] = {0};
    for (int right = 0; right < frame->across; right++) {
        const int column = x * frame->across + right;
        for (int lower = 0; lower < frame->down; lower++) {
            const int row = min(top + lower, frame->height - 1);
            __global const uchar *pixel =
                pixels +
                ((size_t)row * frame->width + min(column, frame->width - 1)) * frame->channels;
            int ycc[3] = {*pixel - 128};
            if (frame->channels == 3) {
                const int rgb[3] = {pixel[0], pixel[1], pixel[2]};
                pxl_jpeg_from_rgb(rgb, ycc);
            }
            sums[0] += ycc[1];
            sums[1] += ycc[2];
            __global char *luma =
                samples + (y * frame->down + lower) * stride * frame->across + column;
            *luma = (char)ycc[0];
            if (lower && y >= frame->chroma_height)
                luma[-stride * frame->across] = (char)ycc[0];
        }
    }
    const int bias = pxl_jpeg_shrinking_bias(frame->halved_x, frame->halved_y, x);
    for (int c = 1; c < frame->channels; c++)
        samples[plane_start(frame, c, frame->columns * frame->rows) + y * stride + x] =
            (char)(((c == 1 ? sums[0] : sums[1]) + bias) >> (frame->halved_x + frame->halved_y));
}

#elif defined(FORWARD)

/* A work-item has one block. It leaves its coefficients in the order of coding, and a bit for each
 * that is not zero. */
KERNEL(const struct pxl_jpeg_frame given, __global const float *restrict inverses,
       __global const char *restrict samples, __global short8 *restrict coefficients,
       __global ulong *restrict nonzeros)
{
    const struct pxl_jpeg_frame *frame = &given;
    const uint number = get_global_id(0);
    if (number >= (uint)(frame->columns * frame->rows * frame->blocks))
        return;
    const struct patch patch = patch_of(frame, frame->columns, frame->rows, number);
    int v[PXL_JPEG_BLOCK];
    PXL_UNROLL
    for (int y = 0; y < 8; y++) {
        const char8 row = *(__global const char8 *)(samples + patch.start + y * patch.stride);
        const int eight[8] = {row.s0, row.s1, row.s2, row.s3, row.s4, row.s5, row.s6, row.s7};
        PXL_UNROLL
        for (int x = 0; x < 8; x++)
            v[8 * y + x] = eight[x];
        pxl_jpeg_forward_line(v + 8 * y, 1, false);
    }
    PXL_UNROLL
    for (int x = 0; x < 8; x++)
        pxl_jpeg_forward_line(v + x, 8, true);

    inverses += patch.component ? PXL_JPEG_BLOCK : 0;
    ulong nonzero = 0;
    PXL_UNROLL
    for (int k = 0; k < PXL_JPEG_BLOCK; k += 8) {
        int q[8];
        PXL_UNROLL
        for (int i = 0; i < 8; i++) {
            q[i] = pxl_jpeg_quantize(v[zigzag[k + i]], inverses[zigzag[k + i]]);
            nonzero |= (ulong)(q[i] != 0) << (k + i);
        }
        coefficients[(size_t)number * 8 + k / 8] =
            convert_short8((int8)(q[0], q[1], q[2], q[3], q[4], q[5], q[6], q[7]));
    }
    nonzeros[number] = nonzero;
}

#endif
