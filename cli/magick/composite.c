#include <math.h>

#include "convert/convert.h"
#include "steps/apply.h"
#include "steps/interpreter.h"

extern const struct pxl_op pxl_op_tile;

/* The options that stand for an operator and its arguments */
static const struct shorthand {
    const char *option, *compose;
} shorthands[] = {{"-blend", "Blend"}, {"-dissolve", "Dissolve"}};

static void set_operator(struct pxl_script *s, const struct cli *cli)
{
    for (const struct cli_given *given = cli->given; given < cli->given + cli->given_count; given++)
        for (const struct shorthand *h = shorthands; h < shorthands + COUNT(shorthands); h++)
            if (strcmp(given->name, h->option) == 0) {
                pxl_note_add(&s->b, &s->settings, "-compose", h->compose);
                pxl_note_add(&s->b, &s->settings, "-define compose:args", given->value);
            }
}

/* The source is the second entry. It is resized first, and its copies start at the corner. */
static void tile_source(struct pxl_script *s)
{
    const struct pxl_range source = {1, 2};
    const char *geometry = pxl_script_list(s)[1].geometry;
    pxl_script_list(s)[1].geometry = NULL;
    if (geometry && !strchr("+-", *geometry))
        pxl_script_named(s, source, "-resize", geometry);
    if (!pxl_entry_settle(s, pxl_script_list(s)))
        return;
    const pxl_picture *backdrop = &pxl_script_list(s)->image->picture;
    char size[32];
    pxl_format(size, sizeof size, "%dx%d", backdrop->width, backdrop->height);
    pxl_script_each(s, source, &pxl_op_tile,
                    &(pixcl_arg)PIXCL_TEXT("size", pxl_script_copy(s, size, strlen(size))), 1);
}

/* Adds to the backdrop's luma as far as the source is from mid grey, and scales its chroma. */
static void watermark(struct pxl_script *s, const char *text)
{
    double percents[2];
    if (pxl_script_length(s) > 2)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "-watermark takes no mask");
    if (!pxl_step_scan(&(struct pxl_step_args){&s->b}, text, percents, 2, NULL))
        return;
    char formula[200];
    pxl_format(formula, sizeof formula,
               "grey = 0.298839*u.r + 0.586811*u.g + 0.11435*u.b;"
               "v.a > 0 ? grey + (u - grey)*(%.9f) + (2*v.intensity - 1)*(%.9f) : u",
               isnan(percents[1]) ? 1 : percents[1] / 100,
               isnan(percents[0]) ? 1 : percents[0] / 100);
    static const char *const placing[] = {"(", "-clone",  "0-1", "-compose", "Src", "-composite",
                                          ")", "-delete", "1",   "-channel", "RGB"};
    pxl_script_go_on(s, placing, COUNT(placing));
    pxl_script_named(s, PXL_WHOLE_LIST, "-fx", pxl_script_copy(s, formula, strlen(formula)));
}

static void compose(struct pxl_script *s, const struct cli *cli, void *user)
{
    (void)user;
    struct pxl_entry *list = pxl_script_list(s);
    const int length = pxl_script_length(s);
    if (length < 2 || length > 3 ||
        (length == 3 && list[2].scene && list[2].name == list[1].name)) {
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT,
                   "composite needs a source, a backdrop and perhaps a mask; of a file with "
                   "several pictures, name one, as in scan.tif[0]");
        return;
    }
    pxl_script_go_on(s, (const char *[]){"-swap", "0,1"}, 2);
    set_operator(s, cli);
    if (cli_value(cli, "-tile"))
        tile_source(s);
    if (cli_value(cli, "-watermark"))
        watermark(s, cli_value(cli, "-watermark"));
    else
        pxl_script_go_on(s, (const char *[]){"-composite"}, 1);
}

static int run(const struct cli *cli)
{
    return cli_run_script(cli, compose, NULL);
}

static const struct cli_option options[] = {
    {"-dissolve", "PERCENT", "Make the source that opaque; as 40x80, the backdrop too"},
    {"-blend", "PERCENT", "Add that share of the source to the rest of the backdrop"},
    {"-watermark", "PERCENT", "Lighten and darken the backdrop by the source, that strongly"},
    {"-tile", NULL, "Repeat the source all over the backdrop"},
};

const struct cli_command cli_composite = {
    .name = "composite",
    .usage = "[OPTION | STEP]... SOURCE BACKDROP [MASK] OUTPUT",
    .help = "Put one picture on another, by -compose, -geometry and -gravity",
    .options = options,
    .option_count = COUNT(options),
    .run = run,
    .as_magick = true,
    .trouble = 1,
};
