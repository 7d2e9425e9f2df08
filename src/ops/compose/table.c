/* Colour tables that are given as images. The table is computed at once, and the picture later. */
#include <math.h>

#include "ops/compose/table.maths.h"
#include "ops/core/quad.h"
#include "ops/core/reuse.h"
#include "ops/fx/pictures.h"
#include "ops/geometry/warp.h"

enum { DIAGONAL_ENTRIES = 4096, LARGEST_HALD_LEVEL = 16 };

struct table_args {
    const pxl_picture *source;
    enum pxl_interpolation interpolation;
    unsigned channels;
};

/* The colours from the top left corner to the bottom right. */
static const float *diagonal_of(struct pxl_builder *b, const pxl_picture *table, int entries)
{
    const float steps = (float)PXL_MAX(entries - 1, 1);
    const pxl_quad slopes = {{pxl_constant((float)(table->width - 1) / steps),
                              pxl_constant((float)(table->height - 1) / steps)}};
    pxl_quad values = pxl_multiply_add(b, pxl_all(pxl_x(b)), slopes, pxl_flat(0));
    pxl_fx_pixel_at(b, table, values.ch[0], values.ch[1], values.ch);
    return pxl_compute_now(b, values.ch, (struct pxl_layout){PXL_F32, 4},
                           pxl_rect_sized(entries, 1));
}

static pxl_picture lower_clut(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct table_args *args = given;
    const pxl_picture table = pxl_straight(b, *args->source);
    const bool smooth = args->interpolation == PXL_INTERPOLATE_BILINEAR;
    if (args->interpolation > PXL_INTERPOLATE_INTEGER)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "interpolate: a table takes Bilinear, Nearest or Integer");
    /* A diagonal that crosses both rows and columns is curved between its pixels. */
    const int last = PXL_MAX(table.width, table.height) - 1;
    const int between =
        smooth && table.width > 1 && table.height > 1 ? pxl_ceil_div(DIAGONAL_ENTRIES, last) : 1;
    const int entries = last * between + 1;
    const bool truncates = args->interpolation == PXL_INTERPOLATE_INTEGER;
    struct pxl_call call = PXL_CALL(look_up_color, entries - 1, (float)(entries - !truncates),
                                    smooth || truncates ? 0 : 0.5f, smooth);
    call.table = diagonal_of(b, &table, entries);
    call.table_length = (size_t)entries * 4;

    in = pxl_straight(b, in);
    pxl_quad out = pxl_quad_of(&in);
    pxl_point(b, call, out.ch, out.ch);
    if (pxl_is_gray(&in) && pxl_is_gray(&table))
        out.ch[PXL_G] = out.ch[PXL_B] = out.ch[PXL_R];
    if (table.has_alpha)
        return pxl_with_quad(b, pxl_with_alpha(b, in, in.ch[PXL_A]), out, args->channels);
    /* A table without alpha has only its grey to give. */
    pxl_quad by_alpha = pxl_all(in.ch[PXL_A]);
    pxl_point(b, call, by_alpha.ch, by_alpha.ch);
    out.ch[PXL_A] = by_alpha.ch[PXL_R];
    return pxl_with_quad(b, in, out, pxl_sparing_alpha(args->channels));
}

#define TABLE_PARAM(about)                                                           \
    {                                                                                \
        "source", &pxl_image, offsetof(struct table_args, source), .required = true, \
                                                                   .help = (about)   \
    }

static const struct pxl_param clut_params[] = {
    TABLE_PARAM("The table, from its top left corner for 0 to its bottom right for full scale"),
    {"interpolate", &pxl_choice, offsetof(struct table_args, interpolation),
     .keywords = pxl_interpolations, .initial = "Bilinear", .setting = "-interpolate",
     .help = "How a picture or a table is read between its pixels"},
    PXL_CHANNELS_PARAM(struct table_args),
};

const struct pxl_op pxl_op_clut = {
    .name = "clut",
    .help = "Look each value up in the same channel of a second image",
    .departures =
        "A table without alpha changes alpha only when -channel names it, and then by its red.",
    PXL_PARAMS(struct table_args, clut_params),
    .lower = lower_clut,
    .hides = true,
    PXL_STEP("-clut", .takes = PXL_TAKES_PAIR,
             .example = "-colorspace Gray -size 1x64 gradient:navy-gold -clut"),
};

static pxl_picture lower_hald_clut(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct table_args *args = given;
    const pxl_picture table = pxl_straight(b, *args->source);
    const int level = (int)lround(cbrt(table.width));
    if (level < 2 || level > LARGEST_HALD_LEVEL || level * level * level != table.width ||
        table.height != table.width)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "%dx%d is no Hald table, whose sides are the cube of a level from 2 to %d",
                   table.width, table.height, LARGEST_HALD_LEVEL);
    struct pxl_call call = PXL_CALL(look_up_cube, level * level);
    call.table = pxl_compute_now(b, table.ch, (struct pxl_layout){PXL_F32, 3}, pxl_bounds(&table));
    call.table_length = (size_t)pxl_rect_area(pxl_bounds(&table)) * 3;
    pxl_picture out = in = pxl_straight(b, in);
    pxl_point(b, call, in.ch, out.ch);
    return pxl_keep_channels(b, in, out, args->channels);
}

static const struct pxl_param hald_clut_params[] = {
    TABLE_PARAM("What hald: gave, with its colours changed"),
    PXL_CHANNELS_PARAM(struct table_args),
};

const struct pxl_op pxl_op_hald_clut = {
    .name = "hald_clut",
    .help = "Change the colours as those of a Hald table were changed",
    .departures = "The table's alpha is ignored.",
    PXL_PARAMS(struct table_args, hald_clut_params),
    .lower = lower_hald_clut,
    .hides = true,
    PXL_STEP("-hald-clut", .takes = PXL_TAKES_PAIR,
             .example = "'(' hald:4 -modulate 100,160,70 ')' -hald-clut"),
};
