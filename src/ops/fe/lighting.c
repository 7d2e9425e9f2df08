/* feDiffuseLighting and feSpecularLighting, with the three lights. */
#include <math.h>

#include "ops/fe/kinds.h"
#include "ops/fe/lighting.maths.h"

#define RADIANS (M_PI / 180)

struct vector {
    double x, y, z;
};

/* The values that a reflection is computed from, in the order that its stage takes them. */
enum { NORMAL_X, NORMAL_Y, LIGHT_X, LIGHT_Y, LIGHT_Z, SURFACE_VALUES };

/* Limited, so that the sum of three squares is still a float. */
static float coordinate(double v)
{
    return (float)PXL_CLAMP(v, -PXL_FE_LARGEST, PXL_FE_LARGEST);
}

static struct vector in_pixels(const struct pxl_fe_place *place, double x, double y, double z)
{
    const struct pxl_box unit = place->unit;
    return (struct vector){unit.x + x * unit.width, unit.y + y * unit.height,
                           z * sqrt((unit.width * unit.width + unit.height * unit.height) / 2)};
}

static struct pxl_rect lighting_reach(const struct pxl_fe_place *place, const void *given,
                                      int input)
{
    (void)input;
    const struct pxl_fe_lighting_args *args = given;
    const struct pxl_tap spacing = pxl_fe_spacing(place, args->kernel_unit_length);
    return pxl_rect_grow(place->area, spacing.dx, spacing.dy);
}

/* Sets the normal, and returns the height. That is in user units, so a slope is the same at any
 * scale. */
static pxl_value find_surface(struct pxl_builder *b, const struct pxl_fe_place *place,
                              struct pxl_layer layer, const struct pxl_fe_lighting_args *args,
                              pxl_value surface[SURFACE_VALUES])
{
    const struct pxl_rect region = place->region;
    const struct pxl_tap spacing = pxl_fe_spacing(place, args->kernel_unit_length);
    pxl_fe_check_spacing(b, spacing);
    struct pxl_tap taps[9];
    for (int i = 0; i < COUNT(taps); i++)
        taps[i] = (struct pxl_tap){(i % 3 - 1) * spacing.dx, (i / 3 - 1) * spacing.dy};
    const struct pxl_window window = {
        PXL_CALL(fe_normal, {(float)region.x0, (float)(region.x1 - 1), (float)spacing.dx},
                 {(float)region.y0, (float)(region.y1 - 1), (float)spacing.dy},
                 coordinate(args->surface_scale * place->scale)),
        taps, COUNT(taps), PXL_VALUES(pxl_x(b), pxl_y(b)), 2};
    const struct pxl_fe_surround around =
        pxl_fe_surround(b, layer, PXL_FE_EDGE_DUPLICATE, region, lighting_reach(place, args, 0));
    pxl_value found[3];
    pxl_window(b, window, around.border, &around.layer.picture.ch[PXL_A], 1, found);
    surface[NORMAL_X] = found[0];
    surface[NORMAL_Y] = found[1];
    return found[2];
}

static void find_light(struct pxl_builder *b, const struct pxl_fe_place *place,
                       const struct pxl_fe_lighting_args *args, pxl_value height,
                       pxl_value surface[SURFACE_VALUES])
{
    if (args->light == PXL_FE_DISTANT) {
        const double azimuth = args->azimuth * RADIANS, elevation = args->elevation * RADIANS;
        surface[LIGHT_X] = pxl_constant((float)(cos(azimuth) * cos(elevation)));
        surface[LIGHT_Y] = pxl_constant((float)(sin(azimuth) * cos(elevation)));
        surface[LIGHT_Z] = pxl_constant((float)sin(elevation));
        return;
    }
    const struct vector at = in_pixels(place, args->light_x, args->light_y, args->light_z);
    pxl_point(b, PXL_CALL(fe_toward, coordinate(at.x), coordinate(at.y), coordinate(at.z)),
              PXL_VALUES(pxl_x(b), pxl_y(b), height), &surface[LIGHT_X]);
}

static struct fe_spot spot_of(const struct pxl_fe_place *place,
                              const struct pxl_fe_lighting_args *args)
{
    const struct vector from = in_pixels(place, args->light_x, args->light_y, args->light_z);
    const struct vector to =
        in_pixels(place, args->points_at_x, args->points_at_y, args->points_at_z);
    const double x = to.x - from.x, y = to.y - from.y, z = to.z - from.z;
    const double length = fmax(sqrt(x * x + y * y + z * z), 1e-100);
    const double cone = fmin(fabs(args->limiting_cone_angle), 90);
    return (struct fe_spot){(float)(x / length), (float)(y / length), (float)(z / length),
                            args->spot_exponent > 0 ? (float)args->spot_exponent : 1,
                            cone > 0 ? (float)cos(cone * RADIANS) : 2};
}

/* The light's colour times the brightness that `reflection` gives. Its alpha is the greatest of the
 * three if it is `premultiplied`, and otherwise 1. */
static struct pxl_layer lit(struct pxl_builder *b, const struct pxl_fe_place *place,
                            struct pxl_layer layer, const struct pxl_fe_lighting_args *args,
                            struct pxl_call reflection, bool premultiplied)
{
    if (args->light == PXL_FE_NO_LIGHT)
        return PXL_TRANSPARENT;
    pxl_value surface[SURFACE_VALUES];
    find_light(b, place, args, find_surface(b, place, layer, args, surface), surface);
    pxl_value brightness = pxl_point1(b, reflection, surface);
    if (args->light == PXL_FE_SPOT) {
        const struct fe_spot spot = spot_of(place, args);
        brightness = pxl_point1(
            b, (struct pxl_call){&stage_fe_spot, &spot},
            PXL_VALUES(surface[LIGHT_X], surface[LIGHT_Y], surface[LIGHT_Z], brightness));
    }

    const pxl_picture color = pxl_fe_paint(b, args->lighting_color, 1, place->linear);
    pxl_picture out = color;
    int strongest = PXL_R;
    for (int c = PXL_R; c <= PXL_B; c++) {
        out.ch[c] = c > PXL_R && pxl_same_value(color.ch[c], color.ch[c - 1])
                        ? out.ch[c - 1]
                        : pxl_fe_product(b, brightness, color.ch[c]);
        if (color.ch[c].constant > color.ch[strongest].constant)
            strongest = c;
    }
    out.ch[PXL_A] = premultiplied ? out.ch[strongest] : pxl_constant(1);
    out.premultiplied = premultiplied;
    return (struct pxl_layer){out, place->area};
}

static struct pxl_layer lower_diffuse_lighting(struct pxl_builder *b,
                                               const struct pxl_fe_place *place,
                                               const struct pxl_fe_input *in, const void *given)
{
    const struct pxl_fe_lighting_args *args = given;
    return lit(b, place, in->unconverted, args,
               PXL_CALL(fe_diffuse, (float)fmax(args->diffuse_constant, 0)), false);
}

static struct pxl_layer lower_specular_lighting(struct pxl_builder *b,
                                                const struct pxl_fe_place *place,
                                                const struct pxl_fe_input *in, const void *given)
{
    const struct pxl_fe_lighting_args *args = given;
    return lit(b, place, in->unconverted, args,
               PXL_CALL(fe_specular, (float)args->specular_constant,
                        (float)PXL_CLAMP(args->specular_exponent, 1, 128)),
               true);
}

static const struct pxl_keyword lights[] = {
    {"distant", PXL_FE_DISTANT}, {"point", PXL_FE_POINT}, {"spot", PXL_FE_SPOT}, {0}};

#define NUMBER(field, default_text, text) \
    PXL_FE_PARAM(struct pxl_fe_lighting_args, field, pxl_number, default_text, text)

/* clang-format off */
#define LIGHTING_PARAMS                                                                          \
    NUMBER(surface_scale, "1", "The height of the surface where it is opaque"),                  \
    {"lighting_color", &pxl_color, offsetof(struct pxl_fe_lighting_args, lighting_color),        \
     .initial = "white", .help = "The light's colour, in sRGB"},                                 \
    PXL_FE_CHOICE(struct pxl_fe_lighting_args, light, lights, "distant", "The kind of light"),   \
    NUMBER(azimuth, "0", "A distant light's direction, in degrees clockwise from the right"),    \
    NUMBER(elevation, "0", "A distant light's degrees above the image"),                         \
    NUMBER(light_x, "0", "Where a point or spot light is, across"),                              \
    NUMBER(light_y, "0", "Where a point or spot light is, down"),                                \
    NUMBER(light_z, "0", "How high a point or spot light is"),                                   \
    NUMBER(points_at_x, "0", "Where a spot points, across"),                                     \
    NUMBER(points_at_y, "0", "Where a spot points, down"),                                       \
    NUMBER(points_at_z, "0", "The height that a spot points at"),                                \
    NUMBER(spot_exponent, "1", "How tightly a spot is focused"),                                 \
    NUMBER(limiting_cone_angle, "90", "Degrees from a spot's axis past which it gives no light"),\
    PXL_FE_SPACING_PARAM(struct pxl_fe_lighting_args),                                           \
    PXL_FE_COMMON_PARAMS
/* clang-format on */

static const struct pxl_param diffuse_lighting_params[] = {
    NUMBER(diffuse_constant, "1", "How much of the light is reflected"),
    LIGHTING_PARAMS,
};

PXL_DEFINE_FE(diffuse_lighting, struct pxl_fe_lighting_args, 1, lighting_reach,
              "Light alpha as a matt surface, as SVG's feDiffuseLighting");

static const struct pxl_param specular_lighting_params[] = {
    NUMBER(specular_constant, "1", "How much of the light is reflected"),
    NUMBER(specular_exponent, "1", "Shininess, which is kept within 1 to 128"),
    LIGHTING_PARAMS,
};

PXL_DEFINE_FE(specular_lighting, struct pxl_fe_lighting_args, 1, lighting_reach,
              "Give the highlights of alpha as a shiny surface, as SVG's feSpecularLighting");
