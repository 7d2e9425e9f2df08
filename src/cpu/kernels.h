/* The primitives' inner loops, on planes of floats. The files in kernels/ are built once for each
 * instruction set. */
#ifndef PXL_CPU_KERNELS_H
#define PXL_CPU_KERNELS_H

#include "cpu/ahead.h"
#include "graph/node.h"

/* A kernel may read and write this many floats past the end of a plane, so it needs no scalar tail.
 */
enum { PXL_SLACK = 128 };

/* The most pixels in a block: half a strip and a modest halo. */
enum { PXL_BLOCK = 576 };

/* Up to a block of stored pixels to planes, and back. These touch exactly `count` stored pixels. */
typedef void pxl_unpack_fn(float *const *planes, const uint8_t *pixels, struct pxl_layout layout,
                           int count);
typedef void pxl_pack_fn(uint8_t *pixels, const float *const *planes, struct pxl_layout layout,
                         int count);

/* The same between straight 8-bit RGBA and premultiplied planes. */
typedef void pxl_unpack_premultiplied_fn(float *const *planes, const uint8_t *pixels, int count);
typedef void pxl_pack_premultiplied_fn(uint8_t *pixels, const float *const *planes, int count);

/* out = the sum of weights[k] * rows[k], or the least or greatest of the rows. */
typedef void pxl_fold_fn(float *out, const float *const *rows, const float *weights, int taps,
                         enum pxl_fold fold, int count, struct pxl_ahead *ahead);

/* That sum, where each row is the one before it moved by a float. */
typedef void pxl_sum_along_fn(float *out, const float *row, const float *weights, int taps,
                              int count, struct pxl_ahead *ahead);

/* Four weighted sums that share their loads: out[j] takes the rows from starts[j] on. The starts
 * rise from 0 to at most `taps`. */
typedef void pxl_sum_four_fn(float *const *out, const float *const *rows, const int *starts,
                             const float *const *weights, int taps, int count,
                             struct pxl_ahead *ahead);

/* A core gives this many rows at a time. */
enum { PXL_GROUP_ROWS = 8 };

/* Four neighbouring rows' sums of a rectangle of taps, whose weights go column by column. */
typedef void pxl_dense_fn(float *const *out, const float *const *rows, const float *weights,
                          int width, int height, int count, struct pxl_ahead *ahead);

/* The sums of a paired axis: down the columns for up to a group of rows, and along one row. */
typedef void pxl_pairs_down_fn(float *const *out, int height, const float *const *rows,
                               const struct pxl_axis *axis, int count, struct pxl_ahead *ahead);
typedef void pxl_pairs_along_fn(float *out, const float *row, const struct pxl_axis *axis,
                                int count, struct pxl_ahead *ahead);

/* Resamples a group of rows along x, in each lane. Both lists go lane by lane, and then repeat the
 * last. `scratch` has room for two lanes of `in`, slack included. */
struct pxl_across {
    const struct pxl_runs *runs;
    int lanes, in_x, in_count, out_x, out_count;
    float *scratch;
};
typedef void pxl_across_fn(float *const *out, const float *const *in, const struct pxl_across *job);

/* What a gather reads: `region` of stored pixels, which it may premultiply. */
struct pxl_sampled {
    const struct pxl_pixels *pixels;
    struct pxl_rect region;
    bool premultiplies;
    ptrdiff_t ahead; /* in bytes, from a pixel to about where a later row will read */
};

/* Adds one sample to `count` sums in each channel, and returns whether any sum goes on. `map` holds
 * x, y and the weight; `going` is 0 where a sum has ended. If it `moves`, the sample replaces
 * the sum, with all its bits. */
typedef bool pxl_sample_fn(float *const *sums, float *going, float *const *map,
                           struct pxl_sampled from, int count, bool moves);

/* Sets the sums to those of squares. `map` holds x, y and each pixel's weight. */
typedef void pxl_sample_square_fn(float *const *sums, float *const *map, int side,
                                  struct pxl_sampled from, int count);

/* `count` is a multiple of PXL_PADDING. */
typedef void pxl_add_fn(float *sums, const float *terms, int count);
typedef void pxl_position_fn(float *const *planes, int x, int y, int count);

/* Unpacks up to a block of pixels that lie `step` bytes apart.
 * They are inside `region`, and there are always four planes. */
typedef void pxl_stride_fn(float *const *planes, const uint8_t *first, ptrdiff_t step,
                           const struct pxl_pixels *from, struct pxl_rect region, int count);

typedef void pxl_tally_fn(int64_t *totals, enum pxl_tally_kind kind, const float *plane, int count);

/* Copies `count` stored pixels that lie `step` bytes apart to lie side by side. */
typedef void pxl_move_fn(uint8_t *out, const uint8_t *first, ptrdiff_t step,
                         struct pxl_layout layout, int count);

enum { PXL_BYTE_VALUES = 256 };
typedef uint8_t pxl_curve_bytes[PXL_BYTE_VALUES];

/* Looks each byte of `count` pixels up in its channel's curve. */
typedef void pxl_look_up_fn(uint8_t *out, const uint8_t *in, const pxl_curve_bytes *curves,
                            int channels, int count);

/* The least or greatest of the rows, for `count` bytes. */
typedef void pxl_fold_bytes_fn(uint8_t *out, const uint8_t *const *rows, int taps,
                               enum pxl_fold fold, size_t count);

/* The median of a square's rows, for `count` bytes. It may read PXL_SLACK more of each. */
typedef void pxl_median_bytes_fn(uint8_t *out, const uint8_t *const *rows, int side, size_t count);

struct pxl_kernels {
    pxl_unpack_fn *unpack;
    pxl_pack_fn *pack;
    pxl_unpack_premultiplied_fn *unpack_premultiplied;
    pxl_pack_premultiplied_fn *pack_premultiplied;
    pxl_fold_fn *fold;
    pxl_sum_along_fn *sum_along;
    pxl_sum_four_fn *sum_four;
    pxl_dense_fn *dense;
    pxl_pairs_down_fn *pairs_down;
    pxl_pairs_along_fn *pairs_along;
    pxl_across_fn *across;
    pxl_sample_fn *sample;
    pxl_add_fn *add;
    pxl_position_fn *position;
    pxl_stride_fn *stride;
    pxl_tally_fn *tally;
    pxl_move_fn *move;
    pxl_look_up_fn *look_up;
    pxl_fold_bytes_fn *fold_bytes;
    pxl_median_bytes_fn *median_bytes;
    pxl_sample_square_fn *sample_square;
};

extern const struct pxl_kernels pxl_kernels_BASELINE, pxl_kernels_AVX2, pxl_kernels_AVX512;

#endif
