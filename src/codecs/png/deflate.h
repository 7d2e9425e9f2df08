/* Compressing the pieces of one deflate stream apart from each other, and so on any threads. */
#ifndef PXL_CODECS_PNG_DEFLATE_H
#define PXL_CODECS_PNG_DEFLATE_H

#include "base/common.h"

struct pxl_deflater;

/* `level` is as in zlib, or -1 to choose one by the data. Returns NULL if memory ran out. */
struct pxl_deflater *pxl_deflater_new(int level);
void pxl_deflater_free(struct pxl_deflater *deflater);

/* The room that a piece of `size` bytes may need. */
static inline size_t pxl_deflate_bound(size_t size)
{
    return size + size / 512 + 1024;
}

/* Compresses a piece into whole bytes, which the next piece's may follow unless it is the `last`.
 * Returns their number, or 0 if memory ran out. */
size_t pxl_deflate(struct pxl_deflater *deflater, const uint8_t *piece, size_t size, bool last,
                   uint8_t *packed);

/* A quick measure of how well a piece compresses, for which `scratch` has the room of `packed`. */
size_t pxl_deflate_trial(struct pxl_deflater *deflater, const uint8_t *piece, size_t size,
                         uint8_t *scratch);

#endif
