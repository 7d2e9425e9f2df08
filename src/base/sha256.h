/* The hash of FIPS 180-4, for which no library that pixcl links has a call. */
#ifndef PXL_BASE_SHA256_H
#define PXL_BASE_SHA256_H

#include "base/common.h"

enum { PXL_SHA256_DIGITS = 64 };

struct pxl_sha256 {
    uint32_t state[8], constants[64];
    uint8_t block[64];
    uint64_t size;
};

void pxl_sha256_start(struct pxl_sha256 *hash);
void pxl_sha256_add(struct pxl_sha256 *hash, const void *bytes, size_t size);
void pxl_sha256_finish(struct pxl_sha256 *hash, char digits[PXL_SHA256_DIGITS + 1]);

#endif
