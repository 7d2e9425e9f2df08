/* Coefficients to samples, and those to pixels. */
#define FRAME_SPACE __global
#include "codecs/jpeg/device/common.cl"

#if defined(INVERSE)

/* Returns false if it is out of range. */
PXL_INLINE bool transform(int *v, int side, __global uchar *to, uint stride)
{
    int extent = 0;
    PXL_UNROLL
    for (int x = 0; x < 8; x++) {
        pxl_jpeg_inverse_line(v + x, 8, side, false);
        PXL_UNROLL
        for (int y = 0; y < side; y++)
            extent |= PXL_JPEG_EXTENT(v[8 * y + x], PXL_JPEG_COLUMN_BITS);
    }
    if (extent >> PXL_JPEG_COLUMN_BITS)
        return false;
    PXL_UNROLL
    for (int y = 0; y < side; y++, v += 8, to += stride) {
        pxl_jpeg_inverse_line(v, 1, side, true);
        const uchar8 row =
            convert_uchar8_sat((int8)(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]));
        if (side == 8)
            *(__global uchar8 *)to = row;
        else if (side == 4)
            *(__global uchar4 *)to = row.lo;
        else
            *(__global uchar2 *)to = row.lo.lo;
    }
    return true;
}

PXL_INLINE bool transform_block(__global const short8 *block, __global const int *steps, int side,
                                __global uchar *to, uint stride)
{
    if (side == 1) {
        const int dc = block->s0 * *steps;
        *to = convert_uchar_sat(pxl_jpeg_inverse_mean(dc));
        return !(PXL_JPEG_EXTENT(dc, PXL_JPEG_COEFFICIENT_BITS) >> PXL_JPEG_COEFFICIENT_BITS);
    }
    int v[PXL_JPEG_BLOCK], extent = 0;
    PXL_UNROLL
    for (int k = 0; k < PXL_JPEG_BLOCK; k += 8) {
        const short8 eight = block[k / 8];
        const int given[8] = {eight.s0, eight.s1, eight.s2, eight.s3,
                              eight.s4, eight.s5, eight.s6, eight.s7};
        PXL_UNROLL
        for (int i = 0; i < 8; i++) {
            v[zigzag[k + i]] = given[i] * steps[zigzag[k + i]];
            extent |= PXL_JPEG_EXTENT(v[zigzag[k + i]], PXL_JPEG_COEFFICIENT_BITS);
        }
    }
    if (extent >> PXL_JPEG_COEFFICIENT_BITS)
        return false;
    return side == 8   ? transform(v, 8, to, stride)
           : side == 4 ? transform(v, 4, to, stride)
                       : transform(v, 2, to, stride);
}

/* A work-item has one block. */
KERNEL(__global const struct pxl_jpeg_picture *restrict pictures,
       __global const short8 *restrict coefficients, __global uchar *restrict samples,
       __global struct pxl_jpeg_outcome *restrict outcomes)
{
    __global const struct pxl_jpeg_picture *picture = pictures + get_group_id(1);
    const uint number = get_global_id(0);
    if (number >= (uint)(picture->columns * picture->rows * picture->frame.blocks))
        return;
    const struct patch patch = patch_of(&picture->frame, picture->columns, picture->rows, number);
    if (!transform_block(coefficients + (size_t)(picture->first_block + number) * 8,
                         picture->frame.steps[patch.component], patch.side,
                         samples + (size_t)picture->first_block * PXL_JPEG_BLOCK + patch.start,
                         patch.stride))
        atomic_or(&outcomes[get_group_id(1)].is_damaged, 1);
}

#elif defined(COLOR)

/* Its channels, from the lowest byte up. */
PXL_INLINE uint pixel_at(__global const struct pxl_jpeg_picture *picture,
                         __global const uchar *samples, int x, int y)
{
    __global const struct pxl_jpeg_frame *frame = &picture->frame;
    const int width = frame->across * frame->luma_side, height = frame->down * frame->luma_side;
    int ycc[3] = {samples[(y - picture->top * height) * picture->columns * width + x -
                          picture->left * width]};
    if (frame->channels == 1)
        return ycc[0];

    const int side = frame->chroma_side, stride = picture->columns * side;
    const int own_x = (x >> frame->halved_x) - picture->left * side;
    const int own_y = ((y >> frame->halved_y) - picture->top * side) * stride;
    const int other_x = pxl_jpeg_neighbor(x, frame->halved_x, frame->smooth, frame->chroma_width) -
                        picture->left * side;
    const int other_y =
        (pxl_jpeg_neighbor(y, frame->halved_y, frame->smooth, frame->chroma_height) -
         picture->top * side) *
        stride;
    PXL_UNROLL
    for (int c = 1; c < 3; c++) {
        __global const uchar *plane =
            samples + plane_start(frame, c, picture->columns * picture->rows);
        const int sum =
            PXL_JPEG_MIX(PXL_JPEG_MIX(plane[own_y + own_x], plane[other_y + own_x]),
                         PXL_JPEG_MIX(plane[own_y + other_x], plane[other_y + other_x]));
        ycc[c] =
            ((sum + pxl_jpeg_enlarging_bias(frame->halved_x, frame->halved_y, x, y)) >> 4) - 128;
    }
    int rgb[3];
    pxl_jpeg_to_rgb(ycc[0], pxl_two_of(ycc[1], ycc[2]), rgb);
    return clamp(rgb[0], 0, 255) | clamp(rgb[1], 0, 255) << 8 | clamp(rgb[2], 0, 255) << 16;
}

/* Fills packed rows with the wanted pixels. A work-item's may lie in several rows. */
KERNEL(__global const struct pxl_jpeg_picture *restrict pictures, int first_picture,
       __global const uchar *restrict samples, __global uint *restrict words)
{
    __global const struct pxl_jpeg_picture *picture = pictures + first_picture + get_group_id(1);
    const int4 rect = vload4(0, picture->rect);
    words += picture->first_word;
    const uint width = rect.z - rect.x, count = width * (rect.w - rect.y), item = get_global_id(0);
    const uint first = item * PXL_JPEG_PIXELS_AN_ITEM;
    if (first >= count)
        return;
    samples += (size_t)picture->first_block * PXL_JPEG_BLOCK;
    uint p[PXL_JPEG_PIXELS_AN_ITEM];
    int x = rect.x + first % width, y = rect.y + first / width;
    PXL_UNROLL
    for (int i = 0; i < PXL_JPEG_PIXELS_AN_ITEM; i++) {
        p[i] = pixel_at(picture, samples, x, min(y, rect.w - 1));
        y += ++x == rect.z;
        x = x == rect.z ? rect.x : x;
    }
    if (picture->frame.channels == 1) {
        words[item] = p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24;
        return;
    }
    PXL_UNROLL
    for (uint i = 0; i < 3; i++)
        if (4 * (3 * item + i) < 3 * count)
            words[3 * item + i] = p[i] >> 8 * i | p[i + 1] << (24 - 8 * i);
}

#endif
