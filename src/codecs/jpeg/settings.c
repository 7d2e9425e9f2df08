#include "codecs/jpeg/settings.h"

#include <string.h>

enum { MOST_FACTOR = 4 };

/* One digit, or -1. */
static int take_digit(const char **text)
{
    return **text >= '0' && **text <= '0' + MOST_FACTOR ? *(*text)++ - '0' : -1;
}

static bool take(const char **text, const char *letters)
{
    const bool found = **text && strchr(letters, **text);
    *text += found;
    return found;
}

/* Of J:a:b, a row of J pixels has `a` samples of chroma, and the row below it has `b`. */
static bool parse_ratio(const char *text, struct pxl_jpeg_sampling *sampling)
{
    const int pixels = take_digit(&text), first = take(&text, ":") ? take_digit(&text) : -1;
    const int second = take(&text, ":") ? take_digit(&text) : -1;
    if (*text || pixels < 1 || first < 1 || second < 0 || pixels % first)
        return false;
    *sampling = (struct pxl_jpeg_sampling){{pixels / first}, {second ? 1 : 2}};
    return true;
}

static bool parse_factors(const char *text, struct pxl_jpeg_sampling *sampling)
{
    *sampling = (struct pxl_jpeg_sampling){0};
    for (int c = 0; c == 0 || (c < COUNT(sampling->across) && take(&text, ",")); c++) {
        text = pxl_skip_spaces(text);
        sampling->across[c] = take_digit(&text);
        sampling->down[c] = take(&text, "xX") ? take_digit(&text) : sampling->across[c];
        if (sampling->across[c] < 1 || sampling->down[c] < 1)
            return false;
    }
    return !*text;
}

/* libjpeg thins samples out only by whole numbers. */
static bool divide_evenly(const int factors[4])
{
    const int most = PXL_MAX(PXL_MAX(factors[0], factors[1]), PXL_MAX(factors[2], factors[3]));
    bool even = true;
    for (int c = 0; c < 4; c++)
        even &= most % PXL_MAX(factors[c], 1) == 0;
    return even;
}

static void convert_sampling(struct pxl_builder *b, const struct pxl_param *param,
                             const pixcl_arg *arg, void *field)
{
    (void)param;
    struct pxl_jpeg_sampling *sampling = field;
    const char *text = pxl_arg_text(b, arg);
    if (text && !parse_ratio(text, sampling) && !parse_factors(text, sampling))
        pxl_refuse(
            b, PIXCL_ERR_ARGUMENT,
            "'%.80s' is not a ratio such as 4:2:0, or factors from 1 to 4 such as 2x2,1x1,1x1",
            text);
    else if (text && !(divide_evenly(sampling->across) && divide_evenly(sampling->down)))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "each factor must divide the largest along its axis");
}

/* Returns 0 if the text is no size. */
static double parse_bytes(const char *text)
{
    static const char *const prefixes[] = {"kK", "mM", "gG"};
    double number;
    if (!pxl_scan_number(&text, &number))
        return 0;
    text = pxl_skip_spaces(text);
    int power = COUNT(prefixes);
    while (power && !take(&text, prefixes[power - 1]))
        power--;
    for (const double base = power && take(&text, "i") ? 1024 : 1000; power; power--)
        number *= base;
    take(&text, "bB");
    return *text ? 0 : number;
}

static void convert_extent(struct pxl_builder *b, const struct pxl_param *param,
                           const pixcl_arg *arg, void *field)
{
    (void)param;
    const double bytes = arg->type == PIXCL_ARG_NUMBER ? arg->number
                         : pxl_arg_text(b, arg)        ? parse_bytes(arg->pointer)
                                                       : 0;
    if (!(bytes >= 1))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected a number of bytes, such as 300kB or 2MiB");
    *(double *)field = bytes;
}

const struct pxl_type pxl_jpeg_sampling = {"text", convert_sampling};
const struct pxl_type pxl_jpeg_extent = {"text", convert_extent};
