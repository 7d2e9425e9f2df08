/* Building graphs. A builder holds every node that it makes until it is finished, and remembers its
 * first failure; from then on it gives zeros. So lowering code neither counts references nor checks
 * each call. Arrays and parameters are copied, and `out` may be the same array as `in`. */
#ifndef PXL_GRAPH_BUILDER_H
#define PXL_GRAPH_BUILDER_H

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "graph/node.h"

/* Positions are floats, which hold whole numbers up to here. */
enum { PXL_MAX_SIDE = 1 << 24 };
enum { PXL_MAX_DEPTH = 100000 };

/* Starts with `max_pixels` and `log` set, and the rest zero. */
struct pxl_builder {
    int64_t max_pixels;
    struct pxl_log log;
    struct pxl_pool *pool;  /* or NULL */
    pixcl_context *context; /* for an operation whose size depends on the pixels; or NULL */
    pixcl_error error;
    struct pxl_arena arena;
    struct pxl_held *held;
    struct pxl_node *position;
};

/* Releases whatever nothing else has retained, and returns the first failure. */
pixcl_status pxl_builder_finish(struct pxl_builder *b, pixcl_error *err);

static inline bool pxl_failed(const struct pxl_builder *b)
{
    return b->error.status != PIXCL_OK;
}

void pxl_refuse(struct pxl_builder *b, pixcl_status status, const char *format, ...) PXL_PRINTF(3);

#define pxl_refuse_memory(b) pxl_refuse(b, PIXCL_ERR_MEMORY, "out of memory")

/* Refuses a name of some `kind`, such as "operation", and suggests the nearest if there is one. */
void pxl_refuse_unknown(struct pxl_builder *b, const char *kind, const struct pxl_nearest *nearest);

/* Refuses a picture's size if it is empty or past the limits. Returns whether all is well. */
bool pxl_check_size(struct pxl_builder *b, double width, double height);

/* Zeroed memory that lasts as long as the builder; NULL after a failure. */
void *pxl_scratch(struct pxl_builder *b, size_t count, size_t size);
#define PXL_SCRATCH(b, type, count) ((type *)pxl_scratch(b, (size_t)(count), sizeof(type)))

/* Takes over a reference to `object`, and calls `release(object)` when the builder finishes. If
 * memory ran out it does so at once, and returns false. */
bool pxl_hold(struct pxl_builder *b, void (*release)(void *object), void *object);

/* A value for each of the source's channels. It retains the source. */
void pxl_read_source(struct pxl_builder *b, struct pxl_source *source, pxl_value *out);

/* Each pixel's own coordinates. */
pxl_value pxl_x(struct pxl_builder *b);
pxl_value pxl_y(struct pxl_builder *b);

/* As in PXL_CALL(level, .black = 0.1f, .gain = 2); and for a stage without parameters. */
#define PXL_CALL(name, ...) \
    ((struct pxl_call){.stage = &stage_##name, .params = &(const struct name){__VA_ARGS__}})
#define PXL_PLAIN(name) ((struct pxl_call){.stage = &stage_##name})
#define PXL_VALUES(...) ((const pxl_value[]){__VA_ARGS__})

/* Runs a stage on each of `groups` runs of inputs, giving as many runs of outputs. Equal groups are
 * computed once, and constant ones now. */
void pxl_point_each(struct pxl_builder *b, struct pxl_call call, const pxl_value *in, int groups,
                    pxl_value *out);

void pxl_point(struct pxl_builder *b, struct pxl_call call, const pxl_value *in, pxl_value *out);

/* For a stage with one output. */
pxl_value pxl_point1(struct pxl_builder *b, struct pxl_call call, const pxl_value *in);

/* Moves values right by dx and down by dy. */
void pxl_move(struct pxl_builder *b, int dx, int dy, const pxl_value *in, int count,
              pxl_value *out);

/* Makes values zero outside `rect`, where their inputs are then not computed. */
void pxl_clip(struct pxl_builder *b, struct pxl_rect rect, const pxl_value *in, int count,
              pxl_value *out);

/* Makes NaN and denormals zero, and limits the rest to +-1e30, unless that is known to be needless.
 * The weighted sums do this to their inputs, so that one bad pixel never spreads. */
void pxl_make_finite(struct pxl_builder *b, const pxl_value *in, int count, pxl_value *out);

/* For the builders of primitives */

/* A node that the builder holds and that retains `inputs`; NULL after a failure. */
struct pxl_node *pxl_node_new(struct pxl_builder *b, enum pxl_node_kind kind, int lanes,
                              const pxl_value *inputs, int input_count);

/* A copy that lives as long as `node`; NULL after a failure. */
void *pxl_node_copy(struct pxl_builder *b, struct pxl_node *node, const void *items, size_t count,
                    size_t size);

/* Sets `*to`, a member of `node`, to a copy of `call`. */
void pxl_node_set_call(struct pxl_builder *b, struct pxl_node *node, struct pxl_call *to,
                       struct pxl_call call);

/* The distinct values of a list, leaving out zeros, which no view or filter changes. */
struct pxl_distinct {
    pxl_value values[PXL_MAX_LANES];
    int count;
    int index[PXL_MAX_LANES]; /* of each item of the list among `values`, or -1 */
    int list_count;
};

void pxl_distinct_find(struct pxl_distinct *distinct, const pxl_value *list, int count);

/* Rebuilds the list from `values`, after they were replaced by their results. */
void pxl_distinct_spread(const struct pxl_distinct *distinct, pxl_value *list);

/* The first `count` outputs of `node`, or zeros if it is NULL. */
void pxl_node_outputs(struct pxl_node *node, int count, pxl_value *out);

#endif
