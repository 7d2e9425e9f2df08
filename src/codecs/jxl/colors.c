#include "codecs/jxl/colors.h"

#include <lcms2.h>
#include <math.h>

/* libjxl's numbers are H.273's, but for P3, whose white it gives apart. */
bool pxl_jxl_to_code_points(const JxlColorEncoding *colors, struct pxl_code_points *points)
{
    const JxlPrimaries primaries =
        colors->color_space == JXL_COLOR_SPACE_GRAY ? JXL_PRIMARIES_SRGB : colors->primaries;
    *points =
        (struct pxl_code_points){primaries == JXL_PRIMARIES_P3 ? PXL_P3_PRIMARIES : (int)primaries,
                                 (int)colors->transfer_function};
    return colors->white_point == JXL_WHITE_POINT_D65 && primaries != JXL_PRIMARIES_CUSTOM &&
           (points->transfer == PXL_SRGB_TRANSFER || points->transfer == PXL_LINEAR_TRANSFER ||
            pxl_is_hdr(*points));
}

static JxlColorEncoding srgb(bool is_gray)
{
    return (JxlColorEncoding){.color_space = is_gray ? JXL_COLOR_SPACE_GRAY : JXL_COLOR_SPACE_RGB,
                              .white_point = JXL_WHITE_POINT_D65,
                              .primaries = JXL_PRIMARIES_SRGB,
                              .transfer_function = JXL_TRANSFER_FUNCTION_SRGB,
                              .rendering_intent = JXL_RENDERING_INTENT_RELATIVE};
}

bool pxl_jxl_from_code_points(struct pxl_code_points points, bool is_gray, JxlColorEncoding *colors)
{
    const bool is_p3 = points.primaries == PXL_P3_PRIMARIES;
    *colors = srgb(is_gray);
    colors->primaries = is_p3 ? JXL_PRIMARIES_P3 : (JxlPrimaries)points.primaries;
    colors->transfer_function = (JxlTransferFunction)points.transfer;
    return (is_p3 || points.primaries == PXL_SRGB_PRIMARIES ||
            points.primaries == PXL_BT2020_PRIMARIES) &&
           (points.transfer == PXL_SRGB_TRANSFER || pxl_is_hdr(points));
}

/* Whether a curve is within half an 8-bit code value of a power, or with none of sRGB's. */
static bool follows(const cmsToneCurve *curve, double power)
{
    for (int code = 0; curve && code <= UINT8_MAX; code++) {
        const double light = fmax(cmsEvalToneCurveFloat(curve, (float)code / UINT8_MAX), 0);
        const double back = power               ? pow(light, 1 / power)
                            : light > 0.0031308 ? 1.055 * pow(light, 1 / 2.4) - 0.055
                                                : 12.92 * light;
        if (fabs(back * UINT8_MAX - code) > 0.5)
            return false;
    }
    return curve;
}

static bool take_curves(cmsHPROFILE profile, const cmsTagSignature *tags, int count,
                        JxlColorEncoding *colors)
{
    const cmsToneCurve *first = cmsReadTag(profile, tags[0]);
    const bool is_srgb = follows(first, 0);
    const double power = is_srgb || !first ? 0 : -log2(cmsEvalToneCurveFloat(first, 0.5f));
    if (!is_srgb && !(power >= 1 && power <= 10))
        return false;
    for (int c = 0; c < count; c++)
        if (!follows(cmsReadTag(profile, tags[c]), power))
            return false;
    if (!is_srgb) {
        colors->transfer_function = JXL_TRANSFER_FUNCTION_GAMMA;
        colors->gamma = 1 / power;
    }
    return true;
}

static JxlPrimaries name_of(double *const xy[3])
{
    static const struct {
        JxlPrimaries name;
        double xy[3][2];
    } known[] = {{JXL_PRIMARIES_SRGB, {{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}}},
                 {JXL_PRIMARIES_P3, {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}}};
    for (int i = 0; i < COUNT(known); i++) {
        double worst = 0;
        for (int k = 0; k < 6; k++)
            worst = fmax(worst, fabs(xy[k / 2][k % 2] - known[i].xy[k / 2][k % 2]));
        if (worst < 0.001)
            return known[i].name;
    }
    return JXL_PRIMARIES_CUSTOM;
}

/* A profile's are adapted to D50, whatever its white was, so they may as well be adapted to D65. */
static bool take_primaries(cmsHPROFILE profile, JxlColorEncoding *colors)
{
    static const cmsTagSignature tags[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                           cmsSigBlueColorantTag};
    static const cmsCIEXYZ d65 = {0.95046, 1, 1.08906};
    double *const xy[] = {colors->primaries_red_xy, colors->primaries_green_xy,
                          colors->primaries_blue_xy};
    cmsCIEXYZ white = {0};
    for (int c = 0; c < 3; c++) {
        const cmsCIEXYZ *given = cmsReadTag(profile, tags[c]);
        cmsCIEXYZ own;
        if (!given || !cmsAdaptToIlluminant(&own, cmsD50_XYZ(), &d65, given))
            return false;
        xy[c][0] = own.X / (own.X + own.Y + own.Z);
        xy[c][1] = own.Y / (own.X + own.Y + own.Z);
        if (!(xy[c][0] > 0 && xy[c][1] > 0 && xy[c][0] < 1 && xy[c][1] < 1))
            return false;
        white = (cmsCIEXYZ){white.X + own.X, white.Y + own.Y, white.Z + own.Z};
    }
    colors->primaries = name_of(xy);
    return fabs(white.X - d65.X) + fabs(white.Y - d65.Y) + fabs(white.Z - d65.Z) < 0.005;
}

bool pxl_jxl_from_profile(struct pxl_blob icc, bool is_gray, JxlColorEncoding *colors)
{
    static const cmsTagSignature gray[] = {cmsSigGrayTRCTag};
    static const cmsTagSignature rgb[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    cmsHPROFILE profile = cmsOpenProfileFromMem(icc.bytes, (cmsUInt32Number)icc.size);
    *colors = srgb(is_gray);
    const bool fits =
        profile && !cmsIsCLUT(profile, INTENT_PERCEPTUAL, LCMS_USED_AS_INPUT) &&
        (cmsGetColorSpace(profile) == cmsSigGrayData
             ? take_curves(profile, gray, 1, colors)
             : take_curves(profile, rgb, 3, colors) && take_primaries(profile, colors));
    cmsCloseProfile(profile);
    return fits;
}
