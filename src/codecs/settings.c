#include "codecs/settings.h"

#include <string.h>

static void convert_switch(struct pxl_builder *b, const struct pxl_param *param,
                           const pixcl_arg *arg, void *field)
{
    const char *text = arg->type == PIXCL_ARG_TEXT && arg->pointer ? arg->pointer : "";
    bool is_on = pxl_same_keyword(text, "on") || pxl_same_keyword(text, "yes");
    if (!is_on && !pxl_same_keyword(text, "off") && !pxl_same_keyword(text, "no"))
        pxl_boolean.convert(b, param, arg, &is_on);
    *(enum pxl_switch *)field = is_on ? PXL_ON : PXL_OFF;
}

static void convert_quality(struct pxl_builder *b, const struct pxl_param *param,
                            const pixcl_arg *arg, void *field)
{
    const char *rest = arg->type == PIXCL_ARG_TEXT ? arg->pointer : NULL;
    double number;
    const bool is_percent = rest && pxl_scan_number(&rest, &number) && strcmp(rest, "%") == 0;
    pxl_integer.convert(b, param, is_percent ? &(pixcl_arg)PIXCL_NUMBER(arg->name, number) : arg,
                        field);
}

const struct pxl_type pxl_switch = {"boolean", convert_switch};
const struct pxl_type pxl_quality = {"integer", convert_quality};
