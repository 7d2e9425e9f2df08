/* A batch's resizing and storing. A row of the grid has one picture, and a work-item one pixel. */
#include "loader/loader.maths.h"
#include "opencl/kernels/items.cl"

#define KERNEL \
    __kernel ITEM_BY_ITEM __attribute__((reqd_work_group_size(PXL_LOADER_GROUP, 1, 1))) void run

#if defined(RESAMPLE)

/* The tables start with the passes. */
KERNEL(__global const int *restrict tables, int first_pass, __global const uchar *restrict from,
       __global uchar *restrict to, int channels)
{
    const struct pxl_loader_pass pass =
        ((__global const struct pxl_loader_pass *)tables)[first_pass + get_group_id(1)];
    const uint number = get_global_id(0), x = number % (uint)pass.width,
               y = number / (uint)pass.width;
    if (y >= (uint)pass.height)
        return;
    const uint output = pass.is_down ? y : x, start = tables[pass.starts + output];
    const uint step = pass.from_channels * (pass.is_down ? pass.from_width : 1),
               apart = pass.from_channels / 3;
    __global const int *weights = tables + pass.weights + output * pass.taps;
    from += pass.from + (pass.is_down ? start * pass.from_width + x : y * pass.from_width + start) *
                            pass.from_channels;
    int3 sums = PXL_LOADER_HALF;
    for (int k = 0; k < pass.taps; k++, from += step) {
        const int3 pixel = (int3)(from[0], from[apart], from[2 * apart]);
        sums +=
            weights[k] * (channels == 1 ? (int3)pxl_loader_gray(pixel.x, pixel.y, pixel.z) : pixel);
    }
    const uchar3 codes = convert_uchar3_sat(PXL_LOADER_CODE(sums));
    if (channels == 1)
        to[(size_t)pass.to + number] = codes.x;
    else
        vstore3(codes, (size_t)pass.to + number, to);
}

#elif defined(STORE)

KERNEL(__global const uchar *restrict stack, int has_floats, uint pixels, int channels,
       int first_picture, __global const struct pxl_loader_scaling *restrict scalings,
       int is_planar, int type, __global uchar *restrict tensor)
{
    const size_t picture = first_picture + get_group_id(1), pixel = get_global_id(0);
    if (pixel >= pixels)
        return;
    for (int c = 0; c < channels; c++) {
        const size_t from = (picture * pixels + pixel) * channels + c;
        const size_t to = is_planar ? (picture * channels + c) * pixels + pixel : from;
        const struct pxl_loader_scaling s = scalings[picture * channels + c];
        const float sample = has_floats ? ((__global const float *)stack)[from] : stack[from];
        const float number = pxl_loader_number(sample, s.gain, s.scale, s.offset);
        if (type == PXL_TENSOR_F32)
            ((__global float *)tensor)[to] = number;
        else if (type == PXL_TENSOR_U8)
            tensor[to] = (uchar)pxl_loader_bits(PXL_TENSOR_U8, number);
        else
            ((__global ushort *)tensor)[to] = (ushort)pxl_loader_bits(type, number);
    }
}

#endif
