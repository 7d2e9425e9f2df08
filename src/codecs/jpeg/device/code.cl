/* Coefficients to a scan's bits. A work-item has one block, and goes through its symbols in each of
 * three kernels: to count them, to measure their codes, and to write those. */
#define FRAME_SPACE __private
#include "codecs/jpeg/device/common.cl"
#include "codecs/jpeg/symbols.maths.h"

#define BLOCKS                                                                      \
    const struct pxl_jpeg_frame frame, __global const short *restrict coefficients, \
        __global const ulong *restrict nonzeros
#define PLUS(a, b) ((a) + (b))

/* Each kernel says what becomes of a symbol and its value's bits. */
struct sink;
PXL_INLINE void put(struct sink *sink, uint symbol, uint bits);

PXL_INLINE bool is_filler(const struct pxl_jpeg_frame *frame, int mcu, int block)
{
    return pxl_jpeg_is_filler(frame, mcu % frame->columns, mcu / frame->columns, block);
}

/* The DC of the component's last block before this one, but for those that only fill out an MCU. */
PXL_INLINE int previous_dc(const struct pxl_jpeg_frame *frame, __global const short *coefficients,
                           int mcu, int block)
{
    const int luma_blocks = frame->across * frame->down;
    if (block >= luma_blocks || block == 0)
        mcu--;
    if (mcu < 0)
        return 0;
    if (block < luma_blocks)
        for (block = (block ? block : luma_blocks) - 1; block > 0 && is_filler(frame, mcu, block);)
            block--;
    return coefficients[(size_t)(mcu * frame->blocks + block) * PXL_JPEG_BLOCK];
}

PXL_INLINE void put_value(struct sink *sink, uint symbol, int value)
{
    const int size = min(32 - (int)clz(abs(value)), 15); /* even if the kernel before failed */
    put(sink, symbol + size, PXL_JPEG_VALUE_BITS(value, size));
}

PXL_INLINE void put_block(struct sink *sink, const struct pxl_jpeg_frame *frame,
                          __global const short *coefficients, __global const ulong *nonzeros)
{
    const uint number = get_global_id(0);
    const int mcu = number / (uint)frame->blocks, block = number % (uint)frame->blocks;
    if (mcu >= frame->columns * frame->rows)
        return;
    const uint first = block < frame->across * frame->down ? 0 : PXL_JPEG_CHROMA_SYMBOLS;
    const bool fills = is_filler(frame, mcu, block);
    __global const short *own = coefficients + (size_t)number * PXL_JPEG_BLOCK;
    put_value(sink, first + PXL_JPEG_DC_SYMBOLS,
              fills ? 0 : *own - previous_dc(frame, coefficients, mcu, block));
    uint next = 1;
    for (ulong left = fills ? 0 : nonzeros[number] & ~1UL; left; left &= left - 1) {
        const uint k = 63 - clz(left & -left);
        for (; k - next >= 16; next += 16)
            put(sink, first + PXL_JPEG_SIXTEEN_ZEROS, 0);
        put_value(sink, first + 16 * (k - next), own[k]);
        next = k + 1;
    }
    if (next < PXL_JPEG_BLOCK)
        put(sink, first + PXL_JPEG_END_OF_BLOCK, 0);
}

#if defined(COUNT)

struct sink {
    __local uint *counts;
};

PXL_INLINE void put(struct sink *sink, uint symbol, uint bits)
{
    atomic_inc(&sink->counts[symbol]);
}

KERNEL(BLOCKS, __global uint *restrict counts)
{
    __local uint own[PXL_JPEG_SYMBOLS];
    for (uint i = ITEM; i < PXL_JPEG_SYMBOLS; i += GROUP)
        own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    struct sink sink = {own};
    put_block(&sink, &frame, coefficients, nonzeros);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = ITEM; i < PXL_JPEG_SYMBOLS; i += GROUP)
        if (own[i])
            atomic_add(&counts[i], own[i]);
}

#elif defined(MEASURE)

struct sink {
    __global const uint *codes;
    uint bits;
};

PXL_INLINE void put(struct sink *sink, uint symbol, uint bits)
{
    sink->bits += PXL_JPEG_CODE_LENGTH(sink->codes[symbol]);
}

/* Gives each block's first bit within its group's, and each group's bits. */
KERNEL(BLOCKS, __global const uint *restrict codes, __global uint *restrict starts,
       __global uint *restrict totals, __global uint *restrict words, uint word_count)
{
    __local uint sums[GROUP];
    clear(words, word_count);
    struct sink sink = {codes, 0};
    put_block(&sink, &frame, coefficients, nonzeros);
    ADD_UP(uint, PLUS, sums, sink.bits);
    starts[get_global_id(0)] = sums[ITEM] - sink.bits;
    if (ITEM == 0)
        totals[get_group_id(0)] = sums[GROUP - 1];
}

#elif defined(WRITE)

struct sink {
    __global const uint *codes;
    __global uint *word, *end;
    ulong held;
    uint count; /* of the lowest bits that are yet to be written */
};

/* Blocks share words, which start as zero. */
PXL_INLINE void write_word(struct sink *sink, uint word)
{
    if (word && sink->word < sink->end)
        atomic_or(sink->word, as_uint(as_uchar4(word).wzyx));
    sink->word++;
}

PXL_INLINE void put(struct sink *sink, uint symbol, uint bits)
{
    const uint code = sink->codes[symbol];
    sink->held = sink->held << PXL_JPEG_CODE_LENGTH(code) | code >> PXL_JPEG_LENGTH_BITS | bits;
    sink->count += PXL_JPEG_CODE_LENGTH(code);
    if (sink->count >= 32) {
        sink->count -= 32;
        write_word(sink, (uint)(sink->held >> sink->count));
    }
}

KERNEL(BLOCKS, __global const uint *restrict codes, __global const uint *restrict starts,
       __global const uint *restrict totals, __global uint *restrict words, uint word_count)
{
    __local ulong sums[GROUP];
    ulong before = 0;
    for (uint i = ITEM; i < get_group_id(0); i += GROUP)
        before += totals[i];
    ADD_UP(ulong, PLUS, sums, before);
    const ulong start = sums[GROUP - 1] + starts[get_global_id(0)];
    struct sink sink = {codes, words + start / 32, words + word_count, 0, start % 32};
    put_block(&sink, &frame, coefficients, nonzeros);
    write_word(&sink, (uint)(sink.held << (32 - sink.count)));
}

#endif
