#include "codecs/tags/colorimetry.h"

#include <lcms2.h>
#include <math.h>
#include <stdlib.h>
#include <tiff.h>

enum { CURVE_POINTS = 4096 };

/* The code points of ITU-T H.273 */
enum { PRIMARIES, TRANSFER, MATRIX, FULL_RANGE };
enum {
    BT709 = 1,
    GAMMA22 = 4,
    GAMMA28,
    BT601,
    SMPTE240,
    LINEAR,
    SRGB = 13,
    BT2020,
    BT2020_12,
    PQ,
    HLG = 18
};

#define D65            \
    {                  \
        0.3127, 0.3290 \
    }
#define ILLUMINANT_C \
    {                \
        0.310, 0.316 \
    }

static const double known_primaries[][4][2] = {
    [1] = {D65, {0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}},
    [4] = {ILLUMINANT_C, {0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}},
    [5] = {D65, {0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}},
    [6] = {D65, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}},
    [7] = {D65, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}},
    [8] = {ILLUMINANT_C, {0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}},
    [9] = {D65, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}},
    [11] = {{0.314, 0.351}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}},
    [12] = {D65, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}},
    [22] = {D65, {0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}},
};

void pxl_colorimetry_from_exif(const struct pxl_exif *exif, struct pxl_colorimetry *colors)
{
    static const struct pxl_colorimetry adobe_rgb = {
        {D65, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}, 563.0 / 256};
    enum { INTEROP_INDEX = 1, GAMMA = 42240, SRGB_SPACE = 1, ADOBE_SPACE = 2 };
    const double space = pxl_exif_number(exif, PXL_EXIF_CAMERA, EXIFTAG_COLORSPACE, 0);
    if (colors->gamma || colors->xy[0][0] || colors->is_srgb || space == SRGB_SPACE)
        return;
    if (space == ADOBE_SPACE ||
        strcmp(pxl_exif_text(exif, PXL_EXIF_INTEROP, INTEROP_INDEX), "R03") == 0) {
        *colors = adobe_rgb;
        return;
    }
    colors->gamma = pxl_exif_number(exif, PXL_EXIF_CAMERA, GAMMA, 0);
    for (unsigned i = 0; i < 8; i++)
        colors->xy[i / 2][i % 2] =
            i < 2 ? pxl_exif_number(exif, PXL_EXIF_IMAGE, TIFFTAG_WHITEPOINT, i)
                  : pxl_exif_number(exif, PXL_EXIF_IMAGE, TIFFTAG_PRIMARYCHROMATICITIES, i - 2);
}

/* A profile ends at white. Light up to this share of it stays as it is, and the rest is bent in. */
static double within_white(double light)
{
    const double knee = 0.5;
    return light <= knee ? light : 1 - knee * knee / light;
}

/* HDR's white is 203 cd/m^2, as in ITU-R BT.2408. */
static double pq_light(double v)
{
    const double root = pow(v, 32.0 / 2523);
    const double share = fmax(root - 107.0 / 128, 0) / (2413.0 / 128 - 2392.0 / 128 * root);
    return within_white(pow(share, 8192.0 / 1305) * 10000 / 203);
}

static double hlg_light(double v)
{
    const double scene =
        v <= 0.5 ? v * v / 3 : (exp((v - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return within_white(pow(scene, 1.2) * 1000 / 203);
}

/* NaN for a code that is not known. Video's curves stand for what a display makes of them. */
static double light_of(double v, int transfer)
{
    switch (transfer) {
    case BT709:
    case BT601:
    case SMPTE240:
    case BT2020:
    case BT2020_12:
        return pow(v, 2.4);
    case GAMMA22:
        return pow(v, 2.2);
    case GAMMA28:
        return pow(v, 2.8);
    case LINEAR:
        return v;
    case SRGB:
        return v > 0.04045 ? pow((v + 0.055) / 1.055, 2.4) : v / 12.92;
    case PQ:
        return pq_light(v);
    case HLG:
        return hlg_light(v);
    default:
        return NAN;
    }
}

static cmsToneCurve *coded_curve(int transfer, bool full_range)
{
    static const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    if (transfer == SRGB && full_range)
        return cmsBuildParametricToneCurve(NULL, 4, srgb);
    cmsUInt16Number table[CURVE_POINTS];
    for (int i = 0; i < CURVE_POINTS; i++) {
        const double sample = (double)i / (CURVE_POINTS - 1);
        const double v = full_range ? sample : PXL_CLAMP((sample * 255 - 16) / 219, 0, 1);
        table[i] = (cmsUInt16Number)lround(UINT16_MAX * light_of(v, transfer));
    }
    return cmsBuildTabulatedToneCurve16(NULL, CURVE_POINTS, table);
}

static pixcl_status save_profile(cmsHPROFILE profile, struct pxl_blob *icc, pixcl_error *err)
{
    static const uint8_t date[] = {2000 >> 8, 2000 & 0xff, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0};
    cmsUInt32Number size = 0;
    uint8_t *bytes = profile && cmsSaveProfileToMem(profile, NULL, &size) ? malloc(size) : NULL;
    if (!bytes || !cmsSaveProfileToMem(profile, bytes, &size)) {
        free(bytes);
        return pxl_out_of_memory(err);
    }
    memcpy(bytes + offsetof(cmsICCHeader, date), date,
           sizeof date); /* for the same bytes each time */
    pxl_blob_clear(icc);
    *icc = (struct pxl_blob){bytes, size};
    return PIXCL_OK;
}

/* Frees the curve. */
static pixcl_status make_profile(const double xy[4][2], cmsToneCurve *curve, bool gray,
                                 struct pxl_blob *icc, pixcl_error *err)
{
    if (!curve)
        return pxl_out_of_memory(err);
    const cmsCIExyY white = {xy[0][0], xy[0][1], 1};
    const cmsCIExyYTRIPLE primaries = {
        {xy[1][0], xy[1][1], 1}, {xy[2][0], xy[2][1], 1}, {xy[3][0], xy[3][1], 1}};
    cmsHPROFILE profile =
        gray ? cmsCreateGrayProfile(cmsD50_xyY(), curve)
             : cmsCreateRGBProfile(&white, &primaries, (cmsToneCurve *[]){curve, curve, curve});
    const pixcl_status status = save_profile(profile, icc, err);
    cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
    return status;
}

/* Whether white is near enough to a lamp's, and lies inside the three primaries. */
static bool makes_sense(const double xy[4][2])
{
    bool sane = xy[0][0] > 0.2 && xy[0][0] < 0.5 && xy[0][1] > 0.2 && xy[0][1] < 0.5;
    for (int i = 1; i <= 3; i++) {
        const double *from = xy[i], *to = xy[i % 3 + 1];
        sane &=
            from[0] <= 1 && from[1] <= 1 &&
            (to[0] - from[0]) * (xy[0][1] - from[1]) - (to[1] - from[1]) * (xy[0][0] - from[0]) >
                0.003;
    }
    return sane;
}

static bool are_near_srgb(const double xy[4][2])
{
    for (int i = 0; i < 8; i++)
        if (fabs(xy[i / 2][i % 2] - known_primaries[BT709][i / 2][i % 2]) > 0.002)
            return false;
    return true;
}

/* Writers that mean sRGB commonly give its primaries and a gamma of 2.2. */
static pixcl_status describe_by_numbers(struct pxl_blob *icc, const struct pxl_colorimetry *colors,
                                        bool gray, pixcl_error *err)
{
    const bool has_gamma = colors->gamma >= 0.1 && colors->gamma <= 10;
    const bool has_primaries = !gray && makes_sense(colors->xy) && !are_near_srgb(colors->xy);
    if (colors->is_srgb || !(has_primaries || (has_gamma && fabs(colors->gamma - 2.2) > 0.03)))
        return PIXCL_OK;
    return make_profile(has_primaries ? colors->xy : known_primaries[BT709],
                        has_gamma ? cmsBuildGamma(NULL, colors->gamma) : coded_curve(SRGB, true),
                        gray, icc, err);
}

pixcl_status pxl_standard_profile(const char *name, struct pxl_blob *icc, pixcl_error *err)
{
    enum { DISPLAY_P3 = 12 };
    const int primaries = pxl_same_keyword(name, "sRGB") ? BT709
                          : pxl_same_keyword(name, "P3") ? DISPLAY_P3
                                                         : 0;
    return primaries
               ? make_profile(known_primaries[primaries], coded_curve(SRGB, true), false, icc, err)
               : PIXCL_OK;
}

pixcl_status pxl_describe_colors(struct pxl_tags *tags, const struct pxl_colorimetry *colors,
                                 bool gray, pixcl_error *err)
{
    const uint8_t *code = tags->cicp;
    if (code[PRIMARIES] >= COUNT(known_primaries) || !known_primaries[code[PRIMARIES]][0][0] ||
        isnan(light_of(0, code[TRANSFER])) || code[MATRIX] != 0) {
        memset(tags->cicp, 0, sizeof tags->cicp);
        return tags->icc.size ? PIXCL_OK : describe_by_numbers(&tags->icc, colors, gray, err);
    }
    if (code[PRIMARIES] == BT709 && code[TRANSFER] == SRGB && code[FULL_RANGE]) {
        pxl_blob_clear(&tags->icc);
        return PIXCL_OK;
    }
    return make_profile(known_primaries[code[PRIMARIES]],
                        coded_curve(code[TRANSFER], code[FULL_RANGE]), gray, &tags->icc, err);
}
