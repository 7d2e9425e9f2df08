#include "ops/compare/pair.h"

#include <math.h>

#include "graph/cores.h"
#include "ops/compare/pair.maths.h"

static pxl_picture extended(struct pxl_builder *b, pxl_picture picture, int width, int height)
{
    picture = pxl_straight(b, picture);
    if (picture.width == width && picture.height == height)
        return picture;
    pxl_stencil(b, &(struct pxl_tap){.weight = 1}, 1, pxl_clamped_border(pxl_bounds(&picture)),
                picture.ch, pxl_channel_count(&picture), picture.ch);
    return pxl_resized(b, picture, width, height);
}

struct pxl_pair pxl_pair_up(struct pxl_builder *b, pxl_picture first, pxl_picture second,
                            unsigned channels, double fuzz)
{
    const int width = PXL_MAX(first.width, second.width);
    const int height = PXL_MAX(first.height, second.height);
    struct pxl_pair pair = {
        {extended(b, first, width, height), extended(b, second, width, height)}};
    first = pxl_premultiplied(b, pair.sides[0]);
    second = pxl_premultiplied(b, pair.sides[1]);
    for (int c = PXL_R; c <= (first.has_alpha && second.has_alpha ? PXL_A : PXL_B); c++) {
        if (!(channels >> c & 1))
            continue;
        pxl_value found[2];
        /* ImageMagick gives each picture the fuzz, and adds their squares. */
        pxl_point(b, PXL_CALL(pair_gap, (float)(fuzz * M_SQRT2)),
                  PXL_VALUES(first.ch[c], second.ch[c]), found);
        pair.channels[pair.channel_count] = c;
        pair.gaps[pair.channel_count] = found[0];
        pair.exceeds[pair.channel_count++] = found[1];
        pair.differs = pxl_point1(b, PXL_PLAIN(pair_either), PXL_VALUES(pair.differs, found[1]));
    }
    if (pair.channel_count == 0)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the pictures do not both have the channels to compare");
    return pair;
}
