/* The inner loops of pixcl's own coders on the CPU. Each is built for every instruction set. */
#ifndef PXL_CODECS_JPEG_KERNELS_H
#define PXL_CODECS_JPEG_KERNELS_H

#include "base/blob.h"
#include "base/isa.h"
#include "base/pool.h"
#include "base/rect.h"
#include "codecs/jpeg/huffman.h"

/* Decoding */

enum {
    /* A symbol cannot be looked up until the one before has been, so one core takes several walks.
     */
    PXL_JPEG_WALKS = 4,
    PXL_JPEG_CHUNK = 512,
};

/* Unstuffs from the start of `*from` for as long as that is plain, and moves it on. Returns the
 * bytes written, which are no more than it had. It stops before a marker, a run of ones, and its
 * own last byte. */
typedef size_t pxl_jpeg_unstuff_fn(struct pxl_blob *from, uint8_t *to);

/* A symbol as it is stored. */
struct pxl_jpeg_token {
    int16_t value;
    uint16_t place;
};

/* Up to PXL_JPEG_CHUNK symbols that one walk gave in a row. Its DC sums hold only if it has no
 * restarts. */
struct pxl_jpeg_chunk {
    struct pxl_jpeg_span span;
    int count;
    struct pxl_jpeg_token *tokens; /* and one more, whose place is PXL_JPEG_NO_PLACE */
};

/* Each fills in chunks that have their entry and their room. The first gives whole ones. The second
 * stops at `count` symbols, or at the first that starts at or after the bit `end`. */
typedef void pxl_jpeg_walk_many_fn(const struct pxl_jpeg_tables *tables, const uint8_t *bytes,
                                   struct pxl_jpeg_chunk *const chunks[PXL_JPEG_WALKS]);
typedef void pxl_jpeg_walk_one_fn(const struct pxl_jpeg_tables *tables, const uint8_t *bytes,
                                  struct pxl_jpeg_chunk *chunk, int count, uint32_t end);

/* Each component's samples for one row of MCUs. Rows may be read this far past their end. */
enum { PXL_JPEG_PLANE_PADDING = 64 };

struct pxl_jpeg_planes {
    uint8_t *samples[3];
    size_t strides[3];
};

/* Transforms `count` MCUs, from the one in `column` on. Returns false if they are out of range. */
typedef bool pxl_jpeg_inverse_fn(const struct pxl_jpeg_frame *frame, const int16_t *coefficients,
                                 int column, int count, const struct pxl_jpeg_planes *planes);

/* A row's luma, and for each chroma its own row and the neighbour that it is mixed with. */
struct pxl_jpeg_row {
    const uint8_t *luma, *chroma[2][2];
};

/* Writes the pixels from `x0` up to `x1` of row `y`, and perhaps others of that row. */
typedef void pxl_jpeg_color_fn(const struct pxl_jpeg_frame *frame, const struct pxl_jpeg_row *row,
                               int y, int x0, int x1, uint8_t *rgb);

/* Encoding. Between its two passes a symbol takes three bytes: its number, below its value's bits.
 */

enum { PXL_JPEG_SYMBOL_BYTES = 3, PXL_JPEG_NUMBER_BITS = 10, PXL_JPEG_OVERSHOOT = 16 };

enum {
    PXL_JPEG_VALUES = 1 << 12
}; /* that a coefficient or a difference can have, from minus half this */

/* These are the same for every picture. */
struct pxl_jpeg_symbol_tables {
    /* For each row of a block and each set of its coefficients, their bits in the order of coding.
     */
    uint64_t zigzags[8][256];
    uint32_t values[PXL_JPEG_VALUES]; /* each one's symbol, if it is luma's and follows no zeros */
};

struct pxl_jpeg_quantizer {
    float inverses[2][PXL_JPEG_BLOCK];
    const struct pxl_jpeg_symbol_tables *tables;
};

struct pxl_jpeg_symbols {
    int dc[3];
    uint8_t *end; /* of those so far; PXL_JPEG_OVERSHOOT bytes more may be written */
    uint32_t *counts;
};

/* Adds the symbols of a row of MCUs, from the one in `column` on. `pixels` start at its top. */
typedef void pxl_jpeg_forward_fn(const struct pxl_jpeg_frame *frame,
                                 const struct pxl_jpeg_quantizer *quantizer, const uint8_t *pixels,
                                 size_t stride, int row, int column,
                                 struct pxl_jpeg_symbols *symbols);

/* Writes their codes after `skipped` bits of zeros, which are fewer than 8, and with more zeros up
 * to the end of a byte or beyond. Both sides need PXL_JPEG_OVERSHOOT bytes to spare. */
typedef void pxl_jpeg_code_fn(const uint32_t codes[PXL_JPEG_SYMBOLS], const uint8_t *symbols,
                              size_t size, int skipped, uint8_t *bytes);

struct pxl_jpeg_kernels {
    pxl_jpeg_unstuff_fn *unstuff;
    pxl_jpeg_walk_many_fn *walk_many;
    pxl_jpeg_walk_one_fn *walk_one;
    pxl_jpeg_inverse_fn *inverse;
    pxl_jpeg_color_fn *color;
    pxl_jpeg_forward_fn *forward;
    pxl_jpeg_code_fn *code;
};

/* What a coder runs on. It takes memory for `threads` of the pool's. */
struct pxl_jpeg_cpu {
    const struct pxl_jpeg_kernels *kernels;
    struct pxl_pool *pool;
    int threads;
};

extern const struct pxl_jpeg_kernels pxl_jpeg_kernels_BASELINE, pxl_jpeg_kernels_AVX2,
    pxl_jpeg_kernels_AVX512;

static inline const struct pxl_jpeg_kernels *pxl_jpeg_kernels_for(enum pxl_isa isa)
{
#ifdef __x86_64__
    if (isa != PXL_ISA_BASELINE)
        return isa == PXL_ISA_AVX2 ? &pxl_jpeg_kernels_AVX2 : &pxl_jpeg_kernels_AVX512;
#endif
    (void)isa;
    return &pxl_jpeg_kernels_BASELINE;
}

#endif
