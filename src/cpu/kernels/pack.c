/* Between stored pixels and planes of floats. */
#include "cpu/kernels/vector.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Pixels are unpacked from little-endian words."
#endif

typedef uint32_t word __attribute__((aligned(1), may_alias));

/* Packed RGB goes through words, this many pixels at a time, since three-byte strides do not
 * vectorise well. */
enum { RGB_BATCH = 256 };

PXL_INLINE void unpack_words(float *const *planes, int at, const word *words, int channels,
                             int count)
{
    float *r = planes[0] + at, *g = planes[1] + at, *b = planes[2] + at;
    float *a = channels == 4 ? planes[3] + at : NULL;
    PXL_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        const uint32_t pixel = words[i];
        r[i] = (float)(int)(pixel & 0xff) * (1.0f / 255);
        g[i] = (float)(int)(pixel >> 8 & 0xff) * (1.0f / 255);
        b[i] = (float)(int)(pixel >> 16 & 0xff) * (1.0f / 255);
        if (channels == 4)
            a[i] = (float)(int)(pixel >> 24) * (1.0f / 255);
    }
}

PXL_INLINE void pack_words(word *words, const float *const *planes, int at, int channels, int count)
{
    const float *r = planes[0] + at, *g = planes[1] + at, *b = planes[2] + at;
    const float *a = channels == 4 ? planes[3] + at : NULL;
    PXL_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        /* What lies above a code value's eight bits is shifted out, or in red's case masked. */
        words[i] = (pxl_quantize(r[i], 255) & 0xff) | pxl_quantize(g[i], 255) << 8 |
                   pxl_quantize(b[i], 255) << 16 |
                   (channels == 4 ? pxl_quantize(a[i], 255) << 24 : 0);
    }
}

static void unpack_rgb(float *const *planes, const uint8_t *pixels, int count)
{
    word words[RGB_BATCH];
    for (int at = 0; at < count; at += RGB_BATCH) {
        const int some = PXL_MIN(RGB_BATCH, count - at);
        const uint8_t *from = pixels + 3 * (ptrdiff_t)at;
        int i = 0;
        for (; i + 4 <= some && at + i + 6 <= count; i += 4, from += 12) {
            const bytes16 v = *(const bytes16 *)from;
            *(bytes16 *)&words[i] =
                SHUFFLE(bytes16, v, v, 0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11);
        }
        for (; i < some; i++, from += 3)
            words[i] = from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16;
        unpack_words(planes, at, words, 3, some);
    }
}

static void pack_rgb(uint8_t *pixels, const float *const *planes, int count)
{
    word words[RGB_BATCH];
    for (int at = 0; at < count; at += RGB_BATCH) {
        const int some = PXL_MIN(RGB_BATCH, count - at);
        pack_words(words, planes, at, 3, pxl_round_up(some, PXL_PADDING));
        uint8_t *to = pixels + 3 * (ptrdiff_t)at;
        int i = 0;
        for (; i + 4 <= some && at + i + 6 <= count; i += 4, to += 12) {
            const bytes16 v = *(const bytes16 *)&words[i];
            *(bytes16 *)to =
                SHUFFLE(bytes16, v, v, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 7, 11, 15);
        }
        for (; i < some; i++, to += 3)
            memcpy(to, &words[i], 3);
    }
}

/* With a constant sample type and channel count, the compiler vectorises these. */
PXL_INLINE void unpack_any(float *const *planes, const uint8_t *pixels, enum pxl_sample sample,
                           int channels, int count)
{
    float *to[4];
    PXL_UNROLL
    for (int c = 0; c < channels; c++)
        to[c] = planes[c];
    PXL_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        PXL_UNROLL
        for (int c = 0; c < channels; c++) {
            const ptrdiff_t at = i * channels + c;
            to[c][i] = sample == PXL_U8    ? (float)pixels[at] * (1.0f / 255)
                       : sample == PXL_U16 ? (float)((const uint16_t *)pixels)[at] * (1.0f / 65535)
                                           : ((const float *)pixels)[at];
        }
    }
}

PXL_INLINE void pack_any(uint8_t *pixels, const float *const *planes, enum pxl_sample sample,
                         int channels, int count)
{
    const float *from[4];
    PXL_UNROLL
    for (int c = 0; c < channels; c++)
        from[c] = planes[c];
    PXL_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        PXL_UNROLL
        for (int c = 0; c < channels; c++) {
            const ptrdiff_t at = i * channels + c;
            if (sample == PXL_U8)
                pixels[at] = (uint8_t)pxl_quantize(from[c][i], 255);
            else if (sample == PXL_U16)
                ((uint16_t *)pixels)[at] = (uint16_t)pxl_quantize(from[c][i], 65535);
            else
                ((float *)pixels)[at] = from[c][i];
        }
    }
}

#define LAYOUT(sample, channels) ((sample)*128 + (channels))
#define OTHER_LAYOUTS(CASE) \
    CASE(PXL_U8, 1)         \
    CASE(PXL_U8, 2)         \
    CASE(PXL_U16, 1)        \
    CASE(PXL_U16, 2)        \
    CASE(PXL_U16, 3)        \
    CASE(PXL_U16, 4) CASE(PXL_F32, 1) CASE(PXL_F32, 2) CASE(PXL_F32, 3) CASE(PXL_F32, 4)

#define UNPACK_CASE(sample, channels)                        \
    case LAYOUT(sample, channels):                           \
        unpack_any(planes, pixels, sample, channels, count); \
        break;

#define PACK_CASE(sample, channels)                        \
    case LAYOUT(sample, channels):                         \
        pack_any(pixels, planes, sample, channels, count); \
        break;

void KERNEL(unpack)(float *const *planes, const uint8_t *pixels, struct pxl_layout layout,
                    int count)
{
    switch (LAYOUT((int)layout.sample, layout.channels)) {
        OTHER_LAYOUTS(UNPACK_CASE)
    case LAYOUT(PXL_U8, 3):
        unpack_rgb(planes, pixels, count);
        break;
    case LAYOUT(PXL_U8, 4):
        unpack_words(planes, 0, (const word *)pixels, 4, count);
        break;
    default: /* only a pass's own floats have more channels */
        for (int c = 0; c < layout.channels; c++)
            for (ptrdiff_t i = 0; i < count; i++)
                planes[c][i] = ((const float *)pixels)[i * layout.channels + c];
    }
}

void KERNEL(pack)(uint8_t *pixels, const float *const *planes, struct pxl_layout layout, int count)
{
    switch (LAYOUT((int)layout.sample, layout.channels)) {
        OTHER_LAYOUTS(PACK_CASE)
    case LAYOUT(PXL_U8, 3):
        pack_rgb(pixels, planes, count);
        break;
    case LAYOUT(PXL_U8, 4):
        pack_words((word *)pixels, planes, 0, 4, count);
        break;
    default:
        for (int c = 0; c < layout.channels; c++)
            for (ptrdiff_t i = 0; i < count; i++)
                ((float *)pixels)[i * layout.channels + c] = planes[c][i];
    }
}
