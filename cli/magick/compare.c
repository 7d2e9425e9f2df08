#include <stdio.h>

#include "convert/convert.h"
#include "steps/findings.h"
#include "steps/interpreter.h"

static const struct metric {
    const char *name;
    enum pxl_distortion_metric kind;
    bool is_in_codes; /* even in the table of -verbose */
} metrics[] = {
    {"AE", PXL_DISTORTION_AE},           {"MAE", PXL_DISTORTION_MAE, true},
    {"MSE", PXL_DISTORTION_MSE, true},   {"RMSE", PXL_DISTORTION_RMSE, true},
    {"PSNR", PXL_DISTORTION_PSNR},       {"PAE", PXL_DISTORTION_PAE, true},
    {"Fuzz", PXL_DISTORTION_FUZZ, true}, {"NCC", PXL_DISTORTION_NCC},
    {"SSIM", PXL_DISTORTION_DSSIM},      {"DSSIM", PXL_DISTORTION_DSSIM},
};

struct comparison {
    const struct metric *metric;
    struct pxl_distortion found;
    int digits;
    bool is_verbose, is_gray;
    char *name; /* of the first picture */
};

/* The number in the metric's own unit, and then from 0 to 1. */
static void print_both(const struct comparison *c, double value)
{
    const double unit = c->metric->kind == PXL_DISTORTION_AE     ? c->found.area
                        : c->metric->kind == PXL_DISTORTION_PSNR ? PXL_BEST_PSNR
                                                                 : UINT16_MAX;
    fprintf(stderr, "%.*g (%.*g)", c->digits, value * unit, c->digits, value);
}

static void print_row(const struct comparison *c, const char *label, double value)
{
    fprintf(stderr, "    %s: ", label);
    if (c->metric->is_in_codes)
        print_both(c, value);
    else
        fprintf(stderr, "%.*g", c->digits, value);
    fputc('\n', stderr);
}

static void print_table(const struct comparison *c)
{
    const char *const labels[] = {c->is_gray ? "gray" : "red", "green", "blue", "alpha"};
    fprintf(stderr, "Image: %s\n  Channel distortion: %s\n", c->name, c->metric->name);
    for (int i = 0; i < c->found.count; i++)
        print_row(c, labels[c->found.each[i].channel], c->found.each[i].value);
    print_row(c, "all", c->found.all);
}

static void measure(struct pxl_script *s, struct comparison *c)
{
    const struct pxl_entry *list = pxl_script_list(s);
    pxl_script_measure(s, c->metric->kind, &c->found);
    const char *precision = pxl_setting(s, "-precision");
    c->digits = precision ? (int)strtol(precision, NULL, 10) : 6;
    c->is_verbose = pxl_setting(s, "-verbose");
    c->is_gray = pxl_is_gray(&list[0].image->picture) && pxl_is_gray(&list[1].image->picture);
    c->name = cli_format("%s", list->name);
}

static void compare(struct pxl_script *s, const struct cli *cli, void *user)
{
    (void)cli;
    struct comparison *c = user;
    struct pxl_entry *list = pxl_script_list(s);
    if (pxl_script_length(s) != 2)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT,
                   "compare needs two pictures and an output, and has %d; of a file with several, "
                   "name one, as in scan.tif[0]",
                   pxl_script_length(s));
    if (!pxl_entry_settle(s, &list[0]) || !pxl_entry_settle(s, &list[1]))
        return;
    measure(s, c);
    pxl_note_add(&s->b, &s->settings, "-metric", c->metric->name);
    pxl_script_go_on(s, (const char *[]){"-compare"}, 1);
}

static int run(const struct cli *cli)
{
    const char *name = cli_value(cli, "-metric");
    struct comparison c = {metrics};
    while (c.metric < metrics + COUNT(metrics) &&
           !pxl_same_keyword(c.metric->name, name ? name : "RMSE"))
        c.metric++;
    if (c.metric == metrics + COUNT(metrics))
        return cli_trouble("-metric %s: pixcl lacks it; try 'pixcl help compare'", name);
    const bool is_done = cli_run_script(cli, compare, &c) == EXIT_DONE;
    if (is_done && c.is_verbose)
        print_table(&c);
    else if (is_done)
        print_both(&c, c.found.all);
    free(c.name);
    return !is_done ? EXIT_TROUBLE : c.found.all > 0 ? EXIT_DIFFERENT : EXIT_DONE;
}

static const struct cli_option options[] = {
    {"-metric", "NAME",
     "One of AE, MAE, MSE, RMSE, PSNR, PAE, Fuzz, NCC, SSIM, DSSIM. Default: RMSE"},
    {"-dissimilarity-threshold", "N", "Accepted, since it counts only in a search"},
};

const struct cli_command cli_compare = {
    .name = "compare",
    .usage = "[OPTION | STEP]... INPUT INPUT OUTPUT",
    .help = "Print how far two pictures differ, and mark where, as -compare does. The exit status "
            "is 1 unless the number is 0",
    .options = options,
    .option_count = COUNT(options),
    .run = run,
    .as_magick = true,
};
