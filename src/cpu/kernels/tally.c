/* The reduce primitive. */
#include "cpu/kernels/vector.h"

void KERNEL(tally)(int64_t *totals, enum pxl_tally_kind kind, const float *plane, int count)
{
    if (kind == PXL_TALLY_SUM) {
        int64_t sum = 0;
        for (int i = 0; i < count; i++)
            sum += pxl_whole(plane[i]);
        *totals += sum;
    } else if (kind == PXL_TALLY_MAX) {
        int largest = 0;
        for (int i = 0; i < count; i++) {
            const int value = pxl_whole(plane[i]);
            largest = PXL_MAX(largest, value);
        }
        *totals = PXL_MAX(*totals, largest);
    } else {
        for (int at = 0; at < count; at += PXL_SLACK) {
            int bins[PXL_SLACK];
            for (int i = 0; i < PXL_SLACK; i++)
                bins[i] = pxl_whole(pxl_clamp(plane[at + i], 0, PXL_BINS - 1));
            for (int i = 0; i < PXL_MIN(PXL_SLACK, count - at); i++)
                totals[bins[i]]++;
        }
    }
}
