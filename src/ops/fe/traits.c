/* What a primitive can do to a picture, whatever numbers it is given. */
#include "ops/fe/kinds.h"

static bool is_used(const struct pxl_fe_function *function)
{
    return function->type != PXL_FE_IDENTITY;
}

struct pxl_fe_traits pxl_fe_traits_of(const struct pxl_fe *kind, const void *args)
{
    if (kind == &pxl_fe_component_transfer) {
        const struct pxl_fe_function *each = ((const struct pxl_fe_transfer_args *)args)->functions;
        const bool recolors =
            is_used(&each[PXL_R]) || is_used(&each[PXL_G]) || is_used(&each[PXL_B]);
        return (struct pxl_fe_traits){recolors, is_used(&each[PXL_A]), recolors};
    }
    if (kind == &pxl_fe_color_matrix) {
        const enum pxl_fe_matrix_type type = ((const struct pxl_fe_matrix_args *)args)->type;
        return (struct pxl_fe_traits){
            true, type == PXL_FE_MATRIX || type == PXL_FE_LUMINANCE_TO_ALPHA, true};
    }
    const bool lights = kind == &pxl_fe_diffuse_lighting || kind == &pxl_fe_specular_lighting;
    const bool makes_srgb = lights || kind == &pxl_fe_turbulence || kind == &pxl_fe_image;
    const bool paints = kind == &pxl_fe_flood || kind == &pxl_fe_drop_shadow;
    const bool only_stacks = kind == &pxl_fe_merge || kind == &pxl_fe_blend;
    return (struct pxl_fe_traits){makes_srgb || paints, !only_stacks, makes_srgb};
}
