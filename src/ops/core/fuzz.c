#include "ops/core/fuzz.h"

#include <math.h>

#include "graph/tags.h"
#include "ops/core/fuzz.maths.h"

enum { FULL_SCALE = 65535 };

static void convert_fuzz(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                         void *field)
{
    (void)param;
    double fuzz = arg->type == PIXCL_ARG_NUMBER ? arg->number / FULL_SCALE : NAN;
    if (arg->type == PIXCL_ARG_TEXT && arg->pointer) {
        const char *cursor = pxl_skip_spaces(arg->pointer);
        const bool found = pxl_scan_number(&cursor, &fuzz), percent = *cursor == '%';
        fuzz = found && !*pxl_skip_spaces(cursor + percent) ? fuzz / (percent ? 100 : FULL_SCALE)
                                                            : NAN;
    }
    if (!(fuzz >= 0))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected a percentage, or a number from 0 to %d",
                   FULL_SCALE);
    *(double *)field = fmin(fuzz, FULL_SCALE);
}

const struct pxl_type pxl_fuzz = {"text", convert_fuzz};

double pxl_fuzz_for_named(const pxl_picture *picture, struct pxl_rgba color, double fuzz)
{
    if (!pxl_tags_of(picture)->icc.size || picture->depth > PXL_U16)
        return fuzz;
    const double levels = picture->depth == PXL_U8 ? UINT8_MAX : UINT16_MAX;
    double squares = 0;
    for (int c = PXL_R; c <= PXL_B; c++) {
        const double error = color.ch[c] - round(color.ch[c] * levels) / levels;
        squares += error * error;
    }
    return fmax(fuzz, sqrt(squares / 3) + 0.01 / levels);
}

pxl_value pxl_matches(struct pxl_builder *b, pxl_picture picture, struct pxl_rgba color,
                      double fuzz)
{
    /* Rounding must not part equal colours, but one 16-bit code value in one channel does. */
    const double distance = fmax(fuzz, 0.5 / FULL_SCALE);
    const float *ch = color.ch;
    picture = pxl_straight(b, picture);
    return pxl_point1(b,
                      PXL_CALL(fuzzy_match, ch[PXL_R], ch[PXL_G], ch[PXL_B], ch[PXL_A],
                               (float)(distance * distance)),
                      picture.ch);
}
