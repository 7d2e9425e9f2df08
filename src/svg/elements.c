#include "svg/elements.h"

#include <math.h>

#include "svg/href.h"
#include "svg/style.h"
#include "svg/values.h"

struct reader {
    struct pxl_builder *b;
    struct pxl_cascade *cascade;
    const struct pxl_element *element;
    const char *folder;
};

static double number_or(const struct pxl_element *element, const char *name, double fallback)
{
    pxl_svg_number(pxl_attribute(element, name), &fallback);
    return fallback;
}

static void read_flood(const struct reader *r, void *fields)
{
    struct pxl_fe_shadow_args *args = fields;
    args->flood_color = pxl_flood_color(r->cascade, r->element);
    args->flood_opacity = pxl_flood_opacity(r->cascade, r->element);
}

static struct pxl_fe_function function_of(struct pxl_builder *b, const struct pxl_element *element)
{
    int type = PXL_FE_IDENTITY;
    pxl_svg_keyword(pxl_attribute(element, "type"), pxl_fe_function_types, &type);
    struct pxl_fe_function function = {type};
    double *v = PXL_SCRATCH(b, double, 3);
    if (v && type == PXL_FE_LINEAR) {
        v[0] = number_or(element, "slope", 1);
        v[1] = number_or(element, "intercept", 0);
        function.numbers = (struct pxl_numbers){v, 2};
    } else if (v && type == PXL_FE_GAMMA) {
        v[0] = number_or(element, "amplitude", 1);
        v[1] = number_or(element, "exponent", 1);
        v[2] = number_or(element, "offset", 0);
        function.numbers = (struct pxl_numbers){v, 3};
    } else {
        pxl_svg_numbers(b, pxl_attribute(element, "tableValues"), &function.numbers);
    }
    return function;
}

static void read_functions(const struct reader *r, void *fields)
{
    static const struct pxl_keyword channels[] = {
        {"feFuncR", PXL_R}, {"feFuncG", PXL_G}, {"feFuncB", PXL_B}, {"feFuncA", PXL_A}, {0}};
    struct pxl_fe_transfer_args *args = fields;
    int channel;
    for (const struct pxl_element *child = r->element->children; child; child = child->next)
        if (pxl_svg_keyword(child->name, channels, &channel))
            args->functions[channel] = function_of(r->b, child);
}

static void read_target(const struct reader *r, void *fields)
{
    struct pxl_fe_convolve_args *args = fields;
    double *target = PXL_SCRATCH(r->b, double, 2);
    if (!target)
        return;
    target[0] = number_or(r->element, "targetX", floor(args->order.x / 2));
    target[1] = number_or(r->element, "targetY", floor(args->order.y / 2));
    args->target = (struct pxl_numbers){target, 2};
}

static void read_light(const struct reader *r, void *fields)
{
    static const struct pxl_keyword lights[] = {{"feDistantLight", PXL_FE_DISTANT},
                                                {"fePointLight", PXL_FE_POINT},
                                                {"feSpotLight", PXL_FE_SPOT},
                                                {0}};
    struct pxl_fe_lighting_args *args = fields;
    args->lighting_color = pxl_lighting_color(r->cascade, r->element);

    const struct pxl_element *light = r->element->children;
    int kind = PXL_FE_NO_LIGHT;
    while (light && !pxl_svg_keyword(light->name, lights, &kind))
        light = light->next;
    args->light = kind;
    const struct {
        const char *name;
        double *field;
    } numbers[] = {
        {"azimuth", &args->azimuth},
        {"elevation", &args->elevation},
        {"x", &args->light_x},
        {"y", &args->light_y},
        {"z", &args->light_z},
        {"pointsAtX", &args->points_at_x},
        {"pointsAtY", &args->points_at_y},
        {"pointsAtZ", &args->points_at_z},
        {"specularExponent", &args->spot_exponent},
        {"limitingConeAngle", &args->limiting_cone_angle},
    };
    for (int i = 0; light && i < COUNT(numbers); i++)
        pxl_svg_number(pxl_attribute(light, numbers[i].name), numbers[i].field);
}

static void read_image(const struct reader *r, void *fields)
{
    struct pxl_fe_image_args *args = fields;
    const char *fit = pxl_attribute(r->element, "preserveAspectRatio");
    if (fit)
        pxl_fe_read_fit(fit, &args->preserve_aspect_ratio);
    args->image = pxl_linked_picture(r->b, r->element, r->folder);
}

static const struct syntax {
    const char *name;
    const struct pxl_fe *kind;
    const char *attributes[8]; /* those that give the parameter of the same name */
    void (*read_rest)(const struct reader *r, void *args);
} syntaxes[] = {
    {"feBlend", &pxl_fe_blend, {"mode"}},
    {"feColorMatrix", &pxl_fe_color_matrix, {"type", "values"}},
    {"feComponentTransfer", &pxl_fe_component_transfer, {0}, read_functions},
    {"feComposite", &pxl_fe_composite, {"operator", "k1", "k2", "k3", "k4"}},
    {"feConvolveMatrix",
     &pxl_fe_convolve_matrix,
     {"order", "kernelMatrix", "divisor", "bias", "edgeMode", "preserveAlpha", "kernelUnitLength"},
     read_target},
    {"feDiffuseLighting",
     &pxl_fe_diffuse_lighting,
     {"surfaceScale", "diffuseConstant", "kernelUnitLength"},
     read_light},
    {"feDisplacementMap",
     &pxl_fe_displacement_map,
     {"scale", "xChannelSelector", "yChannelSelector"}},
    {"feDropShadow", &pxl_fe_drop_shadow, {"dx", "dy", "stdDeviation"}, read_flood},
    {"feFlood", &pxl_fe_flood, {0}, read_flood},
    {"feGaussianBlur", &pxl_fe_gaussian_blur, {"stdDeviation", "edgeMode"}},
    {"feImage", &pxl_fe_image, {0}, read_image},
    {"feMerge", &pxl_fe_merge},
    {"feMorphology", &pxl_fe_morphology, {"operator", "radius"}},
    {"feOffset", &pxl_fe_offset, {"dx", "dy"}},
    {"feSpecularLighting",
     &pxl_fe_specular_lighting,
     {"surfaceScale", "specularConstant", "specularExponent", "kernelUnitLength"},
     read_light},
    {"feTile", &pxl_fe_tile},
    {"feTurbulence",
     &pxl_fe_turbulence,
     {"type", "baseFrequency", "numOctaves", "seed", "stitchTiles"}},
};

static const struct syntax *syntax_of(const struct pxl_element *element)
{
    for (int i = 0; i < COUNT(syntaxes); i++)
        if (strcmp(syntaxes[i].name, element->name) == 0)
            return &syntaxes[i];
    return NULL;
}

const struct pxl_fe *pxl_element_kind(const struct pxl_element *element)
{
    const struct syntax *syntax = syntax_of(element);
    return syntax ? syntax->kind : NULL;
}

/* The specification gives meaning to what is too small, but what is too large is past a limit. */
static double in_range(struct pxl_builder *b, const char *name, const struct pxl_param *param,
                       double value)
{
    if (value > param->max)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "%s is %.10g, which is past the limit of %g", name, value,
                   param->max);
    return PXL_CLAMP(value, param->min, param->max);
}

static void read_attribute(const struct reader *r, const char *name, const struct pxl_param *param,
                           void *field)
{
    const char *text = pxl_attribute(r->element, name);
    const struct pxl_type *type = param->type;
    struct pxl_numbers list = {0};
    int truth;
    if (type == &pxl_choice) {
        pxl_svg_keyword(text, param->keywords, field);
    } else if (type == &pxl_boolean) {
        *(bool *)field = pxl_svg_keyword(text, (struct pxl_keyword[]){{"true"}, {0}}, &truth);
    } else if (type == &pxl_list) {
        pxl_svg_numbers(r->b, text, field);
    } else if (pxl_svg_numbers(r->b, text, &list) && list.count <= (type == &pxl_xy ? 2 : 1)) {
        const double first = in_range(r->b, name, param, list.values[0]);
        const double last = in_range(r->b, name, param, list.values[list.count - 1]);
        if (type == &pxl_xy)
            *(struct pxl_xy *)field = (struct pxl_xy){first, last};
        else if (type == &pxl_number)
            *(double *)field = first;
        else if (first == floor(first))
            *(int *)field = (int)first;
    }
}

void pxl_element_read(struct pxl_cascade *cascade, const struct pxl_element *element,
                      const char *folder, void *args)
{
    const struct reader r = {cascade->budget.b, cascade, element, folder};
    const struct syntax *syntax = syntax_of(element);
    const struct pxl_op *op = syntax->kind->op;
    for (const char *const *name = syntax->attributes; *name; name++)
        for (const struct pxl_param *param = op->params; param < op->params + op->param_count;
             param++)
            if (pxl_same_keyword(*name, param->name))
                read_attribute(&r, *name, param, (char *)args + param->offset);
    if (syntax->read_rest)
        syntax->read_rest(&r, args);
}
