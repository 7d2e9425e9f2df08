/* Setting pictures in a column or a row. */
#include "ops/core/reuse.h"
#include "ops/geometry/pieces.h"
#include "params/geometry.h"

struct append_args {
    struct pxl_pictures images;
    bool across;
    enum pxl_gravity gravity;
    struct pxl_rgba background;
    int gap;
};

/* The pieces of a column or a row, whose length runs from one to the next. */
struct lineup {
    struct pxl_piece *pieces;
    int count, breadth;
    bool across;
};

static int length_of(const struct lineup *line, const pxl_picture *picture)
{
    return line->across ? picture->width : picture->height;
}

static int breadth_of(const struct lineup *line, const pxl_picture *picture)
{
    return line->across ? picture->height : picture->width;
}

/* Aligns the pictures by gravity, all at the start of the line. `pieces` is NULL after a failure.
 */
static struct lineup line_up(struct pxl_builder *b, pxl_picture in, const struct append_args *args)
{
    const int count = args->images.count + 1;
    struct lineup line = {PXL_SCRATCH(b, struct pxl_piece, count), count, 0, args->across};
    for (int i = 0; line.pieces && i < count; i++) {
        line.pieces[i].picture = i ? args->images.items[i - 1] : in;
        line.breadth = PXL_MAX(line.breadth, breadth_of(&line, &line.pieces[i].picture));
    }
    const int side = line.across ? (int)args->gravity / 3 : (int)args->gravity % 3;
    for (int i = 0; line.pieces && i < count; i++) {
        const int breadth = breadth_of(&line, &line.pieces[i].picture);
        *(line.across ? &line.pieces[i].dy : &line.pieces[i].dx) =
            (line.breadth - breadth) * side / 2;
    }
    return line;
}

/* Moves each piece to the end of the one before, plus `gaps[i]` if there are any, and returns a
 * picture of the size that they need. */
static pxl_picture spread(struct pxl_builder *b, const struct lineup *line, const int *gaps)
{
    pxl_picture canvas = line->pieces->picture;
    double end = 0;
    for (int i = 0; i < line->count; i++) {
        struct pxl_piece *piece = &line->pieces[i];
        end += gaps ? gaps[i] : 0;
        const int start = (int)PXL_CLAMP(end, -0.5 * PXL_FAR, 0.5 * PXL_FAR);
        *piece = pxl_piece_at(piece->picture, line->across ? start : piece->dx,
                              line->across ? piece->dy : start);
        end += length_of(line, &piece->picture);
        canvas.depth = PXL_MAX(canvas.depth, piece->picture.depth);
    }
    return pxl_resized(b, canvas, line->across ? end : line->breadth,
                       line->across ? line->breadth : end);
}

static pxl_picture lower_append(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct append_args *args = given;
    const struct lineup line = line_up(b, in, args);
    if (!line.pieces)
        return in;
    return pxl_assemble(b, spread(b, &line, NULL), line.pieces, line.count, args->background);
}

/* For each position across the line, the transparent pixels at a piece's start and at its end. */
struct clearance {
    int start, end;
};

static struct clearance clearance_of(const float *first, ptrdiff_t step, int length)
{
    struct clearance clear = {0};
    while (clear.start < length && first[clear.start * step] == 0)
        clear.start++;
    while (clear.end < length - 1 && first[(length - 1 - clear.end) * step] == 0)
        clear.end++;
    return clear;
}

/* Beyond its sides a piece counts as its nearest row or column, as in ImageMagick. */
static void measure(struct pxl_builder *b, const struct lineup *line, const struct pxl_piece *piece,
                    struct clearance *clearances)
{
    const pxl_picture *picture = &piece->picture;
    memset(clearances, 0, (size_t)line->breadth * sizeof *clearances);
    if (pxl_is_constant(picture->ch[PXL_A], 1) || pxl_failed(b))
        return;
    struct pxl_builder brief = {.context = b->context}; /* so that one alpha is held at a time */
    const float *alpha = pxl_compute_now(&brief, &picture->ch[PXL_A],
                                         (struct pxl_layout){PXL_F32, 1}, pxl_bounds(picture));
    const ptrdiff_t along = line->across ? 1 : picture->width,
                    aside = line->across ? picture->width : 1;
    const int offset = line->across ? piece->dy : piece->dx, last = breadth_of(line, picture) - 1;
    for (int i = 0; alpha && i < line->breadth; i++)
        clearances[i] = i > 0 && (i <= offset || i > offset + last)
                            ? clearances[i - 1]
                            : clearance_of(alpha + PXL_MAX(i - offset, 0) * aside, along,
                                           length_of(line, picture));
    pxl_builder_finish(&brief, &b->error);
}

static pxl_picture lower_smush(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct append_args *args = given;
    const struct lineup line = line_up(b, in, args);
    int *gaps = PXL_SCRATCH(b, int, line.count);
    struct clearance *both = PXL_SCRATCH(b, struct clearance, 2 * line.breadth);
    if (!both)
        return in;
    for (int i = 0; i < line.count; i++) {
        struct clearance *own = both + (i % 2 ? line.breadth : 0);
        const struct clearance *before = both + (i % 2 ? 0 : line.breadth);
        measure(b, &line, &line.pieces[i], own);
        int room = length_of(&line, &line.pieces[i].picture);
        for (int at = 0; at < line.breadth; at++)
            room = PXL_MIN(room, before[at].end + own[at].start);
        gaps[i] = i ? args->gap - room : 0;
    }
    return pxl_overlay(b, spread(b, &line, gaps), line.pieces, line.count, args->background);
}

static const struct pxl_param smush_params[] = {
    {"images", &pxl_images, offsetof(struct append_args, images), .help = "Those that follow it"},
    {"across", &pxl_boolean, offsetof(struct append_args, across), .initial = "false",
     .help = "From left to right, instead of from top to bottom"},
    PXL_GRAVITY_PARAM(struct append_args),
    PXL_BACKGROUND_PARAM(struct append_args),
    {"gap", &pxl_integer, offsetof(struct append_args, gap), .min = -PXL_MAX_SIDE,
     .max = PXL_MAX_SIDE, .initial = "0",
     .help = "Pixels between them; they overlap if it is negative"},
};

static const struct pxl_step append_steps[] = {
    {"-append", .takes = PXL_TAKES_ALL, .help = "Join all the images from top to bottom",
     .example = "'(' +clone -resize 50% ')' -gravity Center -background navy -append"},
    {"+append", .preset = PIXCL_NUMBER("across", 1), .takes = PXL_TAKES_ALL,
     .help = "Join all the images from left to right", .example = "'(' +clone -flop ')' +append"},
};

const struct pxl_op pxl_op_append = {
    .name = "append",
    .help = "Join images in a column or a row, aligned by gravity",
    .departures = "The page is reset.",
    .params = smush_params,
    .param_count = COUNT(smush_params) - 1,
    .args_size = sizeof(struct append_args),
    .lower = lower_append,
    PXL_STEPS(append_steps),
};

static const struct pxl_step smush_steps[] = {
    {"-smush", "GAP", .gives = {"gap"}, .takes = PXL_TAKES_ALL,
     .help = "Join all the images from top to bottom, with a gap between their shapes",
     .example = "'(' +clone -flip ')' -background gold -smush 8"},
    {"+smush", "GAP", .gives = {"gap"}, .preset = PIXCL_NUMBER("across", 1), .takes = PXL_TAKES_ALL,
     .help = "The same from left to right", .example = "'(' +clone -flop ')' +smush -20"},
};

const struct pxl_op pxl_op_smush = {
    .name = "smush",
    .help = "Join images over a background, as closely as their transparent margins allow",
    .departures = "The page is reset.",
    PXL_PARAMS(struct append_args, smush_params),
    .lower = lower_smush,
    PXL_STEPS(smush_steps),
};
