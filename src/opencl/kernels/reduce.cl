/* The kernel of a pass with tallies. A work-group leaves one number for each sum and maximum, which
 * the host adds up. KIND(i) is the enum pxl_tally_kind of tally i. */

enum { SUM, MAX, HISTOGRAM };

#define KIND(i) (int)(KINDS >> 2 * (i)&3)

/* All the bins would not fit in local memory, so it holds the first to claim each slot. That takes
 * the frequent ones, whose atomics would otherwise queue up in global memory. */
#define SLOTS 2048
#define UNCLAIMED 0xffffffffu

PXL_INLINE void count_bin(uint bin, __local uint *owners, __local uint *counts, __global uint *bins)
{
    const uint slot = (bin * 0x9e3779b1u) >> 21;
    uint owner = atomic_cmpxchg(&owners[slot], UNCLAIMED, bin);
    if (owner == bin || owner == UNCLAIMED)
        atomic_inc(&counts[slot]);
    else
        atomic_inc(&bins[bin]);
}

KERNEL
{
    BEGIN;
    const int item = (int)get_local_id(0);
    const int x = launch->x.begin + (int)get_global_id(0);
    const int first = top + (int)get_group_id(1) * ROWS;
    const int last = x < launch->x.end ? min(first + ROWS, bottom) : first;
#if HISTOGRAMS
    __local uint owners[SLOTS], counts[SLOTS];
    for (int slot = item; slot < SLOTS; slot += GROUP) {
        owners[slot] = UNCLAIMED;
        counts[slot] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    /* A column's sum fits 32 bits, and rounding does not change which value is the largest. */
    int sums[TALLIES] = {0};
    float largest[TALLIES] = {0};
    for (int y = first; y < last; y += AT_ONCE) {
        float out[AT_ONCE][OUTPUTS];
        compute_batch(out, 0, x, y, 1, last, ARGUMENTS);
        UNROLLED
        for (int j = 0; j < AT_ONCE; j++) {
            const bool counted = y + j < last;
            if (CHANNELS && counted)
                write_pixel(out[j], x, y + j, ARGUMENTS);
            uint first_bin = 0;
            PXL_UNROLL
            for (int i = 0; i < TALLIES; i++) {
                const float value = out[j][CHANNELS + i];
                if (KIND(i) == SUM)
                    sums[i] += counted ? pxl_whole(value) : 0;
                else if (KIND(i) == MAX)
                    largest[i] = fmax(largest[i], value);
#if HISTOGRAMS
                else if (counted)
                    count_bin(first_bin + pxl_whole(pxl_clamp(value, 0, 65535)), owners, counts,
                              bins);
                first_bin += KIND(i) == HISTOGRAM ? 65536 : 0;
#endif
            }
        }
    }

    __local int columns[TALLIES][GROUP + 1];
    PXL_UNROLL
    for (int i = 0; i < TALLIES; i++)
        columns[i][item] = KIND(i) == SUM ? sums[i] : pxl_whole(largest[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    const size_t group = first_group + get_group_id(1) * get_num_groups(0) + get_group_id(0);
    for (int i = item; i < TALLIES; i += GROUP) {
        long total = 0;
        int most = 0;
        for (int k = 0; k < GROUP; k++) {
            total += columns[i][k];
            most = max(most, columns[i][k]);
        }
        partials[group * TALLIES + i] = KIND(i) == SUM ? total : most;
    }
#if HISTOGRAMS
    for (int slot = item; slot < SLOTS; slot += GROUP)
        if (counts[slot])
            atomic_add(&bins[owners[slot]], counts[slot]);
#endif
}
