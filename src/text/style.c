#include "text/style.h"

#include <math.h>

#include "ops/core/op.h"

enum { USUAL_DPI = 72, HIGHEST_DPI = 65535 };

struct pxl_font_size pxl_style_size(struct pxl_builder *b, const struct pxl_text_style *style)
{
    double dpi[2] = {USUAL_DPI, USUAL_DPI};
    if (style->density && pxl_step_scan(&(struct pxl_step_args){b}, style->density, dpi, 2, NULL) &&
        isnan(dpi[1]))
        dpi[1] = dpi[0];
    for (int i = 0; i < 2; i++) {
        if (!(dpi[i] >= 0 && dpi[i] <= HIGHEST_DPI))
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the density is outside the limits of 0 to %d",
                       HIGHEST_DPI);
        dpi[i] = pxl_failed(b) || dpi[i] < 1 ? USUAL_DPI : dpi[i];
    }
    return (struct pxl_font_size){style->pointsize > 0 ? style->pointsize : PXL_USUAL_POINTSIZE,
                                  (int)dpi[0], (int)dpi[1], style->antialias};
}

static void convert_gravity(struct pxl_builder *b, const struct pxl_param *param,
                            const pixcl_arg *arg, void *field)
{
    const char *text = pxl_arg_text(b, arg);
    if (text && (pxl_same_keyword(text, "None") || pxl_same_keyword(text, "Forget")))
        *(int *)field = PXL_NO_GRAVITY;
    else
        pxl_choice.convert(b, param, arg, field);
}

static void convert_weight(struct pxl_builder *b, const struct pxl_param *param,
                           const pixcl_arg *arg, void *field)
{
    static const struct pxl_keyword names[] = {{"Thin", 100},
                                               {"ExtraLight", 200},
                                               {"UltraLight", 200},
                                               {"Light", 300},
                                               {"Lighter", 300},
                                               {"Normal", 400},
                                               {"Regular", 400},
                                               {"Medium", 500},
                                               {"DemiBold", 600},
                                               {"SemiBold", 600},
                                               {"Bold", 700},
                                               {"Bolder", 800},
                                               {"ExtraBold", 800},
                                               {"UltraBold", 800},
                                               {"Heavy", 900},
                                               {"Black", 900},
                                               {0}};
    const char *text = arg->type == PIXCL_ARG_TEXT ? arg->pointer : NULL;
    if (text && !pxl_scan_number(&text, &(double){0}))
        pxl_choice.convert(b, &(struct pxl_param){.keywords = names}, arg, field);
    else
        pxl_integer.convert(b, param, arg, field);
}

const struct pxl_type pxl_text_gravity = {"choice", convert_gravity};
const struct pxl_type pxl_font_weight = {"text", convert_weight};

const struct pxl_keyword pxl_slants[] = {{"Normal", PXL_ROMAN},
                                         {"Italic", PXL_ITALIC},
                                         {"Oblique", PXL_OBLIQUE},
                                         {"Any", PXL_ROMAN},
                                         {0}};
