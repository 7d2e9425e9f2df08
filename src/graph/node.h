/* The lazy graph. A value is one plane of floats, defined at every whole (x, y); a node makes up to
 * PXL_MAX_LANES values from others, by one primitive. Nodes never change once they are built.
 *
 * Since channels are separate values, grey is one value used three times, opaque alpha is the
 * constant 1, and a channel that nothing reads is never computed. */
#ifndef PXL_GRAPH_NODE_H
#define PXL_GRAPH_NODE_H

#include <stdatomic.h>

#include "base/arena.h"
#include "base/rect.h"
#include "graph/edge.maths.h"
#include "graph/source.h"
#include "graph/stage.h"

/* An output of a node or, without a node, a constant. {0} is zero. */
typedef struct pxl_value {
    struct pxl_node *node;
    int lane;
    float constant;
} pxl_value;

static inline pxl_value pxl_constant(float constant)
{
    return (pxl_value){.constant = constant};
}

static inline bool pxl_same_value(pxl_value a, pxl_value b)
{
    return a.node == b.node && a.lane == b.lane && a.constant == b.constant;
}

static inline bool pxl_is_constant(pxl_value value, float constant)
{
    return pxl_same_value(value, pxl_constant(constant));
}

/* Integers gathered from all of a value's pixels, each first rounded and limited to +-2^24. Being
 * integers, they do not depend on how the work is split. */
struct pxl_tally {
    enum pxl_tally_kind {
        PXL_TALLY_SUM,
        PXL_TALLY_MAX,      /* never below 0 */
        PXL_TALLY_HISTOGRAM /* PXL_BINS counts, of values limited to 0..PXL_BINS - 1 */
    } kind;
    pxl_value value;
};

enum { PXL_BINS = 65536, PXL_MAX_TALLIES = 16 };

/* A stage's table that depends on a whole picture, as an equalising curve does. Before the first
 * job that needs it, the engine takes the tallies over `area` and calls `fill`. The node has at
 * most four lanes, and they matter only inside `area`. */
struct pxl_survey {
    struct pxl_rect area;
    struct pxl_tally tallies[4];
    int tally_count;
    /* `totals` holds the tallies' results one after another. */
    void (*fill)(const struct pxl_survey *survey, const int64_t *totals, float *table);
    /* For `fill`: its numbers, and a node among the tallies' inputs whose table it reads, or NULL
     */
    double numbers[4];
    const struct pxl_node *earlier;
    bool prepares; /* it is another's `earlier`, and the two count as one in a chain */
};

/* A stage with its arguments. */
struct pxl_call {
    const struct pxl_stage *stage;
    const void *params;
    const float *table;
    size_t table_length;
    const struct pxl_survey *survey; /* fills the table instead */
};

struct pxl_border {
    struct pxl_rect domain;
    enum pxl_edge x, y;
};

enum { PXL_WIDEST_PAIR = 12 };

/* One direction of a separable filter: output i reads the inputs i + first + k * step. */
struct pxl_axis {
    int taps, first, step;
    const float *weights; /* only for PXL_FOLD_SUM */
    /* Set by the builder, for a symmetric sum of neighbours that reaches from 1 to PXL_WIDEST_PAIR
     * to each side of its middle. Two taps with one weight are then added before they are weighted,
     * from the outermost pair inwards, and the sum starts as the first product. */
    bool paired;
};

enum pxl_fold { PXL_FOLD_SUM, PXL_FOLD_MIN, PXL_FOLD_MAX };

/* Down the columns, then along the rows. Like every weighted sum here, it starts from zero and adds
 * its taps in order, by fma. */
struct pxl_separable {
    struct pxl_axis x, y;
    enum pxl_fold fold;
};

/* One direction of a resampling. Output origin + i, for i below `length`, reads `taps` inputs from
 * starts[i] on, with the weights from i * taps on. The starts never decrease. */
struct pxl_runs {
    int origin, length, taps;
    const int *starts;
    const float *weights;
};

/* Down the columns, then along the rows. Beyond its runs it repeats the outermost. */
struct pxl_resample {
    struct pxl_runs x, y;
    /* It is computed whole before any job that reads it, since each band would need most of it. */
    bool comes_first;
};

struct pxl_tap {
    int dx, dy;
    float weight;
};

/* The builder puts a sum's taps in order: column by column, and each from the top. */
struct pxl_stencil {
    const struct pxl_tap *taps;
    int tap_count;
    /* Set by the builder */
    struct pxl_rect extent; /* what the pixel (0, 0) reads */
    bool dense;             /* the taps are all of `extent` */
};

/* The weighted sum of up to `samples` pixels at computed positions. `map` takes the sample's number
 * and then the controls, and gives x, y and a weight. The position is rounded down and clamped to
 * the domain, and the first weight of zero ends the sum.
 *
 * Any further outputs of the map are added up too, as the node's last lanes: its totals. They must
 * be zero from the end of the sum on.
 *
 * With a `side` of 2 or 4 there is one sample, and it is a square of pixels from a whole position
 * on, each clamped alone. The map gives all their weights, row by row. Where its first control is
 * zero these and its totals must be too, and it need not run. */
struct pxl_gather {
    struct pxl_call map;
    int samples, side;
    /* The pixel (x, y) reads only within `margin` of (xx x + xy y + x0, yx x + yy y + y0). A margin
     * of PXL_FAR stands for anywhere. */
    double xx, xy, x0, yx, yy, y0;
    int margin;
    bool only_moves; /* the map gives that very position once, and its bits are copied */
};

enum { PXL_MOST_TOTALS = 2, PXL_LARGEST_SQUARE = 4 };

/* Whether a row of its output reads along rows, rather than across them. */
static inline bool pxl_gather_keeps_to_rows(const struct pxl_gather *gather)
{
    return gather->yx == 0 && gather->margin < PXL_FAR;
}

enum pxl_node_kind {
    PXL_NODE_SOURCE,   /* zero outside its rectangle */
    PXL_NODE_POSITION, /* x and y */
    PXL_NODE_VIEW,
    PXL_NODE_POINT, /* a stage, once for each group of inputs */
    /* The cores read other pixels than their own. Each lane is filtered alone. */
    PXL_NODE_SEPARABLE,
    PXL_NODE_RESAMPLE,
    PXL_NODE_STENCIL,
    PXL_NODE_WINDOW, /* a stencil whose every tap is an output, for one stage to read */
    PXL_NODE_MEDIAN, /* of a stencil's taps, which fill a rectangle row by row */
    PXL_NODE_GATHER
};

/* The pixel (x, y) is the input's (x + dx, y + dy) inside `clip`, and zero outside. */
struct pxl_view {
    int dx, dy;
    struct pxl_rect clip;
};

struct pxl_node {
    atomic_int references;
    struct pxl_node *next_to_free;
    struct pxl_arena arena;

    enum pxl_node_kind kind;
    int lanes;
    int depth;   /* of the longest chain of nodes that ends here */
    int surveys; /* the most on any such chain */
    bool finite; /* its values are known to be far from overflowing */

    /* A core's first `filtered` inputs are the lanes of a view made for it alone, which gives the
     * planner one node to store if it wants to. A gather's controls follow them. */
    pxl_value *inputs;
    int input_count, filtered;
    struct pxl_border border;

    /* A surveyed table, once it is filled: the one thing in a node that is set later. */
    _Atomic(float *) surveyed;

    union {
        struct pxl_source *source;
        struct pxl_view view;
        struct pxl_call call;
        struct pxl_separable separable;
        struct pxl_resample resample;
        struct pxl_stencil stencil;
        struct pxl_gather gather;
    };
};

static inline bool pxl_is_core(const struct pxl_node *node)
{
    return node->kind >= PXL_NODE_SEPARABLE;
}

static inline bool pxl_is_window(const struct pxl_node *node)
{
    return node && node->kind == PXL_NODE_WINDOW;
}

static inline uint64_t pxl_all_lanes(const struct pxl_node *node)
{
    return UINT64_MAX >> (PXL_MAX_LANES - node->lanes);
}

static inline bool pxl_comes_first(const struct pxl_node *node)
{
    return node && node->kind == PXL_NODE_RESAMPLE && node->resample.comes_first;
}

/* All that such a node gives. */
static inline struct pxl_rect pxl_resampled_area(const struct pxl_node *node)
{
    return pxl_rect_sized(node->resample.x.length, node->resample.y.length);
}

/* How many of a core's lanes are a gather's totals. */
static inline int pxl_total_count(const struct pxl_node *node)
{
    return node->kind == PXL_NODE_GATHER ? node->lanes - node->filtered : 0;
}

/* The stage of a point or gather node. */
static inline const struct pxl_call *pxl_node_call(const struct pxl_node *node)
{
    return node->kind == PXL_NODE_GATHER ? &node->gather.map : &node->call;
}

static inline const float *pxl_node_table(const struct pxl_node *node)
{
    const struct pxl_call *call = pxl_node_call(node);
    return call->survey ? node->surveyed : call->table;
}

/* The index of the run that gives output `v`. */
static inline int pxl_run_index(const struct pxl_runs *runs, int v)
{
    return PXL_CLAMP(v - runs->origin, 0, runs->length - 1);
}

/* Both accept NULL, the node of a constant. */
void pxl_node_retain(struct pxl_node *node);
void pxl_node_release(struct pxl_node *node);

#endif
