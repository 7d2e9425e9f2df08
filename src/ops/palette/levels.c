/* A few evenly spaced levels in each channel. */
#include "ops/palette/levels.h"

#include <math.h>

#include "ops/core/op.h"
#include "ops/palette/levels.maths.h"
#include "ops/palette/reduce.h"

pxl_picture pxl_posterized(struct pxl_builder *b, pxl_picture in, int levels, unsigned channels)
{
    return pxl_map_channels(b, in, PXL_CALL(nearest_level, (float)(levels - 1)), channels);
}

struct posterize_args {
    int levels;
    enum pxl_dither dither;
    unsigned channels;
};

/* The channel is mapped as a grey picture of its own. */
static pxl_value diffused(struct pxl_builder *b, pxl_picture picture, pxl_value value,
                          const struct posterize_args *args)
{
    struct pxl_palette grays = {0};
    for (int i = 0; i < args->levels; i++) {
        const uint32_t gray = (uint32_t)lround(UINT8_MAX * (double)i / (args->levels - 1));
        pxl_palette_add(&grays, pxl_pack(gray, gray, gray, UINT8_MAX));
    }
    picture.ch[PXL_R] = picture.ch[PXL_G] = picture.ch[PXL_B] = value;
    picture.ch[PXL_A] = pxl_constant(1);
    picture.has_alpha = false;
    return pxl_with_palette(b, picture, &grays, args->dither).ch[PXL_R];
}

static pxl_picture lower_posterize(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct posterize_args *args = given;
    if (args->dither == PXL_DITHER_NONE || args->levels > PXL_MAX_COLORS)
        return pxl_posterized(b, in, args->levels, args->channels);
    in = pxl_straight(b, in);
    pxl_picture out = in;
    for (int c = PXL_R; c < pxl_channel_count(&in); c++) {
        const bool repeats =
            c > PXL_R && args->channels >> (c - 1) & 1 && pxl_same_value(in.ch[c], in.ch[c - 1]);
        if (args->channels >> c & 1)
            out.ch[c] = repeats ? out.ch[c - 1] : diffused(b, in, in.ch[c], args);
    }
    return out;
}

static const struct pxl_param posterize_params[] = {
    {"levels", &pxl_integer, offsetof(struct posterize_args, levels), .min = 2, .max = 65536,
     .initial = "4", .help = "How many each channel keeps"},
    PXL_DITHER_PARAM(struct posterize_args),
    PXL_CHANNELS_PARAM(struct posterize_args),
};

const struct pxl_op pxl_op_posterize = {
    .name = "posterize",
    .help = "Keep a few evenly spaced levels in each channel",
    .departures = PXL_DITHER_DEPARTURES " Over 256 levels are not dithered.",
    PXL_PARAMS(struct posterize_args, posterize_params),
    .lower = lower_posterize,
    PXL_STEP("-posterize", "LEVELS", .gives = {"levels"}, .example = "-dither None -posterize 4"),
};

enum map { THRESHOLD, CHECKS, O2, O3, O4, O8, H4A, H6A, H8A, H4O, H6O, H8O };

/* The pattern at which each pixel of a tile turns on. */
/* clang-format off */
static const struct tile {
    int side;
    uint8_t thresholds[64];
} tiles[] = {
    [THRESHOLD] = {1, {1}},
    [CHECKS] = {2, {1, 2,  2, 1}},
    [O2] = {2, {1, 3,  4, 2}},
    [O3] = {3, {3, 7, 4,  6, 1, 9,  2, 8, 5}},
    [O4] = {4, {1, 9, 3, 11,  13, 5, 15, 7,  4, 12, 2, 10,  16, 8, 14, 6}},
    [O8] = {8, { 1, 49, 13, 61,  4, 52, 16, 64,  33, 17, 45, 29, 36, 20, 48, 32,
                 9, 57,  5, 53, 12, 60,  8, 56,  41, 25, 37, 21, 44, 28, 40, 24,
                 3, 51, 15, 63,  2, 50, 14, 62,  35, 19, 47, 31, 34, 18, 46, 30,
                11, 59,  7, 55, 10, 58,  6, 54,  43, 27, 39, 23, 42, 26, 38, 22}},
    [H4A] = {4, {4, 2, 7, 5,  3, 1, 8, 6,  7, 5, 4, 2,  8, 6, 3, 1}},
    [H6A] = {6, {14, 13, 10,  8,  2,  3,  16, 18, 12,  7,  1,  4,  15, 17, 11,  9,  6,  5,
                  8,  2,  3, 14, 13, 10,   7,  1,  4, 16, 18, 12,   9,  6,  5, 15, 17, 11}},
    [H8A] = {8, {13,  7,  8, 14, 17, 21, 22, 18,   6,  1,  3,  9, 28, 31, 29, 23,
                  5,  2,  4, 10, 27, 32, 30, 24,  16, 12, 11, 15, 20, 26, 25, 19,
                 17, 21, 22, 18, 13,  7,  8, 14,  28, 31, 29, 23,  6,  1,  3,  9,
                 27, 32, 30, 24,  5,  2,  4, 10,  20, 26, 25, 19, 16, 12, 11, 15}},
    [H4O] = {4, {7, 13, 11, 4,  12, 16, 14, 8,  10, 15, 6, 2,  5, 9, 3, 1}},
    [H6O] = {6, { 7, 17, 27, 14,  9,  4,  21, 29, 33, 31, 18, 11,  24, 32, 36, 34, 25, 22,
                 19, 30, 35, 28, 20, 10,   8, 15, 26, 16,  6,  2,   5, 13, 23, 12,  3,  1}},
    [H8O] = {8, { 7, 21, 33, 43, 36, 19,  9,  4,  16, 27, 51, 55, 49, 29, 14, 11,
                 31, 47, 57, 61, 59, 45, 35, 23,  41, 53, 60, 64, 62, 52, 40, 38,
                 37, 44, 58, 63, 56, 46, 30, 22,  15, 28, 48, 54, 50, 26, 17, 10,
                  8, 18, 34, 42, 32, 20,  6,  2,   5, 13, 25, 39, 24, 12,  3,  1}},
};

static const struct pxl_keyword maps[] = {
    {"threshold", THRESHOLD}, {"checks", CHECKS}, {"o2x2", O2}, {"o3x3", O3}, {"o4x4", O4},
    {"o8x8", O8}, {"h4x4a", H4A}, {"h6x6a", H6A}, {"h8x8a", H8A}, {"h4x4o", H4O}, {"h6x6o", H6O},
    {"h8x8o", H8O}, {"1x1", THRESHOLD}, {"2x1", CHECKS}, {"2x2", O2}, {"3x3", O3}, {"4x4", O4},
    {"8x8", O8}, {"4x1", H4A}, {"6x1", H6A}, {"8x1", H8A}, {0}};
/* clang-format on */

struct ordered_dither_args {
    enum map map;
    struct pxl_numbers levels;
    unsigned channels;
};

static pxl_picture lower_ordered_dither(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct ordered_dither_args *args = given;
    const struct tile *tile = &tiles[args->map];
    if (args->levels.count < 1 || args->levels.count > 4) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "levels: expected from 1 to 4 numbers");
        return in;
    }
    float table[COUNT(tile->thresholds)], patterns = 0;
    for (int i = 0; i < COUNT(table); i++) {
        table[i] = tile->thresholds[i];
        patterns = PXL_MAX(patterns, table[i]);
    }
    struct pxl_call look_up = PXL_CALL(tiled_threshold, (float)tile->side);
    look_up.table = table;
    look_up.table_length = COUNT(table);
    const pxl_value threshold = pxl_point1(b, look_up, PXL_VALUES(pxl_x(b), pxl_y(b)));

    in = pxl_straight(b, in);
    pxl_picture out = in;
    for (int c = PXL_R; c < pxl_channel_count(&in); c++) {
        const int own = c < args->levels.count ? c : 0;
        const float top = (float)floor(args->levels.values[own]) - 1;
        const bool repeats = c > PXL_R && own == 0 && pxl_same_value(in.ch[c], in.ch[PXL_R]);
        out.ch[c] = repeats ? out.ch[PXL_R]
                            : pxl_point1(b, PXL_CALL(ordered_level, top, patterns),
                                         PXL_VALUES(in.ch[c], threshold));
    }
    return pxl_keep_channels(b, in, out, args->channels);
}

static void parse_ordered_dither(struct pxl_step_args *args, const char *const *words)
{
    const size_t length = strcspn(words[0], ",");
    char *map = PXL_SCRATCH(args->b, char, length + 1);
    if (map)
        pxl_step_text(args, "map", memcpy(map, words[0], length));
    if (words[0][length])
        pxl_step_text(args, "levels", words[0] + length + 1);
}

static const struct pxl_param ordered_dither_params[] = {
    {"map", &pxl_choice, offsetof(struct ordered_dither_args, map), .keywords = maps,
     .initial = "o8x8",
     .help = "The tile of thresholds: o is dispersed, and h a halftone, angled or orthogonal"},
    {"levels", &pxl_list, offsetof(struct ordered_dither_args, levels), .min = 2, .max = 65536,
     .initial = "2", .help = "How many R, G, B and A keep; any that is left out is as R"},
    PXL_CHANNELS_PARAM(struct ordered_dither_args),
};

const struct pxl_op pxl_op_ordered_dither = {
    .name = "ordered_dither",
    .help = "Keep a few levels in each channel, and mix them in a regular pattern",
    .departures = "The maps of circles and h16x16o are lacking.",
    PXL_PARAMS(struct ordered_dither_args, ordered_dither_params),
    .lower = lower_ordered_dither,
    .colors = true,
    PXL_STEP("-ordered-dither", "MAP[,LEVELS...]", .parse = parse_ordered_dither,
             .example = "-ordered-dither o4x4,3"),
};
