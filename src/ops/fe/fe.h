/* What the filter primitives of W3C Filter Effects share. Each is a kind, which src/svg strings
 * into filters, and an operation that applies it alone. */
#ifndef PXL_OPS_FE_FE_H
#define PXL_OPS_FE_FE_H

#include "graph/cores.h"
#include "ops/core/op.h"

/* The product of two such numbers is still a float. */
#define PXL_FE_LARGEST 1e18

/* A primitive's result. It is transparent outside `extent`, whatever its values hold there, so it
 * is clipped only by a reader that looks further. Inside, it is as pxl_fe_clamped() leaves it.
 *
 * Colour stays straight, and constant, for as long as it can: a flood that is cut out and blurred
 * is one varying value and not four, and changes its colour space for nothing. */
struct pxl_layer {
    pxl_picture picture;
    struct pxl_rect extent;
};

#define PXL_TRANSPARENT ((struct pxl_layer){.picture = {.has_alpha = true}})

struct pxl_fe_input {
    struct pxl_layer layer;       /* in the primitive's colour space */
    struct pxl_layer unconverted; /* for a primitive that gives the same in either */
};

struct pxl_box {
    double x, y, width, height;
};

struct pxl_xy {
    double x, y;
};

extern const struct pxl_type pxl_xy;  /* struct pxl_xy, from two numbers or one for both */
extern const struct pxl_type pxl_box; /* struct pxl_box with a positive size, from X,Y,W,H */

/* Where and how a primitive works. Everything is in pixels. */
struct pxl_fe_place {
    struct pxl_rect region; /* of the whole filter */
    struct pxl_rect job;    /* as large as the input and the output */
    struct pxl_box subregion;
    struct pxl_rect area; /* the part of both that can reach the output */
    struct pxl_rect tile; /* the first input's subregion */
    struct pxl_box unit;  /* the square from (0, 0) to (1, 1) in primitive units */
    double scale;         /* the length of a user unit */
    int input_count;
    enum pxl_sample depth;
    bool linear;
    bool lenient; /* a document's mistakes have defined results, where a caller's are refused */
};

struct pxl_fe {
    const struct pxl_op *op;
    int inputs; /* or PXL_FE_ANY */
    /* What it reads of an input to give place->area. Without this, it reads that area. */
    struct pxl_rect (*reach)(const struct pxl_fe_place *place, const void *args, int input);
    /* The result need be right only within place->area, which is not empty. */
    struct pxl_layer (*lower)(struct pxl_builder *b, const struct pxl_fe_place *place,
                              const struct pxl_fe_input *in, const void *args);
};

enum { PXL_FE_ANY = -1 };

/* Refuses a result that is out of all proportion to the job. Returns whether all is well. */
bool pxl_fe_check_extent(struct pxl_builder *b, const struct pxl_fe_place *place,
                         struct pxl_rect extent);

struct pxl_rect pxl_fe_reach(const struct pxl_fe *kind, const struct pxl_fe_place *place,
                             const void *args, int input);
struct pxl_layer pxl_fe_lower(struct pxl_builder *b, const struct pxl_fe *kind,
                              const struct pxl_fe_place *place, const struct pxl_fe_input *in,
                              const void *args);

/* Geometry */

/* A whole number of pixels, limited to where positions are exact. */
int pxl_fe_pixels(double whole);

/* The pixels that `box` touches. */
struct pxl_rect pxl_box_pixels(struct pxl_box box);

static inline struct pxl_box pxl_box_of(struct pxl_rect r)
{
    return (struct pxl_box){r.x0, r.y0, pxl_rect_width(r), pxl_rect_height(r)};
}

/* Lengths in primitive units, as pixels. */
static inline struct pxl_xy pxl_fe_lengths(const struct pxl_fe_place *place, double x, double y)
{
    return (struct pxl_xy){x * place->unit.width, y * place->unit.height};
}

/* Layers */

struct pxl_layer pxl_layer_of(struct pxl_builder *b, pxl_picture picture);

/* The part `canvas` of a layer, in the transfer curve and with the metadata of `like`. */
pxl_picture pxl_layer_picture(struct pxl_builder *b, struct pxl_layer layer, struct pxl_rect canvas,
                              pxl_picture like);

struct pxl_layer pxl_layer_in_space(struct pxl_builder *b, struct pxl_layer layer, bool linear);

/* Values that are right all over `area`. */
pxl_picture pxl_layer_over(struct pxl_builder *b, struct pxl_layer layer, struct pxl_rect area);

/* If the picture has one colour, makes it straight and returns true: only its alpha needs work. */
bool pxl_fe_is_tint(struct pxl_builder *b, pxl_picture *picture);

/* Readies a picture for a filter that mixes its pixels, and returns the first channel to filter. */
int pxl_fe_prepare_mix(struct pxl_builder *b, pxl_picture *picture);

/* Straight colour that is black wherever alpha is zero. */
pxl_picture pxl_fe_bare(struct pxl_builder *b, pxl_picture picture);

/* Within 0..1, with premultiplied colour no more than alpha. The colour of floats may be data, and
 * keeps its range. */
pxl_picture pxl_fe_clamped(struct pxl_builder *b, pxl_picture picture);

/* `value` times `factor`, within 0..1. */
pxl_value pxl_fe_product(struct pxl_builder *b, pxl_value value, pxl_value factor);

/* Primitives as operations */

/* The first member of every primitive's arguments. Only the operation reads it. */
struct pxl_fe_common {
    int linear;
    struct pxl_box subregion, tile;
    const pxl_picture *in2;
    struct pxl_pictures images;
};

extern const struct pxl_keyword pxl_fe_color_spaces[];

pxl_picture pxl_fe_apply(struct pxl_builder *b, const struct pxl_fe *kind, pxl_picture in,
                         const struct pxl_fe_common *args);

/* clang-format off */
#define PXL_FE_COMMON_PARAMS                                                                   \
    {"color_space", &pxl_choice, offsetof(struct pxl_fe_common, linear),                       \
     .keywords = pxl_fe_color_spaces, .initial = "linearRGB",                                  \
     .help = "The space to work in, as color-interpolation-filters"},                          \
    {"subregion", &pxl_box, offsetof(struct pxl_fe_common, subregion),                         \
     .help = "X,Y,W,H, outside which the result is transparent; by default the whole image"}

#define PXL_FE_IN2_PARAM(text) \
    {"in2", &pxl_image, offsetof(struct pxl_fe_common, in2), .required = true, .help = (text)}

/* A parameter of any size that has the name of its field. */
#define PXL_FE_PARAM(args, field, type, default_text, text)                                    \
    {#field, &(type), offsetof(args, field), .min = -PXL_FE_LARGEST, .max = PXL_FE_LARGEST,    \
     .initial = (default_text), .help = (text)}

#define PXL_FE_CHOICE(args, field, words, default_text, text)                                  \
    {#field, &pxl_choice, offsetof(args, field), .keywords = (words),                          \
     .initial = (default_text), .help = (text)}

/* Defines pxl_fe_NAME and pxl_op_fe_NAME from NAME_params and lower_NAME(). */
#define PXL_DEFINE_FE(NAME, args, input_count, reach, text)                                    \
    static pxl_picture apply_##NAME(struct pxl_builder *b, pxl_picture in, const void *given)  \
    {                                                                                          \
        return pxl_fe_apply(b, &pxl_fe_##NAME, in, given);                                     \
    }                                                                                          \
    const struct pxl_op pxl_op_fe_##NAME = {                                                   \
        .name = "fe_" #NAME, .help = (text), PXL_PARAMS(args, NAME##_params),                  \
        .lower = apply_##NAME, .hides = true};                                                 \
    const struct pxl_fe pxl_fe_##NAME = {&pxl_op_fe_##NAME, input_count, reach, lower_##NAME}
/* clang-format on */

struct pxl_fe_traits {
    bool colors;     /* it can give a grey picture colour */
    bool uncovers;   /* it can make an opaque one transparent */
    bool needs_srgb; /* its numbers are colours, which would mean others in another profile */
};

struct pxl_fe_traits pxl_fe_traits_of(const struct pxl_fe *kind, const void *args);

#endif
