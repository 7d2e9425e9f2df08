#include "svg/style.h"

#include <math.h>

#include "svg/computed.h"
#include "svg/values.h"

#define MEDIUM_FONT_SIZE 16.0

static const struct pxl_rgba black = {{0, 0, 0, 1}}, white = {{1, 1, 1, 1}};

static void refuse_value(struct pxl_cascade *cascade, const struct pxl_property *property,
                         struct pxl_computed value)
{
    pxl_refuse(cascade->budget.b, PIXCL_ERR_FORMAT, "%s on line %lu: pixcl cannot evaluate '%.80s'",
               property->name, value.line, value.text);
}

/* Colours */

/* Light is preferred wherever it is offered. */
static bool is_dark(struct pxl_cascade *cascade, const struct pxl_element *element)
{
    static const struct pxl_property scheme = {"color-scheme", .inherits = true};
    bool light = false, dark = false;
    const char *text = pxl_compute(cascade, element, &scheme).text;
    for (; text && *text; text = pxl_css_token_end(text)) {
        light |= pxl_css_take(&text, "light");
        dark |= pxl_css_take(&text, "dark");
    }
    return dark && !light;
}

static struct pxl_rgba color_of(struct pxl_cascade *cascade, const struct pxl_property *property,
                                struct pxl_computed value, struct pxl_rgba initial)
{
    struct pxl_builder *b = cascade->budget.b;
    const char *cursor = value.text;
    if (!cursor)
        return initial;
    const bool dark = pxl_starts_with(cursor, "light-dark(") && is_dark(cascade, value.element);
    struct pxl_rgba color = initial;
    const bool found = pxl_css_scan_color(&cursor, dark, &color);
    /* SVG 1.1 lets a colour in some profile follow the sRGB one. */
    cursor = pxl_css_skip(cursor);
    if (!pxl_failed(b) && (!found || (*cursor && !pxl_css_take_function(&cursor, "icc-color")))) {
        pxl_refuse_color(b, PIXCL_ERR_FORMAT, value.text);
        pxl_error_prefix(&b->error, "%s on line %lu", property->name, value.line);
    }
    return color;
}

static bool is_current_color(struct pxl_computed value)
{
    return value.text && pxl_css_is(value.text, "currentcolor");
}

/* currentColor is inherited as that word, so it means the colour of the element that is painted. */
static struct pxl_rgba paint_of(struct pxl_cascade *cascade, const struct pxl_element *element,
                                const struct pxl_property *property, struct pxl_rgba initial)
{
    static const struct pxl_property color = {"color", .inherits = true};
    struct pxl_computed value = pxl_compute(cascade, element, property);
    for (const struct pxl_element *from = element; is_current_color(value);) {
        property = &color;
        value = pxl_compute(cascade, from, property);
        initial = !value.text && is_dark(cascade, value.element) ? white : black;
        from = value.element ? value.element->parent : NULL;
    }
    if (!value.text && cascade->unfetched_line && pxl_attribute(element, "class"))
        pxl_refuse(cascade->budget.b, PIXCL_ERR_FORMAT,
                   "%s may come from the style sheet on line %lu, and URLs are never fetched",
                   property->name, cascade->unfetched_line);
    return color_of(cascade, property, value, initial);
}

struct pxl_rgba pxl_flood_color(struct pxl_cascade *cascade, const struct pxl_element *element)
{
    static const struct pxl_property property = {"flood-color"};
    return paint_of(cascade, element, &property, black);
}

struct pxl_rgba pxl_lighting_color(struct pxl_cascade *cascade, const struct pxl_element *element)
{
    static const struct pxl_property property = {"lighting-color"};
    return paint_of(cascade, element, &property, white);
}

/* Opacity */

static bool read_opacity(const char *text, double *opacity)
{
    return pxl_css_scan_amount(&text, opacity) && !*text;
}

static bool is_no_opacity(const char *text)
{
    return !pxl_may_suit_any_property(text) && !read_opacity(text, &(double){0});
}

double pxl_flood_opacity(struct pxl_cascade *cascade, const struct pxl_element *element)
{
    static const struct pxl_property property = {"flood-opacity", .is_mistake = is_no_opacity};
    const struct pxl_computed value = pxl_compute(cascade, element, &property);
    double opacity = 1;
    if (value.text && !read_opacity(value.text, &opacity))
        refuse_value(cascade, &property, value);
    return PXL_CLAMP(opacity, 0, 1);
}

/* The colour space */

static bool is_space(const char *text)
{
    return pxl_css_is(text, "linearrgb") || pxl_css_is(text, "srgb") || pxl_css_is(text, "auto");
}

static bool is_no_space(const char *text)
{
    return !pxl_may_suit_any_property(text) && !is_space(text);
}

bool pxl_works_in_linear_light(struct pxl_cascade *cascade, const struct pxl_element *element)
{
    static const struct pxl_property property = {"color-interpolation-filters", .inherits = true,
                                                 .is_mistake = is_no_space};
    const struct pxl_computed value = pxl_compute(cascade, element, &property);
    if (value.text && !is_space(value.text))
        refuse_value(cascade, &property, value);
    return !value.text || pxl_css_is(value.text, "linearrgb");
}

/* Lengths */

static const struct pxl_element *root_of(const struct pxl_element *element)
{
    while (element->parent)
        element = element->parent;
    return element;
}

static double font_size(struct pxl_cascade *cascade, const struct pxl_element *element)
{
    static const struct pxl_property property = {"font-size", "font", .inherits = true};
    const struct pxl_computed value = pxl_compute(cascade, element, &property);
    if (!value.text || pxl_css_is(value.text, "medium"))
        return MEDIUM_FONT_SIZE;
    const struct pxl_element *parent = value.element->parent;
    double size = 0;
    switch (pxl_svg_length(value.text, &size)) {
    case PXL_USER_UNITS:
        return size;
    case PXL_PERCENTAGE:
        return size / 100 * font_size(cascade, parent);
    case PXL_FONT_SIZES:
        return size * font_size(cascade, parent);
    case PXL_ROOT_FONT_SIZES:
        return size * font_size(cascade, parent ? root_of(parent) : NULL);
    default:
        refuse_value(cascade, &property, value);
        return 0;
    }
}

void pxl_read_length(struct pxl_cascade *cascade, const struct pxl_element *element,
                     const char *attribute, struct pxl_length *length)
{
    const char *text = pxl_attribute(element, attribute);
    double value = 0;
    const enum pxl_unit unit = text ? pxl_svg_length(text, &value) : PXL_NO_LENGTH;
    if (unit == PXL_FONT_SIZES || unit == PXL_ROOT_FONT_SIZES)
        value *= font_size(cascade, unit == PXL_FONT_SIZES ? element : root_of(element));
    if (unit == PXL_OTHER_LENGTH || isnan(value))
        refuse_value(cascade, &(struct pxl_property){attribute},
                     (struct pxl_computed){text, element, element->line});
    else if (unit != PXL_NO_LENGTH)
        *length = (struct pxl_length){unit == PXL_PERCENTAGE ? PXL_PERCENT : PXL_UNITS, value};
}
