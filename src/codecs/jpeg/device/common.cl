/* What JPEG's kernels share. Each file has several, and the host defines the name of one.
 * A file defines FRAME_SPACE as the address space of its frames. */
#include "codecs/jpeg/device/launch.maths.h"
#include "codecs/jpeg/samples.maths.h"
#include "opencl/kernels/items.cl"

#define GROUP PXL_JPEG_GROUP
#define KERNEL __kernel ITEM_BY_ITEM __attribute__((reqd_work_group_size(GROUP, 1, 1))) void run
#define ITEM ((uint)get_local_id(0))

/* With `own` for each item, leaves in `sums` those of all the items up to and including each. */
#define ADD_UP(type, add, sums, own)                      \
    do {                                                  \
        type sum_ = (own);                                \
        for (uint step_ = 1; step_ < GROUP; step_ *= 2) { \
            (sums)[ITEM] = sum_;                          \
            barrier(CLK_LOCAL_MEM_FENCE);                 \
            if (ITEM >= step_)                            \
                sum_ = add((sums)[ITEM - step_], sum_);   \
            barrier(CLK_LOCAL_MEM_FENCE);                 \
        }                                                 \
        (sums)[ITEM] = sum_;                              \
        barrier(CLK_LOCAL_MEM_FENCE);                     \
    } while (0)

/* For a later kernel, by one row of the grid. That costs less than a command of its own. */
PXL_INLINE void clear(__global uint *words, uint count)
{
    for (uint i = get_global_id(0); i < count; i += get_global_size(0))
        words[i] = 0;
}

/* Only unrolled loops read it, so that it costs no load. */
__constant uchar zigzag[PXL_JPEG_BLOCK] = PXL_JPEG_ZIGZAG;

/* Where a component's samples start, for so many MCUs. Its rows are packed. */
PXL_INLINE uint plane_start(FRAME_SPACE const struct pxl_jpeg_frame *frame, int component, int mcus)
{
    return (uint)mcus * PXL_JPEG_BLOCK *
           (uint)(component ? frame->across * frame->down + component - 1 : 0);
}

/* A block's samples among those of `columns` x `rows` MCUs. */
struct patch {
    int component, side;
    uint start, stride;
};

PXL_INLINE struct patch patch_of(FRAME_SPACE const struct pxl_jpeg_frame *frame, int columns,
                                 int rows, uint number)
{
    const int mcu = number / (uint)frame->blocks, block = number % (uint)frame->blocks;
    const int c = pxl_jpeg_component(frame->across * frame->down, block);
    const int side = c ? frame->chroma_side : frame->luma_side, across = c ? 1 : frame->across;
    const int x = mcu % columns * across + (block & (across - 1));
    const int y = c ? mcu / columns : mcu / columns * frame->down + (block >> (across - 1));
    const uint stride = columns * across * side;
    return (struct patch){c, side, plane_start(frame, c, columns * rows) + side * (y * stride + x),
                          stride};
}
