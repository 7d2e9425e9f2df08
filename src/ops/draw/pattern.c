/* Pictures that repeat: named patterns, any picture as a tile, and the Hald table of colours. */
#include "ops/core/op.h"
#include "ops/draw/canvas.h"
#include "ops/draw/pattern.maths.h"
#include "ops/fe/kinds.h"

/* Parallel lines: the pixels where (across * x + down * y) % period is from `first` on, and below
 * first + thickness. */
struct lines {
    int across, down, period, first, thickness;
};

/* X(name, width, height, and up to two sets of black lines on white) */
#define HATCHES(X)                                           \
    X(gray0, 32, 32, {0, 0, 1, 0, 1})                        \
    X(gray25, 32, 32, {0, 1, 2, 0, 1}, {1, 0, 2, 1, 1})      \
    X(gray50, 32, 32, {1, 1, 2, 0, 1})                       \
    X(gray100, 32, 32, {0})                                  \
    X(horizontal, 8, 4, {0, 1, 4, 0, 1})                     \
    X(horizontal2, 8, 8, {0, 1, 2, 0, 1})                    \
    X(horizontal3, 9, 9, {0, 1, 3, 2, 1})                    \
    X(vertical, 8, 8, {1, 0, 4, 3, 1})                       \
    X(vertical2, 8, 8, {1, 0, 2, 0, 1})                      \
    X(vertical3, 9, 9, {1, 0, 3, 2, 1})                      \
    X(left30, 8, 4, {1, -2, 8, 0, 2})                        \
    X(left45, 8, 8, {1, -1, 8, 0, 1})                        \
    X(right30, 8, 4, {1, 2, 8, 6, 2})                        \
    X(right45, 8, 8, {1, 1, 8, 7, 1})                        \
    X(crosshatch, 8, 4, {0, 1, 4, 0, 1}, {1, 0, 4, 3, 1})    \
    X(crosshatch30, 8, 4, {1, -2, 8, 7, 2}, {1, 2, 8, 7, 2}) \
    X(crosshatch45, 8, 8, {1, -1, 8, 0, 1}, {1, 1, 8, 4, 1}) \
    X(hs_horizontal, 8, 8, {0, 1, 8, 3, 1})                  \
    X(hs_vertical, 8, 8, {1, 0, 8, 3, 1})                    \
    X(hs_cross, 8, 8, {0, 1, 8, 3, 1}, {1, 0, 8, 3, 1})      \
    X(hs_fdiagonal, 8, 8, {1, -1, 8, 0, 1})                  \
    X(hs_bdiagonal, 8, 8, {1, 1, 8, 7, 1})                   \
    X(hs_diagcross, 8, 8, {1, -1, 8, 0, 1}, {1, 1, 8, 7, 1})

#define AS_NUMBER(name, ...) PATTERN_##name,
#define AS_KEYWORD(name, ...) {#name, PATTERN_##name},
#define AS_TILE(name, width, height, ...) {width, height, {__VA_ARGS__}},

enum pattern { CHECKERBOARD, BRICKS, GRAY75, HATCHES(AS_NUMBER) };

static const struct pxl_keyword patterns[] = {
    {"checkerboard", CHECKERBOARD}, {"bricks", BRICKS}, {"gray75", GRAY75}, HATCHES(AS_KEYWORD){0}};

enum { WIDEST_TILE = 32 };

static const struct tile {
    int width, height;
    struct lines lines[2];
} tiles[] = {{30, 30}, {16, 16}, {32, 32}, HATCHES(AS_TILE)};

struct pattern_args {
    enum pattern pattern;
    int level;
    struct pxl_geometry size;
};

static bool is_on(struct lines lines, int x, int y)
{
    return lines.period && pxl_floor_mod(lines.across * x + lines.down * y - lines.first,
                                         lines.period) < lines.thickness;
}

static float shade_at(enum pattern pattern, int x, int y)
{
    const struct lines *lines = tiles[pattern].lines;
    if (pattern == CHECKERBOARD)
        return (x < 15) == (y < 15) ? 0.6f : 0.4f;
    const bool is_black = pattern == BRICKS   ? y % 8 == 7 || x == (y < 8 ? 15 : 7)
                          : pattern == GRAY75 ? x % 2 == 0 && y % 2 == 0
                                              : is_on(lines[0], x, y) || is_on(lines[1], x, y);
    return is_black ? 0 : 1;
}

/* Without a size, one tile's. */
static pxl_picture canvas_for(struct pxl_builder *b, const struct pxl_geometry *size, int width,
                              int height)
{
    const struct pxl_geometry one = {width, height, .has_size = true};
    return pxl_canvas(b, size->has_size ? size : &one, PXL_U8);
}

static pxl_picture lower_pattern(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct pattern_args *args = given;
    const struct tile *tile = &tiles[args->pattern];
    const int count = tile->width * tile->height;
    float shades[WIDEST_TILE * WIDEST_TILE];
    for (int i = 0; i < count; i++)
        shades[i] = shade_at(args->pattern, i % tile->width, i / tile->width);
    const struct repeat_table size = {(float)tile->width, (float)tile->height};
    in = canvas_for(b, &args->size, tile->width, tile->height);
    in.ch[PXL_R] = in.ch[PXL_G] = in.ch[PXL_B] =
        pxl_point1(b, (struct pxl_call){&stage_repeat_table, &size, shades, (size_t)count},
                   PXL_VALUES(pxl_x(b), pxl_y(b)));
    return in;
}

static pxl_picture lower_tile(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct pattern_args *args = given;
    const pxl_picture canvas = canvas_for(b, &args->size, in.width, in.height);
    const struct pxl_layer layer = {in, pxl_bounds(&in)};
    return pxl_resized(b, pxl_fe_tiled(b, layer, layer.extent, pxl_bounds(&canvas)).picture,
                       canvas.width, canvas.height);
}

static pxl_picture lower_hald(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const int level = ((const struct pattern_args *)given)->level, side = level * level * level;
    in = pxl_canvas(b, &(struct pxl_geometry){side, side, .has_size = true}, PXL_U16);
    pxl_point(b, PXL_CALL(hald_color, (float)level), PXL_VALUES(pxl_x(b), pxl_y(b)), in.ch);
    return in;
}

#define SIZE_PARAM \
    PXL_SIZE_PARAM(struct pattern_args, NULL, "WxH in pixels; without it, one tile's")

static const struct pxl_param pattern_params[] = {
    {"pattern", &pxl_choice, offsetof(struct pattern_args, pattern), .keywords = patterns,
     .initial = "checkerboard", .help = "What to repeat"},
    SIZE_PARAM,
};

const struct pxl_op pxl_op_pattern = {
    .name = "pattern",
    .help = "Replace the image with a new one of a grey pattern",
    .departures = "The other greys, and figures such as hexagons and fish scales, are lacking.",
    PXL_PARAMS(struct pattern_args, pattern_params),
    .lower = lower_pattern,
    PXL_STEP("pattern:", "NAME", .gives = {"pattern"}, .help = "An input of a grey pattern",
             .example = "-size 120x90 pattern:checkerboard -gravity Center -composite"),
};

static const struct pxl_param tile_params[] = {SIZE_PARAM};

const struct pxl_op pxl_op_tile = {
    .name = "tile",
    .help = "Repeat the image from its top left corner, to fill a size",
    PXL_PARAMS(struct pattern_args, tile_params),
    .lower = lower_tile,
};

static const struct pxl_param hald_params[] = {
    {"level", &pxl_integer, offsetof(struct pattern_args, level), .min = 2, .max = 64,
     .initial = "8",
     .help = "Its square is the number of steps in a channel, and its cube the side in pixels"},
};

const struct pxl_op pxl_op_hald = {
    .name = "hald",
    .help = "Replace the image with the Hald colour table that changes nothing, of 16 bits",
    PXL_PARAMS(struct pattern_args, hald_params),
    .lower = lower_hald,
    PXL_STEP("hald:", "[LEVEL]", .gives = {"level"},
             .help = "An input of every colour, as a Hald table",
             .example = "hald:4 -gravity Center -composite"),
};
