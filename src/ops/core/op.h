/* An operation: its parameters, its lowering to primitives, and the steps that spell it on the
 * command line. Define one as `const struct pxl_op pxl_op_NAME`, and list it in steps/registry.def.
 */
#ifndef PXL_OPS_CORE_OP_H
#define PXL_OPS_CORE_OP_H

#include "params/param.h"

/* The named arguments that a step's words stand for. */
struct pxl_step_args {
    struct pxl_builder *b; /* for refusals and scratch memory */
    pixcl_arg items[96];
    int count;
};

/* A number that is NaN is left to its default. */
void pxl_step_number(struct pxl_step_args *args, const char *name, double number);
void pxl_step_text(struct pxl_step_args *args, const char *name, const char *text);
bool pxl_step_gives(const struct pxl_step_args *args, const char *name);

/* Reads numbers as in "0x2+1.5-0.1", "10%,90%" or "x2" into `numbers`, with NaN for those left out.
 * `*percent`, unless it is NULL, tells whether there was a '%'. Returns false after refusing. */
bool pxl_step_scan(struct pxl_step_args *args, const char *text, double *numbers, int most,
                   bool *percent);

struct pxl_step {
    const char
        *name; /* such as "-blur". One that ends in ':' is an input, whose word follows it. */
    const char *syntax; /* of what follows it, or NULL if nothing does */
    int words;          /* that follow it, if more than one */

    /* The parameters that the words give, in order. If there are more of these than words, the last
     * word is numbers, as pxl_step_scan() reads them. */
    const char *gives[5];
    pixcl_arg preset; /* an argument that the name itself stands for */
    /* For a grammar that `gives` cannot describe. */
    void (*parse)(struct pxl_step_args *args, const char *const *words);

    enum {
        PXL_TAKES_EACH, /* it applies to every image in the list */
        PXL_TAKES_PAIR, /* the second is "source", with what -geometry gave it as "geometry" */
        PXL_TAKES_ALL   /* all after the first are "images" */
    } takes;

    const char *help;    /* if it differs from the operation's */
    const char *example; /* its words as a shell takes them, to follow one input */
};

static inline bool pxl_step_is_input(const struct pxl_step *step)
{
    return step->name[strlen(step->name) - 1] == ':';
}

struct pxl_op {
    const char *name, *help;
    const char *departures; /* from ImageMagick, or NULL */
    const struct pxl_param *params;
    int param_count;
    size_t args_size;
    /* `args` is the struct that the parameters' offsets refer to. An input step gets a picture of
     * one transparent pixel as `in`. */
    pxl_picture (*lower)(struct pxl_builder *b, pxl_picture in, const void *args);
    /* If it cuts a picture into several, as into tiles: how many. Its parameter "part" picks one,
     * and its steps give them all. */
    int (*count_parts)(struct pxl_builder *b, pxl_picture in, const void *args);
    bool colors;     /* some of its arguments can give a grey picture colour, so all are said to */
    bool hides;      /* it can make a part of the scene unrecognisable */
    bool uses_fonts; /* so that its pixels differ between machines */
    const struct pxl_step *steps;
    int step_count;
};

/* Its one step, by the members of a struct pxl_step; or a table of several. */
#define PXL_STEP(...) .steps = &(const struct pxl_step){__VA_ARGS__}, .step_count = 1
#define PXL_STEPS(table) .steps = (table), .step_count = COUNT(table)

/* pxl_match_color() for each colour among an operation's arguments. */
void pxl_match_colors(struct pxl_builder *b, const struct pxl_op *op, pxl_picture *picture,
                      void *args);

/* `after` in the chosen channels, and `before` in the others. Alpha changes only if there is any.
 */
pxl_picture pxl_keep_channels(struct pxl_builder *b, pxl_picture before, pxl_picture after,
                              unsigned channels);

/* Runs a stage with one input and one output on each chosen channel of the straight picture. */
pxl_picture pxl_map_channels(struct pxl_builder *b, pxl_picture in, struct pxl_call call,
                             unsigned channels);

/* `picture` with the three outputs of a stage as its colour. Grey stays one value, so the stage
 * must keep it grey. */
pxl_picture pxl_map_color(struct pxl_builder *b, pxl_picture picture, struct pxl_call call,
                          const pxl_value *inputs);

#endif
