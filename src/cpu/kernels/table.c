#include "cpu/kernels/vector.h"

const struct pxl_kernels KERNEL(kernels) = {
    .unpack = KERNEL(unpack),
    .pack = KERNEL(pack),
    .fold = KERNEL(fold),
    .sum_four = KERNEL(sum_four),
    .across = KERNEL(across),
    .sample = KERNEL(sample),
    .tally = KERNEL(tally),
};
