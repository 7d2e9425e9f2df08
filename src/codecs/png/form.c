/* Choosing how a PNG stores its pixels, and putting rows into that form. */
#include "base/bytes.h"
#include "codecs/png/write.h"

struct pxl_png_form pxl_png_plain_form(const struct pxl_encoding *encoding, int storage)
{
    const struct pxl_png_settings *settings = encoding->settings;
    const int channels = encoding->layout.channels;
    const bool has_alpha = storage ? storage & PXL_STORE_ALPHA : channels % 2 == 0;
    struct pxl_png_form form = {.channels = (channels < 3 ? 1 : 3) + has_alpha,
                                .bits = 8 * (int)encoding->layout.sample,
                                .has_alpha = has_alpha,
                                .is_interlaced = settings->interlace};
    if (storage & PXL_STORE_16_BITS || settings->bits == 16)
        form.bits = 16;
    else if (form.channels == 1 && settings->bits)
        form.bits = settings->bits;
    return form;
}

/* The distance between the greys that so many bits can hold. */
static int gray_step(int bits)
{
    return UINT8_MAX / ((1 << bits) - 1);
}

/* Whether every grey is one that so many bits can hold. */
static bool fits_bits(const struct pxl_palette *grays, int bits)
{
    for (int i = 0; i < grays->count; i++)
        if (pxl_channel(grays->colors[i], 0) % gray_step(bits))
            return false;
    return true;
}

/* The key is that of the clear pixels, or any grey if there are none. No opaque pixel may have it.
 */
static bool find_gray_key(const struct pxl_census *census, int bits, uint32_t *key)
{
    for (uint32_t gray = 0; gray <= UINT8_MAX; gray += (uint32_t)gray_step(bits)) {
        *key = pxl_pack(gray, gray, gray, 0);
        if ((!census->has_clear || census->clear == *key) &&
            pxl_palette_find(&census->palette, pxl_pack(gray, gray, gray, UINT8_MAX)) < 0)
            return true;
    }
    return false;
}

static void reduce_gray(const struct pxl_census *census, struct pxl_png_form *form)
{
    const bool has_alpha = form->has_alpha || (census->has_clear && census->may_have_key);
    if (!census->most_colors || (has_alpha && !census->may_have_key))
        return;
    for (int bits = 1; bits <= 8; bits *= 2)
        if (fits_bits(&census->palette, bits) &&
            (!has_alpha || find_gray_key(census, bits, &form->key))) {
            *form = (struct pxl_png_form){1, bits, NULL, has_alpha, form->key, form->is_interlaced};
            return;
        }
}

static pixcl_status reduce_to_key(struct pxl_census *census, struct pxl_png_form *form,
                                  pixcl_error *err)
{
    const uint32_t unlikely = pxl_pack(1, 254, 253, 0);
    const uint32_t key = census->has_clear ? census->clear : unlikely;
    const uint32_t opaque = key | pxl_pack(0, 0, 0, UINT8_MAX);
    bool is_taken = false;
    for (int y = 0; y < census->height && !is_taken; y++) {
        const uint32_t *colors;
        TRY(pxl_census_colors(census, y, &colors, err));
        for (int x = 0; x < census->width; x++)
            is_taken |= colors[x] == opaque;
    }
    if (!is_taken)
        *form = (struct pxl_png_form){3, form->bits, NULL, true, key, form->is_interlaced};
    return PIXCL_OK;
}

pixcl_status pxl_png_reduce_form(struct pxl_census *census, struct pxl_png_form *form,
                                 pixcl_error *err)
{
    if (form->channels < 3) {
        reduce_gray(census, form);
    } else if (census->most_colors) {
        pxl_palette_sort(&census->palette);
        form->palette = &census->palette;
        form->channels = 1;
        form->bits = pxl_packed_index_bits(census->palette.count);
    } else if (census->may_have_key && (form->has_alpha || census->has_clear)) {
        return reduce_to_key(census, form, err);
    }
    return PIXCL_OK;
}

/* Greys of a few bits are as indexes. */
static bool is_indexed(const struct pxl_png_form *form)
{
    return form->palette || form->bits < 8;
}

/* The index or the grey of a pixel of 8 bits. */
static uint8_t number_of(const struct pxl_png_form *form, const uint8_t *pixel, int channels)
{
    if (!form->palette)
        return (uint8_t)((*pixel * ((1 << form->bits) - 1) + UINT8_MAX / 2) / UINT8_MAX);
    if (channels == 1)
        return *pixel;
    const uint32_t color =
        pxl_pack(pixel[0], pixel[1], pixel[2], channels == 4 ? pixel[3] : UINT8_MAX);
    return (uint8_t)pxl_palette_find(form->palette, color);
}

static void pack_numbers(const struct pxl_png_form *form, uint8_t *to, const uint8_t *pixel,
                         int channels, int step, int count)
{
    uint8_t numbers[1024];
    for (int done = 0, length; (length = PXL_MIN(count - done, COUNT(numbers))); done += length) {
        for (int i = 0; i < length; i++)
            numbers[i] = number_of(form, pixel + (ptrdiff_t)(done + i) * step * channels, channels);
        pxl_pack_bits(to + done / 8 * (ptrdiff_t)form->bits, numbers, length, form->bits);
    }
}

/* Alpha may be added or left out, and samples of 8 bits widened. */
static void pack_samples(const struct pxl_png_form *form, uint8_t *to, const uint8_t *pixels,
                         struct pxl_layout layout, int step, int count)
{
    const size_t size = (size_t)form->bits / 8, stride = (size_t)step * pxl_pixel_size(layout);
    const size_t to_stride = size * (size_t)form->channels;
    for (size_t at = 0; at < to_stride; at++) {
        const size_t c = at / size, byte = layout.sample == PXL_U16 ? 1 - at % 2 : 0;
        const uint8_t *from = pixels + c * layout.sample + byte;
        for (size_t x = 0; x < (size_t)count; x++)
            to[x * to_stride + at] = c < (size_t)layout.channels ? from[x * stride] : UINT8_MAX;
    }
}

void pxl_png_pack(const struct pxl_png_form *form, uint8_t *to, const uint8_t *pixels,
                  struct pxl_layout layout, int step, int count)
{
    if (step == 1 && form->channels == layout.channels && form->bits == 8 * (int)layout.sample)
        pxl_copy_big_endian(to, pixels, pxl_png_row_size(form, count), layout.sample);
    else if (is_indexed(form))
        pack_numbers(form, to, pixels, layout.channels, step, count);
    else
        pack_samples(form, to, pixels, layout, step, count);
}

static int level_of(const struct pxl_encoding *encoding, const struct pxl_png_form *form)
{
    enum { QUICKEST = 1, THOROUGH = 7, UTMOST = 9, FEW_BYTES = 1 << 19, BY_THE_DATA = -1 };
    const struct pxl_png_settings *settings = encoding->settings;
    if (settings->compress == PXL_COMPRESS_NONE)
        return 0;
    if (settings->level >= 0)
        return settings->level;
    if (settings->quality)
        return PXL_CLAMP(settings->quality / 10, 1, 9);
    /* Indexes at the quickest level already take less room than their colours at the default. */
    if (encoding->palette)
        return QUICKEST;
    if (!is_indexed(form))
        return BY_THE_DATA;
    return pxl_png_row_size(form, encoding->width) * (size_t)encoding->height <= FEW_BYTES
               ? UTMOST
               : THOROUGH;
}

struct pxl_png_stream pxl_png_stream_of(const struct pxl_encoding *encoding,
                                        const struct pxl_png_form *form)
{
    const struct pxl_png_settings *settings = encoding->settings;
    return (struct pxl_png_stream){.pool = encoding->pool,
                                   .threads = encoding->threads,
                                   .level = level_of(encoding, form),
                                   .filter = PXL_MIN(settings->filter, PXL_PNG_ANY),
                                   .pixel_size = pxl_png_row_size(form, 1),
                                   .is_indexed = is_indexed(form)};
}
