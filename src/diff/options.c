#include "diff/options.h"

#include <float.h>
#include <math.h>

#define DEFAULT_DISTANCE 0.1

static const struct pxl_metric exact = {0};

const struct pxl_diff_options pxl_exact_options = {&exact, "exact", NAN};

static const struct pxl_keyword metric_names[] = {
    {"exact", 0}, {"pixelmatch", 1}, {"oklab", 2}, {"perceptual", 3},
    {"psnr", 4},  {"ssim", 5},       {0}};

static const struct pxl_metric *const metrics[] = {
    &exact,           &pxl_metric_pixelmatch, &pxl_metric_oklab, &pxl_metric_perceptual,
    &pxl_metric_psnr, &pxl_metric_ssim};

static void convert_allowance(struct pxl_builder *b, const struct pxl_param *param,
                              const pixcl_arg *arg, void *field)
{
    (void)param;
    struct pxl_allowance allowance = {arg->number};
    const char *cursor = arg->type == PIXCL_ARG_NUMBER ? "" : pxl_arg_text(b, arg);
    if (!cursor)
        return;
    const bool read = arg->type == PIXCL_ARG_NUMBER || pxl_scan_number(&cursor, &allowance.amount);
    allowance.percent = *cursor == '%';
    const bool fits =
        allowance.percent ? allowance.amount <= 100 : allowance.amount == floor(allowance.amount);
    if (!read || cursor[allowance.percent] || !fits || allowance.amount < 0)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "expected a whole number of pixels, or a share from 0%% to 100%%");
    *(struct pxl_allowance *)field = allowance;
}

static const struct pxl_type allowance_type = {"allowance", convert_allowance};

struct given {
    int metric;
    struct pxl_diff_options options;
};

static const struct pxl_param params[] = {
    {"metric", &pxl_choice, offsetof(struct given, metric), .keywords = metric_names,
     .option = "--metric"},
    {"threshold", &pxl_number, offsetof(struct given, options.threshold), -DBL_MAX, DBL_MAX,
     .option = "--threshold"},
    {"include_aa", &pxl_boolean, offsetof(struct given, options.include_aa),
     .option = "--include-aa"},
    {"ignore", &pxl_areas, offsetof(struct given, options.ignored), -DBL_MAX, DBL_MAX,
     .option = "--ignore"},
    {"allow", &allowance_type, offsetof(struct given, options.allowance), .option = "--allow"},
    {"pictures", &pxl_boolean, offsetof(struct given, options.pictures)},
};

static void check_threshold(struct pxl_builder *b, const struct pxl_diff_options *options,
                            const char *dashes)
{
    const char *metric_name = options->metric_name;
    const double least = options->metric->least_threshold, most = options->metric->most_threshold;
    if (least == most)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%sthreshold: the metric %s takes none", dashes,
                   metric_name);
    if (options->threshold < least || options->threshold > most)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%sthreshold: %g is outside %s's limits of %g to %g",
                   dashes, options->threshold, metric_name, least, most);
    if (options->metric->score && options->allowance.amount > 0)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%sallow: with a threshold, %s's score alone decides",
                   dashes, metric_name);
}

struct pxl_diff_options pxl_diff_options_read(struct pxl_builder *b, const pixcl_arg *args,
                                              size_t arg_count)
{
    struct given given = {.options.threshold = NAN};
    pxl_bind(b, params, COUNT(params), args, arg_count, &given);
    struct pxl_diff_options options = given.options;
    options.metric = metrics[given.metric];
    options.metric_name = metric_names[given.metric].name;
    if (!isnan(options.threshold))
        check_threshold(b, &options, !pxl_failed(b) && *args->name == '-' ? "--" : "");
    else if (!options.metric->score)
        options.threshold = DEFAULT_DISTANCE;
    return options;
}
