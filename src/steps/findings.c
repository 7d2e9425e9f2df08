#include "steps/findings.h"

#include <stdlib.h>

#include "ops/geometry/deskew.h"

extern const struct pxl_op pxl_op_deskew, pxl_op_highlight;

const struct pxl_keyword pxl_metrics[] = {{"AE", PXL_DISTORTION_AE},
                                          {"MAE", PXL_DISTORTION_MAE},
                                          {"MSE", PXL_DISTORTION_MSE},
                                          {"RMSE", PXL_DISTORTION_RMSE},
                                          {"PSNR", PXL_DISTORTION_PSNR},
                                          {"PAE", PXL_DISTORTION_PAE},
                                          {"Fuzz", PXL_DISTORTION_FUZZ},
                                          {"NCC", PXL_DISTORTION_NCC},
                                          {"SSIM", PXL_DISTORTION_DSSIM},
                                          {"DSSIM", PXL_DISTORTION_DSSIM},
                                          {0}};

void pxl_script_measure(struct pxl_script *s, enum pxl_distortion_metric metric,
                        struct pxl_distortion *found)
{
    struct pxl_entry *list = pxl_script_list(s);
    struct pxl_step_args args = {&s->b};
    if (pxl_setting(s, "-fuzz"))
        pxl_step_text(&args, "fuzz", pxl_setting(s, "-fuzz"));
    if (pxl_setting(s, "-channel"))
        pxl_step_text(&args, "channels", pxl_setting(s, "-channel"));
    if (pxl_entry_settle(s, &list[0]) && pxl_entry_settle(s, &list[1]))
        pxl_measure_distortion(list[0].image, list[1].image, metric, args.items, (size_t)args.count,
                               found, &s->b.error);
}

static bool is_asked_for(const struct pxl_script *s, const char *name)
{
    for (size_t i = 0; i < s->steps.word_count; i++)
        for (const char *at = s->steps.words[i]; (at = strstr(at, "%[")); at++)
            if (pxl_starts_with(at + 2, name))
                return true;
    return false;
}

static void note_number(struct pxl_script *s, struct pxl_entry *entry, const char *name,
                        double number)
{
    const char *precision = pxl_setting(s, "-precision");
    char text[48];
    pxl_format(text, sizeof text, "%.*g", precision ? (int)strtol(precision, NULL, 10) : 6,
               number + 0.0);
    pxl_note_add(&s->b, &entry->properties, name, pxl_script_copy(s, text, strlen(text)));
}

static void note_distortion(struct pxl_script *s)
{
    const char *name = pxl_setting(s, "-metric");
    int metric = PXL_DISTORTION_RMSE;
    if (name)
        pxl_choice.convert(&s->b, &(struct pxl_param){.keywords = pxl_metrics},
                           &(pixcl_arg)PIXCL_TEXT("", name), &metric);
    struct pxl_distortion found = {0};
    pxl_script_measure(s, (enum pxl_distortion_metric)metric, &found);
    note_number(s, pxl_script_list(s), "distortion", found.all);
}

static void note_angle(struct pxl_script *s, struct pxl_entry *entry,
                       const struct pxl_step_args *args)
{
    if (!pxl_entry_settle(s, entry))
        return;
    struct pxl_builder b = pxl_context_builder(s->context);
    const double angle =
        pxl_deskew_angle(&b, entry->image->picture, args->items, (size_t)args->count);
    pxl_builder_finish(&b, &s->b.error);
    note_number(s, entry, "deskew:angle", angle);
}

void pxl_script_note_findings(struct pxl_script *s, struct pxl_range range, const struct pxl_op *op,
                              const struct pxl_step_args *args)
{
    const int length = pxl_script_length(s);
    if (op == &pxl_op_highlight && length == 2 && is_asked_for(s, "distortion"))
        note_distortion(s);
    if (op == &pxl_op_deskew && is_asked_for(s, "deskew:angle"))
        for (int i = range.first; i < PXL_MIN(range.end, length); i++)
            note_angle(s, &pxl_script_list(s)[i], args);
}
