/* Palettes that are chosen for a picture, or given. */
#include "engine/image.h"
#include "ops/core/blend.h"
#include "ops/core/reuse.h"
#include "ops/files/load.h"
#include "ops/palette/reduce.h"
#include "ops/photo/statistics.h"

extern const struct pxl_op pxl_op_pattern;

struct colors_args {
    int count;
    enum pxl_dither dither;
};

/* One colour needs no palette, and so is not rounded. Scripts print it as the picture's average. */
static pxl_picture averaged(struct pxl_builder *b, pxl_picture in)
{
    pixcl_statistics *statistics = PXL_SCRATCH(b, pixcl_statistics, 4);
    if (!statistics || pxl_take_statistics(b->context, &in, statistics, &b->error) != PIXCL_OK)
        return in;
    const bool is_gray = pxl_format_layout(pxl_natural_format(&in)).channels < 3;
    for (int c = PXL_R; c <= PXL_B; c++)
        in.ch[c] = pxl_constant((float)statistics[is_gray ? 0 : c].mean);
    return in;
}

static pxl_picture lower_colors(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct colors_args *args = given;
    if (args->count == 1 && !in.has_alpha && !in.linear)
        return averaged(b, in);
    return pxl_with_few_colors(b, in, args->count, args->dither);
}

static const struct pxl_param colors_params[] = {
    {"count", &pxl_integer, offsetof(struct colors_args, count), .min = 1, .max = PXL_MAX_COLORS,
     .initial = "256", .help = "The most colours that are left"},
    PXL_DITHER_PARAM(struct colors_args),
};

const struct pxl_op pxl_op_colors = {
    .name = "colors",
    .help = "Reduce to a few colours of 8 bits. A picture that has no more than that keeps them",
    .departures = "The colours are chosen by k-means, and so differ. " PXL_DITHER_DEPARTURES,
    PXL_PARAMS(struct colors_args, colors_params),
    .lower = lower_colors,
    PXL_STEP("-colors", "COUNT", .gives = {"count"}, .example = "-colors 8"),
};

struct remap_args {
    const pxl_picture *palette;
    enum pxl_dither dither;
};

/* Each of red, green and blue has six levels. */
static void add_web_colors(struct pxl_palette *palette)
{
    enum { LEVELS = 6, STEP = 51 };
    for (uint32_t i = 0; i < LEVELS * LEVELS * LEVELS; i++)
        pxl_palette_add(palette, pxl_pack(i / LEVELS / LEVELS * STEP, i / LEVELS % LEVELS * STEP,
                                          i % LEVELS * STEP, UINT8_MAX));
}

static pxl_picture lower_remap(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct remap_args *args = given;
    struct pxl_palette palette = {0};
    const bool maps_alpha = in.has_alpha && args->palette && args->palette->has_alpha;
    if (args->palette)
        pxl_collect_colors(b, maps_alpha ? *args->palette : pxl_without_alpha(b, *args->palette),
                           &palette);
    else
        add_web_colors(&palette);
    if (maps_alpha)
        return pxl_with_palette(b, in, &palette, args->dither);
    pxl_picture out = pxl_with_palette(b, pxl_without_alpha(b, in), &palette, args->dither);
    out.ch[PXL_A] = in.ch[PXL_A];
    out.has_alpha = in.has_alpha;
    return out;
}

static pxl_picture named_picture(struct pxl_builder *b, const char *name)
{
    static const char prefix[] = "pattern:";
    if (!pxl_starts_with(name, prefix))
        return pxl_load_path(b, name);
    return PXL_LOWER(b, pxl_op_pattern, ((pxl_picture){1, 1, .depth = PXL_U8}),
                     PIXCL_TEXT("pattern", name + strlen(prefix)));
}

static void release(void *image)
{
    pxl_image_release(image);
}

static void parse_remap(struct pxl_step_args *args, const char *const *words)
{
    if (pxl_same_keyword(words[0], "netscape:"))
        return;
    struct pxl_builder b = pxl_context_builder(args->b->context);
    pixcl_image *image;
    if (!pxl_image_finish(b.context, &b, named_picture(&b, words[0]), &image, &args->b->error) &&
        pxl_hold(args->b, release, image))
        args->items[args->count++] = (pixcl_arg)PIXCL_IMAGE("palette", image);
}

static const struct pxl_param remap_params[] = {
    {"palette", &pxl_image, offsetof(struct remap_args, palette),
     .help = "A picture of up to 256 colours; by default the web's 216"},
    PXL_DITHER_PARAM(struct remap_args),
};

static const struct pxl_step remap_steps[] = {
    {"-remap", "FILE|pattern:NAME|netscape:", .parse = parse_remap,
     .example = "-remap pattern:gray50"},
    {"-map", "FILE", .parse = parse_remap, .help = "The same as -remap",
     .example = "-map netscape:"},
};

const struct pxl_op pxl_op_remap = {
    .name = "remap",
    .help = "Use only the colours of another picture. Alpha changes only if both have it",
    .departures = PXL_DITHER_DEPARTURES,
    PXL_PARAMS(struct remap_args, remap_params),
    .lower = lower_remap,
    .colors = true,
    PXL_STEPS(remap_steps),
};
