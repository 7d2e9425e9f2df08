/* Coefficients to rows of pixels, on all threads. */
#ifndef PXL_CODECS_JPEG_ROWS_H
#define PXL_CODECS_JPEG_ROWS_H

#include <stdatomic.h>

#include "base/pool.h"
#include "codecs/jpeg/kernels.h"

struct pxl_jpeg_rows;

/* Where coefficients come from. MCUs are numbered row by row. */
struct pxl_jpeg_supply {
    /* Moves on, and returns the number of the MCU after those now at hand; or 0 if it cannot. */
    int (*advance)(void *state);
    /* Hands pxl_jpeg_transform() some of those, which lie in one row. Any thread may call it. */
    void (*give)(void *state, int first, int count, struct pxl_jpeg_rows *rows);
    void *state;
};

/* The most MCUs that pxl_jpeg_transform() should be given at once, to stay in the first cache. */
enum { PXL_JPEG_BATCH = 16 };

/* The first four are set by its owner, who frees `samples`. The rest start as zero. */
struct pxl_jpeg_rows {
    const struct pxl_jpeg_frame *frame;
    struct pxl_jpeg_cpu cpu;
    struct pxl_jpeg_supply supply;
    struct pxl_rect wanted; /* other pixels may be left unwritten */

    struct pxl_rect mcus; /* that those depend on */
    uint8_t *samples;     /* a ring of rows of MCUs */
    int ring_rows;
    size_t strides[3], offsets[4]; /* of each component in such a row, and of the next row */
    int transformed, at_hand;      /* the MCUs before these */
    atomic_bool is_out_of_range;
};

/* How many rows are worth asking for at once. */
int pxl_jpeg_rows_at_once(const struct pxl_jpeg_frame *frame, int threads);

/* Returns false if memory ran out. */
bool pxl_jpeg_rows_start(struct pxl_jpeg_rows *rows);

/* Writes the next `count` rows, from `y` on, and no more than are worth asking for at once. Returns
 * false if the supply fails, or gives what no real picture does. */
bool pxl_jpeg_rows_read(struct pxl_jpeg_rows *rows, int y, int count, uint8_t *pixels,
                        size_t stride);

void pxl_jpeg_transform(struct pxl_jpeg_rows *rows, int first, int count,
                        const int16_t *coefficients);

#endif
