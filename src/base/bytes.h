/* Numbers as files store them. */
#ifndef PXL_BASE_BYTES_H
#define PXL_BASE_BYTES_H

#include <string.h>

#include "base/pixels.h"

/* For up to eight bytes. */
static inline uint64_t pxl_get_wide(const uint8_t *bytes, int size, bool big_endian)
{
    uint64_t number = 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | bytes[big_endian ? i : size - 1 - i];
    return number;
}

static inline uint32_t pxl_get_number(const uint8_t *bytes, int size, bool big_endian)
{
    return (uint32_t)pxl_get_wide(bytes, size, big_endian);
}

static inline void pxl_put_number(uint8_t *bytes, int size, bool big_endian, uint64_t number)
{
    for (int i = 0; i < size; i++, number >>= 8)
        bytes[big_endian ? size - 1 - i : i] = (uint8_t)number;
}

static inline uint32_t pxl_get_be32(const uint8_t *bytes)
{
    return pxl_get_number(bytes, 4, true);
}

static inline void pxl_put_be32(uint8_t *bytes, uint32_t number)
{
    pxl_put_number(bytes, 4, true, number);
}

/* Copies 8- or 16-bit samples between the machine's byte order and the big-endian one. */
static inline void pxl_copy_big_endian(uint8_t *restrict to, const uint8_t *restrict from,
                                       size_t size, enum pxl_sample sample)
{
    if (sample == PXL_U8 || __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) {
        memcpy(to, from, size);
        return;
    }
    for (size_t i = 0; i < size; i += 2) {
        to[i] = from[i + 1];
        to[i + 1] = from[i];
    }
}

#endif
