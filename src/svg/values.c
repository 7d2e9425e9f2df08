#include "svg/values.h"

bool pxl_css_scan_unit(const char **cursor, double *size)
{
    static const struct {
        const char *name;
        double size;
    } units[] = {{"px", 1},         {"in", 96},        {"cm", 96 / 2.54}, {"mm", 96 / 25.4},
                 {"q", 96 / 101.6}, {"pt", 96.0 / 72}, {"pc", 16}};
    for (int i = 0; i < COUNT(units); i++) {
        if (pxl_css_take(cursor, units[i].name)) {
            *size = units[i].size;
            return true;
        }
    }
    return false;
}

static bool scan_limited(const char **cursor, double *number)
{
    if (!pxl_scan_number(cursor, number))
        return false;
    *number = PXL_CLAMP(*number, -PXL_FE_LARGEST, PXL_FE_LARGEST);
    return true;
}

bool pxl_css_scan_amount(const char **cursor, double *amount)
{
    if (!scan_limited(cursor, amount))
        return false;
    if (**cursor == '%') {
        *amount /= 100;
        ++*cursor;
    }
    return true;
}

static bool scan_plain_color(const char **cursor, struct pxl_rgba *color)
{
    const char *at = *cursor;
    return !pxl_css_take(&at, "none") && pxl_color_scan(cursor, color);
}

bool pxl_css_scan_color(const char **cursor, bool dark, struct pxl_rgba *color)
{
    const char *at = *cursor;
    if (!pxl_css_take_function(&at, "light-dark"))
        return scan_plain_color(cursor, color);
    struct pxl_rgba pair[2];
    for (int i = 0; i < COUNT(pair); i++, at++) {
        at = pxl_css_skip(at);
        if (!scan_plain_color(&at, &pair[i]) || *(at = pxl_css_skip(at)) != (i ? ')' : ','))
            return false;
    }
    *cursor = at;
    *color = pair[dark];
    return true;
}

static enum pxl_unit scan_any_unit(const char **cursor, double *size)
{
    if (**cursor == '%') {
        ++*cursor;
        return PXL_PERCENTAGE;
    }
    if (pxl_css_take(cursor, "ex")) {
        *size = 0.5; /* what CSS prescribes when the font is not known */
        return PXL_FONT_SIZES;
    }
    if (pxl_css_take(cursor, "em"))
        return PXL_FONT_SIZES;
    if (pxl_css_take(cursor, "rem"))
        return PXL_ROOT_FONT_SIZES;
    const char *end = pxl_css_name_end(*cursor);
    if (end == *cursor || pxl_css_scan_unit(cursor, size))
        return PXL_USER_UNITS;
    *cursor = end;
    return PXL_OTHER_LENGTH;
}

enum pxl_unit pxl_svg_length(const char *text, double *value)
{
    const char *cursor = pxl_skip_spaces(text);
    double number, size = 1;
    if (!pxl_scan_number(&cursor, &number))
        return strchr(text, '(') ? PXL_OTHER_LENGTH : PXL_NO_LENGTH;
    const enum pxl_unit unit = scan_any_unit(&cursor, &size);
    if (*pxl_skip_spaces(cursor))
        return PXL_NO_LENGTH;
    *value = number * size;
    return unit;
}

/* Returns how many numbers there are, or -1 if there is anything else. Stores up to `room`. */
static int scan_numbers(const char *text, double *values, int room)
{
    int count = 0;
    for (const char *cursor = pxl_skip_spaces(text); *cursor; count++) {
        double value;
        if (!scan_limited(&cursor, &value))
            return -1;
        if (count < room)
            values[count] = value;
        cursor = pxl_skip_spaces(cursor);
        cursor = pxl_skip_spaces(cursor + (*cursor == ','));
    }
    return count;
}

bool pxl_svg_numbers(struct pxl_builder *b, const char *text, struct pxl_numbers *numbers)
{
    const int count = text ? scan_numbers(text, NULL, 0) : -1;
    double *values = count > 0 ? PXL_SCRATCH(b, double, count) : NULL;
    if (values)
        *numbers = (struct pxl_numbers){values, scan_numbers(text, values, count)};
    return values != NULL;
}

bool pxl_svg_number(const char *text, double *number)
{
    double value = 0;
    if (!text || scan_numbers(text, &value, 1) != 1)
        return false;
    *number = value;
    return true;
}

bool pxl_svg_keyword(const char *text, const struct pxl_keyword *keywords, int *value)
{
    text = pxl_skip_spaces(text ? text : "");
    for (; keywords->name; keywords++) {
        const size_t length = strlen(keywords->name);
        if (strncmp(text, keywords->name, length) == 0 && !*pxl_skip_spaces(text + length)) {
            *value = keywords->value;
            return true;
        }
    }
    return false;
}
