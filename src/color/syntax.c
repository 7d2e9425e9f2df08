/* Reading a colour from text. */
#include <math.h>

#include "color/names.h"
#include "color/space.h"

enum { WORD_SIZE = 24, ALPHA = 4 /* after the most components */ };

/* Far beyond every gamut, and small enough that every conversion of it is a float. */
#define LARGEST_COMPONENT 1e6

/* What a bare number is divided by, and what 100% stands for. */
struct component {
    double divisor, whole;
    bool is_hue;
};

/* clang-format off */
#define NUMBER(whole) {1, whole}
#define SHARE_OF(divisor) {divisor, 1}
#define HUE {.is_hue = true}
/* clang-format on */

struct notation {
    const char *names[4];
    void (*to_srgb)(double v[3]);
    bool is_legacy; /* it takes commas, and a hue as a percentage, as ImageMagick does */
    int count;
    struct component components[4];
};

static void from_rgb(double v[3])
{
    for (int c = 0; c < 3; c++)
        v[c] = PXL_CLAMP(v[c], 0, 1);
}

static void from_gray(double v[3])
{
    v[0] = v[1] = v[2] = PXL_CLAMP(v[0], 0, 1);
}

static void from_hsb(double v[3])
{
    const double saturation = PXL_CLAMP(v[1], 0, 1), brightness = PXL_CLAMP(v[2], 0, 1);
    v[1] = (1 - saturation) * brightness;
    v[2] = 1 - brightness;
    pxl_srgb_from_hwb(v);
}

static void from_cmyk(double v[])
{
    for (int c = 0; c < 3; c++)
        v[c] = (1 - PXL_CLAMP(v[c], 0, 1)) * (1 - PXL_CLAMP(v[3], 0, 1));
}

/* clang-format off */
static const struct notation notations[] = {
    {{"rgb", "rgba", "srgb", "srgba"},
                        from_rgb,            true,  3, {SHARE_OF(255), SHARE_OF(255), SHARE_OF(255)}},
    {{"gray", "graya"}, from_gray,           true,  1, {SHARE_OF(255)}},
    {{"hsl", "hsla"},   pxl_srgb_from_hsl,   true,  3, {HUE, SHARE_OF(100), SHARE_OF(100)}},
    {{"hsb", "hsba", "hsv", "hsva"},
                        from_hsb,            true,  3, {HUE, SHARE_OF(255), SHARE_OF(255)}},
    {{"cmyk", "cmyka"}, from_cmyk,           true,  4, {SHARE_OF(255), SHARE_OF(255), SHARE_OF(255), SHARE_OF(255)}},
    {{"hwb"},           pxl_srgb_from_hwb,   false, 3, {HUE, SHARE_OF(100), SHARE_OF(100)}},
    {{"lab"},           pxl_srgb_from_lab,   false, 3, {NUMBER(100), NUMBER(125), NUMBER(125)}},
    {{"lch"},           pxl_srgb_from_lch,   false, 3, {NUMBER(100), NUMBER(150), HUE}},
    {{"oklab"},         pxl_srgb_from_oklab, false, 3, {NUMBER(1), NUMBER(0.4), NUMBER(0.4)}},
    {{"oklch"},         pxl_srgb_from_oklch, false, 3, {NUMBER(1), NUMBER(0.4), HUE}},
};
/* clang-format on */

/* Copies a word in lower case. One too long to be a keyword comes out empty. */
static const char *scan_word(const char *text, char word[WORD_SIZE])
{
    size_t length = 0;
    for (;; text++, length++) {
        const int c = *text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text;
        if (!(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9') && !(c == '-' && length))
            break;
        if (length < WORD_SIZE)
            word[length] = (char)c;
    }
    word[length < WORD_SIZE ? length : 0] = '\0';
    return text;
}

/* Reads the unit after a hue, as how many of it make a turn. */
static double scan_turn(const char **cursor, bool takes_percent)
{
    static const struct {
        const char *name;
        double turn;
    } units[] = {{"deg", 360}, {"grad", 400}, {"rad", 2 * M_PI}, {"turn", 1}, {"%", 100}};
    for (int i = 0; i < COUNT(units) - !takes_percent; i++) {
        if (pxl_starts_with(*cursor, units[i].name)) {
            *cursor += strlen(units[i].name);
            return units[i].turn;
        }
    }
    return 360;
}

static bool scan_component(const char **cursor, struct component component, bool is_legacy,
                           double *value)
{
    if (!pxl_scan_number(cursor, value)) {
        char word[WORD_SIZE];
        *cursor = scan_word(*cursor, word);
        *value = 0;
        return strcmp(word, "none") == 0;
    }
    if (component.is_hue) {
        const double turn = scan_turn(cursor, is_legacy);
        *value = fmod(*value, turn) * 360 / turn;
        return true;
    }
    const bool percent = **cursor == '%';
    *cursor += percent;
    *value = percent ? *value / 100 * component.whole : *value / component.divisor;
    *value = PXL_CLAMP(*value, -LARGEST_COMPONENT, LARGEST_COMPONENT);
    return true;
}

/* Reads the components and any alpha into `v`, up to after the closing parenthesis. */
static bool scan_arguments(const char **cursor, const struct notation *notation, double v[5],
                           bool *has_alpha)
{
    const bool is_legacy = notation->is_legacy;
    const char *at = pxl_skip_spaces(*cursor);
    for (int i = 0; i < notation->count; i++) {
        at = pxl_skip_spaces(at + (is_legacy && i > 0 && *at == ','));
        if (!scan_component(&at, notation->components[i], is_legacy, &v[i]))
            return false;
        at = pxl_skip_spaces(at);
    }
    v[ALPHA] = 1;
    *has_alpha = *at == '/' || (is_legacy && *at == ',');
    if (*has_alpha) {
        at = pxl_skip_spaces(at + 1);
        if (!scan_component(&at, (struct component)NUMBER(1), is_legacy, &v[ALPHA]))
            return false;
        v[ALPHA] = PXL_CLAMP(v[ALPHA], 0, 1);
        at = pxl_skip_spaces(at);
    }
    *cursor = at + (*at == ')');
    return *at == ')';
}

/* The arguments of color(). */
static bool scan_in_space(const char **cursor, struct pxl_rgba *color)
{
    static const struct notation plain = {.count = 3,
                                          .components = {NUMBER(1), NUMBER(1), NUMBER(1)}};
    char name[WORD_SIZE];
    *cursor = scan_word(pxl_skip_spaces(*cursor), name);
    const struct pxl_color_space *space = pxl_color_space_named(name);
    double v[5];
    bool has_alpha;
    if (!space || !scan_arguments(cursor, &plain, v, &has_alpha))
        return false;
    pxl_srgb_from_space(space, v);
    *color = pxl_rgba_of((double[]){v[0], v[1], v[2], v[ALPHA]}, has_alpha);
    return true;
}

static const struct notation *notation_named(const char *name)
{
    for (const struct notation *n = notations; n < notations + COUNT(notations); n++)
        for (int i = 0; i < COUNT(n->names) && n->names[i]; i++)
            if (strcmp(name, n->names[i]) == 0)
                return n;
    return NULL;
}

/* Reads from after the opening parenthesis to after the closing one. */
static bool scan_function(const char **cursor, const char *name, struct pxl_rgba *color)
{
    if (strcmp(name, "color") == 0)
        return scan_in_space(cursor, color);
    const struct notation *notation = notation_named(name);
    double v[5];
    bool has_alpha;
    if (!notation || !scan_arguments(cursor, notation, v, &has_alpha))
        return false;
    notation->to_srgb(v);
    *color = pxl_rgba_of((double[]){v[0], v[1], v[2], v[ALPHA]}, has_alpha);
    return true;
}

bool pxl_color_scan(const char **cursor, struct pxl_rgba *color)
{
    char word[WORD_SIZE];
    const bool hex = **cursor == '#';
    const char *end = scan_word(*cursor + hex, word);
    const bool is_function = !hex && *end == '(';
    end += is_function;
    const bool found = hex           ? pxl_color_from_hex(word, color)
                       : is_function ? scan_function(&end, word, color)
                                     : pxl_color_from_name(word, color);
    if (found)
        *cursor = end;
    return found;
}

bool pxl_color_parse(const char *text, struct pxl_rgba *color)
{
    struct pxl_rgba scanned;
    text = pxl_skip_spaces(text);
    if (!pxl_color_scan(&text, &scanned) || *pxl_skip_spaces(text))
        return false;
    *color = scanned;
    return true;
}
