/* Pictures: four values with a size, and the state of their alpha and transfer curve.
 *
 * An operation asks for the state that it works in and leaves its result in whichever state is
 * natural, so a conversion appears only between two that disagree. A picture is a plain struct that
 * borrows its nodes from a builder or an image. Its values outside its size are undefined. */
#ifndef PXL_GRAPH_PICTURE_H
#define PXL_GRAPH_PICTURE_H

#include "graph/builder.h"
#include "graph/plan.h"

enum { PXL_R, PXL_G, PXL_B, PXL_A };

/* What a file said besides its pixels, as tags.h describes it. The graph only carries it along. */
struct pxl_metadata {
    atomic_int references; /* it is one block of memory */
};

/* How a picture's pixels have moved since they were stored, which tags that place things go by. */
enum pxl_reframing {
    PXL_SCALED = 1,
    PXL_TURNED = 2,     /* or mirrored */
    PXL_TRANSPOSED = 4, /* its rows are the stored columns */
    PXL_CUT = 8,        /* or padded */
    PXL_COVERED = 16    /* they have not moved, but may be blurred or painted over */
};

/* A type of sample that files have and pixcl does not: signed, or wider than it computes. */
struct pxl_datatype {
    enum pxl_number_kind { PXL_UNSIGNED, PXL_SIGNED, PXL_FLOATING } kind;
    int bytes;     /* 0 for none */
    int full_bits; /* of the integer that is full scale; 0 for the largest */
};

typedef struct pxl_picture {
    int width, height;
    pxl_value ch[4];
    bool has_alpha; /* without it, alpha is the constant 1 */
    /* Its inputs and operations imply these, even if their numbers left it grey or opaque. */
    bool implies_color, implies_alpha;
    bool was_flattened; /* ImageMagick would have left it alpha, and picks its filter by that */
    bool premultiplied, linear;
    bool is_calculated;           /* by arithmetic, so that its values are numbers and not codes */
    enum pxl_sample depth;        /* of the first input, and so of the output */
    struct pxl_datatype datatype; /* likewise; with one, the depth is PXL_F32 */
    struct pxl_rect page;         /* the canvas that a crop was cut from, in its own coordinates */
    bool page_is_stored;          /* it came from a file, and follows the picture as that moves */
    unsigned reframing;
    struct pxl_metadata *metadata; /* or NULL */
} pxl_picture;

static inline struct pxl_rect pxl_bounds(const pxl_picture *picture)
{
    return pxl_rect_sized(picture->width, picture->height);
}

static inline bool pxl_is_gray(const pxl_picture *picture)
{
    return pxl_same_value(picture->ch[PXL_R], picture->ch[PXL_G]) &&
           pxl_same_value(picture->ch[PXL_R], picture->ch[PXL_B]);
}

/* Whether it is one colour throughout. */
static inline bool pxl_is_flat(const pxl_picture *picture)
{
    const pxl_value *ch = picture->ch;
    return !ch[PXL_R].node && !ch[PXL_G].node && !ch[PXL_B].node && !ch[PXL_A].node;
}

/* How many of `ch` a filter must work on. */
static inline int pxl_channel_count(const pxl_picture *picture)
{
    return picture->has_alpha ? 4 : 3;
}

/* `picture` cut or padded to a size, with its page reset. The size is checked against the limits.
 */
pxl_picture pxl_resized(struct pxl_builder *b, pxl_picture picture, double width, double height);

/* The picture in a source, whose channels mean what `format` says. */
pxl_picture pxl_picture_of(struct pxl_builder *b, struct pxl_source *source, pixcl_format format);

/* A picture of floats that are numbers of `datatype`, whose largest becomes full scale. Asked for
 * floats, it gives such numbers again. */
pxl_picture pxl_with_datatype(struct pxl_builder *b, pxl_picture picture,
                              struct pxl_datatype datatype);

/* The reverse: the picture's values as those numbers. */
pxl_picture pxl_without_datatype(struct pxl_builder *b, pxl_picture picture);

/* If both hold numbers, `picture` scaled so that equal numbers are equal values in the two. */
pxl_picture pxl_in_scale_of(struct pxl_builder *b, pxl_picture picture, const pxl_picture *other);

pxl_picture pxl_straight(struct pxl_builder *b, pxl_picture picture);
pxl_picture pxl_premultiplied(struct pxl_builder *b, pxl_picture picture);

/* Each leaves the picture straight, if it changes it. */
pxl_picture pxl_linear(struct pxl_builder *b, pxl_picture picture);
pxl_picture pxl_srgb(struct pxl_builder *b, pxl_picture picture);

/* What `value` was converted from, if a later conversion may step back to that; else a constant. */
pxl_value pxl_before_conversion(pxl_value value);

/* Rec. 709 luma of the stored colour. */
pxl_value pxl_luma(struct pxl_builder *b, const pxl_picture *picture);

bool pxl_format_is_valid(pixcl_format format);
struct pxl_layout pxl_format_layout(pixcl_format format);

/* The straight format that has `layout`. */
pixcl_format pxl_layout_format(struct pxl_layout layout);

/* The smallest format that holds the picture's values with nothing rounded or clamped. */
pixcl_format pxl_exact_format(const pxl_picture *picture);

/* See pixcl_image_format(). */
pixcl_format pxl_natural_format(const pxl_picture *picture);

/* The goal of computing the whole picture in `format`. */
struct pxl_goal pxl_picture_goal(struct pxl_builder *b, pxl_picture picture, pixcl_format format);

void pxl_picture_retain(const pxl_picture *picture);
void pxl_picture_release(const pxl_picture *picture);

#endif
