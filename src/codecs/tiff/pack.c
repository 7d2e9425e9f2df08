#include "codecs/tiff/pack.h"

#include <endian.h>
#include <string.h>

#include "codecs/datatype.h"

enum { FULL = UINT8_MAX };

/* Rec. 709's luma, as it would be on white paper. */
static unsigned gray_of(const struct pxl_encoding *encoding, const uint8_t *pixel)
{
    const int channels = encoding->layout.channels;
    if (channels == 1)
        return *pixel;
    const unsigned luma =
        channels < 3 ? *pixel
                     : (13937u * pixel[0] + 46868u * pixel[1] + 4731u * pixel[2] + 32768) >> 16;
    const unsigned last = channels % 2 ? FULL : pixel[channels - 1];
    return encoding->inks ? (FULL - luma) * (FULL - last) / FULL
                          : FULL - (FULL - luma) * last / FULL;
}

/* The product gathers the top bits of eight bytes, with the first byte's highest. */
static void threshold(uint8_t *to, const uint8_t *from, size_t bytes, unsigned flip)
{
    for (size_t i = 0; i < bytes; i++) {
        uint64_t eight;
        memcpy(&eight, from + 8 * i, sizeof eight);
        to[i] = (uint8_t)(((le64toh(eight) >> 7 & 0x0101010101010101) * 0x8040201008040201 >> 56) ^
                          flip);
    }
}

/* For grey or indices of 1, 2 or 4 bits. */
static void narrow(const struct pxl_encoding *encoding, const struct pxl_tiff_form *form,
                   uint8_t *to, const uint8_t *from)
{
    const size_t bits = (size_t)form->bits, width = (size_t)encoding->width;
    const size_t channels = (size_t)encoding->layout.channels;
    const unsigned flip = form->photometric == PHOTOMETRIC_MINISWHITE ? FULL : 0;
    const size_t done = bits == 1 && channels == 1 && !encoding->palette ? width / 8 : 0;
    threshold(to, from, done, flip);
    memset(to + done, 0, pxl_tiff_row_size(form, encoding->width) - done);
    for (size_t x = 8 * done; x < width; x++) {
        const unsigned value = encoding->palette
                                   ? from[x]
                                   : (gray_of(encoding, from + x * channels) ^ flip) >> (8 - bits);
        to[x * bits / 8] |= (uint8_t)(value << (8 - bits - x * bits % 8));
    }
}

static void gray_to_rgb(const struct pxl_encoding *encoding, uint8_t *to, const uint8_t *from)
{
    const int channels = encoding->layout.channels;
    for (int x = 0; x < encoding->width; x++, from += channels, to += channels + 2) {
        to[channels + 1] = from[channels - 1];
        memset(to, *from, 3);
    }
}

static void multiply_by_alpha(const struct pxl_tiff_form *form, void *row, int width)
{
    const size_t samples = (size_t)form->samples;
    uint8_t *bytes = row;
    uint16_t *words = row;
    float *floats = row;
    for (size_t alpha = samples - 1; alpha < samples * (size_t)width; alpha += samples) {
        for (size_t i = alpha + 1 - samples; i < alpha; i++) {
            if (form->bits == 8)
                bytes[i] = (uint8_t)((bytes[i] * bytes[alpha] + FULL / 2) / FULL);
            else if (form->bits == 16)
                words[i] =
                    (uint16_t)(((uint32_t)words[i] * words[alpha] + UINT16_MAX / 2) / UINT16_MAX);
            else
                floats[i] *= floats[alpha];
        }
    }
}

bool pxl_tiff_is_packed(const struct pxl_encoding *encoding, const struct pxl_tiff_form *form)
{
    return form->bits >= 8 && form->samples == encoding->layout.channels &&
           !encoding->datatype.bytes && form->extra != EXTRASAMPLE_ASSOCALPHA;
}

void pxl_tiff_pack_row(const struct pxl_encoding *encoding, const struct pxl_tiff_form *form,
                       uint8_t *to, const uint8_t *from)
{
    if (form->bits < 8)
        narrow(encoding, form, to, from);
    else if (form->samples != encoding->layout.channels)
        gray_to_rgb(encoding, to, from);
    else if (encoding->datatype.bytes && !encoding->rows_are_stored)
        pxl_store_floats(to, (const float *)from, (size_t)encoding->width * (size_t)form->samples,
                         encoding->datatype);
    else
        memcpy(to, from, pxl_tiff_row_size(form, encoding->width));
    if (form->extra == EXTRASAMPLE_ASSOCALPHA)
        multiply_by_alpha(form, to, encoding->width);
}
