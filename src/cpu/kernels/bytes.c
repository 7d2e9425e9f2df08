/* From stored bytes straight to stored bytes. These write nothing past their counts. */
#include "cpu/kernels/vector.h"
#include "graph/median.maths.h"

/* Stores are the limit, so four pixels are stored as whole words. */
PXL_INLINE void look_up(uint8_t *out, const uint8_t *in, const pxl_curve_bytes *curves,
                        size_t channels, size_t count)
{
    size_t at = 0;
    while (at + 4 * channels <= count) {
        PXL_UNROLL
        for (size_t i = 0; i < channels; i++, at += 4) {
            uint32_t word = 0;
            PXL_UNROLL
            for (size_t k = 0; k < 4; k++)
                word |= (uint32_t)curves[(4 * i + k) % channels][in[at + k]] << 8 * k;
            memcpy(out + at, &word, sizeof word);
        }
    }
    for (; at < count; at++)
        out[at] = curves[at % channels][in[at]];
}

#if WIDTH == 16
typedef VECTOR_OF(uint16_t, 32) pairs;

/* A curve is four vectors of pairs, and a shuffle looks up 32 pairs in two of those. */
PXL_INLINE pairs look_up_low_bytes(const pairs *curve, pairs values)
{
    const __m512i index = (__m512i)(values >> 1);
    const __m512i low = _mm512_permutex2var_epi16((__m512i)curve[0], index, (__m512i)curve[1]);
    const __m512i high = _mm512_permutex2var_epi16((__m512i)curve[2], index, (__m512i)curve[3]);
    const pairs found =
        (pairs)_mm512_mask_blend_epi16(_mm512_movepi16_mask((__m512i)(values << 8)), low, high);
    return found >> (values << 3 & 8) & 0xff;
}

/* Looks up whole vectors where the colours share a curve, and returns how many pixels that was. A
 * last channel may have its own, if that changes nothing. */
static int look_up_vectors(uint8_t *out, const uint8_t *in, const pxl_curve_bytes *curves,
                           int channels, int count)
{
    const int colors = channels < 3 ? 1 : 3, size = sizeof(pairs);
    bool fits = memcmp(curves[0], curves[1 % colors], (size_t)(colors - 1) * sizeof *curves) == 0;
    for (int i = 0; colors < channels && i < PXL_BYTE_VALUES; i++)
        fits &= curves[colors][i] == i;
    const int pixels = fits ? count / size * size : 0;
    const __mmask64 alphas = channels == 4   ? 0x8888888888888888
                             : channels == 2 ? 0xaaaaaaaaaaaaaaaa
                                             : 0;
    pairs curve[4];
    memcpy(curve, curves, sizeof curve);
    for (ptrdiff_t at = 0; at < (ptrdiff_t)pixels * channels; at += size) {
        const pairs values = *(const pairs *)(in + at);
        const pairs found = look_up_low_bytes(curve, values) | look_up_low_bytes(curve, values >> 8)
                                                                   << 8;
        *(pairs *)(out + at) =
            (pairs)_mm512_mask_blend_epi8(alphas, (__m512i)found, (__m512i)values);
    }
    return pixels;
}
#endif

void KERNEL(look_up)(uint8_t *out, const uint8_t *in, const pxl_curve_bytes *curves, int channels,
                     int count)
{
#if WIDTH == 16
    const int done = look_up_vectors(out, in, curves, channels, count);
    out += (ptrdiff_t)done * channels;
    in += (ptrdiff_t)done * channels;
    count -= done;
#endif
    PXL_UNROLL
    for (size_t each = 1; each <= 4; each++) /* constants unroll the loops */
        if ((size_t)channels == each)
            look_up(out, in, curves, each, each * (size_t)count);
}

PXL_INLINE bytes extreme(bytes a, bytes b, bool least)
{
    bytes best;
    for (size_t i = 0; i < sizeof best; i++)
        best[i] = least ? PXL_MIN(a[i], b[i]) : PXL_MAX(a[i], b[i]);
    return best;
}

enum { MOST_VECTORS = 4 };

PXL_INLINE void fold_pieces(uint8_t *out, const uint8_t *const *rows, int taps, bool least,
                            size_t count, int vectors)
{
    const size_t piece = (size_t)vectors * sizeof(bytes);
    for (size_t next = 0; next < count; next += piece) {
        const size_t at = PXL_MIN(next, count - piece); /* the last overlaps its neighbour */
        bytes best[MOST_VECTORS];
        PXL_UNROLL
        for (int v = 0; v < vectors; v++)
            best[v] = ((const bytes *)(rows[0] + at))[v];
        for (int k = 1; k < taps; k++) {
            PXL_UNROLL
            for (int v = 0; v < vectors; v++)
                best[v] = extreme(best[v], ((const bytes *)(rows[k] + at))[v], least);
        }
        PXL_UNROLL
        for (int v = 0; v < vectors; v++)
            ((bytes *)(out + at))[v] = best[v];
    }
}

PXL_INLINE void fold(uint8_t *out, const uint8_t *const *rows, int taps, bool least, size_t count)
{
    if (count >= MOST_VECTORS * sizeof(bytes)) {
        fold_pieces(out, rows, taps, least, count, MOST_VECTORS);
    } else if (count >= sizeof(bytes)) {
        fold_pieces(out, rows, taps, least, count, 1);
    } else {
        for (size_t i = 0; i < count; i++) {
            out[i] = rows[0][i];
            for (int k = 1; k < taps; k++)
                out[i] = least ? PXL_MIN(out[i], rows[k][i]) : PXL_MAX(out[i], rows[k][i]);
        }
    }
}

void KERNEL(fold_bytes)(uint8_t *out, const uint8_t *const *rows, int taps, enum pxl_fold kind,
                        size_t count)
{
    if (kind == PXL_FOLD_MIN)
        fold(out, rows, taps, true, count);
    else
        fold(out, rows, taps, false, count);
}

#define LEAST(a, b) extreme(a, b, true)
#define GREATEST(a, b) extreme(a, b, false)
PXL_DEFINE_MEDIAN(median_of_bytes, bytes, LEAST, GREATEST)

PXL_INLINE void median(uint8_t *out, const uint8_t *const *rows, int side, size_t count)
{
    for (size_t at = 0; at < count; at += sizeof(bytes)) {
        bytes values[PXL_LARGEST_MEDIAN * PXL_LARGEST_MEDIAN];
        PXL_UNROLL
        for (int k = 0; k < side * side; k++)
            values[k] = *(const bytes *)(rows[k] + at);
        const bytes middle = median_of_bytes(values, side);
        if (at + sizeof middle <= count)
            *(bytes *)(out + at) = middle;
        else
            memcpy(out + at, (const bytes[]){middle}, count - at);
    }
}

void KERNEL(median_bytes)(uint8_t *out, const uint8_t *const *rows, int side, size_t count)
{
    PXL_UNROLL
    for (int each = 3; each <= PXL_LARGEST_MEDIAN; each += 2) /* constants unroll the loops */
        if (side == each)
            median(out, rows, each, count);
}
