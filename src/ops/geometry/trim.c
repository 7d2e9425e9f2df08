#include "ops/geometry/trim.h"

#include <math.h>

#include "engine/render.h"
#include "ops/core/fuzz.h"
#include "ops/core/reuse.h"
#include "ops/geometry/computed.h"
#include "ops/geometry/page.h"
#include "ops/geometry/trim.maths.h"

/* 1 where a straight picture is like its pixel (x, y). */
static pxl_value like_pixel(struct pxl_builder *b, pxl_picture picture, int x, int y, double fuzz)
{
    const float *pixel = pxl_compute_now(b, picture.ch, (struct pxl_layout){PXL_F32, 4},
                                         (struct pxl_rect){x, y, x + 1, y + 1});
    struct pxl_rgba color = {0};
    if (pixel)
        memcpy(color.ch, pixel, sizeof color.ch);
    /* ImageMagick gives both colours the tolerance, and adds their squares. */
    return pxl_matches(b, picture, color, M_SQRT2 * fuzz);
}

static struct pxl_tally farthest(struct pxl_builder *b, pxl_value is_margin, pxl_value position,
                                 struct content_reach reach)
{
    return (struct pxl_tally){PXL_TALLY_MAX,
                              pxl_point1(b, (struct pxl_call){&stage_content_reach, &reach},
                                         PXL_VALUES(is_margin, position))};
}

/* The left and top margins have the colour of the top left corner, the right one that of the top
 * right, and the bottom one that of the bottom left. */
struct pxl_rect pxl_trim_box(struct pxl_builder *b, pxl_picture picture, double fuzz)
{
    picture = pxl_straight(b, pxl_in_memory(b, picture));
    const int width = picture.width, height = picture.height;
    const pxl_value first = like_pixel(b, picture, 0, 0, fuzz);
    const pxl_value right = like_pixel(b, picture, width - 1, 0, fuzz);
    const pxl_value bottom = like_pixel(b, picture, 0, height - 1, fuzz);
    const struct pxl_goal goal = {
        pxl_bounds(&picture),
        .tallies = {farthest(b, first, pxl_x(b), (struct content_reach){-1, (float)width}),
                    farthest(b, first, pxl_y(b), (struct content_reach){-1, (float)height}),
                    farthest(b, right, pxl_x(b), (struct content_reach){1, 1}),
                    farthest(b, bottom, pxl_y(b), (struct content_reach){1, 1})},
        .tally_count = 4};
    int64_t reach[4] = {0};
    if (!pxl_failed(b))
        pxl_render_into(b->context, &goal, NULL, reach, &b->error);
    const struct pxl_rect box = {width - (int)reach[0], height - (int)reach[1], (int)reach[2],
                                 (int)reach[3]};
    return pxl_rect_empty(box) ? (struct pxl_rect){width, height, width, height} : box;
}

struct trim_args {
    double fuzz;
};

static pxl_picture lower_trim(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct trim_args *args = given;
    in = pxl_in_memory(b, in);
    const struct pxl_rect box = pxl_trim_box(b, in, args->fuzz);
    if (pxl_failed(b))
        return in;
    const pxl_picture out = pxl_rect_empty(box) ? pxl_nothing_left(b, in) : pxl_cut(b, in, box);
    return pxl_on_page(out, out.page);
}

static const struct pxl_param trim_params[] = {PXL_FUZZ_PARAM(struct trim_args)};

const struct pxl_op pxl_op_trim = {
    .name = "trim",
    .help = "Cut off margins that have the corners' colours; it computes the picture at once",
    .departures = "The bottom right corner's colour plays no part.",
    PXL_PARAMS(struct trim_args, trim_params),
    .lower = lower_trim,
    PXL_STEP("-trim", .example = "-border 20 -fuzz 5% -trim +repage"),
};
