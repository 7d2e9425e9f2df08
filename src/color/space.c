#include "color/space.h"

#include <math.h>
#include <string.h>

#include "base/common.h"

struct chromaticity {
    double x, y;
};

struct gamut {
    struct chromaticity primaries[3];
    const struct chromaticity *white;
};

static const struct chromaticity d50 = {0.3457, 0.3585}, d65 = {0.3127, 0.3290};

static const struct gamut srgb = {{{0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}}, &d65};
static const struct gamut p3 = {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}, &d65};
static const struct gamut a98 = {{{0.640, 0.330}, {0.210, 0.710}, {0.150, 0.060}}, &d65};
static const struct gamut rec2020 = {{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}, &d65};
static const struct gamut prophoto = {
    {{0.734699, 0.265301}, {0.159597, 0.840403}, {0.036598, 0.000105}}, &d50};

/* Light is v / slope up to `knee`, and ((v + offset) / (1 + offset)) ^ gamma from there on. */
struct curve {
    double gamma, offset, knee, slope;
};

static const struct curve srgb_curve = {2.4, 0.055, 0.04045, 12.92};
static const struct curve a98_curve = {563 / 256.0, 0, 0, 1};
static const struct curve prophoto_curve = {1.8, 0, 1 / 32.0, 16};
static const struct curve rec2020_curve = {1 / 0.45, 0.09929682680944, 0.08124285829863, 4.5};

struct pxl_color_space {
    const char *name;
    const struct gamut *gamut;        /* NULL for XYZ */
    const struct curve *curve;        /* NULL for linear light */
    const struct chromaticity *white; /* of XYZ */
};

static const struct pxl_color_space spaces[] = {
    {"srgb", &srgb, &srgb_curve},
    {"srgb-linear", &srgb},
    {"display-p3", &p3, &srgb_curve},
    {"display-p3-linear", &p3},
    {"a98-rgb", &a98, &a98_curve},
    {"prophoto-rgb", &prophoto, &prophoto_curve},
    {"rec2020", &rec2020, &rec2020_curve},
    {"xyz", .white = &d65},
    {"xyz-d50", .white = &d50},
    {"xyz-d65", .white = &d65},
};

/* Matrices */

struct matrix {
    double m[3][3];
};

static void multiply(struct matrix a, double v[3])
{
    const double x = v[0], y = v[1], z = v[2];
    for (int row = 0; row < 3; row++)
        v[row] = a.m[row][0] * x + a.m[row][1] * y + a.m[row][2] * z;
}

static double cofactor(struct matrix a, int row, int column)
{
    const double *next = a.m[(row + 1) % 3], *last = a.m[(row + 2) % 3];
    const int left = (column + 1) % 3, right = (column + 2) % 3;
    return next[left] * last[right] - next[right] * last[left];
}

static struct matrix inverse(struct matrix a)
{
    double determinant = 0;
    for (int column = 0; column < 3; column++)
        determinant += a.m[0][column] * cofactor(a, 0, column);
    struct matrix result;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            result.m[row][column] = cofactor(a, column, row) / determinant;
    return result;
}

/* XYZ */

/* At a luminance of 1. */
static void xyz_of(struct chromaticity c, double xyz[3])
{
    xyz[0] = c.x / c.y;
    xyz[1] = 1;
    xyz[2] = (1 - c.x - c.y) / c.y;
}

/* Its columns are the primaries, each as bright as makes them add up to white. */
static struct matrix gamut_to_xyz(const struct gamut *gamut)
{
    struct matrix a;
    for (int c = 0; c < 3; c++) {
        double primary[3];
        xyz_of(gamut->primaries[c], primary);
        for (int row = 0; row < 3; row++)
            a.m[row][c] = primary[row];
    }
    double shares[3];
    xyz_of(*gamut->white, shares);
    multiply(inverse(a), shares);
    for (int row = 0; row < 3; row++)
        for (int c = 0; c < 3; c++)
            a.m[row][c] *= shares[c];
    return a;
}

/* Bradford's transform scales each cone's response by what the two whites make of it. */
static void adapt_to_d65(struct chromaticity white, double xyz[3])
{
    static const struct matrix to_cones = {
        {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    double from[3], to[3];
    xyz_of(white, from);
    xyz_of(d65, to);
    multiply(to_cones, from);
    multiply(to_cones, to);
    multiply(to_cones, xyz);
    for (int c = 0; c < 3; c++)
        xyz[c] *= to[c] / from[c];
    multiply(inverse(to_cones), xyz);
}

/* Curves, which are mirrored for negative values */

static void decode(const struct curve *curve, double v[3])
{
    for (int c = 0; c < 3; c++) {
        const double size = fabs(v[c]);
        const double light = pow((size + curve->offset) / (1 + curve->offset), curve->gamma);
        v[c] = copysign(size <= curve->knee ? size / curve->slope : light, v[c]);
    }
}

static void encode(const struct curve *curve, double v[3])
{
    for (int c = 0; c < 3; c++) {
        const double light = fabs(v[c]), line = light * curve->slope;
        const double size = (1 + curve->offset) * pow(light, 1 / curve->gamma) - curve->offset;
        v[c] = copysign(line <= curve->knee ? line : size, v[c]);
    }
}

static void srgb_from_xyz(struct chromaticity white, double v[3])
{
    adapt_to_d65(white, v);
    multiply(inverse(gamut_to_xyz(&srgb)), v);
    encode(&srgb_curve, v);
}

const struct pxl_color_space *pxl_color_space_named(const char *name)
{
    for (int i = 0; i < COUNT(spaces); i++)
        if (strcmp(spaces[i].name, name) == 0)
            return &spaces[i];
    return NULL;
}

void pxl_srgb_from_space(const struct pxl_color_space *space, double v[3])
{
    if (space->curve)
        decode(space->curve, v);
    if (space->gamut == &srgb) {
        encode(&srgb_curve, v);
    } else if (space->gamut) {
        multiply(gamut_to_xyz(space->gamut), v);
        srgb_from_xyz(*space->gamut->white, v);
    } else {
        srgb_from_xyz(*space->white, v);
    }
}

/* Lab and Oklab */

void pxl_srgb_from_lab(double v[3])
{
    const double y = (PXL_CLAMP(v[0], 0, 100) + 16) / 116, knee = 6.0 / 29;
    const double roots[3] = {y + v[1] / 500, y, y - v[2] / 200};
    xyz_of(d50, v);
    for (int c = 0; c < 3; c++)
        v[c] *= roots[c] > knee ? pow(roots[c], 3) : 3 * knee * knee * (roots[c] - 16.0 / 116);
    srgb_from_xyz(d50, v);
}

/* The matrices are those that Björn Ottosson defined the space by. */
void pxl_srgb_from_oklab(double v[3])
{
    static const struct matrix to_roots = {{{1, 0.3963377774, 0.2158037573},
                                            {1, -0.1055613458, -0.0638541728},
                                            {1, -0.0894841775, -1.2914855480}}};
    static const struct matrix cones_to_srgb = {{{4.0767416621, -3.3077115913, 0.2309699292},
                                                 {-1.2684380046, 2.6097574011, -0.3413193965},
                                                 {-0.0041960863, -0.7034186147, 1.7076147010}}};
    v[0] = PXL_CLAMP(v[0], 0, 1);
    multiply(to_roots, v);
    for (int c = 0; c < 3; c++)
        v[c] = pow(v[c], 3);
    multiply(cones_to_srgb, v);
    encode(&srgb_curve, v);
}

static void from_polar(double v[3])
{
    const double chroma = fmax(v[1], 0), hue = v[2] * M_PI / 180;
    v[1] = chroma * cos(hue);
    v[2] = chroma * sin(hue);
}

void pxl_srgb_from_lch(double v[3])
{
    from_polar(v);
    pxl_srgb_from_lab(v);
}

void pxl_srgb_from_oklch(double v[3])
{
    from_polar(v);
    pxl_srgb_from_oklab(v);
}

/* HSL and HWB */

/* A channel of the purest colour of a hue. */
static double pure(double hue, int channel)
{
    return PXL_CLAMP(2 - fabs(remainder(hue - 120 * channel, 360)) / 60, 0, 1);
}

void pxl_srgb_from_hsl(double v[3])
{
    const double hue = v[0], lightness = PXL_CLAMP(v[2], 0, 1);
    const double swing = PXL_CLAMP(v[1], 0, 1) * fmin(lightness, 1 - lightness);
    for (int c = 0; c < 3; c++)
        v[c] = lightness + swing * (2 * pure(hue, c) - 1);
}

void pxl_srgb_from_hwb(double v[3])
{
    const double hue = v[0], white = fmax(v[1], 0), both = white + fmax(v[2], 0);
    for (int c = 0; c < 3; c++)
        v[c] = both >= 1 ? white / both : white + (1 - both) * pure(hue, c);
}
