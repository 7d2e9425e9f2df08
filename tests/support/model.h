/* A second, naive meaning for graphs. Each function adds a primitive to a real graph, and also
 * remembers its definition, from which model_value() works out one pixel at a time. */
#ifndef TESTS_SUPPORT_MODEL_H
#define TESTS_SUPPORT_MODEL_H

#include "graph/cores.h"
#include "graph/plan.h"
#include "support/support.h"

struct plane {
    const struct term *term; /* NULL for a constant */
    int lane;
    pxl_value value;
};

struct planes {
    int count;
    struct plane at[4];
};

/* A builder that takes any size. */
#define MODEL_BUILDER ((struct pxl_builder){.max_pixels = INT64_MAX})

float model_value(struct plane plane, int x, int y);

/* What pxl_make_finite() makes of a value. */
float made_finite(float value);

/* Random samples, in rows that are padded and no more aligned than they must be. */
struct pxl_pixels random_pixels(struct pxl_layout layout, struct pxl_rect rect, uint64_t *seed);

/* If `streamed`, the pixels come row by row, as from a decoder. */
struct planes model_source(struct pxl_builder *b, struct pxl_pixels pixels, bool streamed);

static inline struct plane model_constant(float constant)
{
    return (struct plane){.value = pxl_constant(constant)};
}

struct planes model_position(struct pxl_builder *b);
struct planes model_move(struct pxl_builder *b, int dx, int dy, struct planes in);
struct planes model_clip(struct pxl_builder *b, struct pxl_rect rect, struct planes in);

/* Stages: a cheap one, a dear one, one of two inputs, and one of four inputs and three outputs. */
struct planes model_affine(struct pxl_builder *b, float scale, float offset, struct planes in);
struct planes model_curve(struct pxl_builder *b, struct planes in);
struct planes model_difference(struct pxl_builder *b, struct planes in, struct planes other);
struct planes model_premultiply(struct pxl_builder *b, struct planes in);

/* The filters' arrays must outlive the planes. */
struct planes model_separable(struct pxl_builder *b, struct pxl_separable filter,
                              struct pxl_border border, struct planes in);
struct planes model_resample(struct pxl_builder *b, struct pxl_resample filter,
                             struct pxl_border border, struct planes in);
struct planes model_stencil(struct pxl_builder *b, const struct pxl_tap *taps, int tap_count,
                            struct pxl_border border, struct planes in);
struct planes model_median(struct pxl_builder *b, struct pxl_rect window, struct pxl_border border,
                           struct planes in);
struct planes model_window(struct pxl_builder *b, const struct pxl_tap taps[3],
                           struct pxl_border border, struct planes in);

/* A gather of the one pixel that the affine map in `gather` names. */
struct planes model_turn(struct pxl_builder *b, struct pxl_gather gather, struct pxl_rect domain,
                         struct planes in);

/* A gather of up to `samples` pixels. The controls are x, y, the step in angle and the weight. */
struct planes model_scatter(struct pxl_builder *b, int samples, struct planes controls,
                            struct pxl_rect domain, struct planes in);

/* A gather of a square of 2 or 4 pixels a side, around the x and y of `position`. */
struct planes model_square(struct pxl_builder *b, int side, struct planes position,
                           struct pxl_rect domain, struct planes in);

/* Random filters. The runs' starts advance by `scale` on average. */
struct pxl_axis random_axis(int taps, int first, int step, uint64_t *seed);
struct pxl_axis symmetric_axis(int taps, int first, int step, uint64_t *seed);
struct pxl_runs random_runs(int origin, int length, int taps, double scale, uint64_t *seed);
/* They lie `factor` apart, and all but the two at each end have the same weights. */
struct pxl_runs even_runs(int length, int taps, int factor);
const struct pxl_tap *random_taps(int count, int reach, uint64_t *seed);
const struct pxl_tap *dense_taps(struct pxl_rect extent, uint64_t *seed);

/* A goal, and what the model says that it gives. */
struct expectation {
    struct pxl_goal goal;
    struct pxl_pixels pixels;
    int64_t *totals;
    double tolerance; /* starts as 0 */
};

/* Tally i of `tallied` is of the kind kinds[i]. Either list of planes may be empty. */
struct expectation model_expect(struct pxl_builder *b, struct pxl_rect area, enum pxl_sample sample,
                                struct planes channels, struct planes tallied,
                                const enum pxl_tally_kind *kinds);

/* Fails unless the context gives that, and writes nothing else. */
void expect_rendered(pixcl_context *context, const struct expectation *expected,
                     bool through_writer, const char *what);

#endif
