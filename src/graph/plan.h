/* A plan: the passes that compute some values, as both executors run them.
 *
 * A pass has at most one core. The point stages before the core are fused into its load program,
 * and those after it into its store program. A pass without a core is a store program alone. */
#ifndef PXL_GRAPH_PLAN_H
#define PXL_GRAPH_PLAN_H

#include "base/log.h"
#include "graph/core_kind.h"

/* A node whose values are stored already, and the source node that is read in its place. */
struct pxl_stand_in {
    const struct pxl_stand_in *next;
    const struct pxl_node *node;
    struct pxl_node *source;
};

/* What to compute: pixels, tallies, or both at once. */
struct pxl_goal {
    struct pxl_rect area;
    struct pxl_layout layout; /* no channels if only tallies are wanted */
    pxl_value channels[4];
    struct pxl_tally tallies[PXL_MAX_TALLIES];
    int tally_count;
    const struct pxl_stand_in *stand_ins; /* a list, or NULL */
};

/* How many numbers the first `count` tallies give. */
static inline size_t pxl_totals_length(const struct pxl_tally *tallies, int count)
{
    size_t length = 0;
    for (int i = 0; i < count; i++)
        length += tallies[i].kind == PXL_TALLY_HISTOGRAM ? PXL_BINS : 1;
    return length;
}

/* Adds the results of one part of the area to those of the others. */
void pxl_totals_merge(const struct pxl_goal *goal, int64_t *totals, const int64_t *part);

enum pxl_opcode {
    PXL_DO_SET,      /* a constant */
    PXL_DO_POSITION, /* x + view.dx and y + view.dy */
    PXL_DO_LOAD,     /* every channel of a buffer, through `view` */
    PXL_DO_CLIP,     /* its input inside view.clip, and zero outside */
    PXL_DO_STAGE,
    PXL_DO_CORE /* the core's results; a gather's controls are its inputs */
};

/* Each register is written once, by the instruction that owns the `outputs` from `first_output` on.
 */
struct pxl_instruction {
    enum pxl_opcode opcode;
    int *inputs;
    int input_count, first_output, outputs;
    struct pxl_view view; /* nothing reads the result outside view.clip */
    float constant;
    int buffer;
    const struct pxl_node *node; /* of a stage */
};

struct pxl_program {
    struct pxl_instruction *code;
    int length, register_count;
    int *outputs; /* registers */
    int output_count;
    int cost; /* arithmetic operations a pixel, roughly */
};

/* NULL if there is none, or more than one. */
const struct pxl_instruction *pxl_only_instruction(const struct pxl_program *program,
                                                   enum pxl_opcode opcode);

struct pxl_pass {
    const struct pxl_node *core; /* or NULL */
    int core_dx, core_dy;        /* the pass's (x, y) is the core's (x + dx, y + dy) */
    struct pxl_program load;     /* gives the core's lanes; see pxl_gather_premultiplies() */
    struct pxl_program store;    /* gives the buffer's channels, and then the tallies' values */
};

/* A gather's load program is one PXL_DO_LOAD, after which it may premultiply 8-bit RGBA. */
static inline bool pxl_gather_premultiplies(const struct pxl_pass *pass)
{
    return pass->load.length > 1;
}

struct pxl_buffer {
    struct pxl_layout layout;
    struct pxl_source *source; /* NULL if a pass writes it */
    int last_reader;           /* a pass, or -1 */
};

/* Pass i writes buffer i, and the last pass gives the goal. The sources' buffers follow. A pass
 * with tallies has no core. The plan borrows the goal's nodes. */
struct pxl_plan {
    struct pxl_goal goal;
    struct pxl_pass *passes;
    int pass_count;
    struct pxl_buffer *buffers;
    int buffer_count;
    struct pxl_arena arena;
};

void pxl_plan_free(struct pxl_plan *plan);

/* Whether all it does is to copy its one source's pixels, where they are and as they are stored. */
bool pxl_plan_only_copies(const struct pxl_plan *plan);

/* If explanations are wanted, logs a line such as "u8x4 > [separable 13x13 on 4] > u8x4" a pass. */
void pxl_plan_explain(const struct pxl_plan *plan, const struct pxl_log *log);

/* Logs the time of each pass that took any. `seconds` may be NULL. */
void pxl_log_pass_times(const struct pxl_plan *plan, const double *seconds,
                        const struct pxl_log *log);

enum pxl_primitive_kind pxl_pass_primitive(const struct pxl_plan *plan, int pass);
const char *pxl_primitive_name(enum pxl_primitive_kind primitive);

#endif
