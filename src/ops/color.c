#include "ops/color.h"

#include <math.h>
#include <stdlib.h>

enum { WORD_SIZE = 24 };

static const struct named_color {
    const char *name;
    uint32_t rgb;
} named_colors[] = {
#define COLOR(name, rgb) {#name, rgb},
#include "ops/color_names.def"
#undef COLOR
};

enum model { MODEL_RGB, MODEL_HSL, MODEL_GRAY };

static const struct pxl_keyword functions[] = {
    {"rgb", MODEL_RGB}, {"rgba", MODEL_RGB}, {"srgb", MODEL_RGB},  {"srgba", MODEL_RGB},
    {"hsl", MODEL_HSL}, {"hsla", MODEL_HSL}, {"gray", MODEL_GRAY}, {"graya", MODEL_GRAY},
};

/* Copies a run of letters and digits in lower case. One too long to be a keyword comes out empty.
 */
static const char *scan_word(const char *text, char word[WORD_SIZE])
{
    size_t length = 0;
    for (;; text++, length++) {
        const int c = *text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text;
        if (!(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9'))
            break;
        if (length < WORD_SIZE)
            word[length] = (char)c;
    }
    word[length < WORD_SIZE ? length : 0] = '\0';
    return text;
}

static struct pxl_rgba limited(double r, double g, double b, double a, bool has_alpha)
{
    const double given[4] = {r, g, b, a};
    struct pxl_rgba color = {.has_alpha = has_alpha};
    for (int c = PXL_R; c <= PXL_A; c++)
        color.ch[c] = (float)fmin(fmax(given[c], 0), 1);
    return color;
}

static bool from_hex(const char *digits, struct pxl_rgba *color)
{
    const size_t length = strlen(digits), channels = length % 3 ? 4 : 3, each = length / channels;
    if (strspn(digits, "0123456789abcdef") != length || length % channels ||
        (each != 1 && each != 2 && each != 4))
        return false;
    double v[4] = {0, 0, 0, 1};
    for (size_t c = 0; c < channels; c++) {
        char one[5] = {0};
        memcpy(one, digits + c * each, each);
        v[c] = (double)strtol(one, NULL, 16) / ((1 << 4 * each) - 1);
    }
    *color = limited(v[0], v[1], v[2], v[3], channels == 4);
    return true;
}

/* X11's gray0 to gray100, which are 8-bit values. */
static bool from_gray_level(const char *word, struct pxl_rgba *color)
{
    if (strncmp(word, "gray", 4) != 0 && strncmp(word, "grey", 4) != 0)
        return false;
    char *end;
    const long percent = strtol(word + 4, &end, 10);
    if (end == word + 4 || *end || percent > 100)
        return false;
    const double v = floor((double)percent * 2.55 + 0.5) / 255;
    *color = limited(v, v, v, 1, false);
    return true;
}

static int by_name(const void *name, const void *named)
{
    return strcmp(name, ((const struct named_color *)named)->name);
}

static bool from_name(const char *word, struct pxl_rgba *color)
{
    const struct named_color *named =
        bsearch(word, named_colors, COUNT(named_colors), sizeof *named, by_name);
    if (named)
        *color = limited((named->rgb >> 16) / 255.0, (named->rgb >> 8 & 0xff) / 255.0,
                         (named->rgb & 0xff) / 255.0, 1, false);
    else if (strcmp(word, "none") == 0 || strcmp(word, "transparent") == 0)
        *color = (struct pxl_rgba){.has_alpha = true};
    else
        return from_gray_level(word, color);
    return true;
}

/* Reads a percentage, or a number of which `full` is 100%, as a share of 1. */
static bool scan_share(const char **cursor, double full, double *share)
{
    if (!pxl_scan_number(cursor, share))
        return false;
    const bool percent = **cursor == '%';
    *cursor += percent;
    *share /= percent ? 100 : full;
    return true;
}

static bool scan_turns(const char **cursor, double *turns)
{
    static const struct {
        const char *name;
        double turn;
    } units[] = {{"", 360}, {"deg", 360}, {"grad", 400}, {"rad", 2 * M_PI}, {"turn", 1}};
    if (!scan_share(cursor, 360, turns))
        return false;
    char unit[WORD_SIZE];
    *cursor = scan_word(*cursor, unit);
    for (int i = 0; i < COUNT(units); i++) {
        if (strcmp(unit, units[i].name) == 0) {
            *turns *= 360 / units[i].turn;
            return true;
        }
    }
    return false;
}

static double hsl_channel(const double *hsl, double twelfths)
{
    const double saturation = fmin(fmax(hsl[1], 0), 1), lightness = fmin(fmax(hsl[2], 0), 1);
    const double k = fmod(twelfths + 12 * (hsl[0] - floor(hsl[0])), 12);
    const double ramp = fmax(-1, fmin(fmin(k - 3, 9 - k), 1));
    return lightness - saturation * fmin(lightness, 1 - lightness) * ramp;
}

/* Reads from after the opening parenthesis to after the closing one. */
static bool scan_arguments(const char **cursor, enum model model, struct pxl_rgba *color)
{
    const int count = model == MODEL_GRAY ? 1 : 3;
    double v[3] = {0}, alpha = 1;
    const char *at = pxl_skip_spaces(*cursor);
    for (int i = 0; i < count; i++) {
        at = pxl_skip_spaces(at + (i > 0 && *at == ','));
        if (model == MODEL_HSL && i == 0 ? !scan_turns(&at, &v[i])
                                         : !scan_share(&at, model == MODEL_HSL ? 100 : 255, &v[i]))
            return false;
        at = pxl_skip_spaces(at);
    }
    const bool has_alpha = *at == ',' || *at == '/';
    if (has_alpha) {
        at = pxl_skip_spaces(at + 1);
        if (!scan_share(&at, 1, &alpha))
            return false;
        at = pxl_skip_spaces(at);
    }
    if (*at != ')')
        return false;
    *cursor = at + 1;
    if (model == MODEL_HSL)
        *color = limited(hsl_channel(v, 0), hsl_channel(v, 8), hsl_channel(v, 4), alpha, has_alpha);
    else if (model == MODEL_GRAY)
        *color = limited(v[0], v[0], v[0], alpha, has_alpha);
    else
        *color = limited(v[0], v[1], v[2], alpha, has_alpha);
    return true;
}

bool pxl_color_scan(const char **cursor, struct pxl_rgba *color)
{
    char word[WORD_SIZE];
    const bool hex = **cursor == '#';
    const char *end = scan_word(*cursor + hex, word);
    bool found = false;
    if (hex) {
        found = from_hex(word, color);
    } else if (*end != '(') {
        found = from_name(word, color);
    } else {
        end++;
        for (int i = 0; i < COUNT(functions); i++)
            if (strcmp(word, functions[i].name) == 0)
                found = scan_arguments(&end, (enum model)functions[i].value, color);
    }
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

static void refuse_text(struct pxl_builder *b, const char *text)
{
    struct pxl_nearest nearest = {.word = text};
    for (int i = 0; i < COUNT(named_colors); i++)
        pxl_nearest_offer(&nearest, named_colors[i].name);
    pxl_nearest_offer(&nearest, "transparent");
    if (nearest.best)
        pxl_refuse_unknown(b, "colour", &nearest);
    else
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "'%.80s' is not a colour such as red, #f80, #ff880080 or rgba(255,128,0,0.5)",
                   text);
}

static bool from_numbers(const double *v, size_t count, struct pxl_rgba *color)
{
    if (!v || count < 3 || count > 4)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!(v[i] >= 0 && v[i] <= 1))
            return false;
    *color = limited(v[0], v[1], v[2], count == 4 ? v[3] : 1, count == 4);
    return true;
}

static void convert_color(struct pxl_builder *b, const struct pxl_param *param,
                          const pixcl_arg *arg, void *field)
{
    (void)param;
    if (arg->type == PIXCL_ARG_TEXT && arg->pointer) {
        if (!pxl_color_parse(arg->pointer, field))
            refuse_text(b, arg->pointer);
    } else if (arg->type != PIXCL_ARG_NUMBERS || !from_numbers(arg->pointer, arg->count, field)) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected a colour: text, or 3 or 4 numbers from 0 to 1");
    }
}

const struct pxl_type pxl_color = {"color", convert_color};

pxl_picture pxl_filled(pxl_picture picture, struct pxl_rgba color)
{
    for (int c = PXL_R; c <= PXL_A; c++)
        picture.ch[c] = pxl_constant(color.ch[c]);
    picture.has_alpha = color.has_alpha;
    picture.premultiplied = false;
    return picture;
}
