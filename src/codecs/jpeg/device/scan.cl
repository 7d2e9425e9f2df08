/* A scan's bits to coefficients. A work-item has one span. */
#define FRAME_SPACE __global
#include "codecs/jpeg/device/common.cl"

#define PICTURE ((__global const struct pxl_jpeg_picture *)uploaded + get_group_id(1))

/* The tables are whole after the next barrier. */
PXL_INLINE struct pxl_jpeg_walk start_walk(__global const uchar *uploaded, __local uint *tables)
{
    __global const struct pxl_jpeg_picture *picture = PICTURE;
    __global const uint *entries = (__global const uint *)(uploaded + picture->entries);
    for (uint i = ITEM; i < picture->table_count * PXL_JPEG_TABLE; i += GROUP)
        tables[i] = entries[i];
    return (struct pxl_jpeg_walk){picture->scan, uploaded + picture->bytes, tables, entries};
}

PXL_INLINE uint end_of_span(__global const struct pxl_jpeg_picture *picture, uint span)
{
    return min((span + 1) * picture->span_bits, picture->bits);
}

#if defined(SETTLE)

/* Walks each span from a guess, and then again from where its neighbour ended, until that stays. */
KERNEL(__global const uchar *restrict uploaded, __global struct pxl_jpeg_span *restrict spans,
       uint first_group)
{
    __local uint tables[PXL_JPEG_MOST_TABLES * PXL_JPEG_TABLE];
    __local struct pxl_jpeg_state exits[GROUP];
    __local uint changes[PXL_JPEG_ROUNDS];
    __global const struct pxl_jpeg_picture *picture = PICTURE;
    const uint number = (first_group + get_group_id(0)) * PXL_JPEG_OWN + ITEM - PXL_JPEG_LEAD;
    const bool exists = number < picture->span_count;
    struct pxl_jpeg_walk walk = start_walk(uploaded, tables);
    if (ITEM < PXL_JPEG_ROUNDS)
        changes[ITEM] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    struct pxl_jpeg_span span = {0};
    struct pxl_jpeg_state entry = {number * picture->span_bits, 0};
    bool is_stale = exists;
    for (int round = 0; round < PXL_JPEG_ROUNDS; round++) {
        if (is_stale) {
            span = pxl_jpeg_walk_span(&walk, entry, end_of_span(picture, number));
            exits[ITEM] = span.exit;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (exists && ITEM > 0 && number > 0)
            entry = exits[ITEM - 1];
        is_stale = exists && !pxl_jpeg_same_state(entry, span.entry);
        if (is_stale)
            atomic_or(&changes[round], 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (!changes[round])
            break;
    }
    if (exists && ITEM >= PXL_JPEG_LEAD)
        spans[picture->first_span + number] = span;
}

#elif defined(SUM)

/* Adds up each group's spans, and checks that each starts where the one before ended. */
KERNEL(__global const uchar *restrict uploaded, __global const struct pxl_jpeg_span *restrict spans,
       __global struct pxl_jpeg_sums *restrict totals,
       __global struct pxl_jpeg_outcome *restrict outcomes)
{
    __local struct pxl_jpeg_sums sums[GROUP];
    __global const struct pxl_jpeg_picture *picture = PICTURE;
    const uint number = get_global_id(0);
    struct pxl_jpeg_sums own = {0};
    if (number < picture->span_count) {
        __global const struct pxl_jpeg_span *span = spans + picture->first_span + number;
        own = span->sums;
        if (number > 0 && !pxl_jpeg_same_state(span[-1].exit, span->entry))
            atomic_or(&outcomes[get_group_id(1)].is_unsettled, 1);
    }
    ADD_UP(struct pxl_jpeg_sums, pxl_jpeg_add_sums, sums, own);
    if (ITEM == 0 && number < picture->span_count)
        totals[picture->first_group + get_group_id(0)] = sums[GROUP - 1];
}

#elif defined(STORE)

/* An MCU's coefficients, or NULL if they are not wanted. */
PXL_INLINE __global short *room_for(__global const struct pxl_jpeg_picture *picture,
                                    __global short *coefficients, uint mcu)
{
    const uint x = mcu % picture->frame.columns - picture->left,
               y = mcu / picture->frame.columns - picture->top;
    const uint block = picture->first_block + (y * picture->columns + x) * picture->scan.blocks;
    return x < (uint)picture->columns && y < (uint)picture->rows
               ? coefficients + (size_t)block * PXL_JPEG_BLOCK
               : 0;
}

PXL_INLINE void store_span(__global const struct pxl_jpeg_picture *picture,
                           struct pxl_jpeg_walk *walk, struct pxl_jpeg_sums sums, uint end,
                           __global short *coefficients, __global struct pxl_jpeg_outcome *outcome)
{
    __global short *room = room_for(picture, coefficients, sums.mcus);
    while (walk->state.bit < end && sums.mcus < walk->scan.mcus) {
        const struct pxl_jpeg_symbol symbol = pxl_jpeg_step(walk);
        if (!pxl_jpeg_may_follow(&walk->scan, &sums, symbol)) {
            atomic_or(&outcome->is_damaged, 1);
            return;
        }
        pxl_jpeg_add_symbol(&walk->scan, &sums, symbol);
        const uint block = symbol.place / PXL_JPEG_PLACES, k = pxl_jpeg_coefficient(symbol.place);
        const int c = pxl_jpeg_component(walk->scan.luma_blocks, block);
        const int value = k ? symbol.value : c == 0 ? sums.dc[0] : c == 1 ? sums.dc[1] : sums.dc[2];
        if (room && symbol.place && value)
            room[block * PXL_JPEG_BLOCK + k] = (short)value;
        if (symbol.place >= pxl_jpeg_last_place(&walk->scan)) {
            room = room_for(picture, coefficients, sums.mcus);
            if (sums.mcus == walk->scan.mcus)
                outcome->end_bit = walk->state.bit;
        }
    }
}

/* Walks each span once more, now that its place is known. Coefficients start as zero, and stay in
 * the order of coding. */
KERNEL(__global const uchar *restrict uploaded, __global const struct pxl_jpeg_span *restrict spans,
       __global const struct pxl_jpeg_sums *restrict totals,
       __global struct pxl_jpeg_outcome *restrict outcomes, __global short *restrict coefficients)
{
    __local uint tables[PXL_JPEG_MOST_TABLES * PXL_JPEG_TABLE];
    __local struct pxl_jpeg_sums sums[GROUP];
    __global const struct pxl_jpeg_picture *picture = PICTURE;
    __global struct pxl_jpeg_outcome *outcome = &outcomes[get_group_id(1)];
    struct pxl_jpeg_walk walk = start_walk(uploaded, tables);

    const uint groups = min((uint)get_group_id(0), picture->span_count / GROUP),
               each = groups / GROUP + 1;
    struct pxl_jpeg_sums own = {0};
    for (uint i = ITEM * each; i < min((ITEM + 1) * each, groups); i++)
        own = pxl_jpeg_add_sums(own, totals[picture->first_group + i]);
    ADD_UP(struct pxl_jpeg_sums, pxl_jpeg_add_sums, sums, own);
    own = sums[GROUP - 1];
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint number = get_global_id(0);
    const bool exists = number < picture->span_count;
    __global const struct pxl_jpeg_span *span = spans + picture->first_span + (exists ? number : 0);
    if (ITEM > 0 && exists)
        own = span[-1].sums;
    ADD_UP(struct pxl_jpeg_sums, pxl_jpeg_add_sums, sums, own);
    if (exists && !outcome->is_unsettled &&
        pxl_jpeg_can_pass(&walk.scan, span->entry, number * picture->span_bits)) {
        pxl_jpeg_go_to(&walk, span->entry);
        store_span(picture, &walk, sums[ITEM], end_of_span(picture, number), coefficients, outcome);
    }
}

#endif
