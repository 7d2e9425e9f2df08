/* The kernel of a pass with tallies. A work-group leaves one number for each sum and maximum, which
 * the host adds up. KIND(i) is the enum pxl_tally_kind of tally i. */

enum { SUM, MAX, HISTOGRAM };

#define KIND(i) (int)(KINDS >> 2 * (i)&3)

/* All the bins would not fit in local memory, so it holds the first to claim each of SLOTS. That
 * takes the frequent ones, whose atomics would otherwise queue up in global memory. */
#define UNCLAIMED 0xffffffffu

PXL_INLINE void count_bin(uint bin, __local uint *owners, __local uint *counts, __global uint *bins)
{
    const uint slot = mul_hi(bin * 0x9e3779b1u, (uint)SLOTS);
    uint owner = atomic_cmpxchg(&owners[slot], UNCLAIMED, bin);
    if (owner == bin || owner == UNCLAIMED)
        atomic_inc(&counts[slot]);
    else
        atomic_inc(&bins[bin]);
}

/* What one work-item has found. A column's sum fits 32 bits, and rounding does not change which
 * value is the largest. */
struct column {
    int sums[TALLIES];
    float largest[TALLIES];
};

PXL_INLINE void take_pixel(struct column *column, const float *out, __local uint *owners,
                           __local uint *counts, __global uint *bins)
{
    uint first_bin = 0;
    PXL_UNROLL
    for (int i = 0; i < TALLIES; i++) {
        const float value = out[CHANNELS + i];
        if (KIND(i) == SUM) {
            column->sums[i] += pxl_whole(value);
        } else if (KIND(i) == MAX) {
            column->largest[i] = fmax(column->largest[i], value);
        } else {
            count_bin(first_bin + pxl_whole(pxl_clamp(value, 0, 65535)), owners, counts, bins);
            first_bin += 65536;
        }
    }
}

/* The columns are joined in this many parts first, which keeps most of the group busy. */
#define PARTS (GROUP < 8 ? GROUP : 8)

PXL_INLINE void join_columns(__global long *totals, __local int columns[][GROUP + 1],
                             __local long parts[][PARTS])
{
    const int item = (int)get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int task = item; task < TALLIES * PARTS; task += GROUP) {
        const int i = task / PARTS;
        long total = 0;
        int most = 0;
        for (int k = task % PARTS; k < GROUP; k += PARTS) {
            total += columns[i][k];
            most = max(most, columns[i][k]);
        }
        parts[i][task % PARTS] = KIND(i) == SUM ? total : most;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = item; i < TALLIES; i += GROUP) {
        long total = 0;
        for (int k = 0; k < PARTS; k++)
            total = KIND(i) == SUM ? total + parts[i][k] : max(total, parts[i][k]);
        totals[i] = total;
    }
}

KERNEL
{
    BEGIN;
    const int item = (int)get_local_id(0);
    const int x = launch->x.begin + (int)get_global_id(0);
    int y = top + (int)get_group_id(1) * ROWS;
    const int last = x < launch->x.end ? min(y + ROWS, bottom) : y;
    __local uint owners[SLOTS], counts[SLOTS];
#if HISTOGRAMS
    for (int slot = item; slot < SLOTS; slot += GROUP) {
        owners[slot] = UNCLAIMED;
        counts[slot] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    /* Whole batches need no check of their rows, which would cost as much as a cheap program. */
    struct column column = {{0}, {0}};
    float out[AT_ONCE][OUTPUTS];
#pragma unroll 1
    for (; AT_ONCE > 1 && y + AT_ONCE <= last; y += AT_ONCE) {
        compute_batch(out, AT_ONCE, 0, x, y, 1, y + AT_ONCE, ARGUMENTS);
        UNROLLED
        for (int j = 0; j < AT_ONCE; j++) {
            write_pixel(out[j], x, y + j, ARGUMENTS);
            take_pixel(&column, out[j], owners, counts, bins);
        }
    }
#pragma unroll 1
    for (; y < last; y++) {
        compute_batch(out, 1, 0, x, y, 1, y + 1, ARGUMENTS);
        write_pixel(out[0], x, y, ARGUMENTS);
        take_pixel(&column, out[0], owners, counts, bins);
    }

    __local int columns[TALLIES][GROUP + 1];
    __local long parts[TALLIES][PARTS];
    PXL_UNROLL
    for (int i = 0; i < TALLIES; i++)
        columns[i][item] = KIND(i) == SUM ? column.sums[i] : pxl_whole(column.largest[i]);
    const size_t group = first_group + get_group_id(1) * get_num_groups(0) + get_group_id(0);
    join_columns(partials + group * TALLIES, columns, parts);
#if HISTOGRAMS
    for (int slot = item; slot < SLOTS; slot += GROUP)
        if (counts[slot])
            atomic_add(&bins[owners[slot]], counts[slot]);
#endif
}
