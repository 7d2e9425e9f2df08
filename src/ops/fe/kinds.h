/* The filter primitives, the arguments that the readers fill in themselves, and the parts that
 * several primitives are made of. A field is named after the attribute that gives it. */
#ifndef PXL_OPS_FE_KINDS_H
#define PXL_OPS_FE_KINDS_H

#include "color/color.h"
#include "ops/fe/fe.h"

extern const struct pxl_fe pxl_fe_blend, pxl_fe_color_matrix, pxl_fe_component_transfer,
    pxl_fe_composite, pxl_fe_convolve_matrix, pxl_fe_diffuse_lighting, pxl_fe_displacement_map,
    pxl_fe_drop_shadow, pxl_fe_flood, pxl_fe_gaussian_blur, pxl_fe_image, pxl_fe_merge,
    pxl_fe_morphology, pxl_fe_offset, pxl_fe_specular_lighting, pxl_fe_tile, pxl_fe_turbulence;

enum pxl_fe_edge { PXL_FE_EDGE_NONE, PXL_FE_EDGE_DUPLICATE, PXL_FE_EDGE_WRAP };

extern const struct pxl_keyword pxl_fe_edges[], pxl_fe_function_types[];

/* Of feFlood, feGaussianBlur, feOffset and feDropShadow, which is those three in one. */
struct pxl_fe_shadow_args {
    struct pxl_fe_common common;
    struct pxl_rgba flood_color;
    double flood_opacity;
    struct pxl_xy std_deviation;
    enum pxl_fe_edge edge_mode;
    double dx, dy;
};

/* clang-format off */
#define PXL_FE_FLOOD_PARAMS                                                                       \
    {"flood_color", &pxl_color, offsetof(struct pxl_fe_shadow_args, flood_color),                 \
     .initial = "black", .help = "The colour, in sRGB"},                                          \
    {"flood_opacity", &pxl_number, offsetof(struct pxl_fe_shadow_args, flood_opacity), .max = 1,  \
     .initial = "1", .help = "Multiplies the colour's alpha"}

#define PXL_FE_OFFSET_PARAMS(default_text)                                                        \
    PXL_FE_PARAM(struct pxl_fe_shadow_args, dx, pxl_number, default_text, "Pixels to the right"), \
    PXL_FE_PARAM(struct pxl_fe_shadow_args, dy, pxl_number, default_text, "Pixels down")
/* clang-format on */

struct pxl_fe_matrix_args {
    struct pxl_fe_common common;
    enum pxl_fe_matrix_type {
        PXL_FE_MATRIX,
        PXL_FE_SATURATE,
        PXL_FE_HUE_ROTATE,
        PXL_FE_LUMINANCE_TO_ALPHA
    } type;
    struct pxl_numbers values;
};

struct pxl_fe_function {
    enum pxl_fe_function_type {
        PXL_FE_IDENTITY,
        PXL_FE_TABLE,
        PXL_FE_DISCRETE,
        PXL_FE_LINEAR, /* slope and intercept */
        PXL_FE_GAMMA   /* amplitude, exponent and offset */
    } type;
    struct pxl_numbers numbers;
};

struct pxl_fe_transfer_args {
    struct pxl_fe_common common;
    struct pxl_fe_function functions[4];
};

struct pxl_fe_convolve_args {
    struct pxl_fe_common common;
    struct pxl_numbers kernel_matrix, target;
    struct pxl_xy order, kernel_unit_length;
    double divisor, bias;
    enum pxl_fe_edge edge_mode;
    bool preserve_alpha;
};

struct pxl_fe_lighting_args {
    struct pxl_fe_common common;
    struct pxl_rgba lighting_color;
    double surface_scale, diffuse_constant, specular_constant, specular_exponent;
    struct pxl_xy kernel_unit_length;
    enum pxl_fe_light { PXL_FE_NO_LIGHT, PXL_FE_DISTANT, PXL_FE_POINT, PXL_FE_SPOT } light;
    double azimuth, elevation;
    double light_x, light_y, light_z;
    double points_at_x, points_at_y, points_at_z, spot_exponent, limiting_cone_angle;
};

struct pxl_fe_fit {
    enum { PXL_FE_MEET, PXL_FE_SLICE, PXL_FE_STRETCH } mode;
    double x, y; /* the share of the spare room that lies before the image */
};

struct pxl_fe_image_args {
    struct pxl_fe_common common;
    const pxl_picture *image; /* or NULL */
    struct pxl_fe_fit preserve_aspect_ratio;
};

/* Reads a value of preserveAspectRatio. `*fit` stays as it was if that fails. */
bool pxl_fe_read_fit(const char *text, struct pxl_fe_fit *fit);

/* Parts */

/* An sRGB colour as a picture in either space. */
pxl_picture pxl_fe_paint(struct pxl_builder *b, struct pxl_rgba color, double opacity, bool linear);

struct pxl_layer pxl_fe_over(struct pxl_builder *b, struct pxl_layer top, struct pxl_layer bottom,
                             struct pxl_rect area);

/* The layer moved by any number of pixels, and where that takes a rectangle. */
struct pxl_layer pxl_fe_moved(struct pxl_builder *b, struct pxl_layer layer, struct pxl_xy by);
struct pxl_rect pxl_fe_moved_rect(struct pxl_rect rect, struct pxl_xy by);

/* The part `tile` of the layer, repeated over `area`. */
struct pxl_layer pxl_fe_tiled(struct pxl_builder *b, struct pxl_layer layer, struct pxl_rect tile,
                              struct pxl_rect area);

/* The layer as a neighbourhood sees it, when `edge` says what lies beyond the filter region. Its
 * values, read through `border`, are right all over the `reach` that was asked for. */
struct pxl_fe_surround {
    struct pxl_layer layer;
    struct pxl_border border;
};

struct pxl_fe_surround pxl_fe_surround(struct pxl_builder *b, struct pxl_layer layer,
                                       enum pxl_fe_edge edge, struct pxl_rect region,
                                       struct pxl_rect reach);

/* What that reads of the layer. */
struct pxl_rect pxl_fe_surround_reach(enum pxl_fe_edge edge, struct pxl_rect region,
                                      struct pxl_rect reach);

/* The whole pixels between a kernel's taps, for a kernelUnitLength; and refusing too many. */
struct pxl_tap pxl_fe_spacing(const struct pxl_fe_place *place, struct pxl_xy length);
void pxl_fe_check_spacing(struct pxl_builder *b, struct pxl_tap spacing);

#define PXL_FE_SPACING_PARAM(args)                      \
    PXL_FE_PARAM(args, kernel_unit_length, pxl_xy, "0", \
                 "The distance between the kernel's taps, rounded to pixels and at least 1")

#endif
