#include "cpu/kernels/vector.h"

const struct pxl_kernels KERNEL(kernels) = {
    .unpack = KERNEL(unpack),
    .pack = KERNEL(pack),
    .unpack_premultiplied = KERNEL(unpack_premultiplied),
    .pack_premultiplied = KERNEL(pack_premultiplied),
    .fold = KERNEL(fold),
    .sum_along = KERNEL(sum_along),
    .sum_four = KERNEL(sum_four),
    .dense = KERNEL(dense),
    .pairs_down = KERNEL(pairs_down),
    .pairs_along = KERNEL(pairs_along),
    .across = KERNEL(across),
    .sample = KERNEL(sample),
    .add = KERNEL(add),
    .position = KERNEL(position),
    .stride = KERNEL(stride),
    .tally = KERNEL(tally),
    .move = KERNEL(move),
    .look_up = KERNEL(look_up),
    .fold_bytes = KERNEL(fold_bytes),
};
