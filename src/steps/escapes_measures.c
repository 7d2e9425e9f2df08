#include "steps/escapes_measures.h"

#include <math.h>

#include "codecs/tags/texts.h"
#include "ops/core/fuzz.h"
#include "ops/geometry/trim.h"

enum measure {
    MINIMUM,
    MAXIMUM,
    MEAN,
    DEVIATION,
    OPAQUE,
    MEDIAN,
    KURTOSIS,
    SKEWNESS,
    ENTROPY,
    BIT_DEPTH,
    COLORS,
    SIGNATURE,
    TYPE,
    BOX,
    CORNERS
};

static const struct pxl_keyword measures[] = {{"min", MINIMUM},
                                              {"minima", MINIMUM},
                                              {"max", MAXIMUM},
                                              {"maxima", MAXIMUM},
                                              {"mean", MEAN},
                                              {"standard-deviation", DEVIATION},
                                              {"opaque", OPAQUE},
                                              {"median", MEDIAN},
                                              {"kurtosis", KURTOSIS},
                                              {"skewness", SKEWNESS},
                                              {"entropy", ENTROPY},
                                              {"bit-depth", BIT_DEPTH},
                                              {"k", COLORS},
                                              {"colors", COLORS},
                                              {"#", SIGNATURE},
                                              {"signature", SIGNATURE},
                                              {"type", TYPE},
                                              {"@", BOX},
                                              {"bounding-box", CORNERS}};

/* These are counted where the pixels are computed, and so are quicker than a census. */
static void say_statistic(struct pxl_inquiry *q, enum measure measure)
{
    const pixcl_statistics *of = pxl_inquiry_statistics(q);
    const double count = (double)q->picture->width * q->picture->height;
    double all[] = {[MINIMUM] = INFINITY, [MAXIMUM] = -INFINITY, [MEAN] = 0, [DEVIATION] = 0};
    for (int c = 0; of && c < q->channels; c++) {
        all[MINIMUM] = fmin(all[MINIMUM], of[c].minimum);
        all[MAXIMUM] = fmax(all[MAXIMUM], of[c].maximum);
        all[MEAN] += of[c].mean / q->channels;
        all[DEVIATION] += of[c].deviation * sqrt(count / fmax(count - 1, 1)) / q->channels;
    }
    pxl_say_number(q, UINT16_MAX * all[measure]);
}

static bool is_opaque(struct pxl_inquiry *q)
{
    const pixcl_statistics *of = q->has_alpha ? pxl_inquiry_statistics(q) : NULL;
    return !of || of[q->channels - 1].minimum >= 1;
}

const char *pxl_stated_type(const struct pxl_inquiry *q)
{
    if (pxl_is_format(q, "JPEG") || pxl_is_format(q, "GIF"))
        return NULL;
    if (q->is_gray)
        return q->depth == 1 ? "Bilevel" : q->has_alpha ? "GrayscaleAlpha" : "Grayscale";
    if (q->palette_size)
        return q->has_alpha ? "PaletteAlpha" : "Palette";
    if (!pxl_is_format(q, "PNG") && !pxl_is_format(q, "TIFF"))
        return NULL;
    return q->has_alpha ? "TrueColorAlpha" : "TrueColor";
}

const char *pxl_found_type(struct pxl_inquiry *q)
{
    if (q->is_cmyk)
        return q->has_alpha ? "ColorSeparationAlpha" : "ColorSeparation";
    const struct pxl_census *census = pxl_inquiry_census(q, PXL_FEW_COLORS);
    if (census->is_gray && census->channels[0].bits == 1)
        return "Bilevel";
    if (census->is_gray)
        return q->has_alpha ? "GrayscaleAlpha" : "Grayscale";
    if (census->color_count <= 256)
        return q->has_alpha ? "PaletteAlpha" : "Palette";
    return q->has_alpha ? "TrueColorAlpha" : "TrueColor";
}

static void say_box(struct pxl_inquiry *q, enum measure measure)
{
    static const struct pxl_param param = {"fuzz", &pxl_fuzz};
    const char *setting = pxl_texts_find(q->subject.properties, "fuzz");
    double fuzz = 0;
    if (setting)
        pxl_bind(&q->b, &param, 1, &(pixcl_arg)PIXCL_TEXT("fuzz", setting), 1, &fuzz);
    const struct pxl_rect box = pxl_trim_box(&q->b, *q->picture, fuzz);
    if (measure == BOX)
        pxl_say(q, "%dx%d%+d%+d", pxl_rect_width(box), pxl_rect_height(box), box.x0, box.y0);
    else
        pxl_say(q, "%d,%d %d,%d", box.x0, box.y0, box.x1, box.y1);
}

static void say_of_census(struct pxl_inquiry *q, enum measure measure)
{
    const struct pxl_channel_census *all = &pxl_inquiry_census(q, 0)->overall;
    const double numbers[] = {[MEDIAN] = UINT16_MAX * all->median,
                              [KURTOSIS] = all->kurtosis,
                              [SKEWNESS] = all->skewness,
                              [ENTROPY] = all->entropy,
                              [BIT_DEPTH] = all->bits};
    pxl_say_number(q, numbers[measure]);
}

static void say(struct pxl_inquiry *q, enum measure measure)
{
    if (measure <= DEVIATION)
        say_statistic(q, measure);
    else if (measure == OPAQUE)
        pxl_say(q, "%s", is_opaque(q) ? "True" : "False");
    else if (measure <= BIT_DEPTH)
        say_of_census(q, measure);
    else if (measure == COLORS)
        pxl_say(q, "%zu", pxl_inquiry_census(q, PXL_ALL_COLORS)->color_count);
    else if (measure == SIGNATURE)
        pxl_say(q, "%s", pxl_inquiry_census(q, PXL_SIGNATURE)->signature);
    else if (measure == TYPE)
        pxl_say(q, "%s", pxl_found_type(q));
    else
        say_box(q, measure);
}

bool pxl_say_measure(struct pxl_inquiry *q, const char *name)
{
    for (int i = 0; strcmp(name, "K") != 0 && i < COUNT(measures); i++) {
        if (pxl_same_keyword(name, measures[i].name)) {
            say(q, measures[i].value);
            return true;
        }
    }
    return false;
}
