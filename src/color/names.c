#include "color/names.h"

#include <math.h>
#include <stdlib.h>

static const struct named_color {
    const char *name;
    uint32_t rgb;
} named_colors[] =
    {
#define COLOR(name, rgb) {#name, rgb},
#include "color/names.def"
},
  x11_colors[] = {
#include "color/x11_names.def"
#undef COLOR
};

bool pxl_color_from_hex(const char *digits, struct pxl_rgba *color)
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
    *color = pxl_rgba_of(v, channels == 4);
    return true;
}

/* X11's gray0 to gray100, which are 8-bit values. */
static bool from_gray_level(const char *word, struct pxl_rgba *color)
{
    if (strncmp(word, "gray", 4) != 0 && strncmp(word, "grey", 4) != 0)
        return false;
    char *end;
    const long percent = strtol(word + 4, &end, 10);
    if (end == word + 4 || *end || word[4] == '-' || percent > 100)
        return false;
    const double v = floor((double)percent * 2.55 + 0.5) / 255;
    *color = pxl_rgba_of((double[]){v, v, v, 1}, false);
    return true;
}

static int by_name(const void *name, const void *named)
{
    return strcmp(name, ((const struct named_color *)named)->name);
}

bool pxl_color_from_name(const char *word, struct pxl_rgba *color)
{
    const struct named_color *named =
        bsearch(word, named_colors, COUNT(named_colors), sizeof *named, by_name);
    if (!named)
        named = bsearch(word, x11_colors, COUNT(x11_colors), sizeof *named, by_name);
    if (named)
        *color =
            pxl_rgba_of((double[]){(named->rgb >> 16) / 255.0, (named->rgb >> 8 & 0xff) / 255.0,
                                   (named->rgb & 0xff) / 255.0, 1},
                        false);
    else if (strcmp(word, "none") == 0 || strcmp(word, "transparent") == 0)
        *color = (struct pxl_rgba){.has_alpha = true};
    else
        return from_gray_level(word, color);
    return true;
}

void pxl_offer_color_names(struct pxl_nearest *nearest)
{
    for (int i = 0; i < COUNT(named_colors); i++)
        pxl_nearest_offer(nearest, named_colors[i].name);
    pxl_nearest_offer(nearest, "transparent");
}
