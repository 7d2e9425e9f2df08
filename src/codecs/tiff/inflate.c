/* libtiff does not always reach a Zip block's checksum, so what it decodes must be inflated twice.
 * The usual kinds are inflated here instead, once. */
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "codecs/tiff/decoder.h"

/* With a constant `step`, the pixel to the left stays in registers. */
#define ADD_LEFT(name, type)                                         \
    static inline void name(type *row, size_t count, size_t step)    \
    {                                                                \
        type left[4] = {0};                                          \
        for (size_t i = 0; i < count; i += step)                     \
            for (size_t c = 0; c < step; c++)                        \
                row[i + c] = left[c] = (type)(left[c] + row[i + c]); \
    }
ADD_LEFT(add_left_bytes, uint8_t)
ADD_LEFT(add_left_words, uint16_t)

static void undo_differences(const struct pxl_tiff_decoder *d, uint8_t *row, size_t step)
{
    if (d->bits == 16)
        add_left_words((uint16_t *)row, d->block_stride / 2, step);
    else if (step == 3)
        add_left_bytes(row, d->block_stride, 3);
    else if (step == 4)
        add_left_bytes(row, d->block_stride, 4);
    else if (step == 1)
        add_left_bytes(row, d->block_stride, 1);
    else
        add_left_bytes(row, d->block_stride, 2);
}

bool pxl_tiff_inflate(struct pxl_tiff_decoder *d, uint32_t number, uint8_t *block, size_t size)
{
    TIFF *handle = d->tiff.handle;
    const size_t step = d->planes > 1 ? 1 : d->samples,
                 room = d->block_size + d->block_size / 64 + 64;
    if (!pxl_tiff_is_deflated(d) || (d->method != BY_STRIPS && d->method != BY_TILES) || step > 4 ||
        (d->bits != 8 && (d->bits != 16 || TIFFIsByteSwapped(handle))))
        return false;
    uint16_t predictor = PREDICTOR_NONE;
    TIFFGetField(handle, TIFFTAG_PREDICTOR, &predictor);
    const uint64_t packed = TIFFGetStrileByteCount(handle, number);
    if ((predictor != PREDICTOR_NONE && predictor != PREDICTOR_HORIZONTAL) || packed > room)
        return false;

    if (!d->packed)
        d->packed = malloc(room);
    if (!d->inflater)
        d->inflater = libdeflate_alloc_decompressor();
    if (!d->packed || !d->inflater ||
        pxl_input_read(d->tiff.input, TIFFGetStrileOffset(handle, number), d->packed, packed,
                       NULL) != PIXCL_OK ||
        libdeflate_zlib_decompress(d->inflater, d->packed, packed, block, size, NULL) !=
            LIBDEFLATE_SUCCESS)
        return false;
    for (size_t at = 0; predictor == PREDICTOR_HORIZONTAL && at < size; at += d->block_stride)
        undo_differences(d, block + at, step);
    return true;
}
