/* The picture that ImageMagick's `compare` draws. */
#include "ops/compare/pair.h"
#include "ops/core/blend.h"
#include "ops/core/fuzz.h"
#include "ops/core/op.h"
#include "ops/core/quad.h"

struct highlight_args {
    const pxl_picture *source;
    struct pxl_rgba highlight, lowlight, background;
    enum pxl_blend mode;
    double fuzz;
    unsigned channels;
};

static pxl_picture lower_highlight(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct highlight_args *args = given;
    const struct pxl_pair pair =
        pxl_pair_up(b, in, args->source ? *args->source : in, args->channels, args->fuzz);
    pxl_picture backdrop = pair.sides[0];
    if (backdrop.width > in.width || backdrop.height > in.height) {
        pxl_clip(b, pxl_bounds(&in), backdrop.ch, 4, backdrop.ch);
        backdrop.has_alpha = true;
    }
    if (backdrop.has_alpha)
        backdrop = pxl_without_alpha(b, pxl_over_color(b, backdrop, args->background));

    const pxl_picture high = pxl_filled(backdrop, args->highlight);
    pxl_picture marks = pxl_filled(backdrop, args->lowlight);
    marks.has_alpha |= high.has_alpha;
    marks =
        pxl_with_quad(b, marks, pxl_where(b, pair.differs, pxl_quad_of(&high), pxl_quad_of(&marks)),
                      PXL_DEFAULT_CHANNELS);
    return args->mode == PXL_BLEND_SRC ? marks : pxl_blend(b, args->mode, marks, backdrop);
}

static const struct pxl_keyword modes[] = {
    {"Over", PXL_BLEND_OVER}, {"SrcOver", PXL_BLEND_OVER},      {"Src", PXL_BLEND_SRC},
    {"Copy", PXL_BLEND_SRC},  {"Multiply", PXL_BLEND_MULTIPLY}, {0},
};

static const struct pxl_param highlight_params[] = {
    {"source", &pxl_image, offsetof(struct highlight_args, source),
     .help = "The image to compare with; without one nothing differs"},
    {"highlight", &pxl_color, offsetof(struct highlight_args, highlight), .initial = "#f1001ecc",
     .setting = "-highlight-color", .help = "The colour of pixels that differ"},
    {"lowlight", &pxl_color, offsetof(struct highlight_args, lowlight), .initial = "#ffffffcc",
     .setting = "-lowlight-color", .help = "The colour of pixels that match"},
    {"compose", &pxl_choice, offsetof(struct highlight_args, mode), .keywords = modes,
     .initial = "Over", .setting = "-compose", .help = "How those are put on the picture"},
    PXL_FUZZ_PARAM(struct highlight_args),
    PXL_BACKGROUND_PARAM(struct highlight_args),
    PXL_CHANNELS_PARAM(struct highlight_args),
};

const struct pxl_op pxl_op_highlight = {
    .name = "highlight",
    .help = "Mark where another image differs from this one",
    .departures = "The marks keep their colour on a grey picture, and a grey picture is compared "
                  "with all the channels of a coloured one. It composes only by Over, Src and "
                  "Multiply.",
    PXL_PARAMS(struct highlight_args, highlight_params),
    .lower = lower_highlight,
    .colors = true,
    .hides = true,
    PXL_STEP("-compare", NULL, .takes = PXL_TAKES_PAIR,
             .help = "Mark where the second of two images differs from the first",
             .example = "'(' +clone -blur 0x2 ')' -fuzz 5% -compare"),
};
