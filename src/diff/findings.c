#include "diff/findings.h"

#include "diff/findings.maths.h"
#include "diff/stored.h"

/* The tallies. Those from EXCUSED on are left out when nothing could be in them. */
enum {
    COUNTED,
    LARGEST,
    BOX = LARGEST + 4,
    EXCUSED = BOX + 4,
    LOSS,
    WORST_LOSS = LOSS + 3,
    UNSCORED,
    TALLY_COUNT
};

/* In 16-bit code values: a few units in the last place of a float. */
#define DEPTH_SLACK 0.02f

struct pxl_source *pxl_unchanged_source(const pxl_picture *picture)
{
    const struct pxl_node *node = picture->ch[PXL_R].node;
    if (!node || node->kind != PXL_NODE_SOURCE)
        return NULL;
    for (int c = PXL_G; c <= PXL_A; c++)
        if (picture->ch[c].node != node && !pxl_is_constant(picture->ch[c], 1))
            return NULL;
    return node->source;
}

/* A computed picture is compared as it would be saved, so that it equals its own file. */
static pxl_picture as_saved(struct pxl_builder *b, pxl_picture picture)
{
    picture = pxl_straight(b, picture);
    const struct pxl_source *source = pxl_unchanged_source(&picture);
    const float full = picture.depth == PXL_U8 ? 255 : 65535;
    if (picture.depth != PXL_F32 && (!source || source->pixels.layout.sample != picture.depth))
        pxl_point_each(b, PXL_CALL(diff_round, full, 1 / full), picture.ch, 4, picture.ch);
    return picture;
}

static void apply_mask(struct pxl_builder *b, pxl_value compared, pxl_value *values, int count)
{
    for (int i = 0; compared.node && i < count; i++)
        if (!pxl_is_constant(values[i], 0))
            values[i] = pxl_point1(b, PXL_PLAIN(diff_masked), PXL_VALUES(values[i], compared));
}

static bool has_floats(const pxl_picture sides[2])
{
    return sides[0].depth == PXL_F32 || sides[1].depth == PXL_F32;
}

/* Wide integers are the numbers that they hold, unless both sides have 16 bits or fewer, of one
 * type. */
static void to_numbers(struct pxl_builder *b, pxl_picture sides[2])
{
    const bool alike = memcmp(&sides[0].datatype, &sides[1].datatype, sizeof sides->datatype) == 0;
    if (sides[0].depth == sides[1].depth && (sides->datatype.bytes > 2 || !alike))
        for (int i = 0; i < 2; i++)
            sides[i] = pxl_without_datatype(b, sides[i]);
}

static void compare_floats(struct pxl_builder *b, struct pxl_metric_input *pair,
                           pxl_value values[TALLY_COUNT])
{
    const bool both = pair->sides[0].depth == pair->sides[1].depth;
    to_numbers(b, pair->sides);
    pxl_value channels[8], found[6];
    pxl_both_channels(pair, channels);
    pxl_point(b, PXL_CALL(diff_floats, both ? -1 : DEPTH_SLACK / 65535), channels, found);
    memcpy(&values[COUNTED], found, 5 * sizeof *found);
    values[UNSCORED] = found[5];
}

static pxl_value either(struct pxl_builder *b, pxl_value one, pxl_value other)
{
    return other.node ? pxl_point1(b, PXL_PLAIN(diff_either), PXL_VALUES(one, other)) : one;
}

pxl_value pxl_differ_beyond(struct pxl_builder *b, const pxl_picture sides[2])
{
    pxl_value found = pxl_constant(0);
    if (!has_floats(sides))
        return found;
    pxl_picture both[2] = {pxl_straight(b, sides[0]), pxl_straight(b, sides[1])};
    to_numbers(b, both);
    for (int c = PXL_R; c <= PXL_A; c++)
        found =
            pxl_point1(b, PXL_PLAIN(diff_beyond), PXL_VALUES(both[0].ch[c], both[1].ch[c], found));
    return found;
}

/* Sets every tally's value but the box's, with the whole loss in its first digit. */
static void judge(struct pxl_builder *b, struct pxl_metric_input *pair,
                  const struct pxl_metric *metric, pxl_value stored_differs, pxl_value beyond,
                  pxl_value values[TALLY_COUNT])
{
    pxl_value channels[8];
    pxl_both_channels(pair, channels);
    if (has_floats(pair->sides))
        compare_floats(b, pair, values);
    else
        pxl_point(b, PXL_CALL(diff_samples, DEPTH_SLACK), channels, &values[COUNTED]);
    values[COUNTED] = either(b, values[COUNTED], stored_differs);

    /* A score takes floats as they are, and the other metrics as they look. */
    for (pxl_picture *side = pair->sides; side < pair->sides + 2; side++)
        if (side->depth == PXL_F32)
            pxl_point_each(b, metric->score ? PXL_PLAIN(diff_scorable) : PXL_PLAIN(diff_saturate),
                           side->ch, 4, side->ch);
    struct pxl_judgement pixel = {.counted = values[COUNTED]};
    if (metric->judge)
        metric->judge(b, pair, &pixel);
    values[COUNTED] = either(b, pixel.counted, beyond);
    values[EXCUSED] = pixel.excused;
    pxl_clip(b, pxl_scored_area(metric, pair->area), &pixel.loss, 1, &values[LOSS]);
    if (has_floats(pair->sides))
        values[WORST_LOSS] = pxl_point1(b, PXL_PLAIN(diff_magnitude), &values[LOSS]);
    if (!metric->score)
        values[UNSCORED] = pxl_constant(0);
}

struct pxl_goal pxl_findings_goal(struct pxl_builder *b, const pxl_picture sides[2],
                                  const struct pxl_diff_options *options, pxl_value beyond,
                                  double loss_unit)
{
    struct pxl_metric_input pair = {
        {as_saved(b, sides[0]), as_saved(b, sides[1])},
        pxl_rect_intersect(pxl_bounds(&sides[0]), pxl_bounds(&sides[1])),
        options->threshold,
        options->include_aa};
    pxl_value values[TALLY_COUNT] = {{0}};
    judge(b, &pair, options->metric, pxl_stored_difference(b, sides), beyond, values);
    apply_mask(b, pxl_compared_mask(b, &options->ignored), values, TALLY_COUNT);
    pxl_point(b, PXL_CALL(diff_box, (float)pair.area.x1, (float)pair.area.y1),
              PXL_VALUES(values[COUNTED], pxl_x(b), pxl_y(b)), &values[BOX]);
    pxl_point(b, PXL_CALL(diff_digits, (float)(DIFF_LOSS_UNITS / loss_unit)), &values[LOSS],
              &values[LOSS]);

    struct pxl_goal goal = {.area = pair.area, .tally_count = TALLY_COUNT};
    while (goal.tally_count > EXCUSED && pxl_is_constant(values[goal.tally_count - 1], 0))
        goal.tally_count--;
    for (int i = 0; i < goal.tally_count; i++)
        goal.tallies[i] = (struct pxl_tally){
            (i >= LARGEST && i < EXCUSED) || i == WORST_LOSS ? PXL_TALLY_MAX : PXL_TALLY_SUM,
            values[i]};
    if (options->pictures) {
        goal.layout = (struct pxl_layout){PXL_U8, 1};
        goal.channels[0] =
            pxl_point1(b, PXL_PLAIN(diff_mark), PXL_VALUES(values[COUNTED], values[EXCUSED]));
    }
    return goal;
}

static double from_leading_bits(int64_t tally)
{
    return pxl_from_bits((uint32_t)tally << DIFF_DROPPED_BITS);
}

struct pxl_findings pxl_findings_read(const struct pxl_goal *goal, const int64_t *totals,
                                      const pxl_picture sides[2], double loss_unit)
{
    struct pxl_findings findings = {.counted = totals[COUNTED],
                                    .excused = totals[EXCUSED],
                                    .unscored = totals[UNSCORED],
                                    .worst_loss = from_leading_bits(totals[WORST_LOSS])};
    if (findings.counted)
        findings.box = (struct pxl_rect){goal->area.x1 - (int)totals[BOX],
                                         goal->area.y1 - (int)totals[BOX + 1], (int)totals[BOX + 2],
                                         (int)totals[BOX + 3]};
    for (int c = PXL_R; c <= PXL_A; c++)
        findings.largest[c] = has_floats(sides) ? 255 * from_leading_bits(totals[LARGEST + c])
                                                : (double)totals[LARGEST + c] / 257;
    for (int digit = WORST_LOSS - 1; digit >= LOSS; digit--)
        findings.loss = findings.loss / DIFF_DIGIT_BASE + (double)totals[digit];
    findings.loss *= loss_unit / DIFF_LOSS_UNITS;
    return findings;
}
