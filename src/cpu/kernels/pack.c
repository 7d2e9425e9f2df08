/* Between stored pixels and planes of floats. */
#include "cpu/kernels/rgb.h"
#include "graph/picture.maths.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Pixels are unpacked from little-endian words."
#endif

typedef uint32_t word __attribute__((aligned(1), may_alias));

enum form { RGB, RGBA, PREMULTIPLIED }; /* of the planes */

PXL_INLINE void unpack_words(float *const *planes, const word *words, enum form form, int count)
{
    float *r = planes[0], *g = planes[1], *b = planes[2];
    float *a = form == RGB ? NULL : planes[3];
    PXL_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        float v[4];
        unpack_word(v, words[i], form == PREMULTIPLIED);
        r[i] = v[0];
        g[i] = v[1];
        b[i] = v[2];
        if (form != RGB)
            a[i] = v[3];
    }
}

PXL_INLINE void pack_words(word *words, const float *const *planes, enum form form, int count)
{
    const float *r = planes[0], *g = planes[1], *b = planes[2];
    const float *a = form == RGB ? NULL : planes[3];
    PXL_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        float v[4] = {r[i], g[i], b[i], form == RGB ? 0 : a[i]};
        if (form == PREMULTIPLIED)
            unpremultiply_pixel(v, v, NULL, NULL);
        /* What lies above a code value's eight bits is shifted out, or in red's case masked. */
        words[i] = (pxl_quantize(v[0], 255) & 0xff) | pxl_quantize(v[1], 255) << 8 |
                   pxl_quantize(v[2], 255) << 16 |
                   (form == RGB ? 0 : pxl_quantize(v[3], 255) << 24);
    }
}

/* Asks for a line of the next block, which then arrives while this one is computed. */
PXL_INLINE void prefetch_after(const uint8_t *rgb)
{
    __builtin_prefetch((const void *)((uintptr_t)rgb + 4 * PXL_BLOCK), 0, 2);
}

/* Packed RGB goes through words, since three-byte strides do not vectorise well. */
static void unpack_rgb(float *const *planes, const uint8_t *pixels, int count)
{
    _Alignas(PXL_CACHE_LINE) word words[PXL_BLOCK];
    ptrdiff_t i = 0;
    for (; vector_fits(count - i); i += WIDTH) {
        prefetch_after(pixels + 3 * i);
        *(bytes *)&words[i] = to_words(*(const integers *)(pixels + 3 * i));
    }
    for (; i < count; i++)
        words[i] =
            pixels[3 * i] | (uint32_t)pixels[3 * i + 1] << 8 | (uint32_t)pixels[3 * i + 2] << 16;
    unpack_words(planes, words, RGB, count);
}

static void pack_rgb(uint8_t *pixels, const float *const *planes, int count)
{
    _Alignas(PXL_CACHE_LINE) word words[PXL_BLOCK];
    pack_words(words, planes, RGB, pxl_round_up(count, PXL_PADDING));
    ptrdiff_t i = 0;
    for (; vector_fits(count - i); i += WIDTH) {
        prefetch_after(pixels + 3 * i);
        *(integers *)(pixels + 3 * i) = from_words(*(const bytes *)&words[i]);
    }
    for (; i < count; i++)
        memcpy(pixels + 3 * i, &words[i], 3);
}

void KERNEL(unpack_premultiplied)(float *const *planes, const uint8_t *pixels, int count)
{
    unpack_words(planes, (const word *)pixels, PREMULTIPLIED, count);
}

void KERNEL(pack_premultiplied)(uint8_t *pixels, const float *const *planes, int count)
{
    pack_words((word *)pixels, planes, PREMULTIPLIED, count);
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
        unpack_words(planes, (const word *)pixels, RGBA, count);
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
        pack_words((word *)pixels, planes, RGBA, count);
        break;
    default:
        for (int c = 0; c < layout.channels; c++)
            for (ptrdiff_t i = 0; i < count; i++)
                ((float *)pixels)[i * layout.channels + c] = planes[c][i];
    }
}
