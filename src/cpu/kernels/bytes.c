/* From stored bytes straight to stored bytes. These touch nothing past their counts. */
#include "cpu/kernels/vector.h"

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

void KERNEL(look_up)(uint8_t *out, const uint8_t *in, const pxl_curve_bytes *curves, int channels,
                     int count)
{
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
