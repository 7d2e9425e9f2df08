/* Crimmins's speckle filter. */
#include "graph/cores.h"
#include "ops/core/op.h"
#include "ops/photo/despeckle.maths.h"

struct despeckle_args {
    unsigned channels;
};

/* Values, and the stages for the form that they have. */
struct work {
    struct pxl_rect bounds;
    const struct pxl_stage *straight, *diagonal;
    pxl_value values[4];
    int count;
};

static void run_hull(struct pxl_builder *b, struct work *work, int dx, int dy, bool lowers)
{
    const struct pxl_tap line[] = {{-dx, -dy},       {0, 0},  {dx, dy},
                                   {2 * dx, 2 * dy}, {dx, 0}, {0, dy}};
    const struct hull hull = {lowers, dx > 0 ? 0 : (float)(work->bounds.x1 - 1),
                              dy > 0 ? 0 : (float)(work->bounds.y1 - 1)};
    const struct pxl_window window = dx && dy
                                         ? (struct pxl_window){{work->diagonal, &hull},
                                                               line,
                                                               COUNT(line),
                                                               PXL_VALUES(pxl_x(b), pxl_y(b)),
                                                               2}
                                         : (struct pxl_window){{work->straight, &hull}, line, 4};
    pxl_window(b, window, pxl_clamped_border(work->bounds), work->values, work->count,
               work->values);
}

static void run_hulls(struct pxl_builder *b, struct work *work)
{
    static const struct pxl_tap directions[] = {{0, 1}, {1, 0}, {1, 1}, {-1, 1}};
    for (int i = 0; i < COUNT(directions); i++) {
        const int dx = directions[i].dx, dy = directions[i].dy;
        run_hull(b, work, dx, dy, false);
        run_hull(b, work, -dx, -dy, false);
        run_hull(b, work, -dx, -dy, true);
        run_hull(b, work, dx, dy, true);
    }
}

/* Both give 16-bit codes. */

static void despeckle_any(struct pxl_builder *b, const pxl_picture *in, pxl_value *codes)
{
    struct work work = {pxl_bounds(in), &stage_hull, &stage_diagonal_hull,
                        .count = pxl_channel_count(in)};
    pxl_make_finite(b, in->ch, work.count, work.values);
    pxl_point_each(b, PXL_CALL(to_code16, in->datatype.bytes != 0), work.values, work.count,
                   work.values);
    run_hulls(b, &work);
    memcpy(codes, work.values, (size_t)work.count * sizeof *codes);
}

static void despeckle_bytes(struct pxl_builder *b, const pxl_picture *in, pxl_value *codes)
{
    struct pxl_distinct lanes = {0};
    pxl_distinct_find(&lanes, in->ch, pxl_channel_count(in));
    struct work work = {pxl_bounds(in), &stage_hull_of_bytes, &stage_diagonal_hull_of_bytes,
                        .count = pxl_ceil_div(lanes.count, 3)};
    pxl_point_each(b, PXL_PLAIN(to_three_bytes), lanes.values, work.count, work.values);
    run_hulls(b, &work);
    pxl_point_each(b, PXL_PLAIN(three_bytes_to_codes), work.values, work.count, lanes.values);
    pxl_distinct_spread(&lanes, codes);
}

/* Whether it is a channel of 8-bit pixels that have at most been moved. */
static bool is_bytes(pxl_value value)
{
    const struct pxl_node *node;
    while ((node = value.node) && (node->kind == PXL_NODE_VIEW ||
                                   (node->kind == PXL_NODE_GATHER && node->gather.only_moves)))
        value = node->inputs[value.lane];
    return node && node->kind == PXL_NODE_SOURCE && node->source->pixels.layout.sample == PXL_U8;
}

static pxl_picture lower_despeckle(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct despeckle_args *args = given;
    const int count = pxl_channel_count(&in);
    pxl_picture out = in = pxl_straight(b, in);
    bool are_bytes = true;
    for (int c = 0; c < count; c++)
        are_bytes &= is_bytes(in.ch[c]);
    (are_bytes ? despeckle_bytes : despeckle_any)(b, &in, out.ch);
    pxl_point_each(b, PXL_PLAIN(from_code16), out.ch, count, out.ch);
    return pxl_keep_channels(b, in, out, args->channels);
}

static const struct pxl_param despeckle_params[] = {
    PXL_CHANNELS_PARAM(struct despeckle_args),
};

const struct pxl_op pxl_op_despeckle = {
    .name = "despeckle",
    .help = "Wear down small specks and keep edges",
    .departures = "The edge is repeated; ImageMagick reads black beyond it, which darkens the "
                  "border. Values are first rounded to 16 bits.",
    PXL_PARAMS(struct despeckle_args, despeckle_params),
    .lower = lower_despeckle,
    PXL_STEP("-despeckle", .example = "-despeckle"),
};
