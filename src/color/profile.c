#include "color/profile.h"

#include <errno.h>
#include <lcms2.h>
#include <math.h>

#include "color/profile.maths.h"

enum { CURVE_POINTS = PXL_CURVE_STEPS + 1, CUBE_SIDE = PXL_CUBE_STEPS + 1, PROBE_SIDE = 6 };

/* Makers' sRGB profiles differ by less than this, and converting between them would only add noise.
 */
static const float same_color = 1.0f / 255;

int pxl_profile_channels(struct pxl_blob icc)
{
    if (icc.size < sizeof(cmsICCHeader))
        return 0;
    const uint8_t *space = icc.bytes + offsetof(cmsICCHeader, colorSpace);
    return memcmp(space, "GRAY", 4) == 0   ? 1
           : memcmp(space, "RGB ", 4) == 0 ? 3
           : memcmp(space, "CMYK", 4) == 0 ? 4
                                           : 0;
}

static void close_profile(void *profile)
{
    cmsCloseProfile(profile);
}

static void delete_transform(void *transform)
{
    cmsDeleteTransform(transform);
}

static void free_curve(void *curve)
{
    cmsFreeToneCurve(curve);
}

/* Has the builder hold what Little CMS made. That tells a lack of memory from bad data only by
 * errno, which the caller has cleared. */
static void *held(struct pxl_builder *b, void (*release)(void *object), void *object)
{
    if (!object && errno == ENOMEM)
        pxl_refuse_memory(b);
    return object && pxl_hold(b, release, object) ? object : NULL;
}

static cmsHPROFILE open_profile(struct pxl_builder *b, struct pxl_blob icc)
{
    return held(b, close_profile,
                icc.size ? cmsOpenProfileFromMem(icc.bytes, (cmsUInt32Number)icc.size)
                         : cmsCreate_sRGBProfile());
}

const char *pxl_profile_description(struct pxl_builder *b, struct pxl_blob icc)
{
    enum { LONGEST = 255 };
    errno = 0;
    cmsHPROFILE profile = open_profile(b, icc);
    char *text = PXL_SCRATCH(b, char, LONGEST + 1);
    if (profile && text)
        cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", text, LONGEST);
    return text ? text : "";
}

struct conversion {
    cmsHPROFILE from, to;
    cmsHTRANSFORM transform; /* between triples of floats, of which a grey profile has the first */
    bool from_gray, to_gray;
};

static cmsUInt32Number triples(bool gray)
{
    return gray ? TYPE_GRAY_FLT | EXTRA_SH(2) : TYPE_RGB_FLT;
}

/* It has no transform if a profile cannot be used. */
static struct conversion try_conversion(struct pxl_builder *b, struct pxl_blob from,
                                        struct pxl_blob to, enum pxl_intent intent)
{
    errno = 0;
    struct conversion c = {open_profile(b, from), open_profile(b, to), NULL,
                           pxl_profile_channels(from) == 1, pxl_profile_channels(to) == 1};
    if (c.from && c.to)
        c.transform =
            held(b, delete_transform,
                 cmsCreateTransform(c.from, triples(c.from_gray), c.to, triples(c.to_gray), intent,
                                    cmsFLAGS_NOOPTIMIZE | cmsFLAGS_BLACKPOINTCOMPENSATION));
    return c;
}

static bool open_conversion(struct pxl_builder *b, struct conversion *conversion,
                            struct pxl_blob from, struct pxl_blob to, enum pxl_intent intent)
{
    *conversion = try_conversion(b, from, to, intent);
    if (!conversion->transform && !pxl_failed(b))
        pxl_log(&b->log, PIXCL_LOG_WARNING, "a colour profile cannot be used, and is ignored");
    return conversion->transform != NULL;
}

/* Evenly spaced colours: `side` greys, or a cube of that side. */
struct grid {
    float *given, *converted;
    int count;
};

static struct grid convert_grid(struct pxl_builder *b, const struct conversion *conversion,
                                int side, bool gray)
{
    const int count = gray ? side : side * side * side;
    const struct grid grid = {PXL_SCRATCH(b, float, 3 * count), PXL_SCRATCH(b, float, 3 * count),
                              count};
    if (!grid.given || !grid.converted)
        return (struct grid){0};
    for (int i = 0; i < count; i++) {
        const int steps[] = {i / side / side, i / side % side, i % side};
        for (int c = 0; c < 3; c++)
            grid.given[3 * i + c] = (float)(gray ? i : steps[c]) / (float)(side - 1);
    }
    cmsDoTransform(conversion->transform, grid.given, grid.converted, (cmsUInt32Number)count);
    for (int i = 0; i < 3 * count; i++)
        grid.converted[i] = pxl_saturate(grid.converted[conversion->to_gray ? i - i % 3 : i]);
    return grid;
}

static bool is_unchanged(struct grid grid)
{
    for (int i = 0; i < 3 * grid.count; i++)
        if (fabsf(grid.converted[i] - grid.given[i]) >= same_color)
            return false;
    return true;
}

static struct pxl_call with_table(struct pxl_call call, const float *table, int length)
{
    call.table = table;
    call.table_length = (size_t)length;
    return call;
}

/* One curve for all channels, so that grey stays grey. */
static void convert_tones(struct pxl_builder *b, const struct conversion *conversion,
                          pxl_value *rgb)
{
    const struct grid grid = convert_grid(b, conversion, CURVE_POINTS, true);
    for (int i = 0; i < grid.count; i++)
        grid.converted[i] = grid.converted[3 * i + PXL_G];
    pxl_point_each(b, with_table(PXL_PLAIN(profile_curve), grid.converted, grid.count), rgb, 3,
                   rgb);
}

static void convert_by_cube(struct pxl_builder *b, const struct conversion *conversion,
                            pxl_value *rgb)
{
    const struct grid grid = convert_grid(b, conversion, CUBE_SIDE, false);
    pxl_point(b, with_table(PXL_PLAIN(profile_cube), grid.converted, 3 * grid.count), rgb, rgb);
}

/* Most RGB profiles are three curves and three primaries. Unlike a cube, these clip exactly. */
struct shaper {
    const cmsToneCurve *curves[3];
    const cmsCIEXYZ *primaries[3];
};

static bool read_shaper(cmsHPROFILE profile, cmsUInt32Number direction, struct shaper *shaper)
{
    static const cmsTagSignature curves[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    static const cmsTagSignature primaries[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                                cmsSigBlueColorantTag};
    bool whole = !cmsIsCLUT(profile, INTENT_PERCEPTUAL, direction);
    for (int c = 0; c < 3; c++) {
        shaper->curves[c] = cmsReadTag(profile, curves[c]);
        shaper->primaries[c] = cmsReadTag(profile, primaries[c]);
        whole &= shaper->curves[c] && shaper->primaries[c];
    }
    return whole;
}

static double determinant(const cmsCIEXYZ *const columns[3])
{
    const cmsCIEXYZ *u = columns[0], *v = columns[1], *w = columns[2];
    return u->X * (v->Y * w->Z - v->Z * w->Y) + u->Y * (v->Z * w->X - v->X * w->Z) +
           u->Z * (v->X * w->Y - v->Y * w->X);
}

/* Each of `from`'s primaries as a mixture of `to`'s, by Cramer's rule. */
static struct profile_matrix matrix_between(const struct shaper *from, const struct shaper *to)
{
    struct profile_matrix matrix;
    for (int i = 0; i < 9; i++) {
        struct shaper replaced = *to;
        replaced.primaries[i / 3] = from->primaries[i % 3];
        matrix.m[i] = (float)(determinant(replaced.primaries) / determinant(to->primaries));
    }
    return matrix;
}

static pxl_value apply_curve(struct pxl_builder *b, const cmsToneCurve *curve, bool of_square,
                             pxl_value value)
{
    float table[CURVE_POINTS];
    for (int i = 0; i < CURVE_POINTS; i++) {
        const float v = (float)i / PXL_CURVE_STEPS;
        table[i] = curve ? pxl_saturate(cmsEvalToneCurveFloat(curve, of_square ? v * v : v)) : 0;
    }
    return pxl_point1(b, with_table(PXL_PLAIN(profile_curve), table, CURVE_POINTS), &value);
}

static void convert_by_matrix(struct pxl_builder *b, const struct shaper *from,
                              const struct shaper *to, pxl_value *rgb)
{
    const struct profile_matrix matrix = matrix_between(from, to);
    for (int c = 0; c < 3; c++)
        rgb[c] = apply_curve(b, from->curves[c], false, rgb[c]);
    pxl_point(b, (struct pxl_call){&stage_profile_matrix, &matrix}, rgb, rgb);
    for (int c = 0; c < 3; c++) {
        const cmsToneCurve *inverse = held(b, free_curve, cmsReverseToneCurve(to->curves[c]));
        if (!inverse)
            pxl_refuse_memory(b);
        rgb[c] = apply_curve(b, inverse, true, rgb[c]);
    }
}

static bool same_blob(struct pxl_blob a, struct pxl_blob b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static pxl_picture convert_pixels(struct pxl_builder *b, pxl_picture picture, struct pxl_blob to,
                                  enum pxl_intent intent)
{
    struct conversion conversion;
    if (!open_conversion(b, &conversion, pxl_tags_of(&picture)->icc, to, intent))
        return picture;
    const bool gray = conversion.from_gray || pxl_is_gray(&picture);
    if (is_unchanged(convert_grid(b, &conversion, CUBE_SIDE, true)) &&
        (gray || is_unchanged(convert_grid(b, &conversion, PROBE_SIDE, false))))
        return picture;

    pxl_picture out = pxl_straight(b, pxl_srgb(b, picture));
    struct shaper source, target;
    if (gray)
        convert_tones(b, &conversion, out.ch);
    else if (intent != PXL_ABSOLUTE && read_shaper(conversion.from, LCMS_USED_AS_INPUT, &source) &&
             read_shaper(conversion.to, LCMS_USED_AS_OUTPUT, &target))
        convert_by_matrix(b, &source, &target, out.ch);
    else
        convert_by_cube(b, &conversion, out.ch);
    if (conversion.to_gray)
        out.ch[PXL_G] = out.ch[PXL_B] = out.ch[PXL_R];
    return picture.linear ? pxl_linear(b, out) : out;
}

static pxl_picture labelled(struct pxl_builder *b, pxl_picture picture, struct pxl_blob icc)
{
    struct pxl_tags tags = *pxl_tags_of(&picture);
    tags.icc = icc;
    memset(tags.cicp, 0, sizeof tags.cicp);
    return pxl_tagged(b, picture, &tags);
}

static pxl_picture convert(struct pxl_builder *b, pxl_picture picture, struct pxl_blob to)
{
    if (pxl_failed(b) || same_blob(pxl_tags_of(&picture)->icc, to))
        return picture;
    return labelled(b, convert_pixels(b, picture, to, PXL_PERCEPTUAL), to);
}

pxl_picture pxl_assign_profile(struct pxl_builder *b, pxl_picture picture, struct pxl_blob icc)
{
    const int channels = pxl_profile_channels(icc);
    if (channels == 4 || (channels == 1 && !pxl_is_gray(&picture)))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the profile is for %s, and the picture is not",
                   channels == 4 ? "CMYK" : "grey");
    else if (!channels || !try_conversion(b, icc, (struct pxl_blob){0}, PXL_PERCEPTUAL).transform)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "it is not a usable ICC profile for RGB or grey");
    return labelled(b, picture, icc);
}

pxl_picture pxl_convert_to_profile(struct pxl_builder *b, pxl_picture picture, struct pxl_blob icc,
                                   enum pxl_intent intent)
{
    if (same_blob(pxl_tags_of(&picture)->icc, icc))
        return picture;
    if (pxl_profile_channels(icc) % 2 == 0 ||
        !try_conversion(b, (struct pxl_blob){0}, icc, intent).transform)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "it is not an ICC profile for RGB or grey that can be converted to");
    return pxl_failed(b) ? picture : labelled(b, convert_pixels(b, picture, icc, intent), icc);
}

pxl_picture pxl_without_profile(struct pxl_builder *b, pxl_picture picture)
{
    return convert(b, picture, (struct pxl_blob){0});
}

/* Black and white are the same in every profile. */
static bool is_extreme(const struct pxl_rgba *color)
{
    const float *ch = color->ch;
    return ch[PXL_A] == 0 ||
           (ch[PXL_R] == ch[PXL_G] && ch[PXL_R] == ch[PXL_B] && (ch[PXL_R] == 0 || ch[PXL_R] == 1));
}

/* Little CMS reads no negative sample right, so a colour outside sRGB goes to it as XYZ. */
static void convert_beyond_srgb(struct pxl_builder *b, cmsHPROFILE to, const struct pxl_rgba *color,
                                float converted[3])
{
    static const double to_d50[3][3] = {{0.436066, 0.385151, 0.143078},
                                        {0.222493, 0.716887, 0.060620},
                                        {0.013924, 0.097081, 0.714099}};
    bool inside = true;
    double xyz[3] = {0};
    for (int c = PXL_R; c <= PXL_B; c++) {
        const double size = fabsf(color->ch[c]);
        const double light = size > 0.04045 ? pow((size + 0.055) / 1.055, 2.4) : size / 12.92;
        for (int i = 0; i < 3; i++)
            xyz[i] += to_d50[i][c] * copysign(light, color->ch[c]);
        inside &= color->ch[c] >= 0 && color->ch[c] <= 1;
    }
    cmsHPROFILE from = inside ? NULL : held(b, close_profile, cmsCreateXYZProfile());
    cmsHTRANSFORM transform =
        from ? held(b, delete_transform,
                    cmsCreateTransform(from, TYPE_XYZ_DBL, to, TYPE_RGB_FLT,
                                       INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE))
             : NULL;
    if (transform)
        cmsDoTransform(transform, xyz, converted, 1);
}

void pxl_match_color(struct pxl_builder *b, pxl_picture *picture, struct pxl_rgba *color)
{
    if (is_extreme(color) || !pxl_tags_of(picture)->icc.size)
        return;
    if (pxl_profile_channels(pxl_tags_of(picture)->icc) == 1) {
        *picture = pxl_without_profile(b, *picture);
        return;
    }
    struct conversion conversion;
    if (!open_conversion(b, &conversion, (struct pxl_blob){0}, pxl_tags_of(picture)->icc,
                         PXL_PERCEPTUAL))
        return;
    float converted[3];
    bool changes = false;
    cmsDoTransform(conversion.transform, color->ch, converted, 1);
    convert_beyond_srgb(b, conversion.to, color, converted);
    for (int c = PXL_R; c <= PXL_B; c++)
        changes |= fabsf(converted[c] - color->ch[c]) >= same_color;
    const bool gray = color->ch[PXL_R] == color->ch[PXL_G] && color->ch[PXL_R] == color->ch[PXL_B];
    for (int c = PXL_R; changes && c <= PXL_B; c++)
        color->ch[c] = pxl_saturate(converted[gray ? PXL_G : c]);
}

pxl_picture pxl_with_profile_of(struct pxl_builder *b, pxl_picture picture,
                                const pxl_picture *other)
{
    pxl_picture out = convert(b, picture, pxl_tags_of(other)->icc);
    out.metadata = other->metadata;
    return out;
}

void pxl_match_profiles(struct pxl_builder *b, pxl_picture *first, pxl_picture *others, int count)
{
    for (int i = 0; i < count; i++) {
        const struct pxl_blob icc = pxl_tags_of(first)->icc;
        if (pxl_profile_channels(icc) == 1 && !same_blob(icc, pxl_tags_of(&others[i])->icc))
            *first = pxl_without_profile(b, *first);
    }
    for (int i = 0; i < count; i++)
        others[i] = convert(b, others[i], pxl_tags_of(first)->icc);
}

/* The volume in XYZ, or 0 for a profile without primaries, which may be unfit to convert to. */
static double gamut_volume(struct pxl_builder *b, struct pxl_blob icc)
{
    errno = 0;
    cmsHPROFILE profile = open_profile(b, icc);
    struct shaper shaper;
    return profile && read_shaper(profile, LCMS_USED_AS_OUTPUT, &shaper)
               ? fabs(determinant(shaper.primaries))
               : 0;
}

void pxl_match_widest_profile(struct pxl_builder *b, pxl_picture pair[2])
{
    const struct pxl_blob first = pxl_tags_of(&pair[0])->icc, second = pxl_tags_of(&pair[1])->icc;
    if (pxl_failed(b) || same_blob(first, second))
        return;
    const int wider = gamut_volume(b, second) > gamut_volume(b, first);
    pxl_match_profiles(b, &pair[wider], &pair[!wider], 1);
}
