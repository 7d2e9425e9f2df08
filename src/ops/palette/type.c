/* ImageMagick's types of picture. */
#include "graph/tags.h"
#include "ops/core/blend.h"
#include "ops/core/reuse.h"
#include "ops/palette/levels.h"
#include "ops/palette/reduce.h"

extern const struct pxl_op pxl_op_grayscale, pxl_op_normalize;

enum kind { ANY = 0, BILEVEL = 1, GRAY = 2, PALETTE = 4, TRUE_COLOR = 8, ALPHA = 16, CUT = 32 };

struct type_args {
    int type; /* some of the above */
    enum pxl_dither dither;
};

/* An encoder would otherwise store it as grey or with a palette, if it can. */
static pxl_picture with_true_color(struct pxl_builder *b, pxl_picture picture, bool is_true)
{
    struct pxl_tags tags = *pxl_tags_of(&picture);
    struct pxl_blob earlier = tags.settings;
    tags.settings = (struct pxl_blob){0};
    for (struct pxl_item item; !pxl_failed(b) && pxl_list_next(&earlier, &item);)
        if (strcmp(item.name, "true_color") != 0)
            pxl_list_add(&tags.settings, item.name,
                         (struct pxl_blob){(uint8_t *)item.value, strlen(item.value)}, &b->error);
    if (is_true && !pxl_failed(b))
        pxl_list_add(&tags.settings, "true_color", (struct pxl_blob){(uint8_t *)"1", 1}, &b->error);
    picture = pxl_tagged(b, picture, &tags);
    pxl_blob_clear(&tags.settings);
    picture.implies_color |= is_true;
    return picture;
}

static pxl_picture lower_type(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct type_args *args = given;
    const int type = args->type;
    pxl_picture out = type == ANY || type & ALPHA ? in : pxl_without_alpha(b, in);
    if (type & ALPHA)
        out.has_alpha = out.implies_alpha = true;
    if (type & (GRAY | BILEVEL))
        out = pxl_lower(b, &pxl_op_grayscale, out, NULL, 0);
    if (type & BILEVEL) {
        out = pxl_posterized(b, pxl_lower(b, &pxl_op_normalize, out, NULL, 0), 2,
                             PXL_DEFAULT_CHANNELS);
        out.depth = PXL_U8;
        out.datatype = (struct pxl_datatype){0};
    }
    if (type & CUT)
        out = pxl_posterized(b, out, 2, 1U << PXL_A);
    if (type & PALETTE)
        out = pxl_with_few_colors(b, out, PXL_MAX_COLORS, args->dither);
    return with_true_color(b, out, type & TRUE_COLOR);
}

static const struct pxl_keyword types[] = {
    {"Bilevel", BILEVEL},
    {"Grayscale", GRAY},
    {"GrayscaleAlpha", GRAY | ALPHA},
    {"GrayscaleMatte", GRAY | ALPHA},
    {"Palette", PALETTE},
    {"PaletteAlpha", PALETTE | ALPHA},
    {"PaletteMatte", PALETTE | ALPHA},
    {"PaletteBilevelAlpha", PALETTE | ALPHA | CUT},
    {"PaletteBilevelMatte", PALETTE | ALPHA | CUT},
    {"TrueColor", TRUE_COLOR},
    {"TrueColorAlpha", TRUE_COLOR | ALPHA},
    {"TrueColorMatte", TRUE_COLOR | ALPHA},
    {"Optimize", ANY},
    {0},
};

static const struct pxl_param type_params[] = {
    {"type", &pxl_choice, offsetof(struct type_args, type), .keywords = types,
     .initial = "Optimize",
     .help = "Only the Alpha and Matte types have alpha. Bilevel stretches the greys and cuts them "
             "at a half. TrueColor is never stored as grey or with a palette, and Optimize is "
             "wherever nothing is lost"},
    PXL_DITHER_PARAM(struct type_args),
};

static const struct pxl_step type_steps[] = {
    {"-type", "TYPE", .gives = {"type"}, .example = "-type Grayscale"},
    {"-monochrome", .preset = PIXCL_TEXT("type", "Bilevel"), .help = "The same as -type Bilevel",
     .example = "-monochrome"},
};

const struct pxl_op pxl_op_as_type = {
    .name = "as_type",
    .help = "Make the picture black and white, grey, paletted or true colour",
    .departures = "It changes the picture where it stands, and not again when that is written.",
    PXL_PARAMS(struct type_args, type_params),
    .lower = lower_type,
    PXL_STEPS(type_steps),
};
