/* What every generated kernel starts with. The generator has defined its shape: GROUP, ROWS, and
 * whichever of LANES, EDGE_X, TAPS_X and the like its template needs. */

/* Numbers that fit among a kernel's own arguments reach its instructions with no load. */
#if BY_VALUE
#define ARGUMENT_SPACE const
#define GIVEN const struct given given
#define BEGIN ARGUMENT_SPACE struct pxl_launch *const launch = &given.launch
#else
#define ARGUMENT_SPACE __constant
#define GIVEN __constant struct given *given
#define BEGIN ARGUMENT_SPACE struct pxl_launch *const launch = &given->launch
#endif

#include "graph/edge.maths.h"
#include "graph/stage.maths.h"
#include "opencl/kernels/items.cl"
#include "opencl/launch.maths.h"

struct given {
    struct pxl_launch launch;
    int words[WORD_COUNT];
};

/* BUFFERS is the generator's list of the buffers that the pass reads, and BUFFER_NAMES their names.
 * Only the kernel says `restrict`: on an inlined function it leaves a mark that Oclgrind refuses.
 */
#define MEMORY(only) __global const float *only tables, __global uchar *only target BUFFERS(only)
#define PARAMETERS ARGUMENT_SPACE struct pxl_launch *launch, MEMORY()
#define ARGUMENTS launch, tables, target BUFFER_NAMES

/* Each launch computes the rows from `top` up to `bottom`. Its body starts with BEGIN. */
#define KERNEL                                                                         \
    __kernel ITEM_BY_ITEM __attribute__((reqd_work_group_size(GROUP, 1, 1))) void run( \
        int top, int bottom, __global long *restrict partials, int first_group,        \
        __global uint *restrict bins, GIVEN, MEMORY(restrict))

/* Unrolled, the loops over a work-item's pixels keep their sums in a GPU's registers. A device that
 * runs on the CPU gains nothing from that, and takes many seconds to compile it. */
#if IS_GPU
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("unroll 1")
#endif

/* Which of the launch's rows of groups this one computes. */
PXL_INLINE int group_row(ARGUMENT_SPACE struct pxl_launch *launch)
{
    return (int)(launch->goes_up ? get_num_groups(1) - 1 - get_group_id(1) : get_group_id(1));
}

#define WORDS ((ARGUMENT_SPACE int *)(launch + 1))
#define NUMBERS ((ARGUMENT_SPACE float *)(launch + 1))

PXL_INLINE bool is_inside(ARGUMENT_SPACE int *rect, int x, int y)
{
    return (x >= rect[0]) & (y >= rect[1]) & (x < rect[2]) & (y < rect[3]);
}

/* No buffer has 2^32 pixels, so wrapping arithmetic gives the right number. */
PXL_INLINE size_t pixel_number(int base, int stride, int x, int y)
{
    return (uint)base + (uint)x + (uint)y * (uint)stride;
}

/* Where a core's tap at `v` reads. Idle work-items are kept inside the buffers by the clamp. */
PXL_INLINE int edge_read(enum pxl_edge edge, ARGUMENT_SPACE struct pxl_launch_axis *axis, int v)
{
    if (edge != PXL_EDGE_OPEN && edge != PXL_EDGE_CLAMP)
        v = pxl_edge_index(edge, v, axis->domain_begin, axis->domain_end);
    return clamp(v, axis->read_begin, axis->read_end - 1);
}

#define READ_X(v) edge_read((enum pxl_edge)EDGE_X, &launch->x, v)
#define READ_Y(v) edge_read((enum pxl_edge)EDGE_Y, &launch->y, v)

PXL_INLINE void spread(float *out, float4 v)
{
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
    out[3] = v.w;
}

/* A byte of a word, times 1.0f / 255. */
PXL_INLINE float byte_value(uint word, int byte)
{
#ifdef cl_nv_pragma_unroll
    /* As the lowest byte of PXL_ROUNDER it needs no conversion, and the fma takes that away again
     * exactly. NVIDIA's compiler does not find the one instruction that puts it there. */
    uint bits;
    asm("prmt.b32 %0, %1, 0x4b000000, %2;" : "=r"(bits) : "r"(word), "r"(0x7440 + byte));
    return fma(as_float(bits), 1.0f / 255, -PXL_ROUNDER * (1.0f / 255));
#else
    return (float)(word >> 8 * byte & 0xff) * (1.0f / 255);
#endif
}

/* `sample` is the size of one in bytes. Four channels move in one access. */
PXL_INLINE void read_pixel(float *out, __global const uchar *buffer, size_t number, int sample,
                           int channels)
{
    if (channels == 4 && sample == 1) {
        const uint word = ((__global const uint *)buffer)[number];
        PXL_UNROLL
        for (int c = 0; c < 4; c++)
            out[c] = byte_value(word, c);
    } else if (channels == 4 && sample == 2) {
        spread(out, convert_float4(((__global const ushort4 *)buffer)[number]) * (1.0f / 65535));
    } else if (channels == 4) {
        spread(out, ((__global const float4 *)buffer)[number]);
    } else {
        PXL_UNROLL
        for (int c = 0; c < channels; c++) {
            const size_t at = number * channels + c;
            out[c] = sample == 1   ? (float)buffer[at] * (1.0f / 255)
                     : sample == 2 ? (float)((__global const ushort *)buffer)[at] * (1.0f / 65535)
                                   : ((__global const float *)buffer)[at];
        }
    }
}

/* As read_pixel(), but 8-bit RGB is cut from the one or two words that hold it. That pays where
 * memory is the limit, and not in a core, whose arithmetic is. Buffers are whole words long. */
PXL_INLINE void fetch_pixel(float *out, __global const uchar *buffer, size_t number, int sample,
                            int channels)
{
    if (channels != 3 || sample != 1) {
        read_pixel(out, buffer, number, sample, channels);
        return;
    }
    __global const uint *words = (__global const uint *)buffer;
    const size_t at = 3 * number;
    const uint pixel = (uint)(upsample(words[(at + 2) / 4], words[at / 4]) >> 8 * ((uint)at % 4));
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = byte_value(pixel, c);
}

PXL_INLINE void write_pixel(const float *in, int x, int y, PARAMETERS)
{
    const size_t number = pixel_number(launch->target_base, launch->target_stride, x, y);
#if CHANNELS == 4 && SAMPLE == 1
    ((__global uint *)target)[number] =
        as_uint((uchar4)((uchar)pxl_quantize(in[0], 255), (uchar)pxl_quantize(in[1], 255),
                         (uchar)pxl_quantize(in[2], 255), (uchar)pxl_quantize(in[3], 255)));
#elif CHANNELS == 4 && SAMPLE == 2
    ((__global uint2 *)target)[number] =
        (uint2)((pxl_quantize(in[0], 65535) & 0xffff) + (pxl_quantize(in[1], 65535) << 16),
                (pxl_quantize(in[2], 65535) & 0xffff) + (pxl_quantize(in[3], 65535) << 16));
#elif CHANNELS == 4
    ((__global float4 *)target)[number] = (float4)(in[0], in[1], in[2], in[3]);
#else
    PXL_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        const size_t at = number * CHANNELS + c;
        if (SAMPLE == 1)
            target[at] = (uchar)pxl_quantize(in[c], 255);
        else if (SAMPLE == 2)
            ((__global ushort *)target)[at] = (ushort)pxl_quantize(in[c], 65535);
        else
            ((__global float *)target)[at] = in[c];
    }
#endif
}

/* An enum pxl_fold, or the sum of a paired axis. */
enum { WEIGHTED, LEAST, GREATEST, PAIRS };

/* Folds the term `k` into `sum`. */
PXL_INLINE float fold(int kind, float sum, float weight, float value, int k)
{
    if (kind == PAIRS && k == 0)
        return weight * value;
    if (kind == WEIGHTED || kind == PAIRS)
        return fma(weight, value, k == 0 ? 0.0f : sum);
    return k == 0 ? value : kind == LEAST ? pxl_min(sum, value) : pxl_max(sum, value);
}

#define EACH_LANE \
    PXL_UNROLL    \
    for (int c = 0; c < LANES; c++)

PXL_INLINE int run_index(ARGUMENT_SPACE struct pxl_launch_axis *axis, int v)
{
    return clamp(v - axis->origin, 0, axis->length - 1);
}

PXL_INLINE int run_start(ARGUMENT_SPACE struct pxl_launch_axis *axis, __global const float *tables,
                         int run)
{
    return ((__global const int *)tables)[axis->starts + run];
}

/* They lie `tap_pitch` apart. */
PXL_INLINE __global const float *run_weights(ARGUMENT_SPACE struct pxl_launch_axis *axis,
                                             __global const float *tables, int run)
{
    return tables + axis->weights + (size_t)run * axis->run_pitch;
}
