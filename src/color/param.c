/* Colours as parameters, and as pictures. */
#include "color/color.h"

#include "color/names.h"

void pxl_refuse_color(struct pxl_builder *b, pixcl_status status, const char *text)
{
    struct pxl_nearest nearest = {.word = text};
    pxl_offer_color_names(&nearest);
    if (nearest.best)
        pxl_refuse(b, status, "unknown colour '%.80s'; did you mean '%s'?", text, nearest.best);
    else
        pxl_refuse(b, status,
                   "'%.80s' is not a colour that pixcl reads, such as red, #ff880080, "
                   "rgba(255,128,0,0.5) or oklch(70%% 0.2 50)",
                   text);
}

static bool from_numbers(const double *v, size_t count, struct pxl_rgba *color)
{
    if (!v || count < 3 || count > 4)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!(v[i] >= 0 && v[i] <= 1))
            return false;
    *color = pxl_rgba_of((double[]){v[0], v[1], v[2], count == 4 ? v[3] : 1}, count == 4);
    return true;
}

static void convert_color(struct pxl_builder *b, const struct pxl_param *param,
                          const pixcl_arg *arg, void *field)
{
    (void)param;
    if (arg->type == PIXCL_ARG_TEXT && arg->pointer) {
        if (!pxl_color_parse(arg->pointer, field))
            pxl_refuse_color(b, PIXCL_ERR_ARGUMENT, arg->pointer);
    } else if (arg->type != PIXCL_ARG_NUMBERS || !from_numbers(arg->pointer, arg->count, field)) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected a colour: text, or 3 or 4 numbers from 0 to 1");
    }
}

const struct pxl_type pxl_color = {"color", convert_color};

pxl_picture pxl_filled(pxl_picture picture, struct pxl_rgba color)
{
    for (int c = PXL_R; c <= PXL_A; c++)
        picture.ch[c] = pxl_constant(color.ch[c] > 0 ? PXL_MIN(color.ch[c], 1) : 0);
    picture.has_alpha = color.has_alpha;
    picture.implies_alpha = false;
    picture.premultiplied = false;
    return picture;
}
