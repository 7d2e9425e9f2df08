#include "color/cmyk.h"

#include <errno.h>
#include <lcms2.h>

#include "color/profile.h"

static const double lightest_black = 0.18;

struct converter {
    struct pxl_converter base;
    cmsHTRANSFORM transform; /* or NULL, without a profile */
    struct pxl_layout layout;
    size_t width;
    bool inverted;
};

static unsigned sample_at(const struct converter *c, size_t i)
{
    return c->layout.sample == PXL_U8 ? c->base.row[i] : ((const uint16_t *)c->base.row)[i];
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

static void convert_row(const void *converter, uint8_t *from, uint8_t *to)
{
    const struct converter *c = converter;
    if (!c->transform || c->layout.channels == 5)
        convert_plainly(c, to); /* for the alpha, if there is a profile */
    if (c->transform)
        cmsDoTransform(c->transform, from, to, (cmsUInt32Number)c->width);
}

static void release(void *converter)
{
    cmsDeleteTransform(((struct converter *)converter)->transform);
}

/* The inks' profile is read with the perceptual intent, and Little CMS adjusts nothing after it. */
static cmsHTRANSFORM link_profiles(cmsHPROFILE *profiles, int count, cmsUInt32Number from,
                                   cmsUInt32Number to, cmsUInt32Number flags)
{
    cmsUInt32Number intents[] = {INTENT_PERCEPTUAL, INTENT_RELATIVE_COLORIMETRIC,
                                 INTENT_RELATIVE_COLORIMETRIC};
    for (int i = 0; i < count; i++)
        if (!profiles[i])
            return NULL;
    return cmsCreateExtendedTransform(NULL, (cmsUInt32Number)count, profiles, (cmsBool[3]){0},
                                      intents, (cmsFloat64Number[3]){1, 1, 1}, NULL, 0, from, to,
                                      flags);
}

/* Version 4 of the standard fixes the perceptual black. Before it, that is what all inks give. */
static bool find_black(cmsHPROFILE inks, cmsCIEXYZ *black)
{
    cmsHPROFILE profiles[] = {inks, cmsCreateXYZProfile()};
    cmsHTRANSFORM transform =
        link_profiles(profiles, COUNT(profiles), TYPE_CMYK_8, TYPE_XYZ_DBL, cmsFLAGS_NOOPTIMIZE);
    cmsCloseProfile(profiles[1]);
    if (!transform)
        return false;
    cmsDoTransform(transform, "\xff\xff\xff\xff", black, 1);
    cmsDeleteTransform(transform);
    if (cmsGetProfileVersion(inks) >= 4 || !(black->Y < lightest_black))
        cmsDetectBlackPoint(black, inks, INTENT_PERCEPTUAL, 0);
    return true;
}

/* Black point compensation, as a profile that keeps white and takes `black` to zero. Little CMS's
 * own depends on its version: older ones leave the inks' tint in the shadows. */
static cmsHPROFILE make_compensation(cmsCIEXYZ black)
{
    const double xyz_full_scale = 65535.0 / 32768;
    const double blacks[] = {black.X, black.Y, black.Z}, whites[] = {cmsD50X, cmsD50Y, cmsD50Z};
    double matrix[9] = {0}, offsets[3];
    for (int i = 0; i < 3; i++) {
        matrix[4 * i] = whites[i] / (whites[i] - blacks[i]);
        offsets[i] = -blacks[i] * matrix[4 * i] / xyz_full_scale;
    }
    cmsHPROFILE profile = cmsCreateXYZProfile();
    cmsPipeline *steps = cmsPipelineAlloc(NULL, 3, 3);
    const bool made = profile && steps &&
                      cmsPipelineInsertStage(steps, cmsAT_END,
                                             cmsStageAllocMatrix(NULL, 3, 3, matrix, offsets)) &&
                      cmsWriteTag(profile, cmsSigAToB0Tag, steps);
    cmsPipelineFree(steps);
    if (!made)
        cmsCloseProfile(profile);
    return made ? profile : NULL;
}

static cmsHTRANSFORM make_transform(struct pxl_blob icc, struct pxl_layout layout, bool inverted,
                                    cmsUInt32Number flags)
{
    const cmsUInt32Number samples = BYTES_SH(layout.sample) | EXTRA_SH(layout.channels - 4);
    cmsHPROFILE inks = cmsOpenProfileFromMem(icc.bytes, (cmsUInt32Number)icc.size);
    cmsCIEXYZ black;
    cmsHPROFILE profiles[] = {inks, find_black(inks, &black) ? make_compensation(black) : NULL,
                              cmsCreate_sRGBProfile()};
    cmsHTRANSFORM transform =
        link_profiles(profiles, COUNT(profiles),
                      COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | FLAVOR_SH(inverted) | samples,
                      COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | samples, flags);
    for (int i = 0; i < COUNT(profiles); i++)
        cmsCloseProfile(profiles[i]);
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

pixcl_status pxl_cmyk_to_rgb(struct pxl_layout layout, size_t width, bool inverted,
                             struct pxl_blob icc, struct pxl_reader **reader, pixcl_error *err)
{
    errno = 0;
    cmsHTRANSFORM transform = icc.size ? make_transform(icc, layout, inverted, 0) : NULL;
    /* Short of memory, Little CMS may take another route, which rounds differently. */
    const bool is_made = !icc.size || (transform && errno != ENOMEM);
    struct converter c = {
        {.convert = convert_row, transform ? release : NULL}, transform, layout, width, inverted};
    TRY(pxl_convert_rows(reader, &c.base, sizeof c, width * pxl_pixel_size(layout), err));
    return is_made ? PIXCL_OK : pxl_out_of_memory(err);
}
