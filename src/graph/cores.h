/* Builders of the primitives that read other pixels than their own. Each filters `count` values
 * alike and apart; `border` says what lies beyond the picture's edge. */
#ifndef PXL_GRAPH_CORES_H
#define PXL_GRAPH_CORES_H

#include "graph/builder.h"

/* The most lanes of one core, but for a window. The builders split longer lists. */
enum { PXL_CORE_LANES = 4 };

#define PXL_OPEN_BORDER ((struct pxl_border){PXL_EVERYWHERE, PXL_EDGE_OPEN, PXL_EDGE_OPEN})

static inline struct pxl_border pxl_clamped_border(struct pxl_rect domain)
{
    return (struct pxl_border){domain, PXL_EDGE_CLAMP, PXL_EDGE_CLAMP};
}

/* The axis of a separable filter that leaves its direction alone. */
extern const struct pxl_axis pxl_identity_axis;

void pxl_separable(struct pxl_builder *b, struct pxl_separable filter, struct pxl_border border,
                   const pxl_value *in, int count, pxl_value *out);

/* Runs that copy the coordinates from `low` up to `high`. */
struct pxl_runs pxl_identity_runs(struct pxl_builder *b, int low, int high);

void pxl_resample(struct pxl_builder *b, struct pxl_resample filter, struct pxl_border border,
                  const pxl_value *in, int count, pxl_value *out);

/* The weighted sum of `taps`. It is fastest when they fill a rectangle. */
void pxl_stencil(struct pxl_builder *b, const struct pxl_tap *taps, int tap_count,
                 struct pxl_border border, const pxl_value *in, int count, pxl_value *out);

/* A stencil that is not a sum. The stage gets every tap of one value, then every tap of the next,
 * and after them the `extras`, such as the position. If it takes fewer than `count` values, it runs
 * again on the following ones, giving more outputs. */
struct pxl_window {
    struct pxl_call call;
    const struct pxl_tap *taps; /* their weights are not used */
    int tap_count;
    const pxl_value *extras;
    int extra_count;
};

void pxl_window(struct pxl_builder *b, struct pxl_window window, struct pxl_border border,
                const pxl_value *in, int count, pxl_value *out);

/* `window` is what the pixel (0, 0) reads, and has at most as many pixels as PXL_LARGEST_MEDIAN's
 * square. */
void pxl_median(struct pxl_builder *b, struct pxl_rect window, struct pxl_border border,
                const pxl_value *in, int count, pxl_value *out);

/* `controls` are the map's inputs after the first, taken at the output's position. `out` gets
 * `count` values and then the totals; with any of those, `count` is at most PXL_CORE_LANES. */
void pxl_gather(struct pxl_builder *b, struct pxl_gather gather, const pxl_value *controls,
                struct pxl_rect domain, const pxl_value *in, int count, pxl_value *out);

#endif
