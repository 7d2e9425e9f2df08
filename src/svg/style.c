#include "svg/style.h"

#include "svg/values.h"

enum property { COLOR, FLOOD_COLOR, LIGHTING_COLOR, FLOOD_OPACITY, COLOR_SPACE, PROPERTY_COUNT };

static const char *const names[PROPERTY_COUNT] = {"color", "flood-color", "lighting-color",
                                                  "flood-opacity", "color-interpolation-filters"};

const struct pxl_style pxl_initial_style = {
    .color = {{{0, 0, 0, 1}}},
    .flood_color = {{{0, 0, 0, 1}}},
    .lighting_color = {{{1, 1, 1, 1}}},
    .flood_opacity = 1,
    .linear = true,
};

static bool inherits(enum property property)
{
    return property == COLOR || property == COLOR_SPACE;
}

static void copy_property(enum property property, const struct pxl_style *from,
                          struct pxl_style *to)
{
    if (property == COLOR)
        to->color = from->color;
    else if (property == FLOOD_COLOR)
        to->flood_color = from->flood_color;
    else if (property == LIGHTING_COLOR)
        to->lighting_color = from->lighting_color;
    else if (property == FLOOD_OPACITY)
        to->flood_opacity = from->flood_opacity;
    else
        to->linear = from->linear;
}

static bool scan_paint(const char **cursor, struct pxl_paint *paint)
{
    paint->current = pxl_css_take(cursor, "currentcolor");
    return paint->current || pxl_css_scan_color(cursor, &paint->color);
}

static bool scan_value(const char **cursor, enum property property, const struct pxl_style *parent,
                       struct pxl_style *value)
{
    if (pxl_css_take(cursor, "inherit") ||
        (property == COLOR && pxl_css_take(cursor, "currentcolor"))) {
        *value = *parent;
        return true;
    }
    switch (property) {
    case COLOR:
        return scan_paint(cursor, &value->color);
    case FLOOD_COLOR:
        return scan_paint(cursor, &value->flood_color);
    case LIGHTING_COLOR:
        return scan_paint(cursor, &value->lighting_color);
    case FLOOD_OPACITY:
        return pxl_css_scan_amount(cursor, &value->flood_opacity);
    default:
        value->linear = pxl_css_take(cursor, "linearrgb");
        return value->linear || pxl_css_take(cursor, "srgb") || pxl_css_take(cursor, "auto");
    }
}

/* A bad value changes nothing. Returns how much of the text was looked at. */
static const char *set_property(enum property property, const char *text,
                                const struct pxl_style *parent, struct pxl_style *style)
{
    struct pxl_style value = pxl_initial_style;
    const char *cursor = pxl_css_skip(text);
    if (!pxl_css_take(&cursor, "initial") && !scan_value(&cursor, property, parent, &value))
        return cursor;
    cursor = pxl_css_skip(cursor);
    pxl_css_take(&cursor, "!important");
    cursor = pxl_css_skip(cursor);
    if (!*cursor || *cursor == ';')
        copy_property(property, &value, style);
    return cursor;
}

static void read_declarations(const char *cursor, const struct pxl_style *parent,
                              struct pxl_style *style)
{
    while (*(cursor = pxl_css_skip(cursor))) {
        int property = 0;
        while (property < PROPERTY_COUNT && !pxl_css_take(&cursor, names[property]))
            property++;
        cursor = pxl_css_skip(cursor);
        if (property < PROPERTY_COUNT && *cursor == ':')
            cursor = set_property(property, cursor + 1, parent, style);
        cursor += strcspn(cursor, ";");
        cursor += *cursor == ';';
    }
}

struct pxl_style pxl_style_of(const char *const *attributes, const struct pxl_style *parent)
{
    struct pxl_style style = pxl_initial_style;
    for (int property = 0; property < PROPERTY_COUNT; property++)
        if (inherits(property))
            copy_property(property, parent, &style);

    const char *declarations = "";
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], "style") == 0)
            declarations = attributes[1];
        for (int property = 0; property < PROPERTY_COUNT; property++)
            if (strcmp(attributes[0], names[property]) == 0)
                set_property(property, attributes[1], parent, &style);
    }
    read_declarations(declarations, parent, &style);
    style.flood_opacity = PXL_CLAMP(style.flood_opacity, 0, 1);
    return style;
}
