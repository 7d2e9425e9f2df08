#include "svg/values.h"

/* No font is known, so relative lengths go by the default size. */
#define FONT_SIZE 16.0

const char *pxl_css_skip(const char *text)
{
    for (text = pxl_skip_spaces(text); text[0] == '/' && text[1] == '*';) {
        const char *end = strstr(text + 2, "*/");
        text = end ? pxl_skip_spaces(end + 2) : text + strlen(text);
    }
    return text;
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool pxl_css_take(const char **cursor, const char *word)
{
    const char *at = *cursor;
    for (; *word; at++, word++)
        if (lower_case(*at) != *word)
            return false;
    if (*at && strchr("abcdefghijklmnopqrstuvwxyz0123456789-_", lower_case(*at)))
        return false;
    *cursor = at;
    return true;
}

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

bool pxl_css_scan_color(const char **cursor, struct pxl_rgba *color)
{
    const char *at = *cursor;
    return !pxl_css_take(&at, "none") && pxl_color_scan(cursor, color);
}

bool pxl_svg_length(const char *text, struct pxl_length *length)
{
    const char *cursor = pxl_skip_spaces(text ? text : "");
    double value, size = 1;
    if (!pxl_scan_number(&cursor, &value))
        return false;
    const bool percent = *cursor == '%';
    if (percent)
        cursor++;
    else if (!pxl_css_scan_unit(&cursor, &size))
        size = pxl_css_take(&cursor, "em")   ? FONT_SIZE
               : pxl_css_take(&cursor, "ex") ? FONT_SIZE / 2
                                             : 1;
    if (*pxl_skip_spaces(cursor))
        return false;
    *length = (struct pxl_length){percent ? PXL_PERCENT : PXL_UNITS, value * size};
    return true;
}

/* Returns how many numbers there are, or -1 if there is anything else. Stores up to `room`. */
static int scan_numbers(const char *text, double *values, int room)
{
    int count = 0;
    for (const char *cursor = pxl_skip_spaces(text); *cursor; count++) {
        double value;
        if (count > 0 && *cursor == ',')
            cursor = pxl_skip_spaces(cursor + 1);
        if (!scan_limited(&cursor, &value))
            return -1;
        if (count < room)
            values[count] = value;
        cursor = pxl_skip_spaces(cursor);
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
