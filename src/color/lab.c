#include "color/lab.h"

#include <lcms2.h>
#include <math.h>
#include <stdlib.h>

#include "base/scalar.maths.h"

struct converter {
    struct pxl_reader reader;
    struct pxl_reader *decoder;
    cmsHTRANSFORM transform;
    struct pxl_layout layout;
    size_t width;
    float colors[][3]; /* one row */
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

static void convert_row(struct converter *c, uint8_t *row)
{
    const size_t pixel_size = pxl_pixel_size(c->layout);
    for (size_t x = 0; x < c->width; x++)
        unpack(c->layout.sample, row + x * pixel_size, c->colors[x]);
    cmsDoTransform(c->transform, c->colors, c->colors, (cmsUInt32Number)c->width);
    for (size_t x = 0; x < c->width; x++)
        pack(c->layout.sample, c->colors[x], row + x * pixel_size);
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct converter *c = (struct converter *)reader;
    TRY(c->decoder->read(c->decoder, rows, stride, count, err));
    for (int y = 0; y < count; y++)
        convert_row(c, rows + (size_t)y * stride);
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
    struct converter *c = malloc(sizeof *c + width * sizeof *c->colors);
    if (!c)
        return pxl_out_of_memory(err);
    *c = (struct converter){{read_rows, close_converter}, *reader, make_transform(), layout, width};
    *reader = &c->reader;
    return c->transform ? PIXCL_OK : pxl_out_of_memory(err);
}
