#include "color/lab.h"

#include <lcms2.h>
#include <math.h>

#include "base/scalar.maths.h"

struct converter {
    struct pxl_converter base;
    cmsHTRANSFORM transform;
    struct pxl_layout layout;
    size_t width;
};

static void unpack(enum pxl_sample sample, const uint8_t *pixel, float lab[3])
{
    const bool narrow = sample == PXL_U8;
    lab[0] =
        100 * (narrow ? (float)*pixel / UINT8_MAX : (float)*(const uint16_t *)pixel / UINT16_MAX);
    for (int c = 1; c < 3; c++)
        lab[c] = narrow ? (float)(int8_t)pixel[c] : (float)((const int16_t *)pixel)[c] / 256;
}

static void pack(enum pxl_sample sample, const float rgb[3], uint8_t *pixel)
{
    for (int c = 0; c < 3; c++) {
        if (sample == PXL_U8)
            pixel[c] = (uint8_t)lrintf(pxl_saturate(rgb[c]) * UINT8_MAX);
        else
            ((uint16_t *)pixel)[c] = (uint16_t)lrintf(pxl_saturate(rgb[c]) * UINT16_MAX);
    }
}

/* Alpha is copied. The row has room for its colours as floats, in place of its samples. */
static void convert_row(const void *converter, uint8_t *from, uint8_t *to)
{
    const struct converter *c = converter;
    const size_t pixel_size = pxl_pixel_size(c->layout);
    float(*colors)[3] = (void *)from;
    memcpy(to, from, c->width * pixel_size);
    for (size_t x = 0; x < c->width; x++)
        unpack(c->layout.sample, to + x * pixel_size, colors[x]);
    cmsDoTransform(c->transform, colors, colors, (cmsUInt32Number)c->width);
    for (size_t x = 0; x < c->width; x++)
        pack(c->layout.sample, colors[x], to + x * pixel_size);
}

static void release(void *converter)
{
    cmsDeleteTransform(((struct converter *)converter)->transform);
}

static cmsHTRANSFORM make_transform(void)
{
    cmsHPROFILE lab = cmsCreateLab4Profile(NULL), srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        lab && srgb ? cmsCreateTransform(lab, TYPE_Lab_FLT, srgb, TYPE_RGB_FLT,
                                         INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE)
                    : NULL;
    cmsCloseProfile(lab);
    cmsCloseProfile(srgb);
    return transform;
}

pixcl_status pxl_lab_to_rgb(struct pxl_layout layout, size_t width, struct pxl_reader **reader,
                            pixcl_error *err)
{
    struct converter c = {{.convert = convert_row, release}, make_transform(), layout, width};
    return c.transform ? pxl_convert_rows(reader, &c.base, sizeof c, width * sizeof(float[3]), err)
                       : pxl_out_of_memory(err);
}
