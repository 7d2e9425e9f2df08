#include "io/cmyk.h"

#include <errno.h>
#include <lcms2.h>
#include <stdlib.h>

#include "io/profile.h"

struct converter {
    struct pxl_reader reader;
    struct pxl_reader *decoder;
    cmsHTRANSFORM transform; /* or NULL, without a profile */
    struct pxl_layout layout;
    size_t width;
    bool inverted;
    uint32_t inks[]; /* one row */
};

static unsigned sample_at(const struct converter *c, size_t i)
{
    return c->layout.sample == PXL_U8 ? ((const uint8_t *)c->inks)[i]
                                      : ((const uint16_t *)c->inks)[i];
}

/* R = (1 - C)(1 - K), and likewise for G and B. */
static void convert_plainly(const struct converter *c, uint8_t *row)
{
    const unsigned full = c->layout.sample == PXL_U8 ? UINT8_MAX : UINT16_MAX;
    const unsigned flip = c->inverted ? 0 : full;
    const size_t channels = (size_t)c->layout.channels;
    for (size_t x = 0, to = 0; x < c->width; x++) {
        const unsigned light = sample_at(c, x * channels + 3) ^ flip;
        for (size_t i = 0; i + 1 < channels; i++, to++) {
            const unsigned value =
                i == PXL_A ? sample_at(c, x * channels + 4)
                           : ((sample_at(c, x * channels + i) ^ flip) * light + full / 2) / full;
            if (c->layout.sample == PXL_U8)
                row[to] = (uint8_t)value;
            else
                ((uint16_t *)row)[to] = (uint16_t)value;
        }
    }
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct converter *c = (struct converter *)reader;
    for (int y = 0; y < count; y++, rows += stride) {
        TRY(c->decoder->read(c->decoder, (uint8_t *)c->inks, 0, 1, err));
        if (!c->transform || c->layout.channels == 5)
            convert_plainly(c, rows); /* for the alpha, if there is a profile */
        if (c->transform)
            cmsDoTransform(c->transform, c->inks, rows, (cmsUInt32Number)c->width);
    }
    return PIXCL_OK;
}

static void close_converter(struct pxl_reader *reader)
{
    struct converter *c = (struct converter *)reader;
    if (c->transform)
        cmsDeleteTransform(c->transform);
    c->decoder->close(c->decoder);
    free(c);
}

static cmsHTRANSFORM make_transform(struct pxl_blob icc, struct pxl_layout layout, bool inverted,
                                    cmsUInt32Number flags)
{
    const cmsUInt32Number samples = BYTES_SH(layout.sample) | EXTRA_SH(layout.channels - 4);
    cmsHPROFILE from = cmsOpenProfileFromMem(icc.bytes, (cmsUInt32Number)icc.size);
    cmsHPROFILE to = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        from && to
            ? cmsCreateTransform(
                  from, COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | FLAVOR_SH(inverted) | samples, to,
                  COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | samples, INTENT_PERCEPTUAL,
                  cmsFLAGS_BLACKPOINTCOMPENSATION | flags)
            : NULL;
    cmsCloseProfile(from);
    cmsCloseProfile(to);
    return transform;
}

bool pxl_cmyk_can_use(struct pxl_blob icc)
{
    if (pxl_profile_channels(icc) != 4)
        return false;
    errno = 0;
    cmsHTRANSFORM trial =
        make_transform(icc, (struct pxl_layout){PXL_U8, 4}, false, cmsFLAGS_NOOPTIMIZE);
    if (trial)
        cmsDeleteTransform(trial);
    return trial || errno == ENOMEM; /* which is no fault of the profile's */
}

pixcl_status pxl_cmyk_to_rgb(const struct pxl_header *header, struct pxl_blob icc,
                             struct pxl_reader **reader, pixcl_error *err)
{
    const size_t width = (size_t)header->width;
    struct converter *c = malloc(sizeof *c + width * pxl_pixel_size(header->layout));
    if (!c)
        return pxl_out_of_memory(err);
    *c = (struct converter){{read_rows, close_converter},     *reader, NULL, header->layout, width,
                            header->inks == PXL_INVERTED_CMYK};
    *reader = &c->reader;
    if (icc.size && !(c->transform = make_transform(icc, c->layout, c->inverted, 0)))
        return pxl_out_of_memory(err);
    return PIXCL_OK;
}
