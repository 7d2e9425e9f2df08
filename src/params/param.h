/* Parameters: one table entry gives a name, a type, a range, a default and a line of help, and from
 * it come parsing, validation, `pixcl help`, the reference page and the Python methods. */
#ifndef PXL_PARAMS_PARAM_H
#define PXL_PARAMS_PARAM_H

#include "graph/picture.h"

struct pxl_param;

struct pxl_type {
    const char *name;
    /* Stores `arg` in `field`, or refuses it. The binder adds the parameter's name to a message. */
    void (*convert)(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                    void *field);
};

struct pxl_numbers {
    const double *values;
    int count;
};

struct pxl_pictures {
    pxl_picture *items;
    int count;
};

/* The types, each with the C type of its field. What a field points to lasts as long as the
 * builder. */
extern const struct pxl_type pxl_number;  /* double, within min and max */
extern const struct pxl_type pxl_integer; /* int, within min and max */
extern const struct pxl_type pxl_boolean; /* bool, from 0, 1, "false" or "true" */
extern const struct pxl_type pxl_choice;  /* int or an enum: the value of one of `keywords` */
extern const struct pxl_type pxl_string;  /* const char * */
extern const struct pxl_type pxl_list;    /* struct pxl_numbers, each within min and max */
extern const struct pxl_type
    pxl_channels;                       /* unsigned: bit PXL_R and so on, or PXL_DEFAULT_CHANNELS */
extern const struct pxl_type pxl_image; /* const pxl_picture * */
extern const struct pxl_type pxl_images; /* struct pxl_pictures */

enum {
    PXL_COLOR_CHANNELS = 0x7,
    PXL_DEFAULT_CHANNELS = 0x1f, /* all four, because none was named */
    PXL_BLACK_CHANNEL = 0x20     /* CMYK's fourth */
};

struct pxl_keyword {
    const char *name;
    int value;
};

struct pxl_param {
    const char *name;
    const struct pxl_type *type;
    size_t offset; /* of its field */
    double min, max;
    const struct pxl_keyword *keywords; /* ends with a NULL name */
    const char *initial; /* the default, as text; without one the field starts as zero */
    bool required;
    const char *setting; /* the command-line setting that gives it, such as "-gravity" */
    const char *help;
    const char *option; /* its other name, as a command spells it: "--threads" */
};

#define PXL_PARAMS(type, table) \
    .params = (table), .param_count = COUNT(table), .args_size = sizeof(type)

/* The parameter of the steps that obey -channel, for a field `unsigned channels`. */
#define PXL_CHANNELS_PARAM(type)                                        \
    {                                                                   \
        "channels", &pxl_channels, offsetof(type, channels),            \
            .initial = "default", .setting = "-channel",                \
            .help = "The channels to change: letters from RGBA, or All" \
    }

/* Sets the zeroed struct `fields` from the defaults and then from `args`. The last of a name wins.
 */
void pxl_bind(struct pxl_builder *b, const struct pxl_param *params, int param_count,
              const pixcl_arg *args, size_t arg_count, void *fields);

/* The parameter called `name`, or NULL. */
const struct pxl_param *pxl_param_find(const struct pxl_param *params, int count, const char *name);

/* For a type's `convert`: the text of `arg`, or NULL after refusing it. */
const char *pxl_arg_text(struct pxl_builder *b, const pixcl_arg *arg);

#endif
