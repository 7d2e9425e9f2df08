/* Samples to pixels. Each pixel's two chroma lie side by side, and even and odd pixels in separate
 * vectors, so that enlarging needs no shuffles. */
#include "codecs/jpeg/kernels/names.h"

/* So many pixels at a time, so that their chroma stays in the first cache. */
enum { SEGMENT = 1024, STEP = 16, OVERSHOOT = 8 };

typedef VECTOR_OF(int16_t, 16) pairs;

PXL_INLINE pxl_two two_of(pairs v)
{
#ifdef __AVX2__
    return (pxl_two)v;
#else
    return pxl_two_of((((pxl_ints)v & 0xffff) ^ 0x8000) - 0x8000, (pxl_ints)v >> 16);
#endif
}

/* Mixes chroma down, for `count` samples from `x` on. */
static void mix_down(const struct pxl_jpeg_row *row, int x, int count, int16_t (*restrict mixed)[2])
{
    const uint8_t *blue[] = {row->chroma[0][0] + x, row->chroma[0][1] + x};
    const uint8_t *red[] = {row->chroma[1][0] + x, row->chroma[1][1] + x};
    for (ptrdiff_t i = 0; i < count; i++) {
        mixed[i][0] = (int16_t)PXL_JPEG_MIX(blue[0][i], blue[1][i]);
        mixed[i][1] = (int16_t)PXL_JPEG_MIX(red[0][i], red[1][i]);
    }
}

/* Where a half's bytes come from: `a` has its even and odd reds and greens, and `b` its blues. */
#define EVEN(i, pixel) i + pixel / 2, i + 8 + pixel / 2, i + 32 + pixel / 2
#define ODD(i, pixel) i + 4 + pixel / 2, i + 12 + pixel / 2, i + 36 + pixel / 2
#define FIRST_16(i) EVEN(i, 0), ODD(i, 1), EVEN(i, 2), ODD(i, 3), EVEN(i, 4), i + 6
#define LAST_8(i) i + 14, i + 38, EVEN(i, 6), ODD(i, 7), i, i, i, i, i, i, i, i

/* Writes STEP pixels, and OVERSHOOT bytes more. */
PXL_INLINE void convert(const uint8_t *luma, pairs even_chroma, pairs odd_chroma, uint8_t *to)
{
    const pxl_ints both = load_shorts(luma);
    pxl_ints even[3], odd[3];
    pxl_jpeg_to_rgb(both & 0xff, two_of(even_chroma), even);
    pxl_jpeg_to_rgb(both >> 8 & 0xff, two_of(odd_chroma), odd);
    const bytes32 a = clamp_four(even[0], odd[0], even[1], odd[1]),
                  b = clamp_four(even[2], odd[2], even[2], odd[2]);
    const pxl_ints first = (pxl_ints)SHUFFLE(bytes32, a, b, FIRST_16(0), FIRST_16(16));
    const pxl_ints last = (pxl_ints)SHUFFLE(bytes32, a, b, LAST_8(0), LAST_8(16));
    *(bytes32 *)to = (bytes32)PICK(first, last, 0, 1, 2, 3, 8, 9, 10, 11);
    *(bytes32 *)(to + 24) = (bytes32)PICK(first, last, 4, 5, 6, 7, 12, 13, 14, 15);
}

struct segment {
    const uint8_t *luma;
    int16_t (*mixed)[2];
    int reach;         /* to a sample's neighbours */
    int16_t biases[2]; /* for even pixels and odd ones */
};

PXL_INLINE void convert_at(struct segment s, ptrdiff_t i, bool is_halved, uint8_t *to)
{
    pairs even, odd;
    if (is_halved) {
        const pairs own = *(const pairs *)s.mixed[(i >> 1)];
        even = PXL_JPEG_MIX(own, *(const pairs *)s.mixed[(i >> 1) - s.reach]);
        odd = PXL_JPEG_MIX(own, *(const pairs *)s.mixed[(i >> 1) + s.reach]);
    } else {
        const pxl_ints left = *(const pxl_ints *)s.mixed[i],
                       right = *(const pxl_ints *)s.mixed[i + STEP / 2];
        even = 4 * (pairs)PICK(left, right, 0, 2, 4, 6, 8, 10, 12, 14);
        odd = 4 * (pairs)PICK(left, right, 1, 3, 5, 7, 9, 11, 13, 15);
    }
    convert(s.luma + i, (even + s.biases[0]) >> 4, (odd + s.biases[1]) >> 4, to);
}

/* `room` is the pixels that are left of the row. */
PXL_INLINE void convert_segment(struct segment s, bool is_halved, int count, int room, uint8_t *to)
{
    ptrdiff_t i = 0;
    for (const int roomy = PXL_MIN(count, room - STEP - OVERSHOOT / 3); i < roomy; i += STEP)
        convert_at(s, i, is_halved, to + 3 * i);
    for (uint8_t last[3 * STEP + OVERSHOOT]; i < count; i += STEP) {
        convert_at(s, i, is_halved, last);
        memcpy(to + 3 * i, last, 3 * (size_t)PXL_MIN(count - i, STEP));
    }
}

void KERNEL(jpeg_color)(const struct pxl_jpeg_frame *frame, const struct pxl_jpeg_row *row, int y,
                        int x0, int x1, uint8_t *rgb)
{
    _Alignas(64) int16_t room[SEGMENT + 2 * STEP][2];
    struct segment s = {.mixed = room + STEP, frame->smooth};
    for (int i = 0; i < 2; i++)
        s.biases[i] =
            (int16_t)(pxl_jpeg_enlarging_bias(frame->halved_x, frame->halved_y, i, y) - 16 * 128);
    for (int x = x0 - x0 % 2; x < x1; x += SEGMENT) {
        const int count = PXL_MIN(x1 - x, SEGMENT), first = x >> frame->halved_x;
        const int length = (count + frame->halved_x) >> frame->halved_x,
                  padded = pxl_round_up(length, 2 * STEP);
        s.luma = row->luma + x;
        mix_down(row, first, padded, s.mixed);
        if (frame->halved_x) {
            memset(s.mixed + padded, 0, sizeof *s.mixed);
            mix_down(row, PXL_MAX(first - 1, 0), 1, s.mixed - 1);
            mix_down(row, PXL_MIN(first + length, frame->chroma_width - 1), 1, s.mixed + length);
            convert_segment(s, true, count, frame->width - x, rgb + 3 * x);
        } else {
            convert_segment(s, false, count, frame->width - x, rgb + 3 * x);
        }
    }
}
