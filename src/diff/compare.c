#include "diff/compare.h"

#include <math.h>
#include <stdlib.h>

#include "codecs/codec.h"
#include "codecs/source.h"
#include "color/profile.h"
#include "diff/changes.h"
#include "diff/draw.h"
#include "diff/findings.h"
#include "engine/image.h"
#include "engine/render.h"
#include "ops/files/load.h"

struct comparing {
    pixcl_context *context;
    struct pxl_builder b;
    struct pxl_diff_options options;
    pxl_picture sides[2];
    pxl_value beyond;
    struct pxl_rect overlap, canvas;
    struct pxl_source *marks; /* NULL unless pictures are wanted */
};

static bool same_size(const struct comparing *c)
{
    return pxl_rect_equal(c->overlap, c->canvas);
}

static void check_score(struct comparing *c)
{
    /* Pictures of two sizes get no score, which leaves the exact count. */
    static const struct pxl_metric count_only = {0};
    const struct pxl_metric *metric = c->options.metric;
    if (metric->score && !same_size(c))
        c->options.metric = &count_only;
    else if (pxl_rect_empty(pxl_scored_area(metric, c->overlap)))
        pxl_refuse(&c->b, PIXCL_ERR_ARGUMENT, "the metric needs %d pixels a side, not %dx%d",
                   2 * metric->spread + 1, c->overlap.x1, c->overlap.y1);
}

/* The marks start as zero, and most of their pages may never be touched. */
static struct pxl_source *new_marks(struct pxl_rect area)
{
    const struct pxl_pixels pixels = {
        calloc((size_t)area.y1, (size_t)area.x1), (size_t)area.x1, {PXL_U8, 1}, area};
    return pxl_source_own(pixels);
}

static pixcl_status tally(struct comparing *c, double loss_unit, struct pxl_findings *findings,
                          pixcl_error *err)
{
    const struct pxl_goal goal =
        pxl_findings_goal(&c->b, c->sides, &c->options, c->beyond, loss_unit);
    int64_t totals[PXL_MAX_TALLIES] = {0};
    struct pxl_sink sink = pxl_memory_sink(c->marks ? &c->marks->pixels : NULL, totals);
    /* A device that was asked for does all the work. */
    const enum pxl_device_kind device = c->context->options.device.kind;
    if (device == PXL_DEVICE_AUTO || device == PXL_DEVICE_CPU)
        pxl_skip_equal_bytes(&c->b, c->sides, c->options.metric, &sink);
    TRY(pxl_error_copy(err, &c->b.error));
    TRY(pxl_render(c->context, &goal, &sink, err));
    *findings = pxl_findings_read(&goal, totals, c->sides, loss_unit);
    return PIXCL_OK;
}

static pixcl_status examine(struct comparing *c, struct pxl_findings *findings, pixcl_error *err)
{
    if (c->options.pictures && !(c->marks = new_marks(c->overlap)))
        return pxl_out_of_memory(err);
    TRY(tally(c, 1, findings, err));
    if (findings->worst_loss > PXL_MOST_LOSS)
        TRY(tally(c, exp2(ceil(log2(findings->worst_loss))), findings, err));

    const struct pxl_rect right = {c->overlap.x1, 0, c->canvas.x1, c->overlap.y1};
    const struct pxl_rect below = {0, c->overlap.y1, c->canvas.x1, c->canvas.y1};
    findings->counted += pxl_count_compared(&c->options.ignored, right, &findings->box);
    findings->counted += pxl_count_compared(&c->options.ignored, below, &findings->box);
    return PIXCL_OK;
}

static double score_of(const struct comparing *c, double loss)
{
    const struct pxl_metric *metric = c->options.metric;
    if (!metric->score)
        return NAN;
    const int64_t scored = pxl_count_compared(
        &c->options.ignored, pxl_scored_area(metric, c->overlap), &(struct pxl_rect){0});
    return scored ? metric->score(loss / (double)scored) : NAN;
}

static bool is_different(const struct comparing *c, const pixcl_comparison *result, bool unscored)
{
    if (!same_size(c) || (unscored && !isnan(c->options.threshold)))
        return true;
    if (c->options.metric->score && !isnan(c->options.threshold))
        return result->score < c->options.threshold;
    const struct pxl_allowance allowance = c->options.allowance;
    const double count = (double)result->different_pixels;
    /* One correctly rounded division, so that a share of exactly what is allowed passes. */
    return (allowance.percent ? 100 * count / (double)result->total_pixels : count) >
           allowance.amount;
}

static void summarize(const struct comparing *c, const struct pxl_findings *findings,
                      pixcl_comparison *result)
{
    const int64_t total = pxl_rect_area(c->canvas);
    *result = (pixcl_comparison){.different_pixels = findings->counted,
                                 .antialiased_pixels = findings->excused,
                                 .total_pixels = total,
                                 .similarity = 1 - (double)findings->counted / (double)total,
                                 .score = findings->unscored ? NAN : score_of(c, findings->loss),
                                 .x = findings->box.x0,
                                 .y = findings->box.y0,
                                 .width = pxl_rect_width(findings->box),
                                 .height = pxl_rect_height(findings->box)};
    memcpy(result->max_difference, findings->largest, sizeof findings->largest);
    result->different = is_different(c, result, findings->unscored > 0);
}

static pixcl_status compare(struct comparing *c, pixcl_comparison *result, pixcl_error *err)
{
    c->overlap = pxl_rect_intersect(pxl_bounds(&c->sides[0]), pxl_bounds(&c->sides[1]));
    c->canvas = pxl_rect_union(pxl_bounds(&c->sides[0]), pxl_bounds(&c->sides[1]));
    check_score(c);
    const struct pxl_metric *metric = c->options.metric;
    if ((metric->judge && !metric->score) || pxl_tags_of(&c->sides[0])->icc.size ||
        pxl_tags_of(&c->sides[1])->icc.size)
        c->beyond = pxl_differ_beyond(&c->b, c->sides);
    pxl_match_widest_profile(&c->b, c->sides);

    struct pxl_findings findings;
    TRY(examine(c, &findings, err));
    summarize(c, &findings, result);
    if (c->marks)
        TRY(pxl_draw_changes(c->context, &c->sides[0], c->marks, c->canvas, &c->options.ignored,
                             result, err));
    return PIXCL_OK;
}

static bool is_frame(const struct pxl_tags *tags)
{
    const struct pxl_codec *codec;
    pixcl_error ignored;
    return tags->format && pxl_codec_for_extension(tags->format, &codec, &ignored) == PIXCL_OK &&
           codec->animates;
}

/* Formats count time in units of their own, and no player shows less than a millisecond. */
bool pxl_play_differently(const pxl_picture *baseline, const pxl_picture *test)
{
    const struct pxl_tags *old = pxl_tags_of(baseline), *new = pxl_tags_of(test);
    return is_frame(old) && is_frame(new) &&
           (old->timing.plays != new->timing.plays ||
            fabs(old->timing.delay - new->timing.delay) > 0.0009);
}

/* A comparison of two images, or of each page of two files. */
struct request {
    pixcl_image *images[2];
    int page_counts[2];
    struct pxl_diff_options options;
};

/* A page that one side lacks is compared with one empty pixel, and all of it counts. */
static pixcl_status compare_page(const struct request *request, int page, bool draws,
                                 pixcl_comparison *result, pixcl_error *err)
{
    pixcl_context *context = request->images[0]->context;
    struct comparing c = {context, pxl_context_builder(context), request->options};
    const bool has[2] = {page < request->page_counts[0], page < request->page_counts[1]};
    const pxl_picture empty = {.width = 1, .height = 1, .has_alpha = true, .depth = PXL_U8};
    for (int i = 0; i < 2; i++)
        c.sides[i] = !has[i] ? empty
                     : i && request->images[0] == request->images[1]
                         ? c.sides[0]
                         : pxl_load_page(&c.b, request->images[i]->picture, page);
    const bool is_retimed = PXL_MIN(request->page_counts[0], request->page_counts[1]) > 1 &&
                            pxl_play_differently(&c.sides[0], &c.sides[1]);
    c.options.pictures &= draws;
    const pixcl_status status = compare(&c, result, err);
    pxl_source_release(c.marks);
    pxl_builder_finish(&c.b, NULL);
    if (has[0] != has[1]) {
        result->different = 1;
        result->different_pixels = result->total_pixels;
    }
    result->different |= is_retimed;
    result->page = page;
    return status;
}

static void release_pictures(pixcl_comparison *result)
{
    pxl_image_release(result->mask);
    pxl_image_release(result->overlay);
}

/* The box and the pictures are of one page: the first of those that are worst. */
static void add_page(pixcl_comparison *all, pixcl_comparison page)
{
    const bool is_worse = page.different > all->different ||
                          (!all->different && !all->different_pixels && page.different_pixels);
    pixcl_comparison sum = is_worse ? page : *all;
    release_pictures(is_worse ? all : &page);
    sum.different_pixels = all->different_pixels + page.different_pixels;
    sum.antialiased_pixels = all->antialiased_pixels + page.antialiased_pixels;
    sum.total_pixels = all->total_pixels + page.total_pixels;
    sum.similarity = 1 - (double)sum.different_pixels / (double)sum.total_pixels;
    sum.score = fmin(all->score, page.score);
    for (int c = PXL_R; c <= PXL_A; c++)
        sum.max_difference[c] = fmax(all->max_difference[c], page.max_difference[c]);
    *all = sum;
}

static pixcl_status compare_pages(const struct request *request, pixcl_comparison *result,
                                  pixcl_error *err)
{
    const double start = pxl_now();
    TRY(compare_page(request, 0, true, result, err));
    for (int i = 1; i < PXL_MAX(request->page_counts[0], request->page_counts[1]); i++) {
        pixcl_comparison page = {0};
        const pixcl_status status = compare_page(request, i, !result->different, &page, err);
        add_page(result, page);
        TRY(status);
    }
    memcpy(result->page_counts, request->page_counts, sizeof result->page_counts);
    result->seconds = pxl_now() - start;
    return PIXCL_OK;
}

pixcl_status pxl_compare(pixcl_image *baseline, pixcl_image *test,
                         const struct pxl_diff_options *options, pixcl_comparison *result,
                         pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(baseline->context);
    struct request request = {{baseline, test}, {1, 1}, *options};
    for (int i = 0; i < 2; i++) {
        const pxl_picture *picture = &request.images[i]->picture;
        request.page_counts[i] = pxl_page_count(picture);
        if (pxl_tags_of(picture)->origin_pages > request.page_counts[i])
            pxl_refuse(&b, PIXCL_ERR_ARGUMENT,
                       "an image was made from only the first of a file's %d pictures; if that is "
                       "meant, choose page 0 first",
                       pxl_tags_of(picture)->origin_pages);
    }
    const pixcl_status status =
        pxl_failed(&b) ? pxl_error_copy(err, &b.error) : compare_pages(&request, result, err);
    pxl_builder_finish(&b, NULL);
    return status;
}
