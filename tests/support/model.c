/* The primitives as graph/node.h defines them: no regions, no tiles and no fusion. */
#include "support/model.h"

#include <math.h>
#include <stdlib.h>

#include "engine/pipe.h"
#include "graph/picture.maths.h"
#include "ops/geometry/orient.maths.h"
#include "ops/geometry/warp.maths.h"
#include "ops/photo/denoise.maths.h"
#include "ops/photo/motion.maths.h"
#include "selftest/questions.maths.h"

typedef float definition(const struct term *term, int lane, int x, int y);

struct term {
    int id;
    definition *define;
    struct planes in, other;
    pxl_value values[4]; /* of `in`, and then the results */
    struct pxl_border border;
    const struct term *columns; /* the first half of a separable filter or a resampling */
    union {
        struct pxl_pixels pixels;
        struct pxl_view view;
        struct test_affine affine;
        struct pxl_separable separable;
        struct pxl_resample resample;
        struct pxl_stencil stencil;
        struct pxl_gather gather;
    };
};

/* Without a memory of recent values, a chain of filters would take exponential time. */
float model_value(struct plane plane, int x, int y)
{
    enum { SLOT_BITS = 20 };
    static struct memo {
        int key, x, y;
        float value;
    } memos[1 << SLOT_BITS];
    if (!plane.term)
        return plane.value.constant;
    const int key = 4 * plane.term->id + plane.lane;
    const uint32_t row = ((uint32_t)key * 7919u + (uint32_t)y) * 0x9e3779b1u >> (32 - SLOT_BITS);
    struct memo *memo = &memos[(row + (uint32_t)x) % COUNT(memos)];
    if (memo->key != key || memo->x != x || memo->y != y) {
        const float value = plane.term->define(plane.term, plane.lane, x, y);
        *memo = (struct memo){key, x, y, value};
    }
    return memo->value;
}

static struct term *new_term(definition *define, struct planes in)
{
    static int last_id;
    struct term *term = test_memory(1, sizeof *term);
    *term = (struct term){.id = ++last_id, .define = define, .in = in};
    for (int i = 0; i < in.count; i++)
        term->values[i] = in.at[i].value;
    return term;
}

static struct planes results(const struct term *term, int count)
{
    struct planes out = {.count = count};
    for (int i = 0; i < count; i++)
        out.at[i] = (struct plane){term, i, term->values[i]};
    return out;
}

static bool inside(struct pxl_rect rect, int x, int y)
{
    return x >= rect.x0 && x < rect.x1 && y >= rect.y0 && y < rect.y1;
}

static float source_at(const struct term *term, int lane, int x, int y)
{
    if (!inside(term->pixels.rect, x, y))
        return 0;
    const void *pixel = pxl_pixel_at(&term->pixels, x, y);
    if (term->pixels.layout.sample == PXL_U8)
        return (float)((const uint8_t *)pixel)[lane] * (1.0f / 255);
    if (term->pixels.layout.sample == PXL_U16)
        return (float)((const uint16_t *)pixel)[lane] * (1.0f / 65535);
    return ((const float *)pixel)[lane];
}

struct decoder {
    struct pxl_source source;
    struct pxl_pixels pixels;
};

struct decoding {
    struct pxl_reader reader;
    const struct pxl_pixels *pixels;
    int row;
};

static pixcl_status decode_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                                pixcl_error *err)
{
    struct decoding *decoding = (struct decoding *)reader;
    const struct pxl_pixels *pixels = decoding->pixels;
    if (count < 1 || decoding->row + count > pixels->rect.y1)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "%d rows from %d on", count, decoding->row);
    for (int i = 0; i < count; i++)
        memcpy(rows + (size_t)i * stride, pxl_pixel_at(pixels, 0, decoding->row++),
               (size_t)pixels->rect.x1 * pxl_pixel_size(pixels->layout));
    return PIXCL_OK;
}

static void close_decoding(struct pxl_reader *reader)
{
    free(reader);
}

static pixcl_status open_decoder(struct pxl_source *source, const struct pxl_port_request *request,
                                 struct pxl_port **port, pixcl_error *err)
{
    struct decoding *decoding = malloc(sizeof *decoding);
    if (!decoding)
        return pxl_out_of_memory(err);
    *decoding =
        (struct decoding){{decode_rows, close_decoding}, &((struct decoder *)source)->pixels, 0};
    return pxl_open_pipe(source, &decoding->reader, request, port, err);
}

static pixcl_status open_held(struct pxl_source *source, const struct pxl_port_request *request,
                              struct pxl_port **port, pixcl_error *err)
{
    return pxl_open_held(&source->pixels, request, port, err);
}

struct planes model_source(struct pxl_builder *b, struct pxl_pixels pixels, bool streamed)
{
    /* Its first reference is never given up, so it needs no destructor. */
    struct decoder *decoder = test_memory(1, sizeof *decoder);
    *decoder = (struct decoder){{.references = 1, .pixels = pixels, .open = open_held}, pixels};
    if (streamed) {
        decoder->source.pixels.data = NULL;
        decoder->source.coding.speed = PXL_CODING_SPEED;
        decoder->source.open = open_decoder;
    }
    struct term *term = new_term(source_at, (struct planes){0});
    term->pixels = pixels;
    pxl_read_source(b, &decoder->source, term->values);
    return results(term, pixels.layout.channels);
}

static float position_at(const struct term *term, int lane, int x, int y)
{
    (void)term;
    return (float)(lane ? y : x);
}

struct planes model_position(struct pxl_builder *b)
{
    struct term *term = new_term(position_at, (struct planes){0});
    term->values[0] = pxl_x(b);
    term->values[1] = pxl_y(b);
    return results(term, 2);
}

static float view_at(const struct term *term, int lane, int x, int y)
{
    return inside(term->view.clip, x, y)
               ? model_value(term->in.at[lane], x + term->view.dx, y + term->view.dy)
               : 0;
}

struct planes model_move(struct pxl_builder *b, int dx, int dy, struct planes in)
{
    struct term *term = new_term(view_at, in);
    term->view = (struct pxl_view){-dx, -dy, PXL_EVERYWHERE};
    pxl_move(b, dx, dy, term->values, in.count, term->values);
    return results(term, in.count);
}

struct planes model_clip(struct pxl_builder *b, struct pxl_rect rect, struct planes in)
{
    struct term *term = new_term(view_at, in);
    term->view.clip = rect;
    pxl_clip(b, rect, term->values, in.count, term->values);
    return results(term, in.count);
}

static float affine_at(const struct term *term, int lane, int x, int y)
{
    return fmaf(model_value(term->in.at[lane], x, y), term->affine.scale, term->affine.offset);
}

struct planes model_affine(struct pxl_builder *b, float scale, float offset, struct planes in)
{
    struct term *term = new_term(affine_at, in);
    term->affine = (struct test_affine){scale, offset};
    pxl_point_each(b, PXL_CALL(test_affine, scale, offset), term->values, in.count, term->values);
    return results(term, in.count);
}

static float curve_at(const struct term *term, int lane, int x, int y)
{
    return pxl_encode_srgb(model_value(term->in.at[lane], x, y));
}

struct planes model_curve(struct pxl_builder *b, struct planes in)
{
    struct term *term = new_term(curve_at, in);
    pxl_point_each(b, PXL_PLAIN(to_srgb), term->values, in.count, term->values);
    return results(term, in.count);
}

static float difference_at(const struct term *term, int lane, int x, int y)
{
    return fabsf(model_value(term->in.at[lane], x, y) -
                 model_value(term->other.at[lane % term->other.count], x, y));
}

struct planes model_difference(struct pxl_builder *b, struct planes in, struct planes other)
{
    struct term *term = new_term(difference_at, in);
    term->other = other;
    pxl_value pairs[2 * 4] = {{0}};
    for (int i = 0; i < in.count; i++) {
        pairs[2 * i] = in.at[i].value;
        pairs[2 * i + 1] = other.at[i % other.count].value;
    }
    pxl_point_each(b, PXL_PLAIN(test_difference), pairs, in.count, term->values);
    return results(term, in.count);
}

static float premultiplied_at(const struct term *term, int lane, int x, int y)
{
    return model_value(term->in.at[lane], x, y) * model_value(term->in.at[3], x, y);
}

struct planes model_premultiply(struct pxl_builder *b, struct planes in)
{
    struct term *term = new_term(premultiplied_at, in);
    pxl_point(b, PXL_PLAIN(premultiply), term->values, term->values);
    return results(term, 3);
}

static int beyond_edge(enum pxl_edge edge, int v, int low, int high)
{
    if (edge == PXL_EDGE_OPEN)
        return v;
    while (edge == PXL_EDGE_MIRROR && high - low > 1 && (v < low || v >= high))
        v = v < low ? low + (low - v) : (high - 1) - (v - (high - 1));
    if (edge == PXL_EDGE_FOLD && (v < low || v >= high))
        v = v < low ? low + (low - v) : (high - 1) - (v - high);
    return PXL_CLAMP(v, low, high - 1);
}

static float raw_tap(const struct term *term, int lane, int x, int y)
{
    const struct pxl_rect domain = term->border.domain;
    return model_value(term->in.at[lane], beyond_edge(term->border.x, x, domain.x0, domain.x1),
                       beyond_edge(term->border.y, y, domain.y0, domain.y1));
}

float made_finite(float value)
{
    return isnan(value) || fabsf(value) <= 1e-30f ? 0 : fminf(fmaxf(value, -1e30f), 1e30f);
}

static float tap(const struct term *term, int lane, int x, int y)
{
    return made_finite(raw_tap(term, lane, x, y));
}

static float column(const struct term *term, int lane, int x, int y)
{
    return model_value((struct plane){.term = term->columns, .lane = lane}, x, y);
}

static float axis_tap(const struct term *term, int lane, int x, int y, bool across, int k)
{
    const struct pxl_axis *axis = across ? &term->separable.x : &term->separable.y;
    const int offset = axis->first + k * axis->step;
    return across ? column(term, lane, x + offset, y) : tap(term, lane, x, y + offset);
}

static bool is_paired(const struct pxl_axis *axis)
{
    if (axis->step != 1 || axis->taps % 2 == 0 || axis->taps < 3 || axis->taps > 25)
        return false;
    for (int k = 0; k < axis->taps; k++)
        if (axis->weights[k] != axis->weights[axis->taps - 1 - k])
            return false;
    return true;
}

static float sum_pairs(const struct term *term, int lane, int x, int y, bool across)
{
    const struct pxl_axis *axis = across ? &term->separable.x : &term->separable.y;
    float sum = -0.0f; /* which leaves the first product as it is */
    for (int k = 0, mirror = axis->taps - 1; k <= mirror; k++, mirror--) {
        float value = axis_tap(term, lane, x, y, across, k);
        if (k < mirror)
            value += axis_tap(term, lane, x, y, across, mirror);
        sum = fmaf(axis->weights[k], value, sum);
    }
    return sum;
}

static float fold_axis(const struct term *term, int lane, int x, int y, bool across)
{
    const struct pxl_axis *axis = across ? &term->separable.x : &term->separable.y;
    const enum pxl_fold fold = term->separable.fold;
    if (fold == PXL_FOLD_SUM && is_paired(axis))
        return sum_pairs(term, lane, x, y, across);
    float result = fold == PXL_FOLD_SUM ? 0 : fold == PXL_FOLD_MIN ? INFINITY : -INFINITY;
    for (int k = 0; k < axis->taps; k++) {
        const float value = axis_tap(term, lane, x, y, across, k);
        result = fold == PXL_FOLD_SUM   ? fmaf(axis->weights[k], value, result)
                 : fold == PXL_FOLD_MIN ? fminf(result, value)
                                        : fmaxf(result, value);
    }
    return result;
}

static float sum_run(const struct term *term, int lane, int x, int y, bool across)
{
    const struct pxl_runs *runs = across ? &term->resample.x : &term->resample.y;
    const int run = PXL_CLAMP((across ? x : y) - runs->origin, 0, runs->length - 1);
    float sum = 0;
    for (int k = 0; k < runs->taps; k++) {
        const int at = runs->starts[run] + k;
        sum = fmaf(runs->weights[run * runs->taps + k],
                   across ? column(term, lane, at, y) : tap(term, lane, x, at), sum);
    }
    return sum;
}

static float separable_at(const struct term *term, int lane, int x, int y)
{
    return fold_axis(term, lane, x, y, term->columns != NULL);
}

static float resampled_at(const struct term *term, int lane, int x, int y)
{
    return sum_run(term, lane, x, y, term->columns != NULL);
}

struct planes model_separable(struct pxl_builder *b, struct pxl_separable filter,
                              struct pxl_border border, struct planes in)
{
    struct term *columns = new_term(separable_at, in), *term = new_term(separable_at, in);
    columns->separable = term->separable = filter;
    columns->border = border;
    term->columns = columns;
    pxl_separable(b, filter, border, term->values, in.count, term->values);
    return results(term, in.count);
}

struct planes model_resample(struct pxl_builder *b, struct pxl_resample filter,
                             struct pxl_border border, struct planes in)
{
    struct term *columns = new_term(resampled_at, in), *term = new_term(resampled_at, in);
    columns->resample = term->resample = filter;
    columns->border = border;
    term->columns = columns;
    pxl_resample(b, filter, border, term->values, in.count, term->values);
    return results(term, in.count);
}

static float stencil_at(const struct term *term, int lane, int x, int y)
{
    float sum = 0;
    for (int k = 0; k < term->stencil.tap_count; k++) {
        const struct pxl_tap *at = &term->stencil.taps[k];
        sum = fmaf(at->weight, tap(term, lane, x + at->dx, y + at->dy), sum);
    }
    return sum;
}

static bool comes_before(struct pxl_tap a, struct pxl_tap b)
{
    return a.dx != b.dx ? a.dx < b.dx : a.dy != b.dy ? a.dy < b.dy : a.weight < b.weight;
}

static const struct pxl_tap *in_order(const struct pxl_tap *taps, int count)
{
    struct pxl_tap *sorted = test_memory((size_t)count, sizeof *sorted);
    for (int i = 0; i < count; i++) {
        int at = i;
        for (; at > 0 && comes_before(taps[i], sorted[at - 1]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = taps[i];
    }
    return sorted;
}

struct planes model_stencil(struct pxl_builder *b, const struct pxl_tap *taps, int tap_count,
                            struct pxl_border border, struct planes in)
{
    struct term *term = new_term(stencil_at, in);
    term->stencil = (struct pxl_stencil){.taps = in_order(taps, tap_count), .tap_count = tap_count};
    term->border = border;
    pxl_stencil(b, taps, tap_count, border, term->values, in.count, term->values);
    return results(term, in.count);
}

static int by_value(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float median_at(const struct term *term, int lane, int x, int y)
{
    const struct pxl_rect window = term->stencil.extent;
    float values[49];
    int count = 0;
    for (int dy = window.y0; dy < window.y1; dy++)
        for (int dx = window.x0; dx < window.x1; dx++)
            values[count++] = tap(term, lane, x + dx, y + dy);
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[count / 2];
}

struct planes model_median(struct pxl_builder *b, struct pxl_rect window, struct pxl_border border,
                           struct planes in)
{
    struct term *term = new_term(median_at, in);
    term->stencil.extent = window;
    term->border = border;
    pxl_median(b, window, border, term->values, in.count, term->values);
    return results(term, in.count);
}

static const struct shrink_detail window_params = {.share = 0.75f, .limit = 0.5f};

static float window_at(const struct term *term, int lane, int x, int y)
{
    float in[3], out;
    for (int k = 0; k < 3; k++)
        in[k] = raw_tap(term, lane, x + term->stencil.taps[k].dx, y + term->stencil.taps[k].dy);
    shrink_detail_pixel(in, &out, &window_params, NULL);
    return out;
}

struct planes model_window(struct pxl_builder *b, const struct pxl_tap taps[3],
                           struct pxl_border border, struct planes in)
{
    struct term *term = new_term(window_at, in);
    term->stencil.taps = taps;
    term->border = border;
    const struct pxl_window window = {{&stage_shrink_detail, &window_params}, taps, 3};
    pxl_window(b, window, border, term->values, in.count, term->values);
    return results(term, in.count);
}

static float turned_at(const struct term *term, int lane, int x, int y)
{
    const struct pxl_gather *g = &term->gather;
    return (g->only_moves ? raw_tap : tap)(term, lane, g->xx * x + g->xy * y + g->x0,
                                           g->yx * x + g->yy * y + g->y0);
}

struct planes model_turn(struct pxl_builder *b, struct pxl_gather gather, struct pxl_rect domain,
                         struct planes in)
{
    struct term *term = new_term(turned_at, in);
    term->gather = gather;
    term->border = pxl_clamped_border(domain);
    gather.samples = 1;
    gather.map = PXL_CALL(orient_map, .xx = gather.xx, .xy = gather.xy, .x0 = gather.x0,
                          .yx = gather.yx, .yy = gather.yy, .y0 = gather.y0);
    pxl_gather(b, gather, PXL_VALUES(pxl_x(b), pxl_y(b)), domain, term->values, in.count,
               term->values);
    return results(term, in.count);
}

static const struct arc_sample arc_params = {
    .centre_x = 3, .centre_y = 2, .last_angle = 3, .step = 0.13f};

static float scattered_at(const struct term *term, int lane, int x, int y)
{
    const struct pxl_rect domain = term->border.domain;
    float in[5], mapped[3], sum = 0;
    for (int i = 0; i < 4; i++)
        in[1 + i] = model_value(term->other.at[i], x, y);
    for (int k = 0; k < term->gather.samples; k++) {
        in[0] = (float)k;
        arc_sample_pixel(in, mapped, &arc_params, NULL);
        if (mapped[2] == 0)
            break;
        const int from_x = (int)fmin(fmax(floorf(mapped[0]), domain.x0), domain.x1);
        const int from_y = (int)fmin(fmax(floorf(mapped[1]), domain.y0), domain.y1);
        sum = fmaf(mapped[2], tap(term, lane, from_x, from_y), sum);
    }
    return sum;
}

struct planes model_scatter(struct pxl_builder *b, int samples, struct planes controls,
                            struct pxl_rect domain, struct planes in)
{
    struct term *term = new_term(scattered_at, in);
    term->other = controls;
    term->border = pxl_clamped_border(domain);
    term->gather = (struct pxl_gather){
        .map = {&stage_arc_sample, &arc_params}, .samples = samples, .margin = PXL_FAR};
    const struct plane *at = controls.at;
    pxl_gather(b, term->gather, PXL_VALUES(at[0].value, at[1].value, at[2].value, at[3].value),
               domain, term->values, in.count, term->values);
    return results(term, in.count);
}

/* Catmull-Rom, with no weights beyond some columns and rows. */
static const struct grid_sample grid = {
    {-9, 300}, {-30, 40}, {3, -5, 0, 2}, {-1, 5, -8, 4}, .lead = 1};

static float square_at(const struct term *term, int lane, int x, int y)
{
    const struct near_picture limits = {grid.x, grid.y};
    const float in[] = {0, 1, model_value(term->other.at[0], x, y),
                        model_value(term->other.at[1], x, y)};
    const int side = term->gather.side;
    float mapped[20], sum = 0;
    if (side == 2)
        linear_square_pixel(in, mapped, &limits, NULL);
    else
        grid_square_pixel(in, mapped, &grid, NULL);
    const int left = (int)fmin(fmax(mapped[0], -1e6), 1e6),
              top = (int)fmin(fmax(mapped[1], -1e6), 1e6);
    for (int k = 0; k < side * side; k++)
        sum = fmaf(mapped[2 + k], tap(term, lane, left + k % side, top + k / side), sum);
    return sum;
}

struct planes model_square(struct pxl_builder *b, int side, struct planes position,
                           struct pxl_rect domain, struct planes in)
{
    struct term *term = new_term(square_at, in);
    term->other = position;
    term->border = pxl_clamped_border(domain);
    const struct pxl_call limits = PXL_CALL(near_picture, grid.x, grid.y);
    const struct pxl_call map = side == 2 ? (struct pxl_call){&stage_linear_square, limits.params}
                                          : (struct pxl_call){&stage_grid_square, &grid};
    term->gather.side = side;
    pxl_value controls[] = {{0}, position.at[0].value, position.at[1].value},
              sums[4 + PXL_MOST_TOTALS];
    controls[0] = pxl_point1(b, limits, controls + 1);
    pxl_gather(b, (struct pxl_gather){map, 1, side, .margin = PXL_FAR}, controls, domain,
               term->values, in.count, sums);
    memcpy(term->values, sums, (size_t)in.count * sizeof *sums);
    return results(term, in.count);
}
